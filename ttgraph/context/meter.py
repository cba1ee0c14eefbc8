"""One way to ask for token counts, whoever does the counting."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage

from ttgraph.context.excerpts import Count
from ttgraph.errors import InputError
from ttgraph.models import (
    ChatModel,
    OllamaModel,
    ToolSchemas,
    as_json,
    estimate,
    estimate_messages,
    open_model,
)

_KEPT_MODELS = 8
_opened: dict[tuple[int, bool], tuple[Any, ChatModel]] = {}


@dataclass(frozen=True)
class Meter:
    """Prompts are planned with the quick `text` and `message`, and checked with `prompt`."""

    text: Count
    message: Callable[[BaseMessage], int]
    prompt: Callable[[Sequence[BaseMessage], ToolSchemas], int]

    def messages(self, messages: Iterable[BaseMessage]) -> int:
        """About what these messages add to a prompt."""
        return sum(map(self.message, messages))

    def tools(self, tools: ToolSchemas) -> int:
        """What binding these tools adds to a prompt."""
        blank = [HumanMessage(".")]
        return self.prompt(blank, tools) - self.prompt(blank, ())


def meter_for(counter: Any) -> Meter:
    """A meter from a function of messages, a chat model, or None for the cautious estimate."""
    if counter is None or (isinstance(counter, str) and counter == "approximate"):
        return Meter(estimate, lambda message: estimate_messages([message]), estimate_messages)
    if isinstance(counter, ChatModel):
        return Meter(counter.count_text, counter.count_message, counter.count)
    if hasattr(counter, "invoke"):
        model = model_for(counter)
        return meter_for(model.own_counter or model)
    if not callable(counter):
        raise InputError(
            f"The token counter is a {type(counter).__name__}.",
            "Give a function from a list of messages to a number, or a chat model.",
        )
    return _from_function(counter)


def model_for(given: Any, *, calls: bool = False) -> ChatModel:
    """Our wrapper of a host's model. It is kept, as it holds the tokenizer and what it learnt.

    Without `calls`, the host calls its model itself, and the wrapper only counts.
    """
    given = getattr(given, "bound", given)
    kept = _opened.get((id(given), calls))
    if kept is None:
        model = open_model(given)
        assert model is not None
        if isinstance(model, OllamaModel):
            model.hosted, model.sets_window = True, calls
        # The entry holds `given`, so that its id cannot pass to another object.
        kept = _opened[id(given), calls] = (given, model)
        for oldest in list(_opened)[:-_KEPT_MODELS]:
            _opened.pop(oldest, None)
    return kept[1]


def _from_function(count: Callable[[list[BaseMessage]], int]) -> Meter:
    blank = HumanMessage("")
    one = count([blank])
    per_prompt = max(0, 2 * one - count([blank, blank]))

    @cache
    def text(text: str) -> int:
        return count([HumanMessage(text)]) - one

    def prompt(messages: Sequence[BaseMessage], tools: ToolSchemas) -> int:
        return count(list(messages)) + sum(text(as_json(tool)) for tool in tools)

    return Meter(text, lambda message: count([message]) - per_prompt, prompt)
