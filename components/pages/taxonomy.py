"""The controls that give items categories, merge them, or lift them to a level."""

from contextlib import suppress
from typing import Any

from dash import html

from ...core import AtlasError
from ...core.ground.notices import Regrouped, of_type
from ...core.pipeline import MINE, READ, REGROUP
from ...core.taxonomy.levels import levels_of
from ...service.store import Unfinished
from ..analysis import Analysis
from ..controls import control, file_control
from ..widgets import notices, panel

_ON_LEVELS = ("taxonomy_columns", "level", "across_levels")


def can_regroup(analysis: Analysis) -> bool:
    return analysis.rules_step is MINE and not analysis.store.read_only


def taxonomy_panel(analysis: Analysis) -> html.Section:
    """It stays usable when regrouping fails, which the page around it reports."""
    view = analysis.view
    merging = [
        control("merge", view["merge"], placeholder="Such as lunch bag, then Enter"),
        control("only_merged", view["only_merged"]) if view["merge"] else None,
    ]
    categories = [_file(analysis), html.Div(_levels(analysis), className="level-fields")]
    regrouped = analysis.peek(REGROUP)
    said = of_type(regrouped.notices, Regrouped) if regrouped is not None else ()
    ungrouped = view.without().keeping(**dict.fromkeys(REGROUP.settings.declared()))
    return panel(
        "Group the items",
        "Categories give better titles, and let you mine whole departments. Merging makes "
        "one item of a product's colours and sizes.",
        html.Div(
            [html.Div(half, className="stack") for half in (categories, merging)],
            className="halves grouping",
        ),
        html.Div(notices(said), className="regrouped", tabIndex=0) if said else None,
        html.A("Undo all grouping", href=ungrouped) if view.has(REGROUP) else None,
    )


def _file(analysis: Analysis) -> html.Div:
    view, name = analysis.view, "the missing file"
    with suppress(AtlasError):
        name = analysis.store.datasets.get(view["taxonomy"]).name
    without = view.without().keeping(taxonomy=None, **dict.fromkeys(_ON_LEVELS))
    upload = file_control("taxonomy", view["dataset"], view["taxonomy"] and name, without)
    shapes = "A column of items and one for each level of categories, or child and parent."
    # Another file has other levels, so upload.js drops the settings that name them.
    resets: dict[str, Any] = {"data-resets": " ".join(_ON_LEVELS)}
    return html.Div([upload, html.P(shapes, className="note")], **resets)


def _levels(analysis: Analysis) -> list[Any]:
    view, levels = analysis.view, []
    with suppress(AtlasError, Unfinished):
        plain = analysis.fetch(
            REGROUP, merge=(), only_merged=False, level=None, across_levels=False
        )
        levels = [level.name for level in levels_of(plain)]
    fields = []
    if levels:
        choices = {"": "The items"} | {level: f"By {level}" for level in levels}
        fields.append(
            control("level", view["level"] or "", choices=choices, also={"across_levels": None})
        )
    read = analysis.peek(READ)
    own = [] if read is None or view["taxonomy"] else [column.name for column in read.categories]
    if len(own) > 1 or view["taxonomy"] or view["taxonomy_columns"]:
        also = dict.fromkeys(_ON_LEVELS[1:])
        chosen, hint = (
            view["taxonomy_columns"],
            "" if view["taxonomy_columns"] else ", ".join(levels),
        )
        fields.append(
            control(
                "taxonomy_columns", chosen, suggestions=own or levels, placeholder=hint, also=also
            )
        )
    if view["across_levels"] or (levels and view["level"] != levels[-1]):
        fields.append(control("across_levels", view["across_levels"]))
    return fields
