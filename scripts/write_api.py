"""Write core/__init__.pyi for editors, and docs/api.md, from the public names.

The settings are declared once and join the signatures at run time, where no editor looks.
"""

import inspect
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from ruleatlas import core
from ruleatlas.core.ground.phrases import listed
from ruleatlas.core.pipeline import SETTINGS

ROOT = Path(__file__).resolve().parents[1]
STUB, REFERENCE = ROOT / "core" / "__init__.pyi", ROOT / "docs" / "api.md"
_QUALIFIED = re.compile(r"\b(?!pd\.|np\.)((?:[a-z_]\w*\.)+)([A-Z]\w*)")
_INTRODUCTION = """# API reference

What does this function take and give? These are the names in `ruleatlas.core`, each with an
example: the functions first, then the results and errors. `help(name)` also explains each setting.
`scripts/write_api.py` writes this page from the docstrings."""
_HEADER = """# Written by scripts/write_api.py.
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


def reference() -> str:
    """Each public name with its docstring, and of its settings only the names."""
    values = sorted((getattr(core, name) for name in core.__all__), key=inspect.isclass)
    return "\n\n".join([_INTRODUCTION, *map(_entry, values)]) + "\n"


def _in_short(settings: list[str], of: Any) -> str:
    """Where a function takes all the settings of another step, that step's name stands for them."""
    steps = []
    for step in (core.read, core.regroup, core.mine, core.select, core.cluster):
        own = inspect.signature(step).parameters.keys() & SETTINGS.keys()
        if step is not of and own <= set(settings):
            settings = [name for name in settings if name not in own]
            steps.append(f"`{step.__name__}`")
    names = ", ".join(f"`{name}`" for name in settings)
    return f"those of {listed(steps)}; also {names}" if steps else names


def _entry(value: Any) -> str:
    start, *rest = re.split(r"\n+(\w+)\n-{4,}\n", inspect.getdoc(value) or "")
    sections, lines, settings = dict(zip(rest[::2], rest[1::2], strict=True)), [], []
    for title in ("Parameters", "Attributes", "Returns"):
        for head, text in re.findall(r"(?m)^(\S.*)((?:\n +.*)+)", sections.get(title, "")):
            name, text = head.partition(" : ")[0], " ".join(text.split())
            if name in SETTINGS and text == SETTINGS[name].help:
                settings.append(name)
            else:
                lines.append(f"- {'Returns ' if title == 'Returns' else ''}`{name}`: {text}")
    if settings:
        lines.append(f"- Settings: {_in_short(settings, value)}.")
    example = f"```pycon\n{sections['Examples']}\n```"
    return "\n\n".join(filter(None, [f"## {value.__name__}", start, "\n".join(lines), example]))


if __name__ == "__main__":
    STUB.write_text(stub(), "utf-8")
    REFERENCE.write_text(reference(), "utf-8")
