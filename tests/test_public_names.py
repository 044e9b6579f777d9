"""What `help` and an editor show of the public names."""

import doctest
import inspect
import re
import runpy

import pytest

from ruleatlas import core
from ruleatlas.components.report import write_report
from tests.processes import ROOT

PUBLIC = {name: getattr(core, name) for name in core.__all__}
PUBLIC |= {"write_report": write_report, "Clusters.label": core.Clusters.label}
FUNCTIONS = {name: value for name, value in PUBLIC.items() if not inspect.isclass(value)}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_explains_every_parameter_and_the_result(name):
    text, returns, _ = inspect.getdoc(FUNCTIONS[name]).partition("\nReturns\n")
    lines = re.findall(r"^(\w[\w, ]*?)(?: : .*)?\n    \S", text, re.MULTILINE)
    explained = {one for line in lines for one in line.split(", ")}
    assert returns
    assert inspect.signature(FUNCTIONS[name]).parameters.keys() - {"self"} <= explained


@pytest.mark.parametrize("name", PUBLIC)
def test_help_has_an_example_that_holds(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    example = doctest.DocTestParser().get_doctest(
        inspect.getdoc(PUBLIC[name]), dict(PUBLIC), name, None, None
    )
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
    failed, attempted = doctest.DocTestRunner(optionflags=flags).run(example)
    assert attempted and not failed


def test_the_first_argument_can_be_named():
    data = core.read(source=[["tea", "milk"]] * 3)
    rules = core.mine(data=data, min_support=0.5)
    assert len(core.cluster(rules=core.select(rules=rules), k=1)) == 1
    with pytest.raises(TypeError, match="first argument, data"):
        core.mine(min_support=0.5)


def test_editors_and_the_manual_have_the_current_signatures():
    """If this fails, run scripts/write_api.py."""
    script = runpy.run_path(str(ROOT / "scripts" / "write_api.py"))
    assert script["STUB"].read_text("utf-8") == script["stub"]()
    assert script["REFERENCE"].read_text("utf-8") == script["reference"]()
