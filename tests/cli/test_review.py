import json

import pytest
from typer.testing import CliRunner

from tests.helpers import HARD, HARD_SQL, make_store, write
from ttgraph import Agent
from ttgraph.cli.app import app
from ttgraph.errors import InputError

TEMPLATE = f"Revenue: {{{{ revenue }}}}\n\nMiddle: {{{{ {HARD} }}}}\n\nOne: {{{{ SELECT 1 }}}}\n"


@pytest.fixture
def store(tmp_path):
    write("t.md", TEMPLATE)
    return make_store(tmp_path)


@pytest.fixture
def review(store):
    given = [f"--{name}={store[name]}" for name in ("data", "semantics", "home")]

    def run(*options, typed=""):
        arguments = ["review", "t.md", *given, "--model=none", "--by=Ann", *options]
        environment = {"TTGRAPH_MEMORY__EMBEDDER": "none"}
        return CliRunner().invoke(app, arguments, typed, environment, catch_exceptions=False)

    return run


def locked(store):
    with Agent(**store) as agent:
        found = agent.report("t.md", "out.md", locked=True).placeholders
    return [(each.approved_by, each.rows) for each in found[:2]]


def test_it_shows_the_reading_the_sql_and_the_result_and_approves_nothing_unasked(review, store):
    shown = review()
    assert shown.exit_code == 1
    for part in ("1. revenue", "Reading:", "SUM(", "635.5", "Failed:", "3. SELECT 1"):
        assert part in shown.stdout
    assert locked(store) == [(None, [[635.5]]), (None, [])]


def test_a_person_approves_one_query_and_gives_another_after_a_mistake(review, store):
    shown = review(typed=f"a\ne\nSELECT nothing FROM sales;\na\ne\n{HARD_SQL}\n\na\n")
    assert shown.exit_code == 0
    assert "no working query" in shown.stderr
    assert locked(store) == [("Ann", [[635.5]]), ("Ann", [[40.5]])]


def test_flags_do_the_same_in_a_script(review, store):
    write("middle.sql", HARD_SQL)
    shown = review("--approve-all", f"--sql={HARD}=@middle.sql", "--json")
    assert [each["approved_by"] for each in json.loads(shown.stdout)] == ["Ann", "Ann", None]
    assert locked(store) == [("Ann", [[635.5]]), ("Ann", [[40.5]])]
    review("--forget=1")
    assert locked(store) == [(None, []), ("Ann", [[40.5]])]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--approve=9", "no placeholder '9'"),
        ("--sql=2", "cannot be read"),
        ("--sql=2=SELECT nothing FROM sales", "did not run"),
        ("--sql=2=DROP TABLE sales", "refused"),
    ],
)
def test_a_mistake_in_one_flag_stores_no_approval(review, store, option, message):
    with pytest.raises(InputError, match=message):
        review("--approve=revenue", option)
    assert locked(store)[0][0] is None
