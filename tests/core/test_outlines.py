"""The text, the HTML and the figure of every result."""

import inspect
import subprocess
import sys
from functools import cache

import pandas as pd
import pytest

from ruleatlas import core
from ruleatlas.core.figures.rules import support_by_confidence
from ruleatlas.core.figures.style import to_plotly
from tests.core.applying.test_applying import as_lines, baskets, members

MARKUP = "<b>tea</b>\x1b[2J"


@cache
def results(kind):
    """Every public result, of data with patterns or of data with none."""
    lines = as_lines(
        baskets(0, 900) if kind == "full" else [[f"{n % 7}x", "y"][: 1 + n % 2] for n in range(60)]
    )
    lines["product"] = lines["product"].replace("tea", MARKUP)
    numbers = lines.order.str[1:].astype(int)
    lines["date"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(numbers % 360, "D")
    lines["store"] = (numbers % 2).map({0: "north", 1: "south"})
    table = members(0, 900 if kind == "full" else 30)
    data = core.read(lines)
    rules = core.mine(data, min_support=0.02 if kind == "full" else 0.9)
    found, pairs = core.themes(data), core.findings(data)
    return {
        "Transactions": data,
        "Rules": rules,
        "Themes": found,
        "Clusters": core.cluster(rules, k=3),
        "Profiles": core.themes(table),
        "Labels": found.labels,
        "Findings": pairs,
        "FindingList": pairs.together,
        "Drivers": core.drivers(table, "left=yes"),
        "Segments": core.segments(found.clusters, by="store"),
        "Seasons": core.seasons(found.clusters),
        "Changes": core.changes(lines[: len(lines) // 2], lines),
        "Correlation": core.correlate(rules),
        "Comparison": core.compare(rules[:30]),
        "ObjectRules": core.mine_objects(table),
    }


def test_every_public_result_is_among_these():
    classes = {name for name in core.__all__ if inspect.isclass(getattr(core, name))}
    errors = {name for name in classes if issubclass(getattr(core, name), Exception)}
    assert classes - errors - {"Condition"} <= results("full").keys()


@pytest.mark.parametrize("kind", ["full", "empty"])
def test_each_is_short_and_keeps_users_text_as_text(kind):
    for name, result in results(kind).items():
        text, page = str(result), result._repr_html_()
        assert 10 < len(text) < 2_000, name
        assert len(repr(result)) < 1_000, name
        assert "\x1b" not in text, name
        assert "<b>" not in page, name
        if hasattr(result, "plot"):
            assert "<b>tea" not in str(result.plot().to_dict()).lower(), name


def test_the_forms_hold_the_figures_of_the_result():
    found, rules = results("full")["Themes"], results("full")["Rules"]
    for title in core.overview(*found).title:
        assert title.replace("\x1b", " ") in repr(found)
    assert "&lt;b&gt;tea" in found._repr_html_().lower()
    first, *_, last = str(rules).splitlines()[-11:]
    assert first.endswith(f"{rules.measure('lift').max():.2f}")
    assert last == f"… and {len(rules) - 10} more."
    assert str(rules).startswith(f"{len(rules)} rules from 900 baskets")


def test_a_plot_is_the_dashboard_s_figure():
    full = results("full")
    assert full["Rules"].plot().data == to_plotly(support_by_confidence(full["Rules"])).data
    assert full["Findings"].plot().data[0].x == tuple(x.n_ab for x in full["FindingList"][:10])
    assert all(full[name].plot().data for name in ("Themes", "Profiles", "Drivers", "Correlation"))
    assert "nothing to draw" in results("empty")["Rules"].plot().layout.annotations[0].text


def test_the_core_loads_neither_dash_nor_plotly_until_a_plot_is_asked_for():
    code = (
        "import sys; from ruleatlas.core import mine; rules = mine([['tea', 'jam']])\n"
        "loaded = lambda: sorted({'dash', 'flask', 'plotly'} & set(sys.modules))\n"
        "rules._repr_html_(); print(loaded()); rules.plot(); print(loaded())"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.splitlines() == ["[]", "['plotly']"]
