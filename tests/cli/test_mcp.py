import asyncio
from pathlib import Path

import pytest

from tests.documents.deck_helpers import deck, opened, titles
from tests.helpers import TTGRAPH, quiet_environment, write
from ttgraph import Agent

mcp = pytest.importorskip("mcp")


def talk(server, *calls):
    async def session():
        async with mcp.Client(server) as client:
            names = [tool.name for tool in (await client.list_tools()).tools]
            return names, [await client.call_tool(name, given) for name, given in calls]

    return asyncio.run(session())


def test_the_official_client_asks_reports_and_recalls(store):
    write("monthly.md", "Revenue was {{ revenue in the period }}.")
    command = [*TTGRAPH[1:], "mcp", "--data", "store.sqlite", "--semantics", "store.yaml"]
    server = mcp.StdioServerParameters(command=TTGRAPH[0], args=command, env=quiet_environment())
    names, results = talk(
        server,
        ("ask", {"question": "revenue in 2024", "thread": "t"}),
        ("report", {"template": "monthly.md", "period": "2025-02", "out": "feb.md"}),
        ("ask", {"question": "Remember that the audit is in March"}),
        ("recall", {"query": "When is the audit?"}),
        ("ask", {"question": "DROP TABLE sales"}),
    )
    answer, report, _, recalled, refused = (result.structured_content for result in results)
    assert names == ["ask", "report", "recall"]
    assert (answer["status"], answer["rows"]) == ("answered", [[15]])
    assert report["files"] == [str(Path(".ttgraph/reports/feb.md").resolve())]
    assert "240" in Path(report["files"][0]).read_text()
    assert "audit is in March" in recalled["memories"][0]["text"]
    assert refused["status"] == "failed"


def test_a_client_fills_a_deck(store):
    from ttgraph.cli.mcp_server import serving

    deck("Sold {{ revenue in the period }}")
    with Agent(**store) as agent:
        call = ("report", {"template": "template.pptx", "period": "2025-02"})
        _, [result] = talk(serving(agent, "ann"), call)
    assert titles(opened(result.structured_content["files"][0]).slides) == ["Sold 240"]


def test_a_client_reaches_no_file_outside_the_project(store, tmp_path):
    from ttgraph.cli.mcp_server import serving

    Path("project").mkdir()
    Path("home/reports").mkdir(parents=True)
    outside = write("outside.md", "Private.").resolve()
    write("project/monthly.md", "{{ revenue }}")
    write("home/reports/kept.md", "Kept.")
    Path("project/link.md").symlink_to(outside)
    templates = ["../outside.md", str(outside), "link.md", "missing.md", "a\0.md", "x" * 5000]
    outs = ["../../outside.md", str(tmp_path / "new.md"), "kept.md", "run.sh"]
    with Agent(**store, templates="project") as agent:
        _, results = talk(
            serving(agent, None),
            *[("report", {"template": name}) for name in templates],
            *[("report", {"template": "monthly.md", "out": name}) for name in outs],
        )
    assert all(result.is_error for result in results)
    assert all("Name one of: monthly.md." in r.content[0].text for r in results[: len(templates)])
    assert outside.read_text() == "Private." and not Path("new.md").exists()
    assert [path.read_text() for path in Path("home/reports").iterdir()] == ["Kept."]
