"""Opening a chat model from what the user gave."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ttgraph.errors import InputError, ModelError
from ttgraph.models.base import ChatModel, Reply
from ttgraph.models.ollama import OllamaModel
from ttgraph.models.ollama_server import OllamaServer
from ttgraph.models.provider import ProviderModel
from ttgraph.settings import LlmSettings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

__all__ = ["ChatModel", "Reply", "find_local_model", "open_model"]

# An Ollama tag also holds a colon (`qwen3:4b`), so only these prefixes name a provider.
_PROVIDERS = frozenset(
    {
        "anthropic",
        "baseten",
        "bedrock",
        "cohere",
        "deepseek",
        "fireworks",
        "groq",
        "huggingface",
        "ibm",
        "langsmith",
        "litellm",
        "meta",
        "mistralai",
        "nvidia",
        "openai",
        "openrouter",
        "perplexity",
        "together",
        "upstage",
        "xai",
    }
)
_PROVIDER_FAMILIES = ("anthropic_", "azure_", "bedrock_", "google_")
_LOOK_SECONDS = 2.0


def open_model(
    spec: "str | BaseChatModel | ChatModel | None",
    settings: LlmSettings | None = None,
    cache: Path | None = None,
) -> ChatModel | None:
    """The model that `spec` names, or None for None and `"none"`. Tokenizers go in `cache`."""
    settings = settings or LlmSettings()
    if spec is None or isinstance(spec, ChatModel):
        return spec
    if isinstance(spec, str):
        return _by_name(spec.strip(), settings, cache)
    if not hasattr(spec, "invoke"):
        raise InputError(
            f"The model is a {type(spec).__name__}.",
            "Give an Ollama model's name, provider:name, a LangChain chat model or None.",
        )
    ollama = sys.modules.get("langchain_ollama")
    if ollama and isinstance(spec, ollama.ChatOllama):
        return OllamaModel(spec.model, settings, cache, given=spec)
    return ProviderModel(spec, settings)


def find_local_model(settings: LlmSettings | None = None) -> str | None:
    """The newest chat model that Ollama holds on its own machine, if it is running and has one."""
    server = OllamaServer((settings or LlmSettings()).host)
    try:
        held = [entry for entry in server.models(_LOOK_SECONDS) if not entry.get("remote_host")]
        for entry in sorted(held, key=lambda entry: entry.get("modified_at", ""), reverse=True):
            if "completion" in server.show(entry["name"]).get("capabilities", ["completion"]):
                return str(entry["name"]).removesuffix(":latest")
    except ModelError:
        return None
    finally:
        server.close()
    return None


def _by_name(spec: str, settings: LlmSettings, cache: Path | None) -> ChatModel | None:
    if spec.lower() == "none":
        return None
    prefix, colon, name = spec.partition(":")
    if not spec or (colon and not name):
        raise InputError(f"The model {spec!r} has no name.", "Give one, or `none` for no model.")
    provider = prefix.lower() if colon else ""
    if provider in _PROVIDERS or provider.startswith(_PROVIDER_FAMILIES):
        return ProviderModel(f"{provider}:{name}", settings)
    return OllamaModel(name if provider == "ollama" else spec, settings, cache)
