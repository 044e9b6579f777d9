"""What a reader is told of a table's profiles."""

from dataclasses import dataclass

from ..data.rules import Rule
from ..data.wording import item_conditions, items_words
from ..finding_search.finding import percent
from ..ground.memo import remembered
from ..ground.notices import why_empty
from ..ground.phrases import counted, listed
from ..tables.profiles import Profiles
from ..tables.rates import Rate
from ..tables.rows import rows_meeting

_STABILITY = (
    (0.75, "Stable: it comes back in halves of the rows."),
    (0.5, "Fairly stable: much of it comes back in halves of the rows."),
    (0.0, "Unstable: halves of the rows are divided in other ways."),
)

_RULES_SAID, _RULES_READ = 3, 300

Share = tuple[str, float, float | None]  # a condition, its share here, and that in the table


@dataclass(frozen=True)
class ProfileSummary:
    index: int  # from 0; readers see one more
    title: str
    rows: int  # that meet all of its conditions
    size: str
    rate: Rate | None
    shares: tuple[Share, ...]  # its traits, or a group's questions
    stability: str

    @property
    def often(self) -> str:
        """The shares in a sentence."""
        traits = [f"{text} ({percent(share)})" for text, share, _ in self.shares]
        return f"Often {'; '.join(traits)}." if traits else ""


@dataclass(frozen=True)
class ProfilesSummary:
    noun: str
    lead: str
    shares_title: str
    profiles: tuple[ProfileSummary, ...]
    outcome: str  # "" if there is none
    overall: Rate | None

    @property
    def map_note(self) -> str:
        return "Area means rows." + (
            f" In the shaded part, {self.outcome}." if self.outcome else ""
        )


@remembered
def summarise_profiles(found: Profiles) -> ProfilesSummary:
    count, outcome = len(found.rules.data), str(found.outcome or "")
    profiles = tuple(_summary(found, index) for index in range(len(found)))
    if not profiles:
        lead = why_empty(found.notices)
    elif found.of_questions:
        lead = (
            "Most columns are questions on one scale, so each profile is a group of questions "
            "that people answer alike."
        )
    else:
        held = "all" if found.in_any == count else f"{found.in_any:,} of the"
        lead = (
            "Each profile is the rows that meet all of its conditions. Together they hold "
            f"{held} {counted(count, 'row')}."
        )
    if found.overall and profiles:
        lead += f" In all, {outcome} in {percent(found.overall.share)}."
    if found.of_questions:
        title = "Answers that go together, and how many give each"
    else:
        title = "Typical here, against the whole table"
    return ProfilesSummary(found.noun, lead, title, profiles, outcome, found.overall)


def _summary(found: Profiles, index: int) -> ProfileSummary:
    profile, data, rows = found.profiles[index], found.rules.data, int(found.coverage[index])
    size = f"{counted(rows, 'row')} ({percent(rows / len(data))})"
    shares: list[Share] = [(str(t.condition), t.share, t.table_share) for t in profile.traits]
    if found.of_questions:
        size += " give all of these answers"
        shares = [(str(c), float(rows_meeting(data, [c]).mean()), None) for c in profile.conditions]
    stability = next(text for least, text in _STABILITY if profile.stability >= least)
    rate = profile.rate if profile.rate and profile.rate.rows else None
    return ProfileSummary(
        index, found.own_titles[index], rows, size, rate, tuple(shares), stability
    )


def rules_in_words(found: Profiles, index: int) -> list[tuple[Rule, str, str]]:
    """A few typical rules, each with a title and a sentence. Each leads to another column."""
    data, said = found.rules.data, list[tuple[Rule, str, str]]()
    columns = {condition.column for condition in found.profiles[index].conditions}
    lefts: set[tuple[str, ...]] = set()
    for row in found.typical_rules(index)[:_RULES_READ]:
        rule = found.rules[row]
        about = {c.column for c in map(item_conditions(data).get, rule.consequent) if c}
        if len(said) < _RULES_SAID and rule.antecedent not in lefts and columns.isdisjoint(about):
            lefts.add(rule.antecedent)
            columns |= about
            left, right = (
                listed(items_words(data, side)) for side in (rule.antecedent, rule.consequent)
            )
            sentence = (
                f"True of {rule.n_ab:,} of those {counted(rule.n_a, 'row')} "
                f"({percent(rule.n_ab / rule.n_a)}), against {percent(rule.n_b / rule.n)} of all."
            )
            said.append((rule, f"If {left}, then {right}", sentence))
    return said
