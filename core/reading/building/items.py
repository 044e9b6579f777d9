"""From the names in a file to its items: trimmed, merged by spelling, dropped and sorted."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

import numpy as np

from ...ground.phrases import counted, quoted
from .. import limits
from ..log import ReadingLog
from ..settings import ReadSettings

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_LEAST_RATIO = 4  # of a name's uses to those of its stray spelling
_PLAIN_SPACE = str.maketrans("\xa0", " ")


def name_items(
    names: Sequence[str], counts: np.ndarray, settings: ReadSettings, notes: ReadingLog
) -> tuple[tuple[str, ...], np.ndarray]:
    """The items in code-point order, and each name's item, or -1. `counts` are the names' uses."""
    used = np.flatnonzero(counts)
    spellings = list(map(str.strip, map(names.__getitem__, used.tolist())))
    keys = folded(spellings, settings.match_case)
    if not settings.match_case:
        _drop_stray_stops(keys, counts[used])
    shown = dict(zip(keys, range(len(keys)), strict=True))  # key → its place in `spellings`
    places = np.arange(len(keys))
    if len(shown) < len(keys):
        places = np.fromiter(map(shown.__getitem__, keys), int)
        for key, name in _commonest_spellings(
            keys, spellings, counts[used].tolist(), notes
        ).items():
            spellings[shown[key]] = name
    shown.pop("", None)

    unwanted = folded([name.strip() for name in settings.drop_items], settings.match_case)
    for key, name in dict(zip(unwanted, settings.drop_items, strict=True)).items():
        if (place := shown.pop(key, None)) is not None:
            uses = counts[used][places == place].sum()
            notes.say(f"Dropped the item “{spellings[place]}”, listed {counted(uses, 'time')}.")
        else:
            notes.say(f"There is no item “{name}” to drop.")
    limits.ITEMS.check(len(shown))

    spellings = _normalized(spellings, "NFC", _PLAIN_SPACE)
    order = sorted(shown.values(), key=spellings.__getitem__)
    ranks, recode = np.full(len(keys), -1), np.full(len(names), -1, np.int32)
    ranks[order] = np.arange(len(order))
    recode[used] = ranks[places]
    items = tuple(map(spellings.__getitem__, order))
    if "\n" in "".join(items):
        broken = [item for item in items if "\n" in item]
        notes.say(
            f"Found a line break inside {counted(len(broken), 'item')}, which a stray quotation "
            f"mark can cause: {quoted(item.replace(chr(10), '⏎') for item in broken)}."
        )
    return items, recode


def _drop_stray_stops(keys: list[str], uses: np.ndarray) -> None:
    """Give a rare "mug." the key of a common "mug"."""
    dotted = {key for key in keys if key[-1:] == "." and key != "."}
    related = dotted.union(key[:-1] for key in dotted)
    places = [place for place, key in enumerate(keys) if key in related] if dotted else []
    totals: Counter[str] = Counter()
    for place in places:
        totals[keys[place]] += uses[place]
    for place in places:
        if (key := keys[place]) in dotted and _LEAST_RATIO * totals[key] <= totals[key[:-1]]:
            keys[place] = key[:-1]


def _normalized(names: list[str], form: Literal["NFC", "NFKC"], table: dict[int, int]) -> list[str]:
    if "".join(names).isascii():
        return names
    return [n if n.isascii() else unicodedata.normalize(form, n).translate(table) for n in names]


def folded(names: list[str], match_case: bool) -> list[str]:
    names = _normalized(names, "NFKC", _STRAIGHT)
    return names if match_case else list(map(str.casefold, names))


def _commonest_spellings(
    keys: list[str], spellings: list[str], uses: list[int], notes: ReadingLog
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
            f"Merged {counted(len(merged), 'spelling')} that differed only in letter case, "
            f"Unicode form or a last full stop, such as {quoted(merged[0][:1])} into "
            f"{quoted(merged[0][1:])}. Set match_case if case matters."
        )
    return best
