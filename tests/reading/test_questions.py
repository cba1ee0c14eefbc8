import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.scoring import gold_rows, is_right
from tests.reading.businesses import TODAY, answer
from tests.reading.question_file import questions
from ttgraph.plans.query import Declined

QUESTIONS = list(questions())
WORDS = sorted(
    {word for name, text, _ in QUESTIONS if name == "wholesale" for word in text.split()}
)


@pytest.mark.parametrize(("name", "text", "sql"), QUESTIONS, ids=[q[1] for q in QUESTIONS])
def test_a_question_gets_the_right_rows_or_is_declined_if_it_has_none(business, name, text, sql):
    planner, database = business(name)
    rows = answer(planner, text)
    if sql is None:
        assert isinstance(rows, Declined)
    else:
        assert not isinstance(rows, Declined), rows.reason
        assert is_right(rows, gold_rows(database, [sql]))


@given(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join) | st.text(max_size=30))
def test_any_words_give_a_query_that_runs_or_a_reason(wholesale, text):
    rows = answer(wholesale, text)
    assert rows.reason if isinstance(rows, Declined) else isinstance(rows, list)
    assert wholesale.read(text, TODAY).figures is not None
    assert wholesale.link(text, TODAY).tables is not None


@given(st.sampled_from([q for q in QUESTIONS if q[2]]), st.sampled_from(["zorbled", "鳄梨"]))
def test_a_word_that_means_nothing_is_never_dropped(business, question, word):
    declined = answer(business(question[0])[0], f"{word} {question[1]}")
    assert word in declined.unplaced
