"""The benchmark command."""

import pkgutil
import sys
import time
import traceback
from pathlib import Path

import click

from .harness import apart
from .harness.bench import run_part

FOLDER = Path(__file__).resolve().parent
PARTS = [
    module.name
    for module in pkgutil.iter_modules([str(FOLDER)])
    if not module.ispkg and module.name != "__main__"
]


@click.command
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    default=FOLDER.parents[1] / "shared" / "data",
    help="The folder of the public datasets. Default: ../shared/data.",
)
@click.option("--rscript", default="Rscript", help="An Rscript that has arules; optional.")
@click.option("--full", is_flag=True, help="Add the largest sizes and the slowest peers.")
def main(parts: tuple[str, ...], data: Path, rscript: str, full: bool) -> None:
    """Time Rule Atlas beside its peers, in all parts or the named ones.

    Install the peers first: pip install -r benchmarks/requirements.txt. The exit status is 1 if
    two sides' answers differ, a part fails or a target is missed.
    """
    started, shortfalls = time.monotonic(), []
    for part in parts or PARTS:
        try:
            missed = apart(run_part, part, data, rscript, full)
        except Exception as error:
            traceback.print_exc()
            missed = [f"FAILED with {error!r}"]
        shortfalls += [f"{part}: {text}" for text in missed]
    print(f"\nFinished in {time.monotonic() - started:.0f} s.")
    print("\n".join(shortfalls) or "Every answer agreed and every target was met.")
    sys.exit(bool(shortfalls))


main()
