"""What column titles suggest. Titles only break ties: the cells must bear them out."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from ..kinds import word_set

ORDER = word_set(
    "transaction trans txn trx tx tid order invoice basket bill receipt ticket cart session visit "
    "sale purchase bon beleg bestellung rechnung commande facture panier pedido factura transaksi"
)
PERSON = word_set(
    "customer cust member user client shopper buyer household patient student kunde cliente"
)
PLACE = word_set("store shop branch outlet till register terminal filiale magasin tienda")
REGION = word_set("country region state city market location land pays pais")
TIME = word_set("date day time timestamp datetime datum fecha tanggal")
ITEM = word_set(
    "item product prod sku article description good stock upc ean barcode movie title itemset "
    "artikel produkt produit producto produto articulo produk barang"
)
QUANTITY = word_set(
    "quantity qty qte unit count menge anzahl quantite cantidad unidades quantidade qtde "
    "quantita aantal antal jumlah"
)
ID = word_set("id no nr num number nummer code key index idx uuid ref row")
NAME = word_set("name description desc title list label bezeichnung nom nombre nama")
DETAIL = word_set("category type group class department brand price cost total amount size line")
# These mark the columns beside the items, and have no say in the layout.
PRICE = word_set("price unitprice preis einzelpreis prix precio preco prezzo prijs harga")
TOTAL = word_set(
    "total subtotal totalprice amount revenue sale value spend spent turnover extended "
    "betrag umsatz summe gesamtpreis montant importe valor importo bedrag"
)
CATEGORY = word_set(
    "category subcategory type group class department dept brand aisle family section commodity "
    "genre kategorie warengruppe categorie categoria rayon"
)
NOT_VALUE = (
    word_set("discount disc tax vat fee shipping tip coupon profit quantity qty weight")
    | ID
    | CATEGORY
)
KNOWN = ORDER | PERSON | PLACE | TIME | ITEM | QUANTITY | ID | NAME | DETAIL
NOT_ITEM = (DETAIL | QUANTITY | PRICE | TOTAL | PERSON | PLACE) - {"line", "value"}
VALUE = PRICE | TOTAL
NOT_QUANTITY = PRICE | ID
NOT_KEY = DETAIL | QUANTITY | ITEM | PLACE | REGION
NOT_PERSON = PLACE | REGION | CATEGORY | TOTAL | ITEM | word_set("zip postcode")
OF_LINES = DETAIL | QUANTITY | PRICE | TOTAL | NOT_VALUE
COUNT = word_set("n count counts freq frequency anzahl")
INDEX = word_set("unnamed index x")
_FILLERS = word_set("s of bought purchased sold")

SUM_ROW = re.compile(r"(?i)(?:grand\s|sub-?)?(?:totals?|sum|summe|gesamt(?:ergebnis)?|all)\W*")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_NUMBERED = re.compile(r"(|\D.*?)[\s_#:.-]*(?<!\d)(\d{1,6})(\D*)")


def words_of(title: str) -> list[str]:
    """The words in `InvoiceNo`, `Item(s)` or `orderid`: lower case, singular if known."""
    plain = unicodedata.normalize("NFKD", title[:200])
    if not plain.isascii():
        plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    words = (word.lower() for word in _WORD.findall(plain))
    return [part for word in words if word not in _FILLERS for part in _parts(word)]


def _parts(word: str) -> list[str]:
    for whole in (word, word.removesuffix("s"), word.removesuffix("es")):
        if whole in KNOWN or whole in OF_LINES:
            return [whole]
    for cut in range(2, len(word) - 1):
        if word[cut:] in KNOWN and (head := word[:cut].removesuffix("s")) in KNOWN:
            return [head, word[cut:]]
    return [word]


def is_known(title: str) -> bool:
    return bool(words := words_of(title)) and KNOWN.issuperset(words)


def key_rank(words: Sequence[str]) -> float:
    """1 for a title that names orders, less for one that names people or anything else, or 0."""
    # web_order_id is an order's id, but web_order may be a flag.
    own = set(words) if ID.isdisjoint(words) else KNOWN.intersection(words)
    for rank, subject in ((1.0, ORDER), (0.7, PERSON), (0.3, frozenset({"id"}))):
        if own & subject and own <= subject | ORDER | ID | {"name"}:
            return rank
    return 0


def names_person(words: Sequence[str]) -> bool:
    return not PERSON.isdisjoint(words) and (PERSON | ID | NAME).issuperset(words)


def numbered(titles: Sequence[str]) -> dict[str, list[int]]:
    """The places of titles that count up from near 0 (Item 1, dx1_id), by their other words."""
    runs: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for place, title in enumerate(titles):
        match = len(title) < 60 and _NUMBERED.fullmatch(title)
        if match and (match[1] or not match[3]):  # "1 litre" is no title
            runs[(match[1] + match[3]).lower()].append((int(match[2]), place))
    return {
        stem: [place for _, place in sorted(run)]
        for stem, run in runs.items()
        if len(run) > 1 and min(run)[0] <= 2 and max(run)[0] <= 1.25 * len(run) + 1
    }
