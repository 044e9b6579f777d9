import re
import shlex

import pytest

from ruleatlas.cli import commands, main
from ruleatlas.core.pipeline import SETTINGS
from tests.processes import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)
EXAMPLES = "\n".join([MANUAL, *(file.read_text() for file in ROOT.glob("tests/released/*.md"))])


def examples(pattern):
    """A block marked as text names the reader's own files, so it cannot run."""
    return list(dict.fromkeys(re.findall(pattern, re.sub(r"(?s)```text.*?```", "", EXAMPLES))))


def test_every_command_setting_and_choice_is_in_the_manual():
    settings = SETTINGS.keys() - {"within", "saved_clusters"}  # only pages use these
    choices = {choice for name in settings for choice in SETTINGS[name].choices or ()}
    names = {*commands.commands, *settings, *choices}
    assert {name for name in names if not re.search(rf"`{name}[` ]", MANUAL)} == set()


@pytest.mark.parametrize("code", examples(r"(?s)```python\n(.*?)```"), ids=lambda _: "")
def test_python_examples_run(code, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(code, names)
    assert len(names.get("rules") or names.get("data") or capsys.readouterr().out) > 0


@pytest.mark.parametrize("line", examples(r"(?m)^ruleatlas (.*)"))
def test_command_examples_run(line, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    main(shlex.split(line))
    assert len(capsys.readouterr().out) > 200


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / file).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / file).read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
            ]
