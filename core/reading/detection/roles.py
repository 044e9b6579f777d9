"""The parts that the columns beside the items play: quantity, amount, time, customer, place."""

from statistics import fmean

from ..kinds import Kind
from ..settings import ReadSettings
from . import signals, titles
from .plan import Plan
from .table import Column, Table

SET_BY_NAME = ("count", "quantity", "amount", "time", "customer", "place")


def given_roles(table: Table, settings: ReadSettings) -> dict[str, Column | None]:
    """The roles that the settings fill, with None for those that they switch off."""
    names = {role: name for role in SET_BY_NAME if (name := getattr(settings, f"{role}_column"))}
    return {role: table.named([n])[0] if n != "none" else None for role, n in names.items()}


def assign_roles(plan: Plan, spare: list[Column], given: dict[str, Column | None]) -> None:
    """Fill the plan's roles from the `spare` columns, which may include its keys."""
    plan.roles |= {role: column for role, column in given.items() if column}
    for role in SET_BY_NAME[1:]:
        taken = {*plan.items, *plan.roles.values()}
        free = [column for column in spare if column not in taken and column.distinct]
        if role not in given and (column := _best(role, plan, free)):
            plan.roles[role] = column
    date = plan.roles.get("time")
    if date and date.is_bare_date:
        clocks = [column for column in spare if column.is_time_of_day]
        if clocks:
            plan.roles["clock"] = min(clocks, key=lambda clock: abs(clock.place - date.place - 0.5))
    if amount := plan.roles.get("amount"):
        plan.amount_is_per = _unit_of(amount, plan)


def _unit_of(amount: Column, plan: Plan) -> str:
    """What an amount is the value of. The title decides where the quantities do not show it."""
    if (growth := plan.growth(amount)) is not None:
        return "line" if growth else "unit"
    is_price = amount.says(titles.PRICE) or (plan.lines and amount in plan.lines.details)
    if is_price and not amount.says(titles.TOTAL - {"sale"}):
        return "unit"
    is_steady = plan.size < len(amount.codes) and len(plan.per_transaction(amount))
    return "order" if is_steady else "line"


def _best(role: str, plan: Plan, free: list[Column]) -> Column | None:
    if role == "time":
        dates = [column for column in free if column.is_date]
        return min(dates, key=lambda date: round(date.blank, 1), default=None)
    scores = {
        column: round(
            sum(signals.weigh(signals.ROLES[role], signals.Spare(column, plan)).values()), 3
        )
        for column in free
        if not column.is_time and _could_be(role, column, plan)
    }

    def rank(column: Column) -> tuple[float, int, float, str]:
        """Among equals, the plainest title wins, and then what was paid over what was saved."""
        size = fmean(column.some_numbers) if role == "amount" else column.distinct
        return scores[column], -len(column.words), size, column.name

    return max((column for column in scores if scores[column] > 0), key=rank, default=None)


def _could_be(role: str, column: Column, plan: Plan) -> bool:
    if role == "quantity":
        has_units = column.says(titles.QUANTITY) and len(column.some_numbers) > 0
        is_beside = plan.layout == "long" and column not in plan.keys
        return is_beside and (column.is_numeric or column.is_flag or has_units)
    if role == "amount":
        return (
            column.kind is Kind.NUMBER and column not in plan.keys and len(column.some_numbers) > 0
        )
    is_label = column.could_be_items and 1 < column.distinct < plan.size
    return is_label and len(plan.per_transaction(column)) > 0
