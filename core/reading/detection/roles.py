"""The parts that the columns beside the items play: quantity, amount, time, customer, place."""

from ...data.transactions import Answer
from ..kinds import Kind
from ..log import ReadingLog
from ..settings import SET_BY_NAME, ReadSettings
from . import signals, titles
from .plan import Plan
from .spare import Spare
from .table import Column, Table


def given_roles(table: Table, settings: ReadSettings) -> dict[str, Column | None]:
    """The roles that the settings fill, with None for those that they switch off."""
    names = {role: name for role in SET_BY_NAME if (name := getattr(settings, f"{role}_column"))}
    return {role: table.named([n])[0] if n != "none" else None for role, n in names.items()}


def assign_roles(
    plan: Plan, spare: list[Column], given: dict[str, Column | None], notes: ReadingLog
) -> None:
    """Fill the plan's roles from the `spare` columns, which may include its keys."""
    plan.roles |= {role: column for role, column in given.items() if column}
    for role in SET_BY_NAME[1:]:
        taken = {*plan.items, *plan.roles.values()}
        free = [column for column in spare if column not in taken and column.distinct]
        if role not in given and (column := _best(role, plan, free, notes)):
            plan.roles[role] = column
    date = plan.roles.get("time")
    if date and date.is_bare_date and (clocks := [c for c in spare if c.is_time_of_day]):
        plan.roles["clock"] = min(clocks, key=lambda clock: abs(clock.place - date.place - 0.5))
    if amount := plan.roles.get("amount"):
        plan.amount_is_per = Spare(amount, plan).is_per


def _best(role: str, plan: Plan, free: list[Column], notes: ReadingLog) -> Column | None:
    if role == "time":
        dates = [column for column in free if column.is_date]
        return min(dates, key=lambda date: round(date.blank, 1), default=None)

    def scored(spare: Spare) -> signals.Scores:
        return signals.weigh(signals.ROLES[role], spare, item=spare.column.name)

    # Among equals, the plainest title wins. None stands for leaving the role empty.
    free = sorted(free, key=lambda column: (len(column.words), -column.distinct, column.name))
    spares = [Spare(column, plan) for column in free if _could_be(role, column, plan)]
    scores: dict[Spare | None, signals.Scores] = {None: {}} | {one: scored(one) for one in spares}
    if role == "amount":
        rivals = [spare for spare in spares if signals.total(scores[spare]) > 0]
        for spare in rivals:
            spare.rivals = rivals
        scores |= {spare: scored(spare) for spare in rivals}
    best, *others = sorted(scores, key=lambda spare: -signals.total(scores[spare]))
    for other in others if plan.lines and role in ("quantity", "amount") else ():
        is_close = signals.total(scores[best]) - signals.total(scores[other]) < signals.CLOSE
        if _is_in_doubt(role, best, other, is_close):
            cause = signals.cause_of_doubt(scores[best], scores[other])
            if role == "quantity" and best and best.drops_sales:
                cause = f"Some lines have 0 or less in “{best.column.name}”, and would be left out."
            notes.ask(cause, _answer(role, best), _answer(role, other))
    return best.column if best else None


def _is_in_doubt(role: str, best: Spare | None, other: Spare | None, is_close: bool) -> bool:
    """Whether the cells leave a choice open that matters to the baskets or their values."""
    if best and other:
        differs = abs(best.worth - other.worth) > 0.1 * best.worth
        return is_close and differs and best.is_per_line == other.is_per_line
    if role != "quantity" or not (only := best or other):
        return False
    if only.drops_sales and (best or only.column.says_only(titles.QUANTITY)):
        return True
    return is_close and (only.column.negatives > 0 or only.has_price_beside)


def _answer(role: str, spare: Spare | None) -> Answer:
    name = spare.column.name if spare else "none"
    subject = f"“{name}”" if spare else "No column"
    return Answer(f"{subject} is the {role}", {f"{role}_column": name})


def _could_be(role: str, column: Column, plan: Plan) -> bool:
    if role in ("customer", "place"):
        is_label = column.could_be_items and 1 < column.distinct < plan.size
        return is_label and len(plan.per_transaction(column)) > 0
    if column.is_time or column in plan.keys:
        return False
    if role == "amount":
        return column.kind is Kind.NUMBER and len(column.some_numbers) > 0
    has_units = column.says(titles.QUANTITY) and len(column.some_numbers) > 0
    return plan.layout == "long" and (column.is_numeric or column.is_flag or has_units)
