"""A frame at work: it assembles prompts, calls the model, and opens child frames."""

import hashlib
import inspect
import json
import secrets
import threading
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Protocol

from langchain_core.messages import BaseMessage, convert_to_messages

from ttgraph.context.assembly import Assembly, Prompt
from ttgraph.context.components import Component, Place
from ttgraph.context.excerpts import fold
from ttgraph.context.frames import Frame, Priority, PromptRecord, Shared, Spent, frame_below
from ttgraph.context.history import Summariser
from ttgraph.context.meter import meter_for
from ttgraph.context.threads import finished
from ttgraph.context.toolset import as_schemas
from ttgraph.context.tree_text import log_prompt
from ttgraph.errors import BudgetError, InputError, ModelUnavailable, TTGraphError
from ttgraph.models import ChatModel, JsonSchema, PromptTooLarge, Reply, as_json, open_model
from ttgraph.settings import ContextSettings

_BUDGET_WITHOUT_MODEL = 4096
_REFITS = 3
_current: ContextVar["Scope | None"] = ContextVar("ttgraph_scope", default=None)


class Journal(Protocol):
    """Keeps replies, so that a run that is started again repeats no finished call."""

    def get(self, key: str) -> str | None: ...

    def put(self, key: str, value: str) -> None: ...


@dataclass
class _Ledger:
    """What a scope and all its descendants count together."""

    turn: int
    spent: Spent
    lock: threading.Lock = field(default_factory=threading.Lock)


class Scope:
    """What a node hands to the code below it. `turns` and `tokens` are the run's use so far."""

    def __init__(
        self,
        frame: Frame,
        model: ChatModel | None,
        settings: ContextSettings,
        shared: Shared | None = None,
        *,
        budget: int | None = None,
        turns: int = 0,
        tokens: int = 0,
        journal: Journal | None = None,
        summariser: Summariser | None = None,
    ) -> None:
        if budget is not None and budget < 1:
            raise InputError(f"A frame's budget is {budget}.", "Give a number of tokens above 0.")
        self.frame = frame
        """This scope's place in the tree of work."""
        self.model = model
        """The chat model, or None when there is none."""
        self.settings = settings
        """The rules of its prompts."""
        self.shared = shared or Shared()
        """The shared context."""
        self.budget = budget
        """The most tokens in each of its prompts, where that is less than the model allows."""
        self.records: list[PromptRecord] = []
        """One for each prompt of this frame and its descendants, also when the call failed."""
        self.frames: list[Frame] = []
        """Every frame opened below this one."""
        self.results: dict[str, str] = {}
        """The folded results of its children, by stage. Its later prompts hold them."""
        self._journal = journal
        self._summariser = summariser
        self._ledger = _Ledger(frame.turn, Spent(turns, tokens))
        self._parent: Scope | None = None

    @classmethod
    def root(
        cls,
        model: Any = None,
        *,
        history: Iterable[Any] = (),
        budget: int | None = None,
        settings: ContextSettings | None = None,
        summariser: Summariser | None = None,
    ) -> "Scope":
        """The top of a new tree, for a host's own graph. `model` is as for `Agent`."""
        frame = Frame(secrets.token_hex(4), "root", turn=0, depth=0)
        shared = Shared(convert_to_messages(history))
        rules = settings or ContextSettings()
        return cls(frame, open_model(model), rules, shared, budget=budget, summariser=summariser)

    def ask(
        self,
        components: str | Sequence[Component],
        *,
        schema: JsonSchema | None = None,
        tools: Sequence[Any] | None = None,
        rounds: Sequence[BaseMessage] = (),
        max_tokens: int | None = None,
        stream: bool = False,
        shared: bool = True,
    ) -> Reply:
        """Assemble a prompt that fits, and call the model.

        `schema` asks for JSON. `rounds` are this task's tool calls and results so far. With
        `stream` the reply reaches a host's `messages` stream. Without `shared` the prompt holds
        no history, memories or earlier results.
        """
        if self.model is None:
            raise ModelUnavailable("This step needs a chat model.", "Give one with --model.")
        Spent(tokens=self._ledger.spent.tokens).check(self.settings)
        refits = 0
        while True:
            prompt, record = self._assemble(components, schema, tools, rounds, max_tokens, shared)
            try:
                return self._call(self.model, prompt, record, schema, max_tokens, stream)
            except PromptTooLarge:
                # The estimate has just been raised, so the next prompt is smaller.
                if (refits := refits + 1) > _REFITS:
                    raise

    def assemble(
        self,
        components: str | Sequence[Component],
        *,
        schema: JsonSchema | None = None,
        tools: Sequence[Any] | None = None,
        rounds: Sequence[BaseMessage] = (),
        max_tokens: int | None = None,
        shared: bool = True,
    ) -> Prompt:
        """The prompt that `ask` would send, recorded but not sent. It needs no model."""
        prompt, record = self._assemble(components, schema, tools, rounds, max_tokens, shared)
        self._keep(record)
        return prompt

    def child(
        self,
        stage: str,
        budget: int | None = None,
        *,
        hints: Mapping[str, str] | None = None,
        depends_on: Iterable[str] = (),
        label: str = "",
    ) -> "Scope":
        """Open a frame one deeper. Of its siblings' results it sees those named in `depends_on`."""
        needed = {name: self._result(name) for name in depends_on}
        ledger = self._ledger
        with ledger.lock:
            spent = ledger.spent.plus([stage])
            spent.check(self.settings, self.frame.depth + 1)
            ledger.turn, ledger.spent = ledger.turn + 1, spent
            frame = replace(
                frame_below(self.frame, stage, ledger.turn, label),
                id=f"{self.frame.id}/{ledger.turn}",
                hints={**self.frame.hints, **(hints or {})},
            )
            for scope in self._lineage():
                scope.frames.append(frame)
        child = Scope(
            frame,
            self.model,
            self.settings,
            replace(self.shared, results={**self.shared.results, **needed}),
            budget=self.budget if budget is None else budget,
            journal=self._journal,
            summariser=self._summariser,
        )
        child._ledger, child._parent = ledger, self
        return child

    def delegate(
        self,
        stage: str,
        work: Callable[["Scope"], str | Reply | Awaitable[str | Reply]],
        budget: int | None = None,
        *,
        about: str = "",
        depends_on: Iterable[str] = (),
    ) -> str:
        """Run `work` in a child frame, and get back only its result, folded round `about`."""
        child = self.child(stage, budget, depends_on=depends_on)
        with child.active():
            result = finished(work(child))
        return keep_result(self, stage, result, about)

    async def adelegate(
        self,
        stage: str,
        work: Callable[["Scope"], str | Reply | Awaitable[str | Reply]],
        budget: int | None = None,
        *,
        about: str = "",
        depends_on: Iterable[str] = (),
    ) -> str:
        """`delegate`, with async `work` awaited in the caller's event loop."""
        child = self.child(stage, budget, depends_on=depends_on)
        with child.active():
            result = work(child)
            return keep_result(
                self, stage, await result if inspect.isawaitable(result) else result, about
            )

    @contextmanager
    def active(self) -> Iterator["Scope"]:
        """Make this the scope that `current_scope` returns, as while a tool runs."""
        token = _current.set(self)
        try:
            yield self
        finally:
            _current.reset(token)

    def _result(self, name: str) -> str:
        if name not in self.results:
            raise InputError(f"No child frame {name!r} has finished.", "Delegate it first.")
        return self.results[name]

    def _lineage(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope._parent

    def _assemble(
        self,
        components: str | Sequence[Component],
        schema: JsonSchema | None,
        tools: Sequence[Any] | None,
        rounds: Sequence[BaseMessage],
        max_tokens: int | None,
        shared: bool,
    ) -> tuple[Prompt, PromptRecord]:
        model, frame = self.model, self.frame
        parts = [Component.task(components)] if isinstance(components, str) else list(components)
        if schema and not (model and model.constrains):
            wanted = f"Reply with nothing but JSON of this schema: {as_json(schema)}"
            parts.append(Component("format", Priority.CRITICAL, wanted, place=Place.CALL))
        most = model.window - model.reply_room(max_tokens) if model else _BUDGET_WITHOUT_MODEL
        budget = min(most, self.budget or most, self.settings.max_prompt_tokens or most)
        seen = replace(self.shared, results={**self.shared.results, **self.results})
        record = PromptRecord(frame.id, frame.stage, frame.turn, frame.depth, 0, budget, (), "")
        try:
            prompt = Assembly(
                frame,
                self.settings,
                meter_for(model),
                budget,
                parts,
                seen if shared else Shared(),
                as_schemas(tools),
                rounds,
                native=bool(tools and model and not schema and model.supports_tools),
                summariser=self._summariser,
            ).build()
        except BudgetError as error:
            self._keep(replace(record, error=str(error)))
            raise
        return prompt, replace(
            record,
            tokens=prompt.tokens,
            components=prompt.components,
            prompt=prompt.text,
            exact=bool(model and model.exact),
        )

    def _call(
        self,
        model: ChatModel,
        prompt: Prompt,
        record: PromptRecord,
        schema: JsonSchema | None,
        max_tokens: int | None,
        stream: bool,
    ) -> Reply:
        request = as_json([model.name, prompt.text, schema, max_tokens])
        key = hashlib.sha256(request.encode(errors="replace")).hexdigest()
        if self._journal is not None and (kept := self._journal.get(key)):
            self._keep(record)
            return Reply(**json.loads(kept))
        try:
            reply = model.call(
                prompt.messages,
                schema=schema,
                tools=prompt.tools,
                max_tokens=max_tokens,
                stream=stream,
            )
        except TTGraphError as error:
            sent = not isinstance(error, ModelUnavailable | BudgetError)
            self._keep(replace(record, sent=sent, error=str(error)))
            raise
        self._keep(
            replace(
                record,
                sent=True,
                server_tokens=reply.prompt_tokens,
                reply_tokens=reply.reply_tokens,
            )
        )
        if self._journal is not None:
            self._journal.put(key, json.dumps(asdict(replace(reply, message_id=None)), default=str))
        return reply

    def _keep(self, record: PromptRecord) -> None:
        log_prompt(record, self.settings)
        with self._ledger.lock:
            self._ledger.spent = self._ledger.spent.plus(tokens=record.spent)
            for scope in self._lineage():
                scope.records.append(record)


def keep_result(scope: Scope, name: str, result: object, about: str = "") -> str:
    """Fold what a child gave, and keep it for the later prompts of `scope`."""
    text = result.text if isinstance(result, Reply) else str(result)
    size, count = scope.settings.child_result_tokens, meter_for(scope.model).text
    folded = scope.results[name] = fold(text, size, task=about, count=count)
    return folded


def carrying_on(scope: Scope, spent: Spent) -> Scope:
    """`scope`, counting on from what its run has spent."""
    scope._ledger.spent = spent
    return scope


@contextmanager
def lent(scope: Scope) -> Iterator[tuple[int, Spent, list[Frame], list[PromptRecord]]]:
    """Lend the counter to work that numbers its own frames, as a run of the graph does.

    It gives the turn, what is spent, and two lists in which to put the work's frames and prompts.
    """
    ledger, frames, records = scope._ledger, list[Frame](), list[PromptRecord]()
    with ledger.lock:
        try:
            yield ledger.turn, ledger.spent, frames, records
        finally:
            ledger.turn = max([ledger.turn, *(frame.turn for frame in frames)])
            tokens = sum(record.spent for record in records)
            ledger.spent = ledger.spent.plus((frame.stage for frame in frames), tokens)
            for above in scope._lineage():
                above.frames += frames
                above.records += records


def current_scope() -> Scope:
    """The scope of the tool round or the child frame that is running."""
    scope = _current.get()
    if scope is None:
        raise InputError(
            "No frame is open here.",
            "Call this from a tool of the agent, or start a tree with Scope.root(model).",
        )
    return scope
