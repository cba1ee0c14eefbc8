"""Against a real Ollama server."""

import json
import secrets

import httpx
import pytest
from langchain_core.messages import HumanMessage, SystemMessage

from tests.models.templates import LLAMA_STYLE, QWEN_STYLE, TEXTS, TOOL, WITH_A_ROUND
from ttgraph.context import Scope
from ttgraph.errors import BudgetError, ModelUnavailable
from ttgraph.models.base import PromptTooLarge, ReplyCutOff
from ttgraph.models.chat import find_local_model, open_model
from ttgraph.models.ollama_server import OllamaServer
from ttgraph.models.tokens import estimate_messages
from ttgraph.settings.llm import LlmSettings

FLAG = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def model(ollama_model, cache):
    opened = open_model(ollama_model, cache=cache)
    yield opened
    opened.close()


def servers_count(model, messages, tools=()):
    chat = model.strict.model_copy(update={"num_predict": 1})
    return chat.invoke(messages, tools=list(tools)).usage_metadata["input_tokens"]


@pytest.mark.parametrize("kind", TEXTS)
def test_our_count_equals_the_servers_and_the_estimate_is_not_far_under(model, kind):
    messages = [SystemMessage("Be brief."), HumanMessage(TEXTS[kind])]
    actual = servers_count(model, messages)
    assert model.count(messages) == actual
    assert estimate_messages(messages) >= 0.9 * actual


@pytest.mark.parametrize("template", [QWEN_STYLE, LLAMA_STYLE], ids=["qwen", "llama"])
def test_another_chat_template_and_its_tool_schemas_are_counted(ollama_model, template):
    name, url = f"ttgraph-test-{secrets.token_hex(4)}", OllamaServer(None).url
    made = {"model": name, "from": ollama_model, "template": template, "stream": False}
    httpx.post(f"{url}/api/create", json=made, timeout=60, trust_env=False).raise_for_status()
    try:
        model = open_model(name)
        assert model.supports_tools
        assert model.count(WITH_A_ROUND, [TOOL]) == servers_count(model, WITH_A_ROUND, [TOOL])
    finally:
        httpx.request("DELETE", f"{url}/api/delete", json={"model": name}, trust_env=False)


def test_a_reply_follows_its_schema_and_the_count_is_checked(model):
    scope = Scope.root(model)
    assert isinstance(scope.ask("Is ice cold?", schema=FLAG).json()["ok"], bool)
    assert scope.records[0].tokens == scope.records[0].server_tokens
    assert model.exact
    assert not model.supports_tools


def test_a_reply_that_is_cut_off_is_an_error(model):
    with pytest.raises(ReplyCutOff, match="cut off after 2 tokens"):
        model.call([HumanMessage("Tell a long story.")], schema=FLAG, max_tokens=2)


def test_long_chinese_text_after_a_code_word_is_never_sent_oversized(ollama_model, cache):
    scope = Scope.root(open_model(ollama_model, LlmSettings(window=1024), cache))
    scope.model.sets_window = False  # Spares the server a reload.
    with pytest.raises(BudgetError, match="may have 768"):
        scope.ask("The code word is heron. " + "海港起重机" * 600)
    assert not scope.records[0].sent


def test_the_server_itself_refuses_to_cut_a_prompt_that_we_miscounted(ollama_model, cache):
    from langchain_ollama import ChatOllama

    model = open_model(ChatOllama(model=ollama_model), cache=cache)
    model.count = lambda *_: 1
    with pytest.raises(PromptTooLarge):
        model.call([HumanMessage("1234567890" * 500)])


def test_the_window_is_never_more_than_the_model_supports(ollama_model, model, cache):
    assert model.window == 4096
    assert open_model(ollama_model, LlmSettings(window=10**7), cache).window < 10**7


def test_the_tokenizer_is_cached_by_digest_and_a_damaged_cache_is_made_again(
    ollama_model, model, cache
):
    size = model.count_text(TEXTS["Chinese"])
    (path,) = (cache / "tokenizers").iterdir()
    assert path.stem in [entry["digest"] for entry in OllamaServer(None).models()]
    path.write_text('{"version": 1, "tok')
    assert open_model(ollama_model, cache=cache).count_text(TEXTS["Chinese"]) == size
    assert json.loads(path.read_text())["version"] == 1


def test_a_missing_model_names_the_command_that_gets_it(ollama_model):
    with pytest.raises(ModelUnavailable, match="Run `ollama pull absent:1b`"):
        open_model("absent:1b").check()
    assert find_local_model()
