"""The report's sections for a table: the drivers of its outcome, and its profiles."""

from dash import html

from ...core.figures.tables import profile_areas
from ...core.ground.notices import Caution, of_type
from ...core.ground.phrases import counted
from ...core.summaries.drivers import HELD_OUT, summarise_drivers
from ...core.summaries.profiles import ProfileSummary, summarise_profiles
from ...core.tables.drivers import Drivers, leak_warning
from ...core.tables.profiles import Profiles
from ..table_parts import card_heading, column_charts, driver_picture, profile_facts
from ..widgets import notices
from .contents import Report
from .markup import plot, section

_COLUMNS = 6


def drivers_section(found: Drivers | None) -> html.Section | None:
    if found is None:
        return None
    summary = summarise_drivers(found)
    entries = [
        html.Li(
            [
                html.Span(one.number, className="number"),
                html.Div([html.H3(one.title), html.P(one.sentence)]),
                driver_picture(summary, one),
            ],
            className="driver",
        )
        for one in summary.leading
    ]
    weak = f" Not shown: {counted(len(summary.weak), 'weaker rule')}." if summary.weak else ""
    return section(
        "drivers",
        summary.title,
        summary.lead,
        notices(map(leak_warning, found.leaks), kind="warning"),
        html.Ol(entries),
        html.P(HELD_OUT + weak if entries else "", className="note"),
        html.H3("The rate along the strongest columns") if summary.columns else None,
        column_charts(summary, summary.columns[:_COLUMNS]),
    )


def profiles_section(report: Report, found: Profiles) -> html.Section:
    summary = summarise_profiles(found)

    def card(one: ProfileSummary) -> html.Article:
        name, note = report.remark(one.index)
        parts = [
            card_heading(one.index, name or one.title),
            html.P(one.title if name else ""),
            *profile_facts(summary, one),
            html.Blockquote(note) if note else None,
        ]
        return html.Article(parts, id=f"cluster-{one.index + 1}", className="profile")

    drawn = None
    if summary.profiles and not found.of_questions:
        names = {one: remark.name for one, remark in report.cluster_remarks.items()}
        caption = summary.map_note
        drawn = plot(profile_areas(summary, names), "The profiles by their number of rows", caption)
    has_all = report.settings.with_details or drawn is None
    cards = [card(one) for one in summary.profiles if has_all or one.index in report.shown]
    return section(
        "clusters",
        "The profiles",
        summary.lead,
        notices(of_type(found.rules.notices, Caution), kind="warning"),
        drawn,
        html.Div(cards, className="groups"),
    )
