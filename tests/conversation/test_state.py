import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from ttgraph.context import Scope
from ttgraph.conversation import StateDetector
from ttgraph.errors import InputError
from ttgraph.logs import read_records
from ttgraph.settings.conversation import ConversationSettings

BIKES = ["Which bicycle suits a short commute?", "A folding one, if you also take the bus."]
TEA = ["绿茶要用多少度的水泡", "八十度左右就好。"]


def detector(**settings):
    return StateDetector(ConversationSettings(**settings), embedder=None)


@pytest.mark.parametrize(
    ("history", "text", "state", "layer"),
    [
        ([], "By the way, hello", "new_conversation", "no_history"),
        (BIKES, "Hello again!", "new_conversation", "greeting"),
        (BIKES, "Hi! How do I poach an egg?", "new_conversation", "greeting"),
        (BIKES, "OK, let's start over.", "new_conversation", "keyword_high"),
        (BIKES, "Pretend we never spoke.", "new_conversation", "keyword_high"),
        (TEA, "前面說的全部忘掉吧", "new_conversation", "keyword_high"),
        (BIKES, "Oh, by the way, who won the election?", "topic_change", "keyword_high"),
        (TEA, "話說，明天的會幾點開", "topic_change", "keyword_high"),
        (TEA, "换个话题，你会下棋吗", "topic_change", "keyword_high"),
        (TEA, "不过，我的电脑开不了机了，怎么办", "topic_change", "keyword_medium"),
        (TEA, "帮我写一个 Python 爬虫脚本", "topic_change", "topic_class"),
        (TEA, "然後呢？", "continuation", "keyword_high"),
        (TEA, "接着说", "continuation", "keyword_high"),
        (TEA, "那红茶呢？", "continuation", "similarity"),
        (TEA, "另外两种茶也一样吗", "continuation", "similarity"),
        (BIKES, "By the way, how heavy is it?", "continuation", "similarity"),
        (BIKES, "Hi, sorry, is that one expensive?", "continuation", "similarity"),
        (["Hello"], "Hi there", "continuation", "similarity"),
        (["Book me a table", "For how many?"], "six", "continuation", "similarity"),
    ],
)
def test_each_layer_decides_its_own_cases(history, text, state, layer):
    found = detector().detect(text, history)
    assert (found.state, found.detected_by) == (state, layer)


@pytest.mark.parametrize(
    ("history", "text", "state"),
    [
        (["你好，今天天氣怎麼樣？", "我在香港，今天有點冷"], "今天天氣怎麼樣？", "continuation"),
        (
            ["這是一個關於 Python 的示例", "你覺得這個代碼怎麼樣？"],
            "順便問一下，這個項目進度如何？",
            "topic_change",
        ),
        (["今天天氣不錯"], "需要我幫你查一下嗎？", "continuation"),
    ],
)
def test_a_repeat_and_an_offer_go_on_and_a_cue_outweighs_a_pointer(history, text, state):
    found = detector().detect(text, history)
    assert (found.state, found.confidence >= 0.7) == (state, True)


def test_a_restart_phrase_inside_a_question_restarts_nothing():
    assert detector().detect("Is forty too old to start over?", BIKES).state != "new_conversation"


def test_a_strong_cue_is_sure_and_a_soft_one_is_capped():
    assert detector().detect("顺便问一下，这个季度的预算批了吗", TEA).confidence == 0.95
    assert detector().detect("不过，我的电脑开不了机了，怎么办", TEA).confidence <= 0.85


def test_both_scripts_give_the_same_detection():
    traditional = detector().detect(
        "這種茶葉能放多久", ["綠茶要用多少度的水泡", "八十度左右就好。"]
    )
    assert traditional == detector().detect("这种茶叶能放多久", TEA)


def test_the_budget_follows_the_state_and_the_settings():
    assert detector().detect("hi", []).budget == 500
    assert detector().detect("go on", BIKES).budget == 1000
    assert detector(topic_change_budget=70).detect("New topic: tax", BIKES).budget == 70


def test_cues_can_be_added_and_switched_off():
    assert (
        detector(strong_cues=["Parking lot"]).detect("parking lot: cost?", BIKES).confidence == 0.95
    )
    found = detector(ignored_cues=["by the way"]).detect("By the way, which bus?", BIKES)
    assert found.detected_by != "keyword_high"


def test_history_may_be_messages_of_any_usual_form():
    messages = [
        SystemMessage("Talk about tax."),
        {"role": "user", "content": BIKES[0]},
        AIMessage(""),
        ToolMessage("42", tool_call_id="1"),
        AIMessage([{"type": "text", "text": BIKES[1]}]),
    ]
    text = "How much is a folding bicycle?"
    assert detector().detect(HumanMessage(text), messages) == detector().detect(text, BIKES)
    assert detector().detect(text, [("system", "Be brief.")]).detected_by == "no_history"


@pytest.mark.parametrize(("text", "history"), [("hi", "not a list"), (None, []), ("hi", [7])])
def test_what_is_no_message_is_refused(text, history):
    with pytest.raises(InputError):
        detector().detect(text, history)


@given(st.text(max_size=60), st.lists(st.text(max_size=30), max_size=5))
def test_any_text_gives_a_detection_in_range(text, history):
    found = detector().detect(text, history)
    assert 0 <= found.confidence <= 1
    assert 0 <= found.similarity <= 1


def test_each_detection_is_a_line_of_the_log(tmp_path):
    log = tmp_path / "logs" / "detections.jsonl"
    logging = StateDetector(embedder=None, log=log)
    logging.detect("hello", [])
    found = logging.detect("go on", BIKES)
    first, second = read_records(log)
    assert (first["version"], first["conversationState"]) == (1, "new_conversation")
    assert second.items() >= {"userInput": "go on", **found.to_json()}.items()


def test_an_embedder_that_gives_noise_is_not_believed():
    noisy = StateDetector(embedder=DeterministicFakeEmbedding(size=32))
    text = "What is the capital of Chile?"
    assert noisy.detect(text, BIKES) == detector().detect(text, BIKES)


def test_meaning_links_messages_that_share_no_word(embedder_model):
    history = ["Tell me about the Apollo programme.", "Twelve astronauts walked on the Moon."]
    real = StateDetector(embedder=embedder_model)
    near = real.detect("Did NASA bring lunar rocks back?", history)
    far = real.detect("How do I descale a kettle?", history)
    assert (near.state, far.state) == ("continuation", "topic_change")
    assert near.similarity > far.similarity


def test_plain_cases_load_no_embedder():
    code = (
        "import sys; from ttgraph.conversation import StateDetector; d = StateDetector()\n"
        "for text in 'by the way, tax?', 'and 2023?': d.detect(text, ['Revenue in 2024', '12'])\n"
        "print(sorted({'numpy', 'onnxruntime'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def ask_the_model(reply, **settings):
    scope = Scope.root(FakeListChatModel(responses=[reply]))
    return detector(ask_below=1, **settings).detect("What about a helmet?", BIKES, scope), scope


def test_the_model_decides_a_close_call_only_when_asked_to():
    reply = json.dumps({"subject": "different"})
    found, _ = ask_the_model(reply, ask_model=True)
    assert (found.state, found.detected_by) == ("topic_change", "model")
    assert ask_the_model(reply)[1].records == []


@pytest.mark.parametrize("reply", ["", "0", "no idea", '{"subject": "maybe"}', "[]"])
def test_a_reply_that_cannot_be_read_changes_nothing(reply):
    found, scope = ask_the_model(reply, ask_model=True)
    assert len(scope.records) == 1
    assert found == detector().detect("What about a helmet?", BIKES)


def test_a_real_model_gives_an_answer_that_can_be_read(ollama_model):
    found = detector(ask_below=1, ask_model=True).detect(
        "A helmet?", BIKES, Scope.root(ollama_model)
    )
    assert found.detected_by == "model"
