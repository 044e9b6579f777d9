"""The line that says which fees were left out, with the click that takes them back."""

from collections.abc import Iterable

from dash import html

from ..core.data.set_aside import FEE, SetAside
from ..core.screening.fees import left_out
from .analysis import Analysis


def fees_notice(analysis: Analysis, screening: Iterable[SetAside] | None) -> html.P | None:
    view, names = (
        analysis.view,
        [x for one in screening or () if one.reason == FEE for x in one.items],
    )
    if names:
        text, undo = (
            left_out(names),
            html.A("Count them as products", href=view.keeping(keep_fees=True)),
        )
    elif view["keep_fees"]:
        text, undo = (
            "Fees count as products.",
            html.A("Leave them out", href=view.keeping(keep_fees=None)),
        )
    else:
        return None
    is_fixed = analysis.store.read_only or view["snapshot"]
    return html.P([text, " ", None if is_fixed else undo], className="note fees")
