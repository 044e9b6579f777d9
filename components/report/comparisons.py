"""The report's sections on months and places."""

from dash import html

from ...core.figures.seasons import themes_by_month
from ...core.summaries.seasons import month_caption, season_lead, season_summaries
from ...core.summaries.segments import place_rows, places_lead
from ..widgets import badge, table
from .contents import Report
from .markup import plot, section

_MOST_SEASONS = 6


def months_section(report: Report) -> html.Section | None:
    found = report.seasons
    if not (found and found.months and report.titles):
        return None
    title = f"{found.group.capitalize()}s by month"
    told = season_summaries(found, found.of_themes[:_MOST_SEASONS], report.titles)
    lines = [
        html.Li(
            [badge(one.season.cluster or 0), html.Span([html.B(f"{one.title}. "), one.sentence])]
        )
        for one in told
    ]
    wide, narrow = (themes_by_month(found, report.titles, is_narrow) for is_narrow in (False, True))
    drawn = plot(wide, title, month_caption(found), narrow)
    return section("months", title, season_lead(found), drawn, html.Ul(lines, className="seasons"))


def places_section(report: Report) -> html.Section | None:
    if not (report.places and (compared := report.places.compared)):
        return None
    headings = [compared[0].by, f"{report.noun.capitalize()}s", "More common there", "Less common"]
    rows = place_rows(report.places, report.titles)
    listing = table(headings, rows, "places") if rows else None
    return section("places", "How places differ", places_lead(report.places), listing)
