"""The manual's links lead to files and headings that exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]


def without_blocks(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", without_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", without_blocks(page)))
    return [target for target in targets if "://" not in target]


def broken_links(page):
    def works(path, _, anchor):
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    return [link for link in links(page) if not works(*link.partition("#"))]


def test_a_missing_file_or_heading_is_found():
    page = Path("page.md")
    page.write_text("# W&B `runs`\n```\n# code\n```\n[a](#wb-runs) [b](page.md#code) ![c](no.png) `[d](e)`")
    assert broken_links(page) == ["page.md#code", "no.png"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    assert broken_links(page) == []


def test_the_readme_lists_every_page():
    assert set(MANUAL) <= {ROOT / link for link in links(ROOT / "README.md")}


def test_the_pages_that_code_and_model_cards_name_exist():
    folders = ("lightning_calc", "data_gen", "benchmarks", "configs")
    files = [path for folder in folders for path in (ROOT / folder).rglob("*")]
    texts = [ROOT / "Makefile", *(path for path in files if path.suffix in (".py", ".yaml", ".txt", ".md"))]
    named = {name for path in texts for name in re.findall(r"docs/[\w-]+\.md", path.read_text("utf-8"))}
    assert named and {ROOT / name for name in named} <= set(MANUAL)
