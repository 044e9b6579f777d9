"""Rewrite the reference tables of docs/formulas.md from the catalogue."""

from pathlib import Path

from ruleatlas.core.data.formulas.catalogue import MEASURES
from ruleatlas.core.data.formulas.measure import Measure

PAGE = Path(__file__).resolve().parents[1] / "docs" / "formulas.md"
START, END = "<!-- written by scripts/measure_tables.py -->", "<!-- end of the tables -->"
COLUMNS = ("Key", "Name and meaning", "Formula", "Range", "If independent", "In arules")


def cells(measure: Measure) -> tuple[str, ...]:
    return (
        f"`{measure.key}`",
        f"**{measure.label}.** {measure.help}",
        measure.formula,
        " to ".join(measure.range),
        measure.independence,
        ", ".join(measure.arules),
    )


def table(in_paper: bool) -> str:
    rows = sorted(cells(measure) for measure in MEASURES.values() if measure.in_paper == in_paper)
    lines = (COLUMNS, ["---"] * len(COLUMNS), *rows)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def refreshed(page: str) -> str:
    before, after = page[: page.index(START)], page[page.index(END) :]
    tables = ("## The paper's 34", table(True), "## Further measures", table(False))
    return before + "\n\n".join([START, *tables, after])


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
