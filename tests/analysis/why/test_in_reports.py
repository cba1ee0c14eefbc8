"""A question why in templates, lock files, reviews, frames and other languages."""

import json
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from tests.analysis.why.grid_shop import shop, times
from tests.helpers import Scripted, write
from tests.sources.engines import copied
from ttgraph import Agent, build_graph

EAST_WEB = {"region": "East", "channel": "Web"}
QUESTION = "Why did revenue fall in June 2024?"
HEADLINE = "Revenue came to 196,000 in June 2024, down 14,000 (6.7%) from 210,000 in May 2024."


@pytest.fixture
def given():
    return shop(times(0.5, **EAST_WEB))


@pytest.fixture
def agent(given):
    with Agent(**given) as agent:
        yield agent


def test_a_placeholder_is_locked_and_each_figure_is_in_the_record(agent):
    template = write("t.md", "{{ why: revenue }}\n")
    agent.report(template, "may.md", period="2024-05")
    report = agent.report(template, "june.md", period="2024-06", locked=True)
    [placeholder] = report.placeholders
    assert (placeholder.source, placeholder.drivers[0].where) == ("locked", EAST_WEB)
    assert HEADLINE in Path("june.md").read_text(encoding="utf-8")
    [entry] = json.loads(Path("june.sources.json").read_bytes())["placeholders"]
    assert [each["shown"] for each in entry["figures"]][:4] == [
        "196,000",
        "14,000",
        "6.7%",
        "210,000",
    ]
    assert all("SELECT" in each["sql"] for each in entry["figures"])


def test_a_review_shows_the_paragraph_and_approves_its_query(agent):
    template = write("t.md", "{{ why: revenue }}\n")
    review = agent.review(template, period="2024-06")
    [shown] = review.placeholders
    assert HEADLINE in shown.text
    review.approve(shown.key, by="Ada")
    [placeholder] = agent.report(template, "out.md", period="2024-06", locked=True).placeholders
    assert placeholder.approved_by == "Ada" and placeholder.drivers


def test_a_chinese_placeholder_under_a_heading_is_about_its_rows(agent):
    agent.report(write("t.md", "# 东部\n\n{{原因：销售额}}\n"), "out.md", period="2024-06")
    assert (
        "2024年6月东部的销售额为70,000，较2024年5月的84,000下降14,000（16.7%）。"
        "Web明显偏离其余各项，下降14,000，从28,000变为14,000。"
    ) in Path("out.md").read_text(encoding="utf-8")


def test_a_table_or_a_chart_has_the_steps_from_base_to_figure(agent):
    template = write("t.md", "{{ table: why: revenue }}\n\n{{ chart: why: revenue }}\n")
    report = agent.report(template, "out.html", period="2024-06")
    steps = [["May 2024", 210_000], ["East / Web", -14_000], ["June 2024", 196_000]]
    assert [each.rows for each in report.placeholders] == [steps, steps]
    assert "Waterfall chart" in Path("out.html").read_text(encoding="utf-8")


def test_each_report_of_a_batch_explains_its_own_rows(agent):
    template = write("t.md", "{{ why: revenue }}\n\n{{ why: revenue | company-wide }}\n")
    for locked in (False, True):
        options = {"params": {"region": "East"}, "each": ["region"], "locked": locked}
        report = agent.report(template, "out.md", period="2024-06", **options)
        found = [[driver.where for driver in each.drivers] for each in report.placeholders]
        assert found == [[{"channel": "Web"}], [EAST_WEB]]


def test_the_lock_file_keeps_the_base_and_the_plain_figure_apart(agent):
    template = write(
        "t.md", "{{ revenue }}\n\n{{ why: revenue }}\n\n{{ why: revenue vs budget }}\n"
    )
    agent.report(template, "out.md", period="2024-06")
    plain, before, budget = agent.report(template, "out.md", "2024-06", locked=True).placeholders
    assert plain.rows == [[196_000]] and HEADLINE in before.text
    assert "below the budget of 210,000" in budget.text


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "mysql"])
def test_each_engine_gives_the_same_paragraph(given, agent, engine, request, tmp_path):
    questions = [
        QUESTION,
        "why did margin change in June 2024",
        "why is revenue below budget in 2024",
    ]
    with (
        copied(Path(given["data"]), engine, request, tmp_path) as data,
        Agent(**given | {"data": data}) as other,
    ):
        for question in questions:
            assert other.ask(question).text == agent.ask(question).text


def test_within_limits_every_query_of_the_walk(agent):
    inside, outside = (agent.ask(QUESTION, within={"region": name}) for name in ("East", "West"))
    assert [(each.where, each.change) for each in inside.drivers] == [({"channel": "Web"}, -14_000)]
    assert all("'East'" in figure.sql for figure in inside.figures)
    assert outside.drivers == [] and "63,000" in outside.text and "East" not in outside.text


def test_the_walk_is_a_tree_of_frames(agent):
    frames = agent.ask(QUESTION).trace.frames
    assert [(f["stage"], f["depth"]) for f in frames if "East" in f["label"]] == [
        ("slice", 2),
        ("slice", 3),
        ("sql", 4),
    ]
    assert [frame["turn"] for frame in frames] == list(range(1, len(frames) + 1))


def test_a_run_can_stop_at_each_descent_and_go_on(given):
    graph, thread = build_graph(**given, checkpointer=InMemorySaver()), {"thread_id": "t"}
    config, depths = {"configurable": thread}, []
    result = graph.invoke({"messages": [("user", QUESTION)]}, config, interrupt_before=["sql"])
    while graph.get_state(config).next:
        depths.append(graph.get_state(config).next)
        result = graph.invoke(None, config, interrupt_before=["sql"])
        assert len(depths) < 5
    assert depths == [("why",)] * 2 and HEADLINE in result["messages"][-1].text


def test_the_limit_of_queries_ends_the_walk_in_a_message(given):
    with Agent(**given, context={"max_queries": 1}) as agent:
        answer = agent.ask(QUESTION)
    assert answer.status == "failed" and "context.max_queries" in answer.text


FAIR = "Revenue fell 6.7% to 196,000, from 210,000. East / Web fell 14,000, from 28,000 to 14,000."


@pytest.mark.parametrize(
    ("reply", "is_kept"),
    [
        (FAIR, True),
        (FAIR.replace("Web fell", "Web rose"), False),
        (FAIR.replace("28,000", "38,000"), False),
        (FAIR.replace(". East", " because East"), False),
    ],
)
def test_a_rewording_is_kept_only_if_the_checker_passes_it(given, reply, is_kept):
    with Agent(**given | {"model": Scripted(replies=[reply])}, prose={"reword": True}) as agent:
        text = agent.ask(QUESTION).text
    assert text.startswith(reply if is_kept else HEADLINE) and "Volume (units)" in text
