"""The file formats, told apart by a name's ending."""

import os
import secrets
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ..ground.errors import InputError, LimitError, SettingError
from .table import Table

TABLE_FORMATS = {"csv": "CSV", "xlsx": "Excel", "parquet": "Parquet"}
RULE_FORMATS = TABLE_FORMATS | {"pmml": "PMML"}
MOST_SHEET_ROWS = 2**20 - 1  # Excel's own limit, less the header

FileName = str | os.PathLike[str]


def format_of(path: FileName, formats: Collection[str]) -> str:
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in formats:
        endings = " or ".join(f".{known}" for known in formats)
        raise SettingError(f"The name {Path(path).name!r} must end in {endings}.")
    return ending


def table_blocks(table: Table, ending: str) -> Iterator[bytes]:
    """The file's bytes. A table that is too long is refused now, and not halfway through."""
    from . import writers

    if ending == "xlsx" and table.row_count > MOST_SHEET_ROWS:
        raise LimitError(
            f"{table.row_count:,} rows are more than the {MOST_SHEET_ROWS:,} that an Excel sheet "
            "holds. Choose CSV or Parquet, or filter the rules."
        )
    write = {
        "csv": writers.csv_blocks,
        "xlsx": writers.xlsx_blocks,
        "parquet": writers.parquet_blocks,
    }
    return write[ending](table)


def write(table: Table, path: FileName) -> None:
    save(table_blocks(table, format_of(path, TABLE_FORMATS)), path)


def save(blocks: Iterable[bytes], path: FileName) -> None:
    """An earlier file of that name stays as it is until the new one is whole."""
    target = Path(path).resolve()
    partial = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with partial.open("xb") as written:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            written.writelines(blocks)
        partial.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    finally:
        if partial.exists():
            partial.unlink()
