import pytest

from ttgraph import Agent
from ttgraph.conversation.instructions import read_instruction

knows = {"revenue", "units sold", "銷售額", "United Kingdom"}.__contains__


@pytest.mark.parametrize(
    ("text", "month"),
    [
        ("Remember that our fiscal year starts in April.", "4"),
        ("our financial year runs from July to June", "7"),
        ("Please note: the fiscal year ends on 31 March", "4"),
        ("Our FY ends in December", "1"),
        ("記住，我們的財年從十一月開始", "11"),
        ("我们的财年是4月到3月", "4"),
    ],
)
def test_the_fiscal_year_is_read_from_its_start_or_its_end(text, month):
    found = read_instruction(text)
    assert (found.kind, found.value) == ("fiscal_year_start", month)


@pytest.mark.parametrize(
    ("text", "new", "old"),
    [
        ("call revenue turnover", "turnover", "revenue"),
        ("Call units sold pieces shipped from now on", "pieces shipped", "units sold"),
        ('Let\'s call United Kingdom "home"', "home", "United Kingdom"),
        ("When I say takings, I mean revenue", "takings", "revenue"),
        ("Remember: GMV means revenue", "GMV", "revenue"),
        ("以後把銷售額叫做「流水」", "流水", "銷售額"),
    ],
)
def test_an_alias_is_split_where_the_known_term_ends(text, new, old):
    found = read_instruction(text, knows)
    assert (found.kind, found.key, found.value) == ("alias", new, old)


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Please remember that I sit in Lyon.", "I sit in Lyon"),
        ("Can you remember that Ana approves budgets?", "Ana approves budgets"),
        ("Remember that red means urgent", "red means urgent"),
        ("請記住：我對花生過敏", "我對花生過敏"),
    ],
)
def test_a_fact_keeps_the_users_words(text, fact):
    found = read_instruction(text, knows)
    assert (found.kind, found.text) == ("fact", fact)


@pytest.mark.parametrize(
    "text",
    [
        "Call me a taxi",
        "call Ana Smith",
        "Do you remember my name?",
        "Remember what I told you?",
        "When does our fiscal year start, in April?",
        "revenue in the fiscal year from April by month",
        "你记住了吗",
        "",
    ],
)
def test_questions_and_errands_are_no_instructions(text):
    assert read_instruction(text, knows) is None


@pytest.mark.parametrize(
    ("text", "kind", "value", "stance"),
    [
        ("Forget that our fiscal year starts in April", "fiscal_year_start", "", "forgotten"),
        ("please forget about the financial year", "fiscal_year_start", "", "forgotten"),
        ("忘掉我们的财年从四月开始", "fiscal_year_start", "", "forgotten"),
        ("Our fiscal year does not start in July", "fiscal_year_start", "7", "denied"),
        ("Remember: the fiscal year doesn't end in March", "fiscal_year_start", "4", "denied"),
        ("我们的财年不是从七月开始", "fiscal_year_start", "7", "denied"),
        ("Our fiscal year starts in April, not July", "fiscal_year_start", "4", "holds"),
        ("The fiscal year starts not in July but in April", "fiscal_year_start", "4", "holds"),
        ("Change our fiscal year from July to April", "fiscal_year_start", "4", "holds"),
        ("财年不是从七月开始，而是从四月开始", "fiscal_year_start", "4", "holds"),
        ("Forget that takings means revenue", "alias", "revenue", "forgotten"),
        ("Stop calling revenue turnover", "alias", "revenue", "forgotten"),
        ("别再把銷售額叫做流水了", "alias", "銷售額", "forgotten"),
        ("Forget that I sit in Lyon", "fact", "I sit in Lyon", "forgotten"),
        ("forget what I said about Lyon", "fact", "Lyon", "forgotten"),
        ("Don't forget that I sit in Lyon", "fact", "I sit in Lyon", "holds"),
    ],
)
def test_what_is_denied_or_taken_back_is_not_stored(text, kind, value, stance):
    found = read_instruction(text, knows)
    assert (found.kind, found.value, found.stance) == (kind, value, stance)


@pytest.mark.parametrize(
    "text",
    [
        "forget Germany",
        "Forget that, show revenue by month",
        "forget that and show me revenue",
        "forget that last filter",
        "Our fiscal year used to start in July",
        "If our fiscal year starts in July",
        "Their fiscal year starts in July",
    ],
)
def test_follow_ups_and_suppositions_are_no_instructions(text):
    assert read_instruction(text, knows) is None


def test_an_agent_forgets_and_says_what_it_cannot_apply(store):
    with Agent(**store) as agent:
        for month in ("October", "April"):
            agent.ask(f"Remember that our fiscal year starts in {month}")
        agent.ask("When I say takings, I mean revenue")
        agent.ask("Remember that I sit in Lyon")
        assert "April" in agent.ask("Our fiscal year does not start in July").text
        assert agent.memory().facts()["fiscal_year_start"] == 4
        assert "January" in agent.ask("Forget that our fiscal year starts in April").text
        assert "Lyon" in agent.ask("Forget that I sit in Lyon").text
        assert list(agent.memory().facts()) == ["alias:takings"]
        agent.ask("Stop calling revenue takings")
        assert agent.memory().records() == []
        assert "nothing" in agent.ask("Forget that I sit in Lyon").text
        assert "cannot apply" in agent.ask("Remember that revenue leaves out the West").text
