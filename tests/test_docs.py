"""The docs' code runs, their links lead somewhere, and the generated pages are current."""

import re

import pytest

from docs.generate import PAGES
from tests.conftest import ROOT

TEXTS = {
    page: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
BLOCK = re.compile(r"^```(python|sql)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Its SQL is dbt's, which the example project's test runs.
RUNNABLE = [page for page, text in TEXTS.items() if BLOCK.search(text) and page.name != "dbt.md"]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_code_runs(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {"__name__": "page"}
    for language, code in BLOCK.findall(TEXTS[page]):
        if language == "python":
            exec(code, names)
            continue
        for statement in names["con"].extract_statements(code):
            assert names["con"].execute(statement).fetchall()


@pytest.mark.parametrize("page", TEXTS, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", TEXTS[page]))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(TEXTS[target.resolve()])


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    assert [p.name for p in TEXTS if f"docs/{p.name}" not in TEXTS[ROOT / "README.md"]] == [
        "README.md"
    ]


@pytest.mark.parametrize("name", PAGES)
def test_generated_pages_are_current(name):
    assert (ROOT / "docs" / name).read_text(encoding="utf-8") == PAGES[name](), (
        "run python -m docs.generate"
    )
