"""Postage, fees and discounts: lines of an order that are no products."""

import re
from collections.abc import Sequence

from ..data.set_aside import FEE, SetAside
from ..data.transactions import Transactions
from ..ground.phrases import quoted
from ..reading.kinds import word_set

_SHORT = 3  # words
_WORD = re.compile(r"[^\W\d_]+")
# A short name that ends in one of these is a fee, whatever comes before: "AMAZON FEE".
_ENDINGS = word_set(
    "fee fees surcharge surcharges discount discounts commission postage shipping "
    "versandkosten gebühr rabatt verzendkosten korting descuento sconto desconto"
)
# These also occur in products, such as a "carriage clock", so only `_QUALIFIERS` may join them.
_FEE_WORDS = _ENDINGS | word_set(
    "carriage delivery freight handling manual adjust adjustment coupon coupons gratuity tip tips "
    "tax vat rounding refund deposit samples versand lieferung pfand trinkgeld frais livraison "
    "charge charges remise envío envio gastos spedizione frete"
)
_QUALIFIERS = word_set(
    "and of for de di port cost costs rate flat free standard express priority economy next same "
    "day overnight home local international domestic sales bottle bad debt misc items code packing "
    "packaging protection insurance bank service carrier dhl dpd ups fedex uk eu us"
)


def fees(data: Transactions) -> list[SetAside]:
    """The items whose names say that they are fees, commonest first. A table has none."""
    if data.is_tabular:
        return []
    codes = [code for code, name in enumerate(data.items) if is_fee(name)]
    # Where most lines are fees, as in a bank's statements, they are the subject.
    if not codes or 2 * data.item_counts[codes].sum() > len(data.codes):
        return []
    names = tuple(data.items[code] for code in sorted(codes, key=lambda x: -data.item_counts[x]))
    sentence = f"{left_out(names)} Set keep_fees to count such lines as products."
    return [SetAside(FEE, sentence, names)]


def left_out(names: Sequence[str]) -> str:
    what = "a fee or discount" if len(names) == 1 else f"{len(names):,} fees or discounts"
    return f"Left {what} out of themes and findings ({quoted(names)})."


def is_fee(name: str) -> bool:
    words = _WORD.findall(name.casefold())
    if _FEE_WORDS.isdisjoint(words) or "=" in name:
        return False
    if words[-1] in _ENDINGS and len(words) <= _SHORT and "free" not in words:
        return True
    return all(word in _FEE_WORDS or word in _QUALIFIERS for word in words)
