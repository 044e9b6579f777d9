"""Write core/__init__.pyi, from which editors learn the public functions' signatures.

The settings are declared once and join the signatures at run time, where no editor looks.
"""

import inspect
import re
import subprocess
import sys
from pathlib import Path

from ruleatlas import core

STUB = Path(__file__).resolve().parents[1] / "core" / "__init__.pyi"
_QUALIFIED = re.compile(r"\b(?!pd\.|np\.)((?:[a-z_]\w*\.)+)([A-Z]\w*)")
_HEADER = """# Written by scripts/write_stub.py.
import numpy as np
import pandas as pd
from collections.abc import Sequence
from os import PathLike
from typing import Any
"""


def stub() -> str:
    """The text of the stub, formatted."""
    imports: set[str] = set()
    functions = []

    def imported(module: str, name: str) -> str:
        imports.add(f"from {module.removeprefix(core.__name__)} import {name}")
        return name

    for name in core.__all__:
        value = getattr(core, name)
        if inspect.isclass(value):
            imported(value.__module__, name)
            continue
        signature = re.sub(r"(: |-> )'([^']+)'", r"\1\2", str(inspect.signature(value)))
        signature = _QUALIFIED.sub(lambda found: imported(found[1][:-1], found[2]), signature)
        functions.append(f"def {name}{signature}: ...")
    text = "\n".join([_HEADER, *sorted(imports), f"__all__ = {core.__all__}", *functions])
    for command in (["check", "--fix-only", "--unsafe-fixes"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "-q", "--stdin-filename", str(STUB)]
        text = subprocess.check_output(ruff, input=text, encoding="utf-8")
    return text


if __name__ == "__main__":
    STUB.write_text(stub(), "utf-8")
