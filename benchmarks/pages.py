"""The Clusters and Rules pages on a million rules, timed in Chromium against a trivial callback."""

import logging
import os
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from statistics import median

from dash import Dash, Input, Output, html
from playwright.sync_api import Page, sync_playwright
from werkzeug.serving import make_server

from tests.processes import COMMAND, SIGNED_IN, running

from .harness import Bench

_VIEW = "clusters?dataset=mushroom&rules=all&min_support=0.04&min_confidence=0&k=10"
_LABELS = ("medoid", "transaction", "popescul-ungar", "distinctive")
_FILTERS = ("{search: 'odor'}", "{search: 'gill'}", "{where: 'lift>=2'}", "{where: 'phi>=0.5'}")
_FIRST_ROW = "$('.ag-row')?.getAttribute('row-id')"
_MOST = {
    "Opening": 3,
    "with": 12,
    "Paging": 3,
    "Changing": 12,
    "Labelling": 15,
    "Sorting": 15,
    "Filtering": 15,
}
_ROUNDS = 7


def run(bench: Bench) -> None:
    serve = [COMMAND, "serve", "--port", "0"]
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with (
        running(serve, bench.scratch) as (_, address),
        _trivial_app() as trivial,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium)
        ours = browser.new_page(extra_http_headers=SIGNED_IN)
        measure(bench, ours, address, browser.new_page(), trivial)


def measure(bench: Bench, page: Page, address: str, plain: Page, trivial: str) -> None:
    plain.goto(trivial)
    plain.get_by_text("0").wait_for()
    page.goto(f"{address}/{_VIEW}")
    page.locator(".stars summary").wait_for(timeout=600_000)
    bench.say(page.locator(".funnel").inner_text())
    times: dict[str, list[float]] = {}

    def timed(tab: Page, action: str, conditions: dict[str, str]) -> None:
        tab.wait_for_timeout(700)
        seconds = tab.evaluate(_stopwatch(action, conditions.values()))
        for name, taken in zip(conditions, seconds, strict=True):
            times.setdefault(name, []).append(taken)

    for turn in range(1, _ROUNDS + 1):
        timed(plain, "$('button').click()", {"trivial": f"$('button').textContent == {turn}"})
        opened = {
            "Opening a cluster": f"$('.opened .badge')?.textContent == {turn}",
            "with its plots and rules": "$('#figure-links .point') && $('.side')?.textContent",
        }
        timed(page, f"$('a.cluster:nth-child({turn})').click()", opened)
        timed(page, "history.back()", {"Closing it": "$('a.cluster')"})
    for k in range(11, 11 + _ROUNDS):
        is_drawn = f"$('h1').textContent == '{k} clusters' && $('a.cluster')"
        timed(page, f"dash_clientside.atlas.change({{k: {k}}})", {"Changing k": is_drawn})
    for labels in _LABELS:
        is_drawn = f"$('a.cluster')?.href.includes('{labels}')"
        action = f"dash_clientside.atlas.change({{labels: '{labels}'}})"
        timed(page, action, {f"Labelling by {labels}": is_drawn})

    page.goto(f"{address}/{_VIEW.replace('clusters', 'rules', 1)}")
    page.locator(".ag-cell.side").first.wait_for(timeout=600_000)
    remember = f"window.before = {_FIRST_ROW}"
    has_changed = f"$('.ag-cell.side')?.textContent && {_FIRST_ROW} != before"
    for button in ("Next", "Last", "Previous", "First", "Next", "Next", "Next"):
        name = "Paging to rows not yet loaded" if button == "Last" else "Paging"
        action = f"{remember}; $('[aria-label=\"{button} Page\"]').click()"
        timed(page, action, {name: has_changed})
    for key in ("count", "antecedent", "confidence", "consequent", "lift"):
        action = f"{remember}; $('[col-id={key}] .ag-header-cell-label').click()"
        timed(page, action, {"Sorting": has_changed})
    for change in _FILTERS:
        action = f"window.before = $('h1').textContent; dash_clientside.atlas.change({change})"
        is_drawn = "$('h1').textContent != before && /\\d/.test($('h1').textContent)"
        count = "$('h1').textContent.split(' ')[0]"
        has_rows = (
            f"$('.ag-paging-panel')?.textContent.includes({count}) && $('.side')?.textContent"
        )
        timed(page, action, {"Filtering": f"{is_drawn} && {has_rows}"})

    trip = median(times.pop("trivial"))
    bench.figure("A trivial callback", trip * 1e3, "ms")
    for name, seconds in times.items():
        most = _MOST.get(name.split()[0])
        bench.figure(
            f"{name} ({median(seconds) * 1e3:,.0f} ms)", median(seconds) / trip, "×", at_most=most
        )


def _stopwatch(action: str, conditions: Iterable[str]) -> str:
    """A script that gives the seconds from an action until the page meets each condition."""
    checks = ", ".join(f"() => {condition}" for condition in conditions)
    return f"""async () => {{
      const $ = (selector) => document.querySelector(selector);
      const start = performance.now(), times = [];
      {action};
      for (const isMet of [{checks}]) {{
        while (!isMet()) await new Promise((resolve) => setTimeout(resolve));
        times.push((performance.now() - start) / 1000);
      }}
      return times;
    }}"""


@contextmanager
def _trivial_app() -> Iterator[str]:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    app = Dash()
    app.layout = html.Button("0", id="button", n_clicks=0)
    app.callback(Output("button", "children"), Input("button", "n_clicks"))(lambda clicks: clicks)
    server = make_server("127.0.0.1", 0, app.server, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
