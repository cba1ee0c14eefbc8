import pytest
from langchain_core.embeddings import Embeddings

from ttgraph.conversation import IntentTracker, intent_model
from ttgraph.errors import InputError

EXAMPLES = {
    "refund": ["I want my money back", "please refund this order", "我要退款", "把钱退给我"],
    "delivery": ["where is my parcel", "when will the order arrive", "快递到哪了", "什么时候送到"],
    "hours": ["when do you open", "what are your opening hours", "几点开门", "营业时间是什么"],
}


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("can I get a refund", "refund"),
        ("has my parcel arrived", "delivery"),
        ("請問幾點開門", "hours"),
        ("recite a sonnet", None),
        ("火星有卫星吗", None),
        (" ?! ", None),
    ],
)
def test_wording_alone_classifies_and_refuses(text, intent):
    assert IntentTracker(EXAMPLES, embedder=None).classify(text).intent == intent


def test_meaning_finds_an_intent_in_other_words(embedder_model):
    tracker = IntentTracker(EXAMPLES, embedder=embedder_model)
    assert tracker.classify("I'd like to be reimbursed").intent == "refund"
    assert tracker.classify("how tall is a giraffe").intent is None
    assert tracker.classify("我想退款").intent == "refund"
    assert tracker.classify("火星有卫星吗").intent is None


def test_one_intent_with_one_example_is_enough(embedder_model):
    tracker = IntentTracker({"refund": ["I want my money back"]}, embedder=embedder_model)
    assert tracker.classify("give me my money back").intent == "refund"
    assert tracker.classify("play some jazz").intent is None


def test_history_settles_a_tie_and_no_more():
    tracker = IntentTracker(
        {"p1": ["cancel the flight"], "p2": ["cancel the dinner"]}, embedder=None
    )
    assert [tracker.classify("cancel the", [last]).intent for last in ("p1", "p2")] == ["p1", "p2"]
    assert tracker.classify("cancel the dinner", ["p1"]).intent == "p2"


def test_the_threshold_decides_what_is_out_of_scope():
    assert IntentTracker(EXAMPLES, embedder=None, threshold=0).classify("open a tin").intent
    assert not IntentTracker(EXAMPLES, embedder=None, threshold=1).classify("refund").intent


def test_many_examples_are_merged_and_none_is_lost(monkeypatch):
    monkeypatch.setattr(intent_model, "MAX_POINTS", 6)
    tracker = IntentTracker(EXAMPLES, embedder=None)
    for intent, texts in EXAMPLES.items():
        assert [tracker.classify(text).intent for text in texts] == [intent] * len(texts)


def test_an_embedder_that_fails_leaves_the_wording():
    class Stopped(Embeddings):
        def embed_documents(self, texts):
            raise ConnectionError("stopped")

        embed_query = embed_documents

    with pytest.warns(RuntimeWarning, match="keywords only"):
        assert IntentTracker(EXAMPLES, embedder=Stopped()).classify("a refund").intent == "refund"


@pytest.mark.parametrize(
    "examples", [{}, ["refund"], {"a": []}, {"a": [" "]}, {"a": [1]}, {"a": None}]
)
def test_examples_that_teach_nothing_are_refused(examples):
    with pytest.raises(InputError):
        IntentTracker(examples)
