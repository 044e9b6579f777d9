"""All three steps at once: every population's rules."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ..data.rules import Rules
from ..ground.errors import LimitError, SettingError
from ..ground.hooks import Shown
from ..ground.phrases import quoted
from ..ground.progress import listening, report
from .clusters import ObjectCluster, ObjectClusters
from .populations import PopulationSettings, mine_population, numbers_in, population_name

if TYPE_CHECKING:
    import pandas as pd

_KINDS = ("table", "intra", "inter")


class Population(NamedTuple):
    clusters: tuple[int, ...]  # the numbers of none, one or two object clusters
    rules: Rules

    @property
    def kind(self) -> str:
        return _KINDS[len(self.clusters)]

    @property
    def name(self) -> str:
        return population_name(self.clusters)


@dataclass(frozen=True, eq=False, repr=False)
class ObjectRules(Shown):
    """The object clusters of a table, and the rules of each population.

    `found["table"]`, `found[3]` and `found["3+5"]` give a population's `Rules`.

    Attributes
    ----------
    features : dict
        Per feature, its value clusters and the number of objects in each.
    clusters : tuple
        The object clusters. Each has a `number`, `features`, a `star`, a `size` and `traits`.
    populations : tuple
        What was mined. Each has a `name`, a `kind` and its `rules`.
    notices : tuple of str
        What was chosen or left out on the way.

    Examples
    --------
    >>> found = mine_objects("assets/samples/penguins.csv.gz", view="species")
    >>> [(str(cluster), cluster.size) for cluster in found.clusters]
    [('species=Adelie', 152), ('species=Gentoo', 124), ('species=Chinstrap', 68)]
    >>> found[2].n
    124
    """

    found: ObjectClusters
    populations: tuple[Population, ...]

    def __len__(self) -> int:
        return sum(len(population.rules) for population in self.populations)

    def __repr__(self) -> str:
        return f"<ObjectRules: {len(self):,} rules, {len(self.clusters):,} object clusters>"

    def __iter__(self) -> Iterator[Population]:
        return iter(self.populations)

    def __getitem__(self, population: str | int) -> Rules:
        """The rules of "table", of a cluster's number, or of a pair such as "2+7"."""
        mined, numbers = dict(self.populations), numbers_in(str(population))
        if numbers not in mined:
            names = quoted((one.name for one in self), 12)
            raise SettingError(f"No population “{population}” was mined. Choose from {names}.")
        return mined[numbers]

    @property
    def features(self) -> dict[str, dict[str, int]]:
        """Each feature's value clusters, with the number of objects that they cover."""
        described = self.found.described
        return {
            feature.name: dict(zip(values.names, values.counts.tolist(), strict=True))
            for feature, values in zip(described.table.features, described.values, strict=True)
            if values.names
        }

    @property
    def clusters(self) -> tuple[ObjectCluster, ...]:
        return self.found.clusters

    def members(self, number: int) -> list[int]:
        """The places of a cluster's members among the data's rows, from 0."""
        objects = self.found.members(self.found.numbered(number).number)
        return self.found.described.table.rows[objects].tolist()

    @property
    def notices(self) -> tuple[str, ...]:
        described, first = self.found.described, self.populations[0].rules
        return (*described.table.notices, *described.notices, *self.found.notices, *first.notices)

    def to_frame(self) -> "pd.DataFrame":
        """All the rules, with their kind, their population and their counts in the whole table."""
        import pandas as pd

        frames = []
        for one in self:
            frame = one.rules.to_frame()
            if not one.clusters:
                frame = frame.join(frame[["n", "n_a", "n_b", "n_ab"]].add_prefix("table_"))
            frames.append(frame.assign(kind=one.kind, population=one.name))
        return pd.concat(frames, ignore_index=True)


def mine_populations(found: ObjectClusters, options: Mapping[str, Any]) -> ObjectRules:
    """The population that the options name, or else all of them."""
    settings = PopulationSettings(**options)
    every = [(), *((cluster.number,) for cluster in found.clusters), *found.pairs]
    wanted = [numbers_in(settings.population)] if settings.population else every
    populations, total = [], 0
    for done, numbers in enumerate(wanted):
        report("Mining each cluster and pair", done / len(wanted))
        with listening(None):
            rules = mine_population(found, **{**options, "population": population_name(numbers)})
        populations.append(Population(numbers, rules))
        if (total := total + len(rules)) > settings.max_rules:
            raise LimitError(
                f"The clusters and pairs give more than max_rules={settings.max_rules:,} rules "
                "together. Raise min_support or cluster_support, or name one population."
            )
    return ObjectRules(found, tuple(populations))
