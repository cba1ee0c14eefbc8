import pytest

from tests.memory.fakes import NOW, ago, texts
from ttgraph.errors import InputError
from ttgraph.memory.claims import read_claims


@pytest.mark.parametrize(
    ("old", "new", "query"),
    [
        ("I live in Porto", "I moved to Ghent", "Where do I live?"),
        ("I live in Porto", "I moved to Ghent", "Porto"),
        ("我住在臺北", "我最近搬到高雄了", "我住在哪裡？"),
        ("My favourite tea is sencha", "My favorite tea is now oolong", "favourite tea"),
        ("我的邮箱是 a@x.org", "我的邮箱改成 b@x.org", "邮箱"),
        ("I work at Initech.", "I now work for Globex", "Who is my employer?"),
        ("The review is on Monday", "Actually, the review is on Friday", "review"),
    ],
)
def test_a_correction_supersedes_and_recalling_writes_nothing(memory, old, new, query):
    first = memory.add(old)
    for _ in range(10):
        memory.recall(query)
    second = memory.add(new)
    assert texts(memory.records()) == [old, new]
    found = memory.recall(query)
    assert [(item.id, item.superseded_by) for item in found] == [(second, None), (first, second)]
    assert [item.told for item in found] == [new, ""]
    context = memory.get_context_for_prompt(query)
    assert new in context
    assert old not in context


@pytest.mark.parametrize(
    ("old", "other", "query"),
    [
        ("我住在成都", "下周出差我住在酒店", "我住在哪里"),
        ("我住在成都", "这几天我住在上海", "我住在哪里"),
        ("我叫小林", "我叫外卖", "我叫什么名字"),
        ("I live in Porto", "I moved to Postgres last week", "Where do I live?"),
        ("I live in Porto", "I'm living in Rome until Friday", "Where do I live?"),
        ("I live in Porto", "I live in fear of Mondays", "Where do I live?"),
        ("I work at Initech", "I work for fun", "Where do I work?"),
    ],
)
def test_a_stay_or_another_kind_of_move_corrects_nothing(memory, old, other, query):
    memory.add(old)
    memory.add(other)
    assert old in memory.get_context_for_prompt(query)
    assert not any(item.superseded_by for item in memory.recall(query))


def test_a_move_to_an_unknown_place_is_recalled_beside_the_home(memory):
    for text in (
        "I live in Porto, and fly home next week",
        "I moved to Tiverton",
        "I moved to Slack",
    ):
        memory.add(text)
    context = memory.get_context_for_prompt("Where do I live?")
    assert "Porto" in context and "Tiverton" in context
    assert [known.value for known in memory.known_values("city")] == ["Porto"]


@pytest.mark.parametrize(
    ("query", "scene"),
    [
        ("记得你是什么时候来的吗", "history"),
        ("你是怎么认识他的", "history"),
        ("你说过你来自哪里", "history"),
        ("你是谁", "introduction"),
        ("你擅长什么", "introduction"),
    ],
)
def test_a_question_about_the_past_is_no_introduction(memory, query, scene):
    memory.add("我们在春天见过面")
    assert memory.recall(query)[0].scene == scene


@pytest.mark.parametrize("edit", [False, True])
def test_forgetting_takes_the_replies_that_repeated_it(memory, edit):
    note = memory.add("My locker code is zebra4471")
    memory.add_turn("What is my locker code?", "You told me: My locker code is zebra4471")
    call = {"name": "unlock", "args": {"code": "zebra4471"}}
    memory.add_turn("Open it. I like tea.", "I used zebra4471, and it is open.", [call])
    memory.add_turn("Where is my locker?", "Your locker is by the door.")
    memory.edit(note, "My locker code is private") if edit else memory.forget(note)
    assert "zebra4471" not in repr(memory.records())
    assert texts(memory.records())[-3:] == [
        "User: What is my locker code?",
        "User: Open it. I like tea.",
        "User: Where is my locker?\nAssistant: Your locker is by the door.",
    ]


def test_a_question_about_the_past_gets_the_old_fact_marked(memory):
    memory.add("I live in Porto", at=ago(days=90))
    memory.add("I moved to Ghent", at=ago(days=2))
    context = memory.get_context_for_prompt("Where did I live previously?", now=NOW)
    assert "I live in Porto (corrected later)" in context


def test_the_later_statement_is_current_in_whatever_order_they_are_stored(memory):
    memory.add("I moved to Ghent", "new", at=ago(days=2))
    memory.add("I live in Porto", "old", at=ago(days=90))
    memory.add("I live in Oslo", "other", speaker="Ivo", at=NOW)
    successors = {item.id: item.superseded_by for item in memory.recall("live", now=NOW)}
    assert successors == {"new": None, "old": "new", "other": None}
    memory.forget("new")
    assert not any(item.superseded_by for item in memory.recall("live"))


def test_a_chain_of_corrections_ends_at_the_last(memory):
    memory.add("Plan one", "a")
    memory.add("Scheme two", "b", replaces="a")
    memory.add("Idea three", "c", replaces="b")
    assert memory.recall("plan")[0].id == "c"


@pytest.mark.parametrize(
    "text",
    [
        "Do I live in Porto?",
        "I live in Porto, right?",
        "If I moved to Ghent, rent would be lower",
        "I used to live in Porto",
        "My sister moved to Ghent",
        "My manager is very kind",
        "My dog is ill",
        "I moved to the next slide",
        "My PIN number is 4821",
        "我住在哪里",
        "我叫你查一下订单",
    ],
)
def test_questions_wishes_remarks_and_secrets_state_nothing(text):
    assert read_claims(text) == ()


def test_a_statement_before_a_question_is_read():
    assert read_claims("My order number is 1,042, where is it?")[0][:2] == ("order number", "1,042")


def test_a_fact_has_one_current_value(memory):
    first = memory.set_fact("fiscal_year_start", 4, "Our fiscal year starts in April")
    assert memory.set_fact("fiscal_year_start", 4) == first
    latest = memory.set_fact("fiscal_year_start", 7, "Our fiscal year starts in July")
    memory.set_fact("alias:top line", "revenue")
    assert memory.facts() == {"fiscal_year_start": 7, "alias:top line": "revenue"}
    assert "April" not in memory.get_context_for_prompt("fiscal year")
    with pytest.raises(InputError, match="State the fact again"):
        memory.edit(latest, "It starts in May")


def test_an_edit_is_boosted_and_read_afresh(memory):
    memory.add("I live in Porto", "home")
    memory.edit("home", "I live in Braga")
    assert memory.recall("Braga")[0].parts["flag_boost"] == 1.2
    assert not memory.recall("Porto")[0].related
    assert [known.value for known in memory.known_values("city")] == ["Braga"]


def test_old_related_memories_become_an_event_and_can_still_be_found(memory):
    works = [
        "Kitchen renovation: tiles chosen",
        "Kitchen renovation: plumber",
        "Kitchen renovation done",
    ]
    ids = [memory.add(text, at=ago(days=60 - n)) for n, text in enumerate(works)]
    memory.add("Dentist appointment", at=ago(days=60))
    memory.add("Kitchen renovation bill", at=ago(days=1))
    (summary,) = memory.consolidate(NOW)
    assert list(summary.sources) == ids
    assert memory.consolidate(NOW) == []
    layers = {item.id: item.layer for item in memory.recall("plumber", 2, now=NOW)}
    assert layers == {summary.id: "event", ids[1]: "archive"}
    assert {item.layer for item in memory.recall("plumber", 2, now="2026-01-01")} == {"archive"}
    memory.forget(ids[1])
    assert "plumber" not in " ".join(texts(memory.records()))
