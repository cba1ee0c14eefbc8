import pytest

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
