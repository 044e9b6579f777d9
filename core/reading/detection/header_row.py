"""What the cells show if a row is taken as the header. `signals` weighs it."""

from functools import cached_property
from itertools import zip_longest

from ..kinds import NO, NO_VALUE, Kind, common_kind, kind_of, share_values
from .first_rows import FirstRows
from .rows import spread
from .titles import is_known, numbered

_BODY_ROWS = 30  # that a possible header is compared with
_FEW_ROWS = 20


class HeaderRow:
    def __init__(self, top: FirstRows, row: int, is_expected: bool = False) -> None:
        """`is_expected` says that the user chose a layout that needs titles."""
        self.titles, self.is_expected = top.texts[row], is_expected
        below = top.texts[row + 1 + top.subtitle_rows(row) :][:_BODY_ROWS]
        self.body = [cells for cells in below if cells != self.titles]
        self.columns = list(zip_longest(*self.body, fillvalue=""))
        self.novelty, self.rivals = top.novelty[row], top.rivals(row)
        self.is_novel = self.novelty >= 0.75 and top.filled[row] > 1
        self.recurs_whole = top.recurs_whole[row]
        self.is_even = len(set(top.lengths[row:])) == 1  # with the empty cells
        self.is_ragged = not self.is_even and self._share(len(self.titles)) < 0.5
        self.is_widest = len(self.columns) <= len(self.titles)

    def _share(self, width: int) -> float:
        """The share of the next rows that have some width."""
        return sum(len(cells) == width for cells in self.body) / max(len(self.body), 1)

    @property
    def is_lone_row_of_words(self) -> bool:
        is_worded = len(self.titles) > 3 and common_kind(self.titles) is Kind.TEXT
        return is_worded and not self.body and self.is_novel

    @property
    def could_be_basket(self) -> bool:
        if len(self.body) < _FEW_ROWS:
            return not (self.is_even and self.body) or share_values(self.columns)
        return self.is_ragged and not (self.is_widest and not self.rivals)

    @property
    def blends_in(self) -> bool:
        return self.contrast[1] > 0 and (len(self.titles) < 4 or len(self.body) < _FEW_ROWS)

    @property
    def counts_up(self) -> bool:
        """Whether the titles run 0, 1, 2 or 1, 2, 3, and no basket of numbers could."""
        numbers = self.titles if self.titles[0].isdecimal() else self.titles[1:]
        series = (list(map(str, range(first, first + len(numbers)))) for first in (0, 1))
        if len(numbers) < 2 or numbers not in series or not self.is_widest:
            return False
        ends_early = self._share(len(self.titles)) < 1
        is_padded = self.is_even and (self.titles[0] in ("", "0") or ends_early)
        return is_padded or common_kind(c for row in self.body for c in row) is not Kind.NUMBER

    @property
    def counts_years(self) -> bool:
        years = [int(title) for title in self.titles[-3:] if len(title) == 4 and title.isdecimal()]
        is_run = len(years) == 3 and 1900 < years[0] == years[2] - 2 < 2100
        return is_run and self.is_even and not self.titles[0].isdecimal()

    @property
    def is_familiar(self) -> bool:
        """Whether the cells are known or numbered titles, and the items are not called so too."""
        named = set(self.titles) - {""}
        is_apart = self.recurs_whole and len(named) > 1 and all(map(named.isdisjoint, self.body))
        if self.novelty <= 0.9 and not is_apart:
            return False
        some = sorted(named)[spread(len(named))]
        known = sum(map(is_known, some))
        return known == len(some) or known > max(2, len(some) / 2) or any(numbered(self.titles))

    @property
    def tops_zeros(self) -> bool:
        """Whether the cells all differ, above rows that are mostly 0, as in a pivot by number."""
        is_distinct = len(set(self.titles) - NO) == len(self.titles) > 3
        rows = self.body[:10]
        zeros = sum(cell.lower() in NO for row in rows if len(row) > 3 for cell in row)
        return is_distinct and zeros > 0.4 * sum(map(len, rows))

    @property
    def leaves_unnamed(self) -> bool:
        """Whether many well-used columns would have no title. The first may be an index."""
        titles, columns = self.titles, self.columns
        if len(titles) > 1 and self._share(len(titles) + 1) == 1:
            return False
        if self.is_ragged and self.novelty == 1 and len(titles) > 1 and self.stands_out:
            return False  # the last title is that of a list without quotes
        untitled = [cells for title, cells in zip_longest(titles[1:], columns[1:]) if not title]
        used = sum(cells.count("") < 0.9 * len(cells) for cells in untitled if cells)
        return used > max(len(titles), len(columns)) // 5

    @property
    def stands_out(self) -> bool:
        return self.contrast[0] >= 1 and self.contrast[0] > self.contrast[1]

    @cached_property
    def contrast(self) -> tuple[float, int]:
        """How many cells above numbers, dates, codes or flags are unlike them, and alike."""
        unlike, alike = 0.0, 0
        for title, column in zip(self.titles, self.columns, strict=False):
            below = common_kind(column)
            is_thin = below is not Kind.FLAG and 2 * column.count("") > len(column)
            if is_thin or below in (Kind.TEXT, Kind.EMPTY) or title.lower() in NO_VALUE:
                continue
            pair = kind_of(title), below
            # Above flags, a long number is an item's code and a short one a quantity.
            is_quantity = pair == (Kind.NUMBER, Kind.FLAG) and len(title) < 3
            if title in column or is_quantity or pair in ((below, below), (Kind.NUMBER, Kind.CODE)):
                alike += 1
            else:
                unlike += 0.5 if pair == (Kind.CODE, Kind.NUMBER) else 1  # x1, or invoice C17?
        return unlike, alike
