"""Building one prompt from components, the shared context, tools and tool rounds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from ttgraph.context import toolset
from ttgraph.context.budget import Form, Part, share
from ttgraph.context.components import Component, Place
from ttgraph.context.excerpts import excerpt, largest, terms
from ttgraph.context.frames import ComponentRecord, Fate, Frame, Priority, Shared
from ttgraph.context.history import History, Recollection, Summariser, message_cap, window_of
from ttgraph.context.meter import Meter
from ttgraph.context.rounds import Rounds, as_plain_text, flat, paired
from ttgraph.errors import BudgetError
from ttgraph.logs import redact
from ttgraph.models import ToolSchemas, as_json, message_text
from ttgraph.settings import ContextSettings

_JOINT = "\n\n"
_JOINT_TOKENS = 2
_RESULTS = "Earlier results:"


@dataclass(frozen=True)
class Prompt:
    """A prompt that fits."""

    messages: list[BaseMessage]
    """What the model is sent."""
    tools: ToolSchemas
    """The tool definitions that go with it."""
    tokens: int
    """Its size."""
    components: tuple[ComponentRecord, ...]
    """The fate of each part."""

    @property
    def text(self) -> str:
        """The prompt as a person reads it."""
        tools = [f"[tools]\n{as_json(self.tools)}"] if self.tools else []
        return "\n".join([*tools, *(f"[{m.type}]\n{message_text(m)}" for m in self.messages)])


@dataclass(frozen=True)
class Assembly:
    """One call's material. With `native`, tools are bound; without, they are described in words."""

    frame: Frame
    settings: ContextSettings
    meter: Meter
    budget: int
    components: Sequence[Component]
    shared: Shared
    tools: ToolSchemas = ()
    rounds: Sequence[BaseMessage] = ()
    native: bool = False
    summariser: Summariser | None = None

    def build(self) -> Prompt:
        """The prompt. BudgetError if what may not be cut does not fit."""
        parts = self._parts
        fixed = {part: part.full for part in parts if part.priority is Priority.CRITICAL}
        base = self._prompt(fixed).tokens
        if base > self.budget:
            sizes = ", ".join(f"{part.name} {part.full.tokens:,}" for part in fixed)
            raise BudgetError(
                f"What cannot be cut takes {base:,} tokens ({sizes}), "
                f"and the prompt may have {self.budget:,}.",
                "Shorten the request, or raise the budget (llm.window).",
            )
        flexible, room = [part for part in parts if part not in fixed], self.budget - base
        while (prompt := self._prompt(fixed | share(flexible, room))).tokens > self.budget:
            # The parts' own counts leave out some of what the template adds between them.
            planned = sum(r.tokens for r in prompt.components if r.priority != "CRITICAL")
            room = min(room, planned) - (prompt.tokens - self.budget)
        return prompt

    @cached_property
    def _task(self) -> str:
        tasks = [c.text for c in self.components if c.place is Place.TASK]
        critical = [c.text for c in self.components if c.priority is Priority.CRITICAL]
        return "\n".join(tasks or critical[-1:])

    @cached_property
    def _texts(self) -> dict[Part, tuple[Place, bool]]:
        """The text parts in prompt order, each with its place and whether a rule shortened it."""
        texts = {}
        for given in (*self._shared_components(), *self.components):
            used = given.adapt(self.frame, self.settings) if given.adapt else given
            if used.text:
                texts[self._text_part(used)] = used.place, len(used.text) < len(given.text)
        return texts

    @cached_property
    def _parts(self) -> list[Part]:
        return [*self._texts, *filter(None, (self._tools, self._rounds, self._history))]

    def _priority(self, name: str, default: Priority) -> Priority:
        if default is Priority.CRITICAL:
            return default
        rule = self.settings.deep_priorities.get(name, default) if self._is_deep else default
        return Priority.of(self.frame.hints.get(name, rule))

    def _shared_components(self) -> list[Component]:
        results = _listed(_RESULTS, self.shared.results)
        values = _listed("Context:", self.shared.values)
        return [
            replace(Component.lines("memories", self.shared.memories), adapt=self._capped_memories),
            Component.passage("context", values, about=self._task),
            replace(self._results(results), adapt=self._capped_results if self._is_deep else None),
        ]

    @property
    def _is_deep(self) -> bool:
        return self.frame.depth > self.settings.shallow_depth

    def _results(self, text: str) -> Component:
        return Component.passage("results", text, about=self._task)

    def _capped_results(self, frame: Frame, settings: ContextSettings) -> Component:
        """If not all fit: the nearest result, and the one that the task is most about."""
        results, size, count = self.shared.results, settings.deep_result_tokens, self.meter.text
        if count(whole := _listed(_RESULTS, results)) <= size:
            return self._results(whole)
        entries = [_listed("", {name: text}).strip() for name, text in results.items()]
        wanted = set(terms(self._task))
        about = sorted(entries, key=lambda entry: len(wanted.intersection(terms(entry))))[-1]
        kept = list(dict.fromkeys([about, entries[-1]]))
        room = (size - count(_RESULTS)) // len(kept)
        return self._results("\n".join([_RESULTS, *(excerpt(e, room, count) for e in kept)]))

    @property
    def _allowance(self) -> int:
        """The tokens for history and memories together."""
        if self.shared.budget is None:
            return self.budget
        share = self.settings.deep_budget_share if self._is_deep else 1
        return min(int(self.shared.budget * share), self.budget)

    @cached_property
    def _memories(self) -> str:
        # Memories take no more than half, unless the history leaves more.
        said = self.meter.messages(self.shared.history[-self.settings.hinted_history_messages :])
        room = max(self._allowance // 2, self._allowance - said) - _JOINT_TOKENS
        return Component.lines("memories", self.shared.memories).within(room, self.meter.text)

    def _capped_memories(self, frame: Frame, settings: ContextSettings) -> Component:
        return Component.lines("memories", self._memories, Priority.LOW)

    def _text_part(self, component: Component) -> Part:
        def form(text: str) -> Form:
            return Form(text, self.meter.text(text) + _JOINT_TOKENS)

        def within(size: int) -> Form | None:
            text = component.within(size - _JOINT_TOKENS, self.meter.text)
            return form(text) if text else None

        priority = self._priority(component.name, component.priority)
        return Part(component.name, priority, form(component.text), within)

    @cached_property
    def _tools(self) -> Part | None:
        if not self.tools:
            return None
        forms = toolset.ladder(self.tools, self._task)[::-1]

        def form(tools: ToolSchemas) -> Form:
            if not self.native:
                return Form(tools, self.meter.text(_described(tools)) + _JOINT_TOKENS)
            return Form(tools, self.meter.tools(tools))

        def within(size: int) -> Form | None:
            number = largest(len(forms), lambda n: form(forms[n - 1]).tokens <= size)
            return form(forms[number - 1]) if number else None

        priority = self._priority("tools", Priority.HIGH)
        return Part("tools", priority, form(self.tools), within, required=True)

    @cached_property
    def _rounds(self) -> Part | None:
        groups = paired(self.rounds)
        if not groups:
            return None
        meter = self._message_meter
        rounds = Rounds(groups, self._task, meter, self.settings.folded_tokens)

        def within(size: int) -> Form | None:
            kept = rounds.within(size)
            return None if kept is None else Form(kept, meter.messages(kept))

        priority = self._priority("tool results", Priority.HIGH)
        return Part("tool results", priority, Form(flat(groups), rounds.size), within, True)

    @cached_property
    def _history(self) -> Part | None:
        if not self.shared.history:
            return None
        priority = self._priority("history", Priority.LOW)
        history = History(
            self.shared.history,
            self._task,
            self._message_meter,
            self.settings,
            cap=message_cap(self.settings, self.frame.depth, priority),
            summariser=self.summariser,
        )
        window = window_of(self._allowance, self.settings)

        def within(size: int) -> Form | None:
            kept = history.within(size, window, _JOINT_TOKENS)
            return Form(kept, kept.tokens) if kept.tokens else None

        taken = self.meter.text(self._memories) + _JOINT_TOKENS if self._memories else 0
        full = within(self._allowance - taken) or Form(Recollection(), 0)
        latest = history.latest
        size = self._message_meter.messages(latest)
        stays = latest and full.value.window[-len(latest) :] == latest
        core = (
            (full if size == full.tokens else Form(Recollection(latest), size)) if stays else None
        )
        return Part("history", priority, full, within, core=core)

    @cached_property
    def _message_meter(self) -> Meter:
        if self.native:
            return self.meter
        return replace(self.meter, message=lambda m: self.meter.message(as_plain_text(m)))

    def _prompt(self, forms: Mapping[Part, Form]) -> Prompt:
        def value(part: Part | None, missing: Any) -> Any:
            return forms[part].value if part and part in forms else missing

        def texts(place: Place) -> list[str]:
            return [value(part, "") for part, (at, _) in self._texts.items() if at is place]

        past, tools = value(self._history, Recollection()), value(self._tools, ())
        described = "" if self.native or not tools else _described(tools)
        system = _JOINT.join(filter(None, [*texts(Place.PREFIX), described, past.digest]))
        request = _JOINT.join(filter(None, [past.recalled, *texts(Place.CALL), *texts(Place.TASK)]))
        messages = [
            *([SystemMessage(system)] if system else []),
            *past.window,
            *([HumanMessage(request)] if request else []),
            *value(self._rounds, []),
        ]
        if not self.native:
            messages, tools = [as_plain_text(message) for message in messages], ()
        records = tuple(self._record(part, forms.get(part)) for part in self._parts)
        return Prompt(messages, tools, self.meter.prompt(messages, tools), records)

    def _record(self, part: Part, form: Form | None) -> ComponentRecord:
        fate: Fate = "shrunk" if form else "dropped"
        if form is part.full:
            capped = not form.value.whole if part is self._history else self._is_capped(part)
            fate = "capped" if capped else "whole"
        return ComponentRecord(part.name, part.priority.name, form.tokens if form else 0, fate)

    def _is_capped(self, part: Part) -> bool:
        return part in self._texts and self._texts[part][1]


def _listed(heading: str, values: Mapping[str, Any]) -> str:
    lines = [f"{k}: {v if isinstance(v, str) else as_json(v)}" for k, v in values.items()]
    return redact("\n".join([heading, *lines])) if lines else ""


def _described(tools: ToolSchemas) -> str:
    return "\n".join(["Tools:", *(as_json(tool.get("function", tool)) for tool in tools)])
