"""From a decline to an answer: choosing what a word means, and which key joins two tables."""

from pathlib import Path

import pytest

from tests.helpers import run_cli, write
from ttgraph import Agent, InputError

BY_COUNTRY = [["Norway", 280], ["USA", 175]]
TRANSFERS = """
CREATE TABLE transfers (
    transfer_id INTEGER PRIMARY KEY, amount REAL, sender_id INTEGER REFERENCES customers,
    payee_id INTEGER REFERENCES customers);
INSERT INTO transfers VALUES (1, 5, 1, 2), (2, 7, 3, 2);
"""


@pytest.fixture(autouse=True)
def _with_a_comment(shop):
    shop.definitions = "# Agreed with finance.\n" + shop.definitions


def definitions():
    return Path("semantics.yaml").read_text("utf-8")


def number_of(answer, words):
    return str(next(n for n, option in enumerate(answer.options, 1) if words in option))


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("proceeds by country", ("proceeds", "metric", "revenue")),
        ("revenue by homeland", ("homeland", "dimension", "country")),
        ("revenue by book family", ("book family", "table", "books")),
        ("revenue in Norwey and Narnia", ("narnia", "value", "country")),
    ],
)
def test_meanings_suit_the_place_of_the_word(shop, question, first):
    with shop.agent() as agent:
        found = [(m.word, m.kind, m.name) for m in agent.ask(question).meanings]
    assert next(each for each in found if each[0] == first[0]) == first


def test_a_meaning_is_chosen_by_api_and_holds_at_once(shop):
    with shop.agent() as agent:
        agent.define(agent.ask("proceeds by country").meanings[0])
        assert agent.ask("proceeds by country").rows == BY_COUNTRY
    assert definitions() == shop.definitions.replace("销售额]", "销售额, proceeds]")


def test_a_conversation_asks_about_each_word_and_keeps_the_answers(shop):
    with shop.agent() as agent:
        answer = agent.ask("haul by homeland", "t")
        for meant in ("revenue", "country"):
            assert answer.status == "failed"
            answer = agent.ask(number_of(answer, meant), "t")
        assert (answer.rows, "semantics.yaml" in answer.text) == (BY_COUNTRY, True)
        assert agent.ask("and in 2024?", "t").rows == [["USA", 165], ["Norway", 80]]
    with shop.agent() as agent:
        assert agent.ask("haul by homeland", user="other").rows == BY_COUNTRY


def test_a_conversation_in_chinese_is_asked_in_chinese(shop):
    with shop.agent() as agent:
        answer = agent.ask("2024年的斩获", "t")
        answer = agent.ask(f"第{number_of(answer, '销售额')}个", "t")
    assert (answer.rows, "已写入" in answer.text) == ([[245]], True)


def test_a_new_question_is_no_choice(shop):
    with shop.agent() as agent:
        agent.ask("haul by country", "t")
        assert agent.ask("units", "t").rows == [[25]]
    assert definitions() == shop.definitions


def test_someone_limited_to_some_rows_changes_no_definitions(shop):
    with shop.agent() as agent:
        answer = agent.ask("haul in 2024", "t", within={"country": "USA"})
        answer = agent.ask(number_of(answer, "revenue"), "t", within={"country": "USA"})
    assert (answer.rows, definitions()) == ([[165]], shop.definitions)


def test_with_no_definitions_file_the_choice_holds_once(shop):
    with Agent(shop.folder / "books.sqlite", model=None, memory={"embedder": "none"}) as agent:
        declined = agent.ask("number of customers by homeland", "t")
        answer = agent.ask(number_of(declined, "country"), "t")
        assert (len(answer.rows), "ttgraph init" in answer.text) == (2, True)
        with pytest.raises(InputError, match="no definitions file"):
            agent.define(declined.meanings[0])


def test_a_join_is_asked_about_once_and_kept_if_wanted(shop):
    shop.change(TRANSFERS)
    question = "total transfer amount by country"
    with shop.agent() as agent:
        answer = agent.ask(question, "t")
        answer = agent.ask(number_of(answer, "payee_id"), "t")
        assert (answer.rows, definitions()) == ([["Norway", 12]], shop.definitions)
        assert agent.ask("1", "t").rows == [["Norway", 12]]
        assert agent.ask(question).rows == [["Norway", 12]]
    assert "- transfers.payee_id = customers.customer_id" in definitions()


def test_a_review_keeps_a_meaning_and_fills_the_gap(shop):
    write("semantics.yaml", shop.definitions)
    write("monthly.md", "{{ proceeds }}\n\n{{ table: units by homeland }}\n\n{{ units }}")
    with shop.agent() as agent:
        gap = agent.report("monthly.md", "out.md").placeholders[0]
    assert '"proceeds" may be the metric revenue' in gap.error
    command = ["review", "monthly.md", "--data", "books.sqlite", "--semantics", "semantics.yaml"]
    assert "from 1 to" in run_cli(*command, "--define", "1=99").stderr
    assert run_cli(*command, "--define", "2=1").returncode == 1
    done = run_cli(*command, "--by", "Ann", typed="1\na\nq\n")
    assert ("1. proceeds: the metric revenue" in done.stdout, done.returncode) == (True, 0)
    with shop.agent() as agent:
        filled = agent.report("monthly.md", "out.md", locked=True).placeholders
    assert [(each.approved_by, len(each.rows)) for each in filled] == [
        ("Ann", 1),
        (None, 2),
        (None, 1),
    ]
