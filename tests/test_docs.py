import re
from importlib.metadata import version

import pytest
from testbed.command_reference import PAGE, command_reference

from support.reference import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]


@pytest.mark.skipif(
    f"typer=={version('typer')}" not in (CHECKOUT / "constraints.txt").read_text().split(),
    reason="the page has the help as the pinned Typer lays it out",
)
def test_the_command_reference_is_current():
    assert PAGE.read_text() == command_reference(), "run scripts/command_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if str(page.relative_to(CHECKOUT)) not in readme] == []
