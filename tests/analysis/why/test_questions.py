"""Which messages ask why, and of what."""

import pytest

from tests.analysis.why.grid_shop import shop, times
from tests.helpers import write
from ttgraph import Agent, Stage

EAST_WEB = {"region": "East", "channel": "Web"}
TODAY = "2024-07-15"


@pytest.fixture
def given():
    return shop(times(0.5, **EAST_WEB))


@pytest.mark.parametrize(
    ("messages", "where", "said"),
    [
        (["Why did revenue fall in June?"], EAST_WEB, "Revenue came to 196,000 in June 2024"),
        (["为什么6月销售额下降了？"], EAST_WEB, "东部／Web明显偏离"),
        (["上个月销售额下降的原因是什么"], EAST_WEB, "较2024年5月的210,000下降"),
        (["why did revenue rise last month"], EAST_WEB, "Revenue did not rise."),
        (["why was revenue in May higher than in June"], EAST_WEB, "14,000"),
        (["why was revenue below budget in June?"], {"region": "East"}, "below the budget"),
        (["why was revenue under budget in June?"], {"region": "East"}, "below the budget"),
        (["why did revenue fall from May to June"], EAST_WEB, "from 210,000 in May 2024"),
        (["why did revenue fall in June, by channel"], {"channel": "Web"}, "Web stands out"),
        (["revenue in June", "why?"], EAST_WEB, "down 14,000"),
        (["6月销售额", "为什么？"], EAST_WEB, "下降14,000"),
        (["revenue by region in June", "why did East fall?"], {"channel": "Web"}, "for East"),
    ],
)
def test_a_question_names_the_figure_and_its_base(given, messages, where, said):
    with Agent(**given) as agent:
        answer = [agent.ask(message, thread="t", as_of=TODAY) for message in messages][-1]
    assert [driver.where for driver in answer.drivers] == [where] and said in answer.text


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("why?", "no figure to start from"),
        ("why did revenue fall in June because of the weather", "weather"),
        ("why did cumulative revenue fall in June", "one measure"),
        ("why were units below budget in June", "target"),
    ],
)
def test_words_that_are_left_over_make_a_gap(given, message, said):
    with Agent(**given) as agent:
        answer = agent.ask(message, as_of=TODAY)
    assert answer.status == "failed" and said in answer.text


def test_other_questions_why_and_a_column_of_reasons_pass_by():
    write("returns.csv", "日期,退货原因,金额\n2024-06-01,破损,5\n2024-06-02,错发,7\n")
    with Agent("returns.csv", model=None, home="home", memory={"embedder": "none"}) as agent:
        assert agent.ask("各退货原因的金额").rows == [["错发", 7], ["破损", 5]]
        assert agent.ask("why is the sky blue?").trace.intent != "why"


def test_a_hosts_stage_may_ask_why_or_take_the_name(given):
    def top(work):
        return work.ask(f"why did {work.request} change in June 2024").drivers[0].change

    with Agent(**given, stages=[Stage("biggest", top)]) as agent:
        assert agent.ask("biggest: revenue").rows == [[-14_000]]
    with Agent(**given, stages=[Stage("why", lambda work: "No idea.")]) as agent:
        assert agent.ask("why: revenue").text == "No idea."
