"""A digest of evicted history that a model writes. It is an option: a digest by rule needs none."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from langchain_core.messages import BaseMessage

from ttgraph.context.components import Component
from ttgraph.context.frames import Priority
from ttgraph.context.history import Summariser
from ttgraph.context.recall import spoken
from ttgraph.context.scope import Scope
from ttgraph.errors import RunError
from ttgraph.logs import get_logger
from ttgraph.models import open_model
from ttgraph.settings import LlmSettings

_MESSAGES_READ = 60
_log = get_logger(__name__)


def model_digest(model: Any, *, timeout: float = 60.0, max_tokens: int = 160) -> Summariser:
    """A `summariser` that asks `model`, once for each block of messages that leaves the window.

    If the call fails or takes over `timeout` seconds, the digest by rule is used for that block.
    """
    opened = open_model(model, LlmSettings(timeout=timeout))

    @lru_cache(maxsize=256)
    def written(transcript: str) -> str:
        parts = [Component.passage("history", transcript, Priority.HIGH), Component.task(_task())]
        try:
            return Scope.root(opened).child("digest").ask(parts, max_tokens=max_tokens).text
        except RunError as error:
            _log.warning("digest_failed", cause=str(error))
            return ""

    def summarise(messages: list[BaseMessage]) -> str:
        return written("\n".join(map(spoken, messages[-_MESSAGES_READ:])))

    return summarise


@cache
def _task() -> str:
    return files("ttgraph.context").joinpath("digest.txt").read_text(encoding="utf-8").strip()
