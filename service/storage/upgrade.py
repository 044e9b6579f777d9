"""What format 2 did not store, computed once: the settings in force, and the clusters.

It runs as a process of its own, so that no analysis can keep the server from starting. Each
result is stored as it comes, and the next start goes on with what is left.
"""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, product
from pathlib import Path
from typing import Any

from ...core import AtlasError, Clusters
from ...core.evidence.named import named_rule
from ...core.evidence.verdict import avoidance_title
from ...core.pipeline import CLUSTER, LABEL, MINE, READ, SETTINGS, Options, Run, Step
from ...core.pipeline.recording import dataset_settings, view_settings
from ...core.reading.settings import LAYOUTS
from ...core.saving.clusters import write_clusters
from ...core.saving.following import item_shares
from ...core.saving.identity import cluster_keys, is_cluster_key, sides_of
from ...core.saving.snapshot import saved_items, saved_row_count, were_mined_from
from .addresses import changed, options_of, query_of, spelled
from .cache import files_among
from .datasets import Datasets
from .folder import DataFolder
from .former_transactions import cached_transactions, literal_transactions
from .notes import Subject
from .saved import SavedAnalysis

# The defaults of version 1.0, as literals, since today's may be others.
_USUAL = {
    "screen": False,
    "max_consequent": 1,
    "sound": False,
    "hide_redundant": False,
    "merge_mirrors": False,
    "variety": False,
    "algorithm": "pam",
    "label_size": 5,
}
_OF_THEMES = {"merge_mirrors": True, "variety": True, "labels": "distinctive"}
_THRESHOLDS = ("min_support", "min_confidence", "max_length")
_MOST_COLUMNS, _MOST_SKIPPED = 20, 3  # to try, since each try reads the file
_FAILED = "Could not bring %s up to date: %s"


class _FirstReleaseRun(Run):
    """The run that version 1.0 made of an address."""

    def __init__(self, datasets: Datasets, address: str) -> None:
        query = query_of(address)
        file, self._datasets = datasets.get(query["dataset"][-1]).path, datasets
        self._asked = options_of(query)
        self._asked.setdefault("rules_only", False)  # 1.0 wrote it into the address where it held
        if query.keys() & {"population", "rules_of"} or address.startswith("objects?"):
            self._asked.setdefault("cluster_support", 0.05)
        self._wants_themes = query.get("rules", ["themes"])[-1] == "themes"
        if self._asked.get("rules_only") or self._asked.get("rules_from"):
            self._asked.pop("snapshot", None)  # imported rules are read from their own file
        super().__init__(file, {**_USUAL, **self._asked, "themes": False})
        if "snapshot" in self.given:
            self._keep_melted_rows()
            self.given |= self._reading_as_before()
        self.given |= self._defaults() | self._asked
        if self.given["algorithm"] == "communities":
            self.given.pop("k", None)

    def compute(self, step: Step, options: Options) -> Any:
        paths = {name: self._datasets.get(id).path for name, id in files_among(options).items()}
        options = {**options, **paths}
        if step is not self.rules_step and self.rules_step in step.chain(options):
            rules = super().compute(self.rules_step, options)
            if rules.data.picking:  # which 1.0's `sound` did not allow for
                unpicked = replace(rules, data=replace(rules.data, picking=None))
                self._kept[self.rules_step.keys(options)] = unpicked
        return super().compute(step, options)

    def _defaults(self) -> dict[str, Any]:
        """To 1.0, baskets of nearly one size were a table."""
        data = self.data if self.rules_step is MINE else self.fetch(self.rules_step).data
        is_table = data.layout == "table" or data.has_even_sizes
        if self.rules_step is MINE and is_table != data.is_tabular:
            rules = MINE.run(replace(data, layout="table"), self.given)
        else:
            rules = self.fetch(self.rules_step)
        defaults = {"labels": "sahar" if is_table or not rules.has_transactions else "medoid"}
        if self.rules_step is MINE or "snapshot" in self.given:
            defaults |= {name: getattr(rules.thresholds, name) for name in _THRESHOLDS}
        if not self._wants_themes:
            return defaults
        algorithm = "pam" if is_table or "k" in self._asked else "communities"
        return defaults | _OF_THEMES | {"sound": rules.has_transactions, "algorithm": algorithm}

    def _keep_melted_rows(self) -> None:
        """1.0 pivoted nothing."""
        with suppress(AtlasError):
            if any("pivot" in other.settings for other in self.fetch(READ).account.alternatives):
                self.given["pivot"] = False

    def _reading_as_before(self) -> Options:
        """Detection has changed since. The saved count of each item shows which reading it was.

        If none gives those counts, any that works lets the rules open.
        """
        working = []
        for reading in self._readings():
            with suppress(AtlasError):
                if self.fetch(self.rules_step, **reading).has_transactions:
                    return reading
                working.append(reading)
            self._kept.clear()
        return working[0] if working else {}

    def _readings(self) -> Iterator[Options]:
        yield {}
        columns: Iterable[str] = ()
        with suppress(AtlasError):
            account = self.fetch(READ).account
            columns = list(account.columns)[:_MOST_COLUMNS]
            yield from (other.settings for other in account.alternatives)
            found, time = account.settings, account.settings["time_column"]
            for keys in (found["key_columns"], (found["customer_column"],)):
                yield {"key_columns": (*keys, time)}
            yield {"item_columns": tuple(account.columns)}
        for layout, header in product(LAYOUTS, (True, False)):
            yield {"layout": layout, "header": header}
        for column in ("none", *columns):
            yield {"quantity_column": column}
            yield {"item_columns": (column,)}
        for count in range(_MOST_SKIPPED + 1):
            yield {"skip_rows": count}


class Upgrade:
    def __init__(self, folder: DataFolder) -> None:
        self._database, self._datasets = folder.database(), folder.datasets()
        self._library, self._cache_folder = folder.library(), folder.work / "cache"
        self._notes = self._library.notes

    def carry_out(self) -> None:
        self._datasets.note_lost_file_names()
        # The largest come last, since they might use up the memory and end this process.
        for saved in sorted(self._library.analyses.all(), key=lambda saved: saved.rule_count):
            if saved.dataset_settings is None:
                self._library.analyses.put(self._with_clusters(saved))
        while waiting := self._database.run(
            "SELECT dataset, key, address, title FROM subject WHERE items IS NULL"
        ):
            self._find_subjects(waiting)

    def _with_clusters(self, saved: SavedAnalysis) -> SavedAnalysis:
        """They are made of its snapshot, which holds the very rules that 1.0 mined."""
        saved, written_here = replace(saved, dataset_settings=""), self._written_under(saved)
        try:
            address = changed(saved.address, {"snapshot": saved.snapshot})
            run = _FirstReleaseRun(self._datasets, address)
            if self._has_found_lost_transactions(saved, run):
                run = _FirstReleaseRun(self._datasets, address)
            address = changed(address, {**run.given, "snapshot": None, "themes": None})
            own = dataset_settings(run)
            address = changed(address, dict.fromkeys(own))
            saved = replace(saved, address=address, dataset_settings=spelled(own))
            clusters = run.fetch(CLUSTER)
        except Exception as error:  # it still has its rules, and the others are not held up
            logging.warning(_FAILED, f"the analysis “{saved.name}”", error)
            return saved
        address = changed(address, view_settings(run, LABEL))
        write = partial(write_clusters, clusters, run.fetch(run.rules_step))
        file = self._library.attach(saved.dataset, f"clusters-{saved.id}.parquet", write)
        self._describe_clusters(saved.dataset, clusters, changed(address, {"saved": saved.id}))
        # In 1.0 no name followed a cluster, so a link gains none from another analysis. Without
        # the transactions the clusters may be others, and its own names must follow.
        keys = [*cluster_keys(clusters), *(() if clusters.rules.has_transactions else written_here)]
        return replace(saved, address=address, clusters=file, note_keys=" ".join(keys))

    def _has_found_lost_transactions(self, saved: SavedAnalysis, run: Run) -> bool:
        """Where no reading gives them, look elsewhere, and keep them beside the snapshot."""
        if "snapshot" not in run.given or run.fetch(run.rules_step).has_transactions:
            return False
        if run.given.get("tolerance"):  # its rules cannot be counted from the rows alone
            return False
        file, snapshot = (self._datasets.get(one).path for one in (saved.dataset, saved.snapshot))
        count = saved_row_count(snapshot)
        cached = cached_transactions(self._cache_folder, saved.dataset, count)
        for data in chain(cached, literal_transactions(file, count, saved_items(snapshot))):
            if were_mined_from(snapshot, data):
                self._library.keep_transactions(saved.snapshot, data)
                return True
        return False

    def _written_under(self, saved: SavedAnalysis) -> list[str]:
        """The keys of the clusters that were written about under an analysis's settings."""
        own = _view(changed(saved.address, {"snapshot": None}))
        return [
            key
            for key, subject in self._notes.subjects(saved.dataset).items()
            if is_cluster_key(key) and _view(changed(subject.address, {"snapshot": None})) == own
        ]

    def _find_subjects(self, waiting: list[tuple[str, str, str, str]]) -> None:
        """Update the first of some subjects, and those that were written about in the same view."""
        dataset, _, address, _ = waiting[0]
        alike = [row for row in waiting if row[0] == dataset and _view(row[2]) == _view(address)]
        settings: dict[str, Any] = {}
        titles: dict[str, str] = {}
        try:
            run = _FirstReleaseRun(self._datasets, changed(address, {"dataset": dataset}))
            settings = {**run.given, "themes": None}
            titles = {key: _substitutes_title(run, key) for _, key, *_ in alike}
            if any(is_cluster_key(key) for _, key, *_ in alike):
                settings |= view_settings(run, LABEL)
                self._describe_clusters(dataset, run.fetch(CLUSTER), changed(address, settings))
        except Exception as error:
            logging.warning(_FAILED, f"the notes at {address}", error)
        for _, key, own, title in alike:
            # A cluster that was not found again may still be followed by the items of its label.
            label = title.split(", ") if is_cluster_key(key) else []
            items = {item: 1 / len(label) for item in label}
            found = Subject(key, titles.get(key, ""), own and changed(own, settings), items)
            self._notes.complete(dataset, found)

    def _describe_clusters(self, dataset: str, clusters: Clusters, address: str) -> None:
        """With its items, a cluster's name can follow it into other settings."""
        for one, key in enumerate(cluster_keys(clusters)):
            opened = changed(address, {"cluster": one + 1})
            self._notes.complete(dataset, Subject(key, "", opened, item_shares(clusters)[one]))


def _substitutes_title(run: Run, key: str) -> str:
    """1.0 gave every starred pair the title A ⇒ B, also two items that avoid each other."""
    with suppress(AtlasError):
        if sides := sides_of(key):
            return avoidance_title(named_rule(run.fetch(run.rules_step), *sides)) or ""
    return ""


def _view(address: str) -> dict[str, list[str]]:
    return {
        name: texts for name, texts in query_of(address).items() if name in {*SETTINGS, "rules"}
    }


if __name__ == "__main__":
    Upgrade(DataFolder(Path(sys.argv[1]))).carry_out()
