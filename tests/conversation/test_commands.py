"""Messages that ask for help, or for the last table in another form."""

import csv
import sqlite3
from contextlib import closing

import openpyxl
import pytest

from tests.helpers import HARD, HARD_SQL, Scripted
from ttgraph import Agent
from ttgraph.conversation import command_in

MANY = (
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 120) "
    "SELECT 'row ' || i AS name, i * 0.1 AS amount FROM n"
)


@pytest.fixture
def agent(store):
    with Agent(**store, source={"max_rows": 100}) as agent:
        yield agent


@pytest.mark.parametrize(
    ("command", "messages"),
    [
        ("help", ["help", "Help!", "What can you do?", "怎么用？"]),
        ("show_all", ["show all", "Show me all the rows, please", "顯示全部"]),
        (
            "xlsx",
            ["export to Excel", "Download this as a spreadsheet", "把结果导出为 Excel"],
        ),
        ("csv", ["save it as CSV", "as csv", "请导出CSV"]),
        (None, ["show all customers", "export revenue", "help desk tickets", "导出订单数", "save"]),
    ],
)
def test_only_a_whole_message_is_a_command(command, messages):
    assert [command_in(message) for message in messages] == [command] * len(messages)


@pytest.mark.parametrize("message", ["help", "帮助"])
def test_help_gives_questions_that_are_answered(agent, message):
    agent.ask("revenue by region", "a")
    answer = agent.ask(message, "a")
    examples = [line[2:] for line in answer.text.splitlines() if line.startswith("- ")]
    assert answer.status == "answered" and len(examples) >= 3
    assert {agent.ask(example).status for example in examples} == {"answered"}


def test_show_all_lifts_a_rankings_limit_and_the_chats_own(agent):
    assert len(agent.ask("top 1 region by revenue", "a").rows) == 1
    assert agent.ask("show all", "a").rows == [["West", 370.5], ["East", 265]]
    assert "row 99" not in agent.ask(MANY, "a").text
    assert "row 99" in agent.ask("show all", "a").text


def test_an_export_has_the_rows_past_the_limit_as_plain_numbers(agent):
    assert "no table yet" in agent.ask("export to Excel", "a").text
    agent.ask(MANY, "a")
    [book] = agent.ask("export to Excel", "a").files
    rows = list(openpyxl.load_workbook(book).active.values)
    assert (len(rows), rows[3]) == (121, ("row 3", 0.3))
    [text] = agent.ask("as CSV", "a").files
    assert text.read_text("utf-8-sig").splitlines()[3::117] == ["row 3,0.3", "row 120,12"]


def test_text_stays_text_in_an_export(agent, store):
    texts = ["=1+1", "007", "-5", "第一行\n第二行"]
    with closing(sqlite3.connect(store["data"])) as database, database:
        database.execute("CREATE TABLE notes (body TEXT, big INTEGER, small REAL)")
        database.executemany("INSERT INTO notes VALUES (?, 12345678901234567, -1e-7)", zip(texts))
    agent.ask("SELECT * FROM notes", "a")
    sheet = openpyxl.load_workbook(agent.ask("export", "a").files[0]).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(t, "s") for t in texts]
    assert (sheet["B2"].value, sheet["C2"].value) == ("12345678901234567", -1e-7)
    with agent.ask("as CSV", "a").files[0].open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:]
    assert [row[0] for row in rows] == ["'=1+1", "007", "'-5", texts[3]]
    assert rows[0][1:] == ["12345678901234567", "-0.0000001"]


def test_a_models_table_stays_marked_when_it_is_exported(store):
    with Agent(**store | {"model": Scripted(replies=[HARD_SQL])}) as agent:
        first = agent.ask(HARD, "a")
        again = agent.ask("export", "a")
    assert (again.rows, again.unreviewed, again.model_calls) == (first.rows, True, 0)
