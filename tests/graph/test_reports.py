import asyncio
from pathlib import Path

import pytest

from tests.helpers import HARD, HARD_SQL, Scripted, write
from ttgraph import Agent, InputError

IN_PERIOD = "sale_date >= :period_start AND sale_date < :period_end"


@pytest.fixture
def agent(store):
    with Agent(**store) as agent:
        yield agent


def test_the_last_day_of_a_relative_period_counts(agent):
    write("t.md", f"Sold {{{{ SELECT SUM(amount) FROM sales WHERE {IN_PERIOD} }}}}.")
    report = asyncio.run(agent.areport("t.md", "out.md", "last-month", as_of="2025-02-10"))
    assert report.placeholders[0].rows == [[60.5]]
    assert Path("out.md").read_text().startswith("Sold 60.5")


def test_zero_no_data_and_failure_look_different(agent):
    write(
        "t.md",
        "{{ SELECT COUNT(*) FROM sales WHERE amount < 0 }}\n\n"
        "{{ SELECT SUM(amount) FROM sales WHERE amount < 0 }}\n\n"
        '{{ SELECT SUM("Margin") FROM sales }}\n',
    )
    report = agent.report("t.md", "out.md")
    zero, empty, broken = Path("out.md").read_text().split("\n\n")[:3]
    assert [p.status for p in report.placeholders] == ["answered", "answered", "failed"]
    assert (report.status, zero, empty) == ("failed", "0", "No data")
    assert "Margin" in report.placeholders[2].error and broken not in (zero, empty)


def test_thirty_branches_start_level_and_each_counts_once(agent):
    write("t.md", "\n\n".join(f"{{{{ SELECT {n} }}}}" for n in range(30)))
    report = agent.report("t.md")
    assert [p.rows for p in report.placeholders] == [[[n]] for n in range(30)]
    assert [f["turn"] for f in report.trace.frames] == list(range(1, 33))
    assert {f["depth"] for f in report.trace.frames if f["stage"] == "sql"} == {1}
    assert report.files[0].is_file()


def test_a_reference_follows_the_new_winner_from_the_lock_file(agent):
    write("t.md", "{{ top product by revenue }} led, with {{ that product's revenue }}.")
    agent.report("t.md", period="2025-01")
    for period, rows in {"2025-02": [[["Tea"]], [[160]]], "2025-03": [[], []]}.items():
        report = agent.report("t.md", period=period, locked=True)
        assert [[row[:1] for row in p.rows] for p in report.placeholders] == rows
        assert {(p.source, p.status) for p in report.placeholders} == {("locked", "answered")}


def test_a_reference_fails_with_what_it_refers_to(agent):
    write("t.md", "{{ top product by margin }} led, with {{ that product's revenue }}.")
    assert [p.status for p in agent.report("t.md").placeholders] == ["failed", "failed"]


def test_the_second_run_asks_the_model_for_no_query(store):
    write("t.md", f"{{{{ {HARD} }}}}")
    with Agent(**store | {"model": Scripted(replies=[HARD_SQL])}) as agent:
        runs = [agent.report("t.md", "out.md") for _ in range(2)]
    assert [(r.model_calls, r.placeholders[0].source) for r in runs] == [
        (1, "model"),
        (0, "locked"),
    ]
    assert runs[1].placeholders[0].unreviewed


def test_a_report_that_was_stopped_repeats_no_finished_call(store):
    write("t.md", f"{{{{ {HARD} }}}}")
    model = Scripted(replies=[HARD_SQL])

    def stop(step):
        if step.stage == "placeholder":
            raise KeyboardInterrupt

    with Agent(**store | {"model": model}) as agent:
        with pytest.raises(KeyboardInterrupt):
            agent.report("t.md", "out.md", on_progress=stop)
        assert not Path("t.md.lock").exists()
        report = agent.report("t.md", "out.md")
    assert (report.placeholders[0].rows, len(model.prompts)) == ([[40.5]], 1)
    assert not any((store["home"] / "unfinished").iterdir())


def test_a_query_that_never_ends_is_stopped_and_named(store):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT MAX(i) FROM n"
    write("t.md", f"{{{{ {endless} }}}} and {{{{ SELECT 2 }}}}")
    with Agent(**store, settings=None, source={"timeout": 0.2}) as agent:
        report = agent.report("t.md")
    assert [p.status for p in report.placeholders] == ["failed", "answered"]
    assert "WITH RECURSIVE" in report.text


def test_all_mistakes_are_listed_before_anything_is_written(agent):
    write("t.md", "{{ period }}\n\n{{ SELECT 1 WHERE 1 = :region }}")
    with pytest.raises(InputError, match=r"(?s)line 1.*line 3"):
        agent.report("t.md", "out.md")
    assert not Path("out.md").exists()


def test_a_report_is_asked_for_in_words(agent):
    write("monthly.md", "Revenue: {{ revenue }}")
    [out] = agent.ask("Fill the monthly report for January 2025").files
    assert "60.5" in out.read_text()


def test_words_cannot_name_a_template_outside_the_project(store, tmp_path):
    (tmp_path / "project").mkdir()
    write("secret.md", "{{ revenue }}")
    with Agent(**store, templates=tmp_path / "project") as agent:
        assert agent.ask("Fill the report ../secret.md").files == ()


def test_a_reviewer_gives_sql_and_approves_it(agent):
    write("t.md", f"{{{{ {HARD} }}}}\n\n{{{{ text: revenue by product }}}}")
    review = agent.review("t.md")
    [gap, paragraph] = review.placeholders
    assert paragraph.status == "answered"
    with pytest.raises(InputError, match="no working query"):
        review.approve(gap.key, by="ana")
    assert review.try_sql(gap.key, HARD_SQL).rows == [[40.5]]
    review.approve(gap.key, by="ana")
    [filled, _] = agent.report("t.md", locked=True).placeholders
    assert (filled.sql, filled.approved_by) == (HARD_SQL, "ana")


@pytest.mark.parametrize("template", ["monthly.md", "monthly.zh.md"])
def test_the_example_fills_with_no_model(example, template):
    with Agent(model=None) as agent:
        report = agent.report(template, "out.docx", "2025-06")
        [[june]] = agent.ask(
            "SELECT SUM(quantity * unit_price) FROM orders JOIN order_items USING (order_id)"
            " WHERE order_date LIKE '2025-06%'"
        ).rows
    assert {(p.status, p.source) for p in report.placeholders} == {("answered", "planner")}
    assert report.placeholders[0].rows == [[pytest.approx(june)]]


def test_a_paragraph_over_limited_rows_claims_no_share_of_the_total(agent):
    write("t.md", "{{ text: SELECT region, SUM(amount) FROM sales GROUP BY 1 LIMIT 2 }}")
    [paragraph] = agent.report("t.md").placeholders
    assert "370.5" in paragraph.text and "%" not in paragraph.text


@pytest.mark.parametrize(("data", "out"), [("in/a.xlsx", "in/a.xlsx"), ("in", "in/b.xlsx")])
def test_an_output_never_changes_the_data(agent, store, data, out):
    write("t.md", "{{ table: SELECT region, amount FROM sales }}")
    before = agent.report("t.md", "in/a.xlsx").files[0].read_bytes()
    with (
        Agent(**store | {"data": data, "semantics": None}) as reader,
        pytest.raises(InputError, match="would change the data"),
    ):
        reader.report("t.md", out)
    assert [path.read_bytes() for path in Path("in").glob("*.xlsx")] == [before]
