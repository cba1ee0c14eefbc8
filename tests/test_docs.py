"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from tests.helpers import REPOSITORY, run_cli
from ttgraph import Agent

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def blocks(page, language):
    pattern = rf"(<!-- not run -->\n)?^```{language}\n(.*?)^```"
    found = re.findall(pattern, page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [code for skipped, code in found if not skipped]


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, example, monkeypatch):
    monkeypatch.setenv("TTGRAPH_MODEL", "none")
    monkeypatch.setenv("TTGRAPH_MEMORY__EMBEDDER", "none")
    names = {"__name__": "example"}
    for code in blocks(page, "python"):
        if re.search(r"from langchain[. ]|TTContextMiddleware", code):
            pytest.importorskip("langchain")
        exec(compile(code, str(page), "exec"), names)


def test_the_queries_over_metrics_run(example):
    queries = blocks(REPOSITORY / "docs" / "definitions.md", "sql")[0].splitlines()
    Path("all.md").write_text("\n\n".join(f"{{{{ {query} }}}}" for query in queries))
    with Agent("shop.sqlite", "semantics.yaml", model=None, memory={"embedder": "none"}) as agent:
        found = agent.report("all.md", "out.md", period="2025-06").placeholders
    assert [(each.error, bool(each.rows)) for each in found] == [("", True)] * len(queries)


def test_the_tutorials_commands_run(monkeypatch):
    lines = "".join(blocks(REPOSITORY / "docs" / "tutorial.md", "sh")).splitlines()
    for program, *arguments in (shlex.split(line, comments=True) for line in lines):
        if program == "cd":
            monkeypatch.chdir(*arguments)
        else:
            done = run_cli(*arguments)
            assert (program, done.returncode) == ("ttgraph", 0), done.stderr
    assert Path("june.docx").is_file()


def anchors(page):
    text = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_reference_pages_are_fresh():
    generated = runpy.run_path(str(REPOSITORY / "docs" / "generate.py"))["generated"]()
    stale = [p.name for p, text in generated.items() if p.read_text(encoding="utf-8") != text]
    assert not stale, "Run python docs/generate.py"
