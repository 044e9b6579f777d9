"""Twins of the reader's kernels, too plain to be wrong."""

import csv
import io


def tokenize(text, separator):
    lines = io.StringIO(text, newline="")
    if separator == " ":
        return [line.split() for line in lines]
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [[cell.replace("\r\n", "\n").strip() for cell in row] for row in rows]


def filled_width(row):
    return max((place + 1 for place, code in enumerate(row) if code), default=0)


def encode_column(rows, column):
    cells = [row[column] if column < len(row) else 0 for row in rows]
    former = list(dict.fromkeys([0, *cells]))
    return [[former.index(cell) for cell in cells], former, list(map(cells.count, former))]


def filled_cells(rows, wanted):
    return [
        (number, code)
        for number, row in enumerate(rows)
        for column, code in enumerate(row)
        if code and wanted[min(column, len(wanted) - 1)]
    ]


def group(owners, codes, recode, owner_count):
    pairs = [(o, recode[code]) for o, code in zip(owners, codes, strict=True) if recode[code] >= 0]
    groups = [sorted({value for o, value in pairs if o == owner}) for owner in range(owner_count)]
    return groups, len(pairs) - len(set(pairs))


def first_filled(owners, codes, owner_count):
    pairs = [pair for pair in zip(owners, codes, strict=True) if pair[1]]
    first = [next((code for o, code in pairs if o == owner), 0) for owner in range(owner_count)]
    return first, sum(code != first[owner] for owner, code in pairs if owner)
