"""The `suggest` command."""

from pathlib import Path
from typing import Any

import click

from ..core.evidence import suggestions
from ..core.finding_search.finding import rule_sentence
from ..core.pipeline import SELECT
from ..core.summaries.rules import rule_summary
from .findings import top_option
from .options import command_for, given
from .output import print_json, print_table
from .steps import run_command


@command_for(SELECT, offers_themes=True)
@click.option(
    "--basket", multiple=True, required=True, metavar="ITEM", help="An item. Can be repeated."
)
@top_option
def suggest(file: Path, as_json: bool, basket: tuple[str, ...], top: int, **options: Any) -> None:
    """Say what the rules of FILE suggest for a basket, and why."""
    options = suggestions.UNTHINNED | given(options)
    (*_, rules), notices = run_command(SELECT, file, options)
    found = suggestions.suggest(rules, basket, top)
    if as_json:
        records = [
            {
                "item": item,
                **rule._asdict(),
                "agreeing": agreeing,
                "sentence": rule_sentence(rules.data, rule),
            }
            for item, rule, agreeing in found
        ]
        return print_json({"suggestions": records, "notices": notices})
    click.echo(rule_summary(rules))
    rows = (
        [f"{one.item}. {rule_sentence(rules.data, one.rule)}", f"{one.agreeing:,}"] for one in found
    )
    print_table(["Suggestion, and why", "Rules that agree"], rows, text_column=0)
    if not found:
        click.echo(
            "None of them leads on from this basket. A lower --min-support gives more rules."
        )
