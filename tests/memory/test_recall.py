from datetime import date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.memory.fakes import NOW, ago, texts
from ttgraph.errors import InputError
from ttgraph.memory import Memory, MemorySettings
from ttgraph.memory.selection import Candidate, select, usual_tokens


def test_the_score_is_the_formula_times_its_boosts(memory):
    memory.add("The audit went well", at=ago(hours=3), kind="emotion", importance=0.9, pinned=True)
    memory.add("The audit is about the warehouse and its stock", at=ago(days=3), kind="emotion")
    first, second = memory.recall("audit", now=NOW)
    assert first.score == pytest.approx((0.4 + 0.2 * 0.9 + 0.2 * 0.9 + 0.1 + 0.1) * 1.3 * 1.5)
    parts = second.parts
    assert (parts["recency"], parts["layer"], parts["diversity"]) == (0.5, 0.8, 1 / 1.1)
    formula = 0.4 * parts["relevance"] + 0.2 * 0.5 + 0.2 * 0.5 + 0.1 * 0.8 + 0.1 / 1.1
    assert second.score == pytest.approx(formula * 1.3 * parts["gate"] / 1.1)


@pytest.mark.parametrize(
    ("hours", "recency", "layer"),
    [
        (0.5, 1.0, "active"),
        (5, 0.9, "active"),
        (23, 0.7, "active"),
        (100, 0.5, "situational"),
        (300, 0.3, "situational"),
        (24 * 60, 0.1, "event"),
        (24 * 400, 0.1, "archive"),
    ],
)
def test_memories_move_down_with_age(memory, hours, recency, layer):
    memory.add("The boiler was serviced", at=ago(hours=hours))
    (found,) = memory.recall("boiler", now=NOW)
    assert (found.parts["recency"], found.layer) == (recency, layer)


def test_confidence_fades_unless_a_memory_is_pinned(memory):
    memory.add("The gate is blue", id="old", at=ago(days=365))
    memory.add("The gate is tall", id="kept", at=ago(days=365), pinned=True)
    found = {item.id: item.parts["confidence"] for item in memory.recall("gate", now=NOW)}
    assert found == {"old": pytest.approx(0.5), "kept": 1}


def test_a_fresh_unrelated_memory_does_not_push_out_the_answer(memory):
    memory.add("The spare key is under the red pot", at=ago(days=900), importance=0.1)
    for number in range(20):
        memory.add(f"So happy about lunch {number}", at=NOW, importance=1, pinned=True)
    found = memory.recall("Where is the spare key?", limit=2, now=NOW)
    assert found[0].text == "The spare key is under the red pot"
    assert [item.related for item in found] == [True, False]


@pytest.mark.parametrize(
    ("query", "scene"),
    [
        ("There is an outage!", "emergency"),
        ("When did the outage start?", "history"),
        ("有危險，救命", "emergency"),
        ("我曾經去過哪裡", "history"),
        ("我今天很難過", "emotional"),
        ("下一个任务", "work"),
        ("你來自哪裡", "introduction"),
        ("Any new networks?", "casual"),
    ],
)
def test_cues_choose_the_scene(memory, query, scene):
    memory.add("anything")
    assert memory.recall(query)[0].scene == scene


def test_an_emergency_favours_the_new_and_looking_back_the_old(memory):
    memory.add("The server room flooded", id="old", at=ago(days=400), importance=1)
    memory.add("The server room overheated", id="new", at=ago(minutes=5), importance=0)
    assert memory.recall("Emergency in the server room", now=NOW)[0].id == "new"
    assert memory.recall("The server room in the past", now=NOW)[0].id == "old"


def test_a_scene_favours_its_kind_of_memory(memory):
    memory.add("Fixed the fence", at=NOW)
    memory.add("Angry about the fence", at=NOW)
    assert memory.recall("fence task", now=NOW)[0].record.kind == "action"
    assert (
        memory.recall("How do I feel about the fence", now=NOW)[0].parts["kind_boost"] == 1.3 * 1.5
    )


def test_weights_and_scenes_are_settings(tmp_path):
    settings = MemorySettings(
        kind_boosts={"note": 2},
        scenes={
            "audit": {"cues": ["稽核"], "kind_boosts": {"note": 3}},
            "work": {"cues": ["shift"]},
        },
    )
    assert settings.kind_boosts["emotion"] == 1.3
    assert settings.scenes["work"].kind_boosts == {"action": 1.5}
    with Memory(tmp_path, settings=settings, embedder=None) as memory:
        memory.add("A ledger")
        assert memory.recall("稽核")[0].parts["kind_boost"] == 6
        assert memory.recall("night shift")[0].scene == "work"


def test_four_places_are_balanced_among_kinds():
    def queue(*pairs):
        return iter(Candidate(place, score, 0, place) for place, score in pairs)

    kinds = [queue((1, 0.85), (2, 0.82), (4, 0.75)), queue((3, 0.78)), queue((5, 0.70))]
    assert {pick.place for pick in select(kinds, 4, 0.1)} == {1, 2, 3, 5}


def test_copies_are_dropped_but_different_figures_are_not(memory):
    for text in ("Rent is 1.5k", "rent is 1.5K!", "Rent is 15k", "房租很貴", "房租很贵。"):
        memory.add(text, at=NOW)
    assert sorted(texts(memory.recall("rent 房租"))) == [
        "Rent is 15k",
        "rent is 1.5K!",
        "房租很贵。",
    ]


def test_figures_that_differ_only_in_their_spacing_are_not_copies(memory):
    stored = ["Row 1 12", "Row 11 2", "Row 1,12", "Row 112", "Row -112", "Row .112"]
    for text in stored:
        memory.add(text)
    assert sorted(texts(memory.recall("row"))) == sorted(stored)


def test_only_the_newest_record_of_an_event_is_given(memory):
    memory.add("The parcel left the depot", at=ago(days=2), metadata={"event": "p1"})
    memory.add("Delivered at noon", at=ago(days=1), metadata={"event": "p1"})
    memory.add("The depot is closed", at=NOW)
    assert texts(memory.recall("parcel", now=NOW)) == ["Delivered at noon", "The depot is closed"]


def test_an_answer_is_found_through_the_question_before_it(memory):
    for line in ("Lovely weather", "Indeed", "What did you name the puppy?", "Biscuit, of course"):
        memory.add(line, speaker="Ivo" if len(memory.records()) % 2 else "Una", at=ago(days=9))
    memory.add("I bought a lamp", speaker="Ivo", at=ago(days=1))
    assert memory.recall("What is Ivo's puppy named?", now=NOW)[0].text == "Biscuit, of course"


def test_notes_saved_together_lend_each_other_nothing(memory):
    for text in ("The puppy is brown", "Tax is due"):
        memory.add(text, speaker="Una", at=NOW)
    assert [item.related for item in memory.recall("puppy", now=NOW)] == [True, False]


@pytest.mark.parametrize("query", ["What did I cook on 3 June?", "6月3號我做了什麼菜"])
def test_a_date_in_the_query_picks_the_day(memory, query):
    for day in (2, 3, 4):
        memory.add(f"I cooked 做了一道菜 no. {day * 111}", id=day, at=date(2024, 6, day))
    assert memory.recall(query, now=NOW)[0].id == "3"


def test_a_period_that_a_memory_names_counts_like_its_own_date(memory):
    memory.add("Revenue in March 2023 was 40k", id="about", at=NOW)
    memory.add("Lunch was late", at="2023-03-10")
    assert memory.recall("revenue in March 2023", now=NOW)[0].id == "about"


def test_speaker_and_listener_bring_up_what_passed_between_them(memory):
    memory.add("The loan is repaid", id="theirs", speaker="Una", listener="Ivo", at=ago(days=3))
    memory.add("The loan is late", id="other", speaker="Kai", listener="Lea", at=ago(days=2))
    assert memory.recall("loan", now=NOW)[0].id == "other"
    assert memory.recall("loan", now=NOW, speaker="ivo", listener="Una")[0].id == "theirs"


def test_topics_and_emotions_match_without_a_shared_word(memory):
    for text in ("Thrilled about the new flat!", "The guitar needs strings", "Tax is due"):
        memory.add(text, at=NOW)
    assert memory.recall("What made me glad?", now=NOW)[0].parts["emotion"] == 1
    assert memory.recall("music", now=NOW)[0].text == "The guitar needs strings"


def test_memories_knowledge_or_both(memory):
    memory.add("Returns take five days", id="k", kind="knowledge")
    memory.add("I returned a lamp", id="m")
    for source, ids in (("memories", {"m"}), ("knowledge", {"k"}), ("both", {"k", "m"})):
        assert {item.id for item in memory.recall("return", source=source)} == ids


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ({"project": "atlas"}, {"a"}),
        ({"project": {"$ne": "atlas"}}, {"b", "c"}),
        ({"size": {"$gte": 2, "$lt": 9}}, {"b"}),
        ({"tags": "red"}, {"a"}),
        ({"note": None, "size": 1}, {"a"}),
        ({"$or": [{"intent": "tool"}, {"size": {"$in": [1]}}]}, {"a", "c"}),
        ({"tools": "track"}, {"c"}),
        ({"user": "bob"}, set()),
    ],
)
def test_recall_filters_on_metadata_and_fields(memory, where, ids):
    memory.add("one", "a", metadata={"project": "atlas", "size": 1, "tags": ["red"], "note": None})
    memory.add("two", "b", metadata={"project": "borealis", "size": 2})
    memory.add_turn("three", "ok", ["track"], {"size": "big"}, id="c", intent="tool")
    assert {item.id for item in memory.recall("anything", where=where)} == ids


def test_times_may_be_naive_aware_or_text(memory):
    aware = datetime(2024, 6, 30, 20, tzinfo=timezone(timedelta(hours=8)))
    for at in (aware, "2024-06-30T12:00Z", NOW.astimezone().replace(tzinfo=None), NOW.timestamp()):
        assert memory.get(memory.add("A moment", at=at)).at == NOW
    assert memory.recall("moment", now="2024-06-30T14:00+00:00")[0].parts["recency"] == 0.9
    assert memory.recall("moment", now="2001-01-01")[0].parts["recency"] == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda m: m.add("  "),
        lambda m: m.add("x" * 100_001),
        lambda m: m.add("a", at="yesterday-ish"),
        lambda m: m.add("a", importance=float("nan")),
        lambda m: m.add("a", metadata={"f": object()}),
        lambda m: m.add("a", replaces="nothing"),
        lambda m: m.add_turn("", ""),
        lambda m: m.add_turn("a", "b", [{"args": {}}]),
        lambda m: m.recall("a", limit=-1),
        lambda m: m.recall("a", source="all"),
        lambda m: m.recall("a", where={"size": {"$near": 1}}),
        lambda m: m.for_user(""),
    ],
)
def test_bad_input_is_refused_and_stores_nothing(memory, call):
    with pytest.raises(InputError):
        call(memory)
    assert memory.records() == []


@given(st.lists(st.text(min_size=1).filter(str.strip), max_size=6), st.text(), st.integers(0, 60))
def test_any_text_is_recalled_best_first_within_the_budget(tmp_path, stored, query, budget):
    with Memory(tmp_path, user=repr((stored, query, budget))[:900], embedder=None) as memory:
        for number, text in enumerate(stored):
            memory.add(text, speaker=[None, "A", "B ("][number % 3])
        found = memory.recall(query, max_tokens=budget)
    assert sum(map(usual_tokens, texts(found))) <= budget
    assert [item.score for item in found] == sorted((item.score for item in found), reverse=True)
    assert set(texts(found)) <= set(stored)


def test_feedback_moves_one_users_weights_within_bounds(memory):
    for who in (memory, memory.for_user("bob")):
        who.add("An old invoice", at=ago(days=400), importance=1)
    (before,) = memory.recall("invoice", now=NOW)
    assert memory.feedback(before, useful=False)["recency"] > 0.2
    for _ in range(100):
        weights = memory.feedback(before, useful=True)
    assert (weights["recency"], weights["importance"]) == pytest.approx((0.1, 0.3))
    assert memory.recall("invoice", now=NOW)[0].score > before.score
    assert memory.for_user("bob").recall("invoice", now=NOW)[0].score == before.score


def test_minilm_finds_what_shares_no_word(tmp_path, embedder_model):
    with Memory(tmp_path, embedder=embedder_model) as memory:
        for text in (
            "My sedan has a flat tyre",
            "Tulips bloom early",
            "我对花生过敏",
            "周末去爬山",
        ):
            memory.add(text)
        found = memory.recall("car trouble")
        assert [item.text for item in found if item.related] == ["My sedan has a flat tyre"]
        assert [item.text for item in memory.recall("我對什麼過敏") if item.related] == [
            "我对花生过敏"
        ]
