import subprocess
import sys
import time

import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage, HumanMessage

from tests.context.chats import Scripted, ScriptedWithTools, tool_schema
from ttgraph.errors import BudgetError, InputError, ModelError, ModelUnavailable
from ttgraph.models.base import Reply, ReplyCutOff
from ttgraph.models.chat import open_model
from ttgraph.models.ollama import OllamaModel
from ttgraph.models.provider import ProviderModel
from ttgraph.models.thinking import without_thinking
from ttgraph.settings.llm import LlmSettings

HELLO = [HumanMessage("Hello")]


@pytest.mark.parametrize(
    ("spec", "kind", "name"),
    [
        ("qwen3:4b", OllamaModel, "qwen3:4b"),
        ("mistral:7b", OllamaModel, "mistral:7b"),
        ("ollama:llama3.2:1b", OllamaModel, "llama3.2:1b"),
        ("hf.co/a/b:Q8_0", OllamaModel, "hf.co/a/b:Q8_0"),
        ("OpenAI:some-model", ProviderModel, "openai:some-model"),
        ("google_genai:some-model", ProviderModel, "google_genai:some-model"),
    ],
)
def test_a_colon_names_a_provider_only_after_a_providers_name(spec, kind, name):
    model = open_model(spec)
    assert (type(model), model.name) == (kind, name)


def test_none_is_no_model_and_anything_else_is_an_input_error():
    assert open_model(None) is open_model("None") is None
    for spec in ("", "openai:", 7):
        with pytest.raises(InputError):
            open_model(spec)


def test_opening_a_model_loads_no_client():
    script = (
        "import sys; from ttgraph.models.chat import open_model;"
        "open_model('m').close(); open_model('openai:m').close();"
        "print({'langchain_ollama', 'langchain', 'tokenizers', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_provider_whose_package_is_missing_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_upstage", None)
    with pytest.raises(ModelUnavailable, match="pip install"):
        open_model("upstage:some-model").check()


def test_any_langchain_model_answers_and_tells_whether_it_calls_tools():
    model = open_model(FakeListChatModel(responses=["one", "two"]))
    assert [model.call(HELLO).text for _ in range(2)] == ["one", "two"]
    assert not model.supports_tools
    assert not model.named
    assert open_model(ScriptedWithTools()).supports_tools
    assert not open_model(ScriptedWithTools(profile={"tool_calling": False})).supports_tools


def test_the_window_comes_from_the_model_and_the_settings():
    stated = Scripted(profile={"max_input_tokens": 1000})
    windows = [open_model(stated, LlmSettings(window=size)).window for size in (None, 500, 9000)]
    assert windows == [1000, 500, 1000]
    with pytest.raises(BudgetError, match="which is 1,000"):
        open_model(stated).call([HumanMessage("7" * 800)])
    assert not stated.prompts


def test_the_estimate_rises_at_once_to_the_servers_count_and_falls_slowly():
    messages, counts = [HumanMessage("word " * 200)], iter([500, 100])

    def answer(_):
        size = next(counts)
        return AIMessage(
            "Ok",
            usage_metadata={"input_tokens": size, "output_tokens": 1, "total_tokens": size + 1},
        )

    model = open_model(Scripted(answer=answer))
    assert model.count(messages) < 250
    model.call(messages)
    raised = model.count(messages)
    model.call(messages)
    assert 400 < model.count(messages) < 500 <= raised < 550


@pytest.mark.parametrize(
    "ending",
    [{"finish_reason": "length"}, {"stop_reason": "max_tokens"}, {"finish_reason": "MAX_TOKENS"}],
)
def test_a_cut_off_reply_of_any_provider_is_an_error(ending):
    with pytest.raises(ReplyCutOff):
        open_model(Scripted(answer=lambda _: AIMessage("SELECT", response_metadata=ending))).call(
            HELLO
        )


def test_a_model_that_hangs_ends_at_the_timeout():
    with pytest.raises(ModelError, match=r"Raise llm\.timeout"):
        open_model(Scripted(answer=lambda _: time.sleep(5) or ""), LlmSettings(timeout=0.05)).call(
            HELLO
        )


def test_a_providers_error_is_one_line_with_no_secret():
    def refuse(_):
        raise ConnectionError("No route\nto https://ann:hunter2@box")

    with pytest.raises(ModelUnavailable, match=r"No route to https://ann:\*\*\*@box\."):
        open_model(Scripted(answer=refuse)).call(HELLO)


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("<think>\nSELECT 2?\n</think>\n\nSELECT 1", "SELECT 1"),
        ("Perhaps SELECT 2.</think>SELECT 1", "SELECT 1"),
        ("<think>SELECT 2, or", ""),
        ("I think so.", "I think so."),
    ],
)
def test_thinking_text_is_no_part_of_a_reply(said, answer):
    assert without_thinking(said) == answer


def test_a_reply_that_is_not_json_is_a_model_error():
    with pytest.raises(ModelError, match="not JSON"):
        Reply("{oops").json()


@pytest.mark.parametrize(
    ("said", "called"),
    [
        ('One moment. <tool_call>{"name": "look", "arguments": {"city": "北京"}}</tool_call>', 1),
        ('<tool_call>\n{"name": "look", "arguments": {"city": "北京"}}\n</tool_call>' * 2, 2),
        ('<tool_call>{"name": "look", "arguments": {"city": "北京"}}', 1),
        ('<think><tool_call>{"name": "look", "arguments": {}}</tool_call></think>No need.', 0),
        ('<tool_call>{"name": "other", "arguments": {}}</tool_call>', 0),
        ("Write <tool_call>JSON</tool_call> to call one.", 0),
    ],
)
def test_a_call_that_the_server_left_in_the_text_is_a_call(said, called):
    model = open_model(ScriptedWithTools(answer=lambda _: said))
    reply = model.call(HELLO, tools=[tool_schema("look")])
    assert [call["args"] for call in reply.tool_calls] == [{"city": "北京"}] * called
    assert bool(reply.text) != bool(called)
    assert not model.call(HELLO).tool_calls
