"""The settings that belong to a dataset, such as how it is read. Each version has its own."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qs

from .addresses import spelled
from .database import Database

_SELECT = "SELECT query FROM dataset_settings WHERE dataset = ?"


class DatasetSettings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, dataset: str) -> dict[str, list[str]]:
        return _parsed(self._database.read(_SELECT, dataset))

    def change(self, dataset: str, changes: Mapping[str, Any]) -> None:
        """None removes a setting. The others stay, so an older tab cannot undo a newer change."""
        with self._database.transaction() as connection:
            query = spelled(
                {**_parsed(connection.execute(_SELECT, [dataset]).fetchall()), **changes}
            )
            connection.execute("REPLACE INTO dataset_settings VALUES (?, ?)", (dataset, query))


def _parsed(rows: list[tuple[str]]) -> dict[str, list[str]]:
    return parse_qs(rows[0][0]) if rows else {}
