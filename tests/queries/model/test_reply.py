import pytest

from ttgraph.queries.model.attempt import Fault, Unanswerable
from ttgraph.queries.model.reply import query_in

CTES = """WITH a AS (
  SELECT x FROM t WHERE y = 'a;b' -- select the good ones; no others
),

b AS (SELECT x FROM a)

SELECT SUM(x) FROM b
WHERE x > 1"""


def plain(reply):
    return query_in(reply, "sqlite").sql(comments=False)


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}",
        "{};",
        "```sql\n{}\n```",
        "```\n{};\n```\nThis will select the sum from b.",
        "Sure! With two steps we select it:\n\n```SQL\n{}\n```\n\nHope that helps.",
        "Here is a query with two CTEs:\n{}\n\nIt adds up x, and that's all.",
        "SQL: {};\nThe result is one row.",
        "<think>Maybe SELECT 1 FROM t? No.\n```sql\nSELECT 2 FROM t\n```</think>\n{}",
        "```sql\nSELECT 2 FROM t\n```\nNo, rather:\n```sql\n{}\n```",
        "```sql\n{}\n```\nwhich gives:\n```\nsum\n42\n```",
        "```sql\n{}",
        "-- the sum\n{}",
    ],
)
def test_the_whole_query_is_found_among_talk(wrapping):
    assert plain(wrapping.format(CTES)) == plain(CTES)
    assert plain(CTES).startswith("WITH a AS")
    assert plain(CTES).endswith("WHERE x > 1")


@pytest.mark.parametrize(
    "reply",
    ['{"sql": "SELECT x FROM t"}', "Use `SELECT x FROM t` for that.", "select x from t"],
)
def test_a_query_is_found_in_json_and_in_a_sentence(reply):
    assert plain(reply) == "SELECT x FROM t"


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ("I would select the best rows for you.", "no SQL"),
        ("SELECT x FROM t\nWHERE y = = 1", "syntax error"),
        ("WITH a AS (SELECT x FROM t SELECT y FROM a", "syntax error"),
        ("DROP TABLE t", "refused"),
        ("DELETE FROM t WHERE x IN (SELECT x FROM u)", "refused"),
        ("WITH d AS (DELETE FROM t RETURNING x) SELECT x FROM d", "refused"),
        ("SELECT x FROM t; DROP TABLE t", "several statements"),
    ],
)
def test_no_piece_of_a_broken_or_harmful_reply_is_taken(reply, problem):
    with pytest.raises(Fault, match=problem):
        query_in(reply, "sqlite")


def test_a_model_may_decline():
    with pytest.raises(Unanswerable, match="no costs"):
        query_in("CANNOT: no costs.", "sqlite")
