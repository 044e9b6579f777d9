"""From baskets and their rules to themes, step by step."""

import numpy as np

from ..clustering.layout import region_centres
from ..data.rules import Rules
from ..data.transactions import Transactions
from ..data.wording import noun_for
from ..ground.errors import LimitError
from ..ground.notices import NothingBeatsChance
from ..ground.phrases import counted
from ..ground.progress import report
from .continuing import Continued, Earlier, changes_said, continued, kept_numbers, read_themes
from .grouping import Search, membership, suggested_count, with_clear_ties
from .joining import basket_counts, with_rare_items
from .places import Places, item_places
from .rule_themes import best_rules, link_counts, shared_with, themes_of_rules
from .subthemes import subthemes_of
from .themes import ItemThemes, leading_first
from .titles import Namer

MOST_THEMES = 50
_PAIRS_KEPT, _FEW_BASKETS = 3, 1_000


def find_themes(rules: Rules, k: int | None = None, earlier_file: str | None = None) -> ItemThemes:
    """Group the items of the rules' baskets, then give each rule to a theme."""
    rules.need_transactions("Finding themes")
    if k and k > MOST_THEMES:
        raise LimitError(f"k={k} is more than {MOST_THEMES} themes. Lower k, or choose pam.")
    data, places = rules.data, item_places(rules.data)
    earlier = _earlier(earlier_file, data, places, k)
    found = continued(places, earlier, not k) if earlier else Continued(_fresh(places, k), {}, {})
    group = found.group if k == 1 else with_clear_ties(places, found.group, keep_weak=bool(k))
    item_themes, ties = with_rare_items(data, places, group, earlier and earlier.item_themes)

    present = np.unique(item_themes[item_themes >= 0])
    coverage = basket_counts(data, item_themes, item_themes.max(initial=0) + 1)
    order = kept_numbers(present) if earlier else leading_first(present, coverage)
    number = np.full(len(coverage) + 1, -1, np.int32)
    number[order] = np.arange(len(order))
    item_themes, count = number[item_themes], len(order)

    report("Naming themes")
    subthemes, titles, subtheme_titles = _named(data, places, item_themes, ties)
    likeness = _likeness(places, item_themes[places.items], count)
    known = {} if earlier is None else dict(enumerate(earlier.centres))
    lines = np.bincount(item_themes + 1, data.item_counts, count + 1)[1:]
    notices = changes_said(earlier, found, order.tolist(), titles) if earlier else []
    if not count:
        notices.append(_why_none(rules))
    elif k and count < k:
        notices.append(f"Only {counted(count, 'group')} of items hold together, not {k}.")

    groups = themes_of_rules(rules, item_themes, count)
    medoids = best_rules(rules, groups, item_themes, ties, count)
    return ItemThemes(
        rules,
        "themes",
        "transactions",
        assignments=groups.clip(0),
        to_medoid=np.where(groups < 0, 0, shared_with(rules, np.append(medoids, 0)[groups])),
        unrelated=groups < 0,
        medoids=medoids,
        coverage=coverage[order],
        silhouette=np.nan,
        mean_similarity=likeness,
        notices=tuple(notices),
        titles=titles,
        subtheme_titles=subtheme_titles,
        item_themes=item_themes,
        item_subthemes=subthemes,
        item_ties=ties,
        strongest_pairs=_strongest_pairs(places, item_themes, count),
        centres=region_centres(
            _nearness(likeness, link_counts(rules, item_themes, count)),
            lines,
            [known.get(one) for one in order.tolist()],
        ),
    )


def _earlier(file: str | None, data: Transactions, places: Places, k: int | None) -> Earlier | None:
    """The earlier themes, unless another number is wanted or these are other items."""
    if not (file and places.axes):
        return None
    earlier, lines = read_themes(file, data), places.pairs.counts
    is_known = earlier.item_themes[places.items] >= 0
    fits = k in (None, len(earlier.titles)) and lines[is_known].sum() > lines.sum() / 4
    return earlier if fits else None


def _fresh(places: Places, k: int | None) -> np.ndarray:
    if not places.axes:
        return np.full(len(places.items), -1)
    most = len(places.items) // 2
    usual = Search(places, min(suggested_count(places), most)).best()
    if not k:
        return usual
    search, usual = Search(places, min(k, most)), with_clear_ties(places, usual, keep_weak=False)
    count = len(np.unique(usual[usual >= 0]))
    # A k near the suggested one changes only a few themes, so that the others keep their names.
    is_near = k > 1 and count > 0 and abs(k - count) <= count // 4
    return search.adjusted(usual) if is_near else search.exactly()


def _named(
    data: Transactions, places: Places, item_themes: np.ndarray, ties: np.ndarray
) -> tuple[np.ndarray, tuple[str, ...], tuple[tuple[str, ...], ...]]:
    """Each item's subtheme, the titles of the themes, and those of their subthemes."""
    subthemes, namer, named = np.full_like(item_themes, -1), Namer(data, places.items, ties), []
    for one in range(item_themes.max(initial=-1) + 1):
        common = np.flatnonzero(item_themes[places.items] == one)
        subthemes[places.items[common]] = subthemes_of(places.pairs, common)
        items = leading_first(np.sort(places.items[common]), ties)
        parts = [items[subthemes[items] == part] for part in range(subthemes[items].max() + 1)]
        named.append(namer.titles(items.tolist(), [part.tolist() for part in parts]))
    return subthemes, tuple(title for title, _ in named), tuple(parts for _, parts in named)


def _likeness(places: Places, group: np.ndarray, count: int) -> np.ndarray:
    """Themes × themes, from 0 to 1: how far the items of two themes keep the same company."""
    means = (membership(group, count).T * np.sqrt(places.pairs.counts)) @ places.coordinates()
    means /= np.linalg.norm(means, axis=1, keepdims=True).clip(1e-12)
    return ((means @ means.T + 1) / 2).clip(0, 1)


def _nearness(likeness: np.ndarray, links: np.ndarray) -> np.ndarray:
    """On the map, themes that many rules join are drawn together too, so their lines are short."""
    totals = np.sqrt(links.sum(axis=1).clip(1))
    return likeness + links / np.outer(totals, totals)


def _strongest_pairs(places: Places, item_themes: np.ndarray, count: int) -> np.ndarray:
    pairs = np.full((count, _PAIRS_KEPT, 2), -1, np.int32)
    for one, own in enumerate(pairs):
        common = np.flatnonzero(item_themes[places.items] == one)
        excess = np.triu(places.pairs.excess[np.ix_(common, common)])
        for pair in own:
            if excess.max() > 0:
                cell = np.unravel_index(excess.argmax(), excess.shape)
                pair[:], excess[cell] = places.items[common[list(cell)]], 0
    return pairs


def _why_none(rules: Rules) -> NothingBeatsChance:
    text = "no group of items meets more often than in a shuffled copy of the data."
    if rules.n < _FEW_BASKETS:
        text += (
            f" With only {counted(rules.n, noun_for(rules.data))}, more data may well show some."
        )
    if rules.beat_chance:
        return NothingBeatsChance(f"There are no themes: {text} Choose pam to cluster the rules.")
    return NothingBeatsChance(f"Nothing beats chance: {text}")
