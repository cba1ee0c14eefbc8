"""What every chat model does here: counts its prompt, refuses one too large, and ends in time."""

import contextvars
import json
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolCall
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import ensure_config

from ttgraph.errors import BudgetError, ModelError, TTGraphError
from ttgraph.logs import redact
from ttgraph.models.thinking import has_thought, thinks_aloud, thought_of, without_thinking
from ttgraph.models.tokens import (
    MESSAGE_TOKENS,
    Correction,
    ToolSchemas,
    as_json,
    estimate,
    framing_tokens,
    message_text,
)
from ttgraph.models.tool_names import name_of
from ttgraph.models.written_calls import with_written_calls
from ttgraph.settings import LlmSettings
from ttgraph.stopping import on_stop, raise_if_stopped

JsonSchema = Mapping[str, Any]

DEFAULT_REPLY_TOKENS = 512
_LONGEST_THINKING = 16
"""A model that always thinks may take this many times its room, where the window has it free."""

_STOP_FIELDS = ("done_reason", "finish_reason", "stop_reason", "stopReason")
_CUT_OFF = ("length", "max_tokens", "model_context_window_exceeded")
_LONGEST_CAUSE = 300


@dataclass(frozen=True)
class Reply:
    """What a model answered."""

    text: str
    """Its words, without any thinking text."""
    tool_calls: list[ToolCall] = field(default_factory=list)
    """The tools that it asked for: `name`, `args` and `id`."""
    prompt_tokens: int | None = None
    """The server's count of the prompt, if it gave one."""
    reply_tokens: int = 0
    """The size of the reply."""
    message_id: str | None = None
    """The id under which the reply was streamed; a message that keeps it is not shown twice."""
    thought: dict[str, Any] = field(default_factory=dict)
    """The reasoning behind its tool calls, which some providers want back with their results."""

    def json(self) -> Any:
        """The JSON in the reply, also from inside a code fence or among other words."""
        start = re.search(r"[{\[]", self.text)
        try:
            return json.JSONDecoder().raw_decode(self.text, start.start() if start else 0)[0]
        except (ValueError, RecursionError):
            raise ModelError("The model's reply is not JSON.", "Try a larger model.") from None


class ReplyCutOff(ModelError):
    """The reply ran out of room, as it would again for the same prompt."""


class PromptTooLarge(BudgetError):
    """The server refused a prompt that we had counted as fitting."""


class ChatModel(ABC):
    """A chat model with a known window. Nothing is loaded or contacted until it is used."""

    named = True
    """Whether `name` tells the model from others in a later run, as a class's name does not."""

    def __init__(self, name: str, settings: LlmSettings, slots: threading.Semaphore) -> None:
        self.name = name
        self.settings = settings
        self._slots = slots
        self._correction = Correction()
        self._seen_thinking = self._writes_calls = False
        self._seen_aloud: bool | None = None

    @property
    @abstractmethod
    def window(self) -> int:
        """The tokens of a prompt and its reply together."""

    @property
    @abstractmethod
    def supports_tools(self) -> bool:
        """Whether the model has native tool calling."""

    @property
    def constrains(self) -> bool:
        """Whether the server holds a reply to a JSON schema. If not, the prompt must ask for it."""
        return False

    @property
    def always_thinks(self) -> bool:
        """Whether it thinks before it answers, though no one asked it to."""
        return self._seen_thinking

    @property
    def thinks(self) -> bool:
        """Whether its replies need room for thinking."""
        return self.always_thinks

    @property
    def exact(self) -> bool:
        """Whether counts come from the model's own tokenizer."""
        return False

    @property
    def own_counter(self) -> Callable[[list[BaseMessage]], int] | None:
        """The way to count that a host wrote into its own model class, if it did."""
        return None

    @abstractmethod
    def check(self) -> None:
        """Raise ModelUnavailable if the model cannot be used."""

    def close(self) -> None:  # noqa: B027 (only a model that opened connections has any)
        """Let go of connections."""

    def reply_room(self, max_tokens: int | None = None) -> int:
        """The tokens kept free for a reply of at most `max_tokens`."""
        asked = max(max_tokens or 0, self.settings.reply_tokens or 0)
        room = min(asked, self.window // 2) or min(DEFAULT_REPLY_TOKENS, self.window // 4)
        return room + (min(self.settings.thinking_tokens, self.window // 4) if self.thinks else 0)

    def count_text(self, text: str) -> int:
        """The tokens of `text` alone."""
        return self._correction.scaled(self._text_tokens(text))

    def count_message(self, message: BaseMessage) -> int:
        """About what one more message adds to a prompt."""
        return self.count_text(message_text(message)) + framing_tokens(message)

    def count(self, messages: Sequence[BaseMessage], tools: ToolSchemas = ()) -> int:
        """The tokens of a whole prompt, with its chat template and tool schemas."""
        counted = self._prompt_tokens(messages, tools)
        return self._correction.scaled(counted) + self._correction.extra

    def call(
        self,
        messages: Sequence[BaseMessage],
        *,
        schema: JsonSchema | None = None,
        tools: ToolSchemas = (),
        max_tokens: int | None = None,
        stream: bool = False,
    ) -> Reply:
        """Send `messages` whole, or not at all. With `stream`, a host graph sees the tokens."""
        room, size = self.reply_room(max_tokens), self.count(messages, tools)
        if size + room > self.window:
            raise BudgetError(
                f"A prompt of {size:,} tokens and a reply of {room:,} do not fit "
                f"the window of {self.name}, which is {self.window:,}.",
                "Shorten the request, or raise llm.window.",
            )
        thought, limit = self.thinks, room
        if self.always_thinks:
            limit = min(
                self.window - size, room + _LONGEST_THINKING * self.settings.thinking_tokens
            )
        stream = stream and self._may_stream() and not (tools and self._writes_calls)
        message = self._sent(messages, schema, tools, size, limit, stream)
        called = with_written_calls(message, list(map(name_of, tools)))
        self._writes_calls = self._writes_calls or called is not message
        reply, cut_off = self._reply(called), _was_cut_off(message)
        if self._reports_prompt(schema):
            self.learn(messages, tools, reply.prompt_tokens or 0)
        else:
            reply = replace(reply, prompt_tokens=None)
        self._seen_aloud = self._seen_aloud or thinks_aloud(message)
        if not thought and self._shows_thinking(message, cut_off):
            self._seen_thinking = True
        if not cut_off:
            return reply
        if self.thinks and not thought:
            if self.count(messages, tools) + self.reply_room(max_tokens) > self.window:
                raise PromptTooLarge(
                    f"{self.name} thinks before it answers, and the prompt leaves it no room.",
                    "Shorten the request, or raise llm.window.",
                )
            return self.call(messages, schema=schema, tools=tools, max_tokens=max_tokens)
        cause = f"The reply of {self.name} was cut off after {reply.reply_tokens:,} tokens"
        if thought and not reply.text:
            # Not a ReplyCutOff, which a lock file keeps: with more room it may well answer.
            raise ModelError(
                f"{cause}, while it was still thinking.",
                "Raise llm.window and llm.thinking_tokens, or use a model that does not think.",
            )
        raise ReplyCutOff(f"{cause}.", "Ask for less, or raise llm.reply_tokens.")

    def _sent(
        self,
        messages: Sequence[BaseMessage],
        schema: JsonSchema | None,
        tools: ToolSchemas,
        size: int,
        limit: int,
        stream: bool,
    ) -> AIMessage:
        with self._slots:
            try:
                runnable = self._runnable(schema, tools, limit)
                message: AIMessage = self._in_time(
                    lambda: runnable.invoke(list(messages), _config(stream))
                )
            except TTGraphError:
                raise
            except Exception as error:
                raise self._explained(error, size + limit) from None
        return message

    def learn(self, messages: Sequence[BaseMessage], tools: ToolSchemas, actual: int) -> None:
        """Check our count of a prompt against the server's, and correct later counts."""
        if actual:
            self._correction.learn(self._prompt_tokens(messages, tools), actual)

    @abstractmethod
    def _runnable(
        self, schema: JsonSchema | None, tools: ToolSchemas, room: int
    ) -> Runnable[Any, Any]:
        """The LangChain model, set up for one call."""

    @abstractmethod
    def _explained(self, error: Exception, tokens: int) -> TTGraphError:
        """A client library's error as one of ours. The call had asked for `tokens` in all."""

    def _shows_thinking(self, message: AIMessage, cut_off: bool) -> bool:
        """Whether a reply that had no room for thinking needed some."""
        return has_thought(message) or (cut_off and not message.text and not message.tool_calls)

    def _may_stream(self) -> bool:
        """Whether a stream of the reply's text would be free of thinking."""
        return not self._seen_aloud

    def _reports_prompt(self, schema: JsonSchema | None) -> bool:
        """Whether the server's count is of the prompt that we sent."""
        return True

    def _text_tokens(self, text: str) -> int:
        return estimate(text)

    def _prompt_tokens(self, messages: Sequence[BaseMessage], tools: ToolSchemas) -> int:
        said = sum(self._text_tokens(message_text(m)) + framing_tokens(m) for m in messages)
        return said + sum(self._text_tokens(as_json(tool)) for tool in tools) + MESSAGE_TOKENS

    def _in_time(self, work: Callable[[], Any]) -> Any:
        # A client's own timeout is per read, so a reply that trickles would never end.
        outcome: Future[Any] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
        stopped: Future[Any] = Future()
        with on_stop(lambda: stopped.set_result(None)):
            raise_if_stopped()
            ended = wait([outcome, stopped], self.settings.timeout, FIRST_COMPLETED).done
        raise_if_stopped()
        if not ended:
            raise self._timed_out()
        return outcome.result()

    def _timed_out(self) -> ModelError:
        return ModelError(
            f"{self.name} did not finish its reply in {self.settings.timeout:g} seconds.",
            "Raise llm.timeout, or use a smaller model.",
        )

    def _reply(self, message: AIMessage) -> Reply:
        usage: Mapping[str, Any] = message.usage_metadata or {}
        return Reply(
            text=without_thinking(str(message.text)),
            tool_calls=list(message.tool_calls),
            prompt_tokens=usage.get("input_tokens"),
            reply_tokens=usage.get("output_tokens") or self.count_text(message_text(message)),
            message_id=message.id,
            thought=thought_of(message) if message.tool_calls else {},
        )


def one_line(error: BaseException) -> str:
    """An error's text, short and with no password."""
    text = redact(" ".join(str(error).split())) or type(error).__name__
    return text[:_LONGEST_CAUSE].rstrip(".")


def _config(stream: bool) -> RunnableConfig:
    # LangGraph leaves a call with this tag out of its `messages` stream.
    return {} if stream else {"tags": [*ensure_config().get("tags", []), "nostream"]}


def _was_cut_off(message: AIMessage) -> bool:
    metadata = message.response_metadata
    reasons = (str(metadata.get(name, "")).lower() for name in _STOP_FIELDS)
    return metadata.get("status") == "incomplete" or any(reason in _CUT_OFF for reason in reasons)
