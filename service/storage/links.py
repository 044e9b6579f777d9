"""Read-only links. Whoever knows a link's secret may browse its analysis."""

import secrets
import time
from typing import NamedTuple

from .database import Database
from .datasets import MAX_NAME
from .saved import SavedAnalysis


class Link(NamedTuple):
    secret: str
    analysis: str
    reader: str  # whom it was made for
    made: float


class Links:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Link]:
        return [Link(*row) for row in self._database.read("SELECT * FROM link ORDER BY made")]

    def make(self, analysis: SavedAnalysis, reader: str = "") -> Link:
        link = Link(secrets.token_hex(16), analysis.id, reader.strip()[:MAX_NAME], time.time())
        self._database.run("INSERT INTO link VALUES (?, ?, ?, ?)", *link)
        return link

    def revoke(self, secret: str) -> None:
        self._database.delete(["link"], "secret = ?", secret)

    def analysis(self, secret: str) -> SavedAnalysis | None:
        select = "SELECT analysis.* FROM analysis JOIN link ON analysis = id WHERE secret = ?"
        return next((SavedAnalysis(*row) for row in self._database.run(select, secret)), None)
