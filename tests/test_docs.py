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


def assert_prints_what_is_quoted(example, printed):
    """A block marked as output quotes lines of the example above it, with … for what it skips."""
    quoted = re.findall(rf"(?s){re.escape(example)}\n?```\n\n```output\n(.*?)```", MANUAL)
    for part in re.split(r"[\n…]", "".join(quoted)):
        assert " ".join(part.split()) in " ".join(printed.split())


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
    printed = capsys.readouterr().out
    assert len(names.get("rules") or names.get("data") or printed) > 0
    assert_prints_what_is_quoted(code, printed)


@pytest.mark.parametrize("line", examples(r"(?m)^ruleatlas (.*)"))
def test_command_examples_run(line, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    main(shlex.split(line))
    printed = capsys.readouterr().out
    assert len(printed) > 200
    assert_prints_what_is_quoted(line, printed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
            ]


def test_every_picture_is_small_and_shown_with_a_description():
    pictures = list(ROOT.glob("docs/images/*"))
    assert {picture.name for picture in pictures} == set(
        re.findall(r"!\[[^\]]+\]\(images/(.*?)\)", MANUAL)
    )
    assert max(picture.stat().st_size for picture in pictures) < 80_000


def test_the_readme_leads_to_every_chapter():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text()))
    assert linked == {page.name for page in PAGES[1:]}
