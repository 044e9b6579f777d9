"""The bar that says which rules a page works on, and switches between themes and all rules."""

from collections.abc import Iterator
from contextlib import suppress

from dash import html

from ..core import AtlasError, Rules, Transactions
from ..core.ground.notices import Caution, of_type, why_empty
from ..core.pipeline import CLUSTER, LABEL, MINE, REGROUP, SELECT, defaults
from ..core.summaries.rules import stages
from .analysis import Analysis
from .controls import control, file_control
from .stored_settings import completed
from .view import DECLARED, View
from .widgets import button_link, empty_state, notices

_NAMES_CHECKED = 20
# What each mode chooses for itself, and so what switching the mode forgets.
_MODE_SETTINGS = ("sound", "merge_mirrors", "variety", *CLUSTER.settings.declared(), "labels")


def group_noun(analysis: Analysis) -> str:
    """What the view's rules are grouped into, known before any job has grouped them."""
    data = None
    with suppress(AtlasError):
        step = analysis.rules_step
        found = analysis.peek(REGROUP if REGROUP in step.chain(analysis.given) else step)
        data = found.data if isinstance(found, Rules) else found
    given = {**analysis.view.options, "themes": analysis.as_themes}  # Compare sets an algorithm
    return defaults.group_noun(given, data)


def scope_bar(analysis: Analysis) -> html.Div:
    view, rules = analysis.view, analysis.peek(SELECT)
    rules = analysis.peek(analysis.rules_step) if rules is None else rules
    is_table = rules is not None and rules.data.layout == "table" and not rules.population
    mode = control(
        "rules",
        view["rules"],
        segmented=True,
        also=dict.fromkeys(_MODE_SETTINGS),
        choices={**(DECLARED["rules"].choices or {}), "themes": "Profiles"} if is_table else None,
    )
    counts = stages(rules) if rules is not None else []
    funnel = [html.Li([html.B(count), f" {words}"]) for count, words in counts]
    parts = [mode, html.Ol(funnel, className="funnel"), *_links(analysis)]
    return html.Div(parts, className="scope")


def _links(analysis: Analysis) -> Iterator[html.A]:
    view, shared = analysis.view, analysis.store.shared
    if shared:
        plain = completed(analysis.store, View.parse(shared.address).on(view.page))
        if plain.options != view.options or plain["rules"] != view["rules"]:
            yield html.A("Back to the shared settings", href=plain.link())
        return
    if view.page != "rules":
        yield html.A("Choose rules", href=view.on("rules").link())
    if (plain := view.without(MINE, SELECT, CLUSTER, LABEL)).link() != view.without().link():
        yield html.A("Reset settings", href=plain.link())


def names_offer(analysis: Analysis, data: Transactions) -> html.Div | None:
    """Items that are bare ids tell a reader nothing."""
    view, leading = analysis.view, data.commonest(_NAMES_CHECKED)
    if analysis.store.read_only or view["item_names"] or not len(data):
        return None
    if not all(map(str.isdecimal, leading)):
        return None
    hint = "The items are ids. To read them by name, add a file with a column of ids and of names."
    upload = file_control("item_names", view["dataset"], None, view.without().link())
    return html.Div([html.Span(hint), upload], className="notices row")


def no_rules(analysis: Analysis, rules: Rules) -> html.Div:
    view = analysis.view
    defaults = view.without(MINE, SELECT).link()
    actions = [button_link("Use the default settings", defaults)] if defaults != view.link() else []
    if view.page != "rules":
        actions.append(button_link("Change the thresholds", view.on("rules").link(), quiet=True))
    return empty_state("No rules to show", why_empty(rules.notices), *actions)


def warnings(rules: Rules, *others: str) -> html.Ul:
    """What could make a reader misread the page."""
    return notices([*of_type(rules.notices, Caution), *others], kind="warning")
