"""From the names in a file to its items: trimmed, merged by spelling, dropped and sorted."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..phrases import counted, quoted
from . import limits
from .notes import Notes
from .settings import ReadSettings

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def name_items(
    names: Sequence[str], counts: np.ndarray, settings: ReadSettings, notes: Notes
) -> tuple[tuple[str, ...], np.ndarray]:
    """The items in code-point order, and each name's item, or -1. `counts` are the names' uses."""
    used = np.flatnonzero(counts)
    spellings = [names[code].strip() for code in used.tolist()]
    keys = _folded(spellings, settings.match_case)
    shown = dict(zip(keys, spellings, strict=True))
    if len(shown) < len(keys):
        shown.update(_commonest_spellings(keys, spellings, counts[used].tolist(), notes))
    shown.pop("", None)

    unwanted = _folded([name.strip() for name in settings.drop_items], settings.match_case)
    for key, name in dict(zip(unwanted, settings.drop_items, strict=True)).items():
        if key in shown:
            uses = counts[used][[other == key for other in keys]].sum()
            notes.say(f"Dropped the item “{shown.pop(key)}”, listed {counted(uses, 'time')}.")
        else:
            notes.say(f"There is no item “{name}” to drop.")
    limits.ITEMS.check(len(shown))

    if not "".join(shown.values()).isascii():
        shown = {
            key: unicodedata.normalize("NFC", name).replace("\xa0", " ")
            for key, name in shown.items()
        }
    order = sorted(shown, key=shown.__getitem__)
    places = dict(zip(order, range(len(order)), strict=True))
    recode = np.full(len(names), -1, np.int32)
    recode[used] = [places.get(key, -1) for key in keys]
    items = tuple(map(shown.__getitem__, order))
    if "\n" in "".join(items):
        broken = [item for item in items if "\n" in item]
        notes.say(
            f"Found a line break inside {counted(len(broken), 'item')}, which a stray quotation "
            f"mark can cause: {quoted(item.replace(chr(10), '⏎') for item in broken)}."
        )
    return items, recode


def _folded(names: list[str], match_case: bool) -> list[str]:
    if not "".join(names).isascii():
        names = [unicodedata.normalize("NFKC", name).translate(_STRAIGHT) for name in names]
    return names if match_case else list(map(str.casefold, names))


def _commonest_spellings(
    keys: list[str], spellings: list[str], uses: list[int], notes: Notes
) -> dict[str, str]:
    """The spelling to show for each key that several names share."""
    sharers = Counter(keys)
    variants: dict[str, Counter[str]] = defaultdict(Counter)
    for key, spelling, count in zip(keys, spellings, uses, strict=True):
        if sharers[key] > 1:
            variants[key][spelling] += count
    best = {key: max(sorted(seen), key=seen.__getitem__) for key, seen in variants.items()}
    merged = sorted(
        (name, best[key]) for key in best for name in variants[key] if name != best[key]
    )
    if merged:
        notes.say(
            f"Merged {counted(len(merged), 'spelling')} that differed only in letter case or "
            f"Unicode form, such as {quoted(merged[0][:1])} into {quoted(merged[0][1:])}. "
            "Set match_case if case matters."
        )
    return best
