"""Settings: how the chat model is called."""

from typing import Literal

from pydantic import Field

from ttgraph.settings.section import Section


class LlmSettings(Section):
    """How the chat model is called."""

    host: str | None = Field(default=None, repr=False)
    """Ollama's address. Unset, `OLLAMA_HOST`, else `127.0.0.1:11434`."""
    window: int | None = Field(default=None, ge=64)
    """The tokens of a prompt and its reply together; never more than the model supports. Unset,
    an Ollama model's own `num_ctx` or 4,096, and another provider's stated limit or 8,192."""
    reply_tokens: int | None = Field(default=None, ge=1)
    """The least room kept for a reply, up to half of the window. Unset, what each stage asks for,
    or else 512 tokens."""
    think: bool | Literal["low", "medium", "high"] = False
    """Whether an Ollama model that can think before it answers does so, or how hard. One that
    cannot be told not to is found by itself."""
    thinking_tokens: int = Field(default=1024, ge=0)
    """Further reply room for a model that thinks; at most a quarter of the window."""
    temperature: float = Field(default=0.0, ge=0)
    """The temperature of a model given by name."""
    timeout: float = Field(default=300.0, gt=0)
    """The seconds that one call may take in all, from the request to the reply's last token."""
    keep_alive: str | None = None
    """How long Ollama keeps the model and its prefix cache loaded, such as `30m`."""
    concurrency: int | None = Field(default=None, ge=1)
    """The calls that may be under way at once. Unset, 1 for an Ollama server and 8 for others."""
