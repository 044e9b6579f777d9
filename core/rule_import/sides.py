"""From the text of a rule's side to its items' names.

arules writes `{a,b}` and does not mark a comma inside a name, as in `{age=[0,10),sex=f}`. Such
commas are told by the transactions' own names where those are known, and by signs otherwise.
"""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import chain, filterfalse, pairwise

from ..ground.errors import InputError
from ..ground.phrases import counted, quoted
from ..reading.lists import QUOTED_TEXT, split_list
from ..reading.log import ReadingLog

_PYTHON = re.compile(
    r"""frozenset\(.*\)|[\[{(]\s*(?:np\.\w+\()?['"].*['"]\)?[,\s]*[\]})]  # of names
    |[\[(](?>(?:np\.\w+\(\d+\)|[\d,\s])*)[\])]  # of numbers""",
    re.DOTALL | re.VERBOSE,
)
_BRACED = re.compile(r"\{.*\}", re.DOTALL)
_FROZEN = re.compile(r"frozenset\((.*)\)", re.DOTALL)
_NUMPY = re.compile(rf"np\.\w+\(({QUOTED_TEXT}|\d+)\)")
_OTHER_JOINERS = (", ", ",", " + ", " & ", " | ", "; ", ";", "|")
_OPENS, _CLOSES = re.compile(r"[\[(][^\])]*$"), re.compile(r"[^\[(]*[\])]")
_THOUSANDS = re.compile(r"[^\d,][^,]*\d,\d{3}(?!\d)")

Pair = tuple[str, str]


def split_sides(
    texts: Sequence[str], consequents: Collection[int], known: Sequence[str], notes: ReadingLog
) -> list[list[str]]:
    """`consequents` are places in `texts`, and `known` are the transactions' items, if any."""
    is_braced = _are_all(_BRACED, texts)
    texts = [text[1:-1] for text in texts] if is_braced else texts
    joiner = _joiner(texts, _OTHER_JOINERS[:2] if is_braced else _OTHER_JOINERS, known)
    sides = [text.split(joiner) for text in texts]
    if known:
        inner = {pair for name in known for pair in pairwise(name.casefold().split(joiner))}
        return _rejoined(sides, joiner, lambda a, b: (a.casefold(), b.casefold()) in inner)
    sides = _rejoined(sides, joiner, _signs_of_one_name(sides))
    if is_braced:
        single = _parts_of_consequents(sides, consequents)
        sides = _rejoined(sides, joiner, lambda *pair: pair in single)
    if names := sorted(name for name in set().union(*sides) if joiner in name):
        notes.say(f"Kept {counted(len(names), 'name')} with “{joiner}” whole: {quoted(names)}.")
    return sides


def are_python(texts: Sequence[str]) -> bool:
    return _are_all(_PYTHON, texts)


def _are_all(form: re.Pattern[str], texts: Sequence[str]) -> bool:
    """Whether the sides have this form. If only most have it, the others are damaged."""
    filled = list(filter(None, texts))
    odd = list(filterfalse(form.fullmatch, filled))
    if 0 < 2 * len(odd) < len(filled):
        raise InputError(
            f"{quoted(odd, 1)} is not written like the other rules' sides. Correct it, or export "
            "the rules again."
        )
    return not odd


def python_members(text: str) -> list[str]:
    """Of `frozenset({'a', 'b'})`, `['a']` or `('a',)`."""
    frozen = _FROZEN.fullmatch(text)
    inside = _NUMPY.sub(r"\1", frozen[1] if frozen else text)[1:-1]
    return split_list(f"[{inside}]", "" if "," in inside or "'" in inside or '"' in inside else " ")


def _joiner(texts: Sequence[str], candidates: Sequence[str], known: Sequence[str]) -> str:
    """The mark that is most often followed by an item, or else the comma.

    An item is a name in the transactions, or what starts a side elsewhere.
    """

    def mixing(joiner: str) -> int:
        sides = [text.split(joiner) for text in texts[:: len(texts) // 5000 + 1]]
        leaders = {pieces[0] for pieces in sides}.union(known)
        return sum(piece in leaders for pieces in sides for piece in pieces[1:])

    return max((",", *candidates), key=mixing)


def _signs_of_one_name(sides: list[list[str]]) -> Callable[[str, str], bool]:
    leaders = {pieces[0] for pieces in sides} - {""}
    is_table = all("=" in leader for leader in leaders)

    def continues(first: str, second: str) -> bool:
        if _OPENS.search(first) and _CLOSES.match(second):
            return True
        is_value = is_table and "=" not in second
        is_rest = is_value or second.startswith(" ") or _THOUSANDS.search(f"{first},{second}")
        return bool(is_rest) and second not in leaders

    return continues


def _parts_of_consequents(sides: list[list[str]], consequents: Collection[int]) -> set[Pair]:
    """arules puts one item on the right, unless its rules came from elsewhere."""
    alone = {pieces[0] for pieces in sides if len(pieces) == 1}
    several = [sides[place] for place in consequents if len(sides[place]) > 1]
    if any(map(alone.issuperset, several)):
        return set()
    return {pair for pieces in several for pair in pairwise(pieces)}


def _rejoined(
    sides: list[list[str]], joiner: str, is_one_name: Callable[[str, str], bool]
) -> list[list[str]]:
    pairs = set(chain.from_iterable(map(pairwise, sides)))
    glued = {pair for pair in pairs if is_one_name(*pair)}

    def names_in(pieces: list[str]) -> list[str]:
        names = pieces[:1]
        for pair in pairwise(pieces):
            if pair in glued:
                names[-1] += joiner + pair[1]
            else:
                names.append(pair[1])
        return names

    return list(map(names_in, sides)) if glued else sides
