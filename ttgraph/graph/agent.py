"""The graph with its conversations kept, behind plain methods."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage
from langchain_core.runnables.config import var_child_runnable_config

from ttgraph.errors import InputError
from ttgraph.graph.arguments import Model, Place, Tools, open_services
from ttgraph.graph.build import RAISE_ERRORS, wire
from ttgraph.graph.desk.seat import Seat
from ttgraph.graph.parts import Parts
from ttgraph.graph.results import (
    Answer,
    Checked,
    Learned,
    OnProgress,
    Progress,
    Report,
    answer_of,
    checked_of,
    learned_of,
    report_of,
)
from ttgraph.graph.reviewing import Review
from ttgraph.graph.threads import DEFAULT_USER, ThreadInfo, Threads
from ttgraph.language import read_date
from ttgraph.logs import redact
from ttgraph.nodes import (
    EVENT_KEY,
    METADATA_KEY,
    Job,
    Stage,
    State,
    Unset,
    approve,
    items_of,
    limits_in,
    typed,
    withdraw,
)
from ttgraph.places import Places
from ttgraph.queries import Ladder
from ttgraph.semantics import Meaning
from ttgraph.settings import Settings
from ttgraph.stopping import can_be_stopped, raise_if_stopped

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

    from ttgraph.graph.desk.desk import Desk
    from ttgraph.memory import Memory

Day = date | str | None


class Agent:
    """Answers questions and fills reports. Many threads may share one.

    `data` is a database URL, a SQLite, DuckDB, CSV, Excel or Parquet file, or a folder of them.
    A list holds at most one database, and files that are read beside it as more tables.
    `model` is an Ollama model's name, `provider:name`, a LangChain chat model, or None for no
    model. `home` is the folder for memory, threads and logs. `stages` are steps of your own. Any
    other keyword is a setting.
    """

    def __init__(
        self,
        data: Places | None = None,
        semantics: Place | None = None,
        model: Model = Unset.UNSET,
        home: Place | None = None,
        *,
        tools: Tools = (),
        stages: Sequence[Stage] = (),
        settings: Settings | None = None,
        **more: Any,
    ) -> None:
        self._services = open_services(data, semantics, model, home, tools, settings, more, stages)
        self._graph = wire(self._services, shown=False)

    @property
    def settings(self) -> Settings:
        return self._services.settings

    @property
    def parts(self) -> Parts:
        """The sources, definitions and model that it works with."""
        return Parts(self._services)

    @property
    def model_name(self) -> str | None:
        """The chat model in use. If none was named, reading this looks for one."""
        model = self._services.model
        return model.name if model else None

    def ask(
        self,
        question: str,
        thread: str | None = None,
        user: str | None = None,
        as_of: Day = None,
        *,
        source: str | None = None,
        within: Mapping[str, Any] | None = None,
        on_progress: OnProgress = None,
    ) -> Answer:
        """Answer one message. Without `thread` it is a conversation of its own.

        `within`, as `{"country": "Germany"}`, limits every query to those rows.
        """
        if not isinstance(question, str):
            raise InputError(f"The question is a {type(question).__name__}.", "Give it as text.")
        user = _user(user)
        # A terminal in another encoding gives lone surrogates, which no file or server takes.
        question = redact(question.encode(errors="replace").decode())
        options: dict[str, Any] = {
            "user_id": user,
            "as_of": read_date(as_of),
            "data_source_id": source,
        }
        options["within"] = limits_in(within)
        if thread is None:
            state = self._run({"messages": [HumanMessage(question)]}, options, on_progress)
        else:
            state = self._continue(str(thread), user, question, options, on_progress)
        return answer_of(state, self._services)

    def report(
        self,
        template: Place,
        out: Place | Sequence[Place] | None = None,
        period: str | None = None,
        params: Mapping[str, Any] | None = None,
        locked: bool = False,
        *,
        as_of: Day = None,
        each: Sequence[str] = (),
        user: str | None = None,
        source: str | None = None,
        within: Mapping[str, Any] | None = None,
        on_progress: OnProgress = None,
    ) -> Report:
        """Fill a template, and write it to `out`: one file or several, by default one in `home`."""
        request: dict[str, Any] = {
            "template": template,
            "out": out,
            "period": period,
            "locked": locked,
        }
        request |= {"params": params, "as_of": as_of, "each": each}
        return report_of(self._fill(request, user, source, on_progress, within))

    def review(
        self,
        template: Place,
        period: str | None = None,
        params: Mapping[str, Any] | None = None,
        locked: bool = False,
        *,
        as_of: Day = None,
        each: Sequence[str] = (),
        user: str | None = None,
        source: str | None = None,
        within: Mapping[str, Any] | None = None,
        on_progress: OnProgress = None,
    ) -> Review:
        """Run a template's queries for a person to approve, and write no document."""
        request: dict[str, Any] = {
            "template": template,
            "out": (),
            "period": period,
            "locked": locked,
        }
        request |= {"params": params, "as_of": as_of, "each": each}
        state = self._fill(request, user, source, on_progress, within)
        return Review(state, self._services)

    def learn(
        self,
        report: Place,
        out: Place,
        period: str,
        *,
        earlier: Place | None = None,
        earlier_period: str | None = None,
        choices: Mapping[str, int] | None = None,
        replace: bool = False,
        as_of: Day = None,
        user: str | None = None,
        source: str | None = None,
        on_progress: OnProgress = None,
    ) -> Learned:
        """Write a template to `out` that gives the finished `report` back for its `period`.

        `earlier` is another edition, by default of the period before. `choices` settle figures
        that were ambiguous: by a figure's `key`, the index of one of its `choices`.
        """
        order = {"task": "learn", "out": str(out), "earlier": earlier and str(earlier)}
        order |= {"earlier_period": earlier_period}
        finished = order | {"choices": dict(choices or {}), "replace": replace}
        request = {"template": report, "period": period, "as_of": as_of, "finished": finished}
        return learned_of(self._fill(request, user, source, on_progress))

    def check(
        self,
        report: Place,
        period: str,
        out: Place | None = None,
        *,
        as_of: Day = None,
        user: str | None = None,
        source: str | None = None,
        on_progress: OnProgress = None,
    ) -> Checked:
        """Check each figure of a finished report. `out` gets a copy with comments."""
        finished = {"task": "check", "out": out and str(out)}
        request = {"template": report, "period": period, "as_of": as_of, "finished": finished}
        return checked_of(self._fill(request, user, source, on_progress))

    def approve(self, answer: Answer, by: str) -> None:
        """Record that `by` approved an answer's query, for the next time that it is asked."""
        state = answer._state
        if answer.status != "answered" or answer.sql is None:
            raise InputError("This answer has no query to approve.")
        if answer.source == "model" and answer.state == "continuation":
            raise InputError(
                "This question may lean on the ones before it.",
                "Ask it whole in a new conversation, and approve that answer.",
            )
        items = items_of(state)
        approve(items, list(items), by, typed(Job, state["job"]), self._ladder(state))

    def withdraw(self, answer: Answer) -> None:
        """Take back the approval of an answer's query."""
        state = answer._state
        if answer.sql is None:
            raise InputError("This answer has no query, and so no approval.")
        items = items_of(state)
        withdraw(items, list(items), typed(Job, state["job"]), self._ladder(state))

    def define(self, meaning: Meaning, source: str | None = None) -> None:
        """Write one of a result's `meanings` into the definitions file, whose comments stay."""
        self._services.define(meaning, source)

    async def aask(self, question: str, *arguments: Any, **options: Any) -> Answer:
        """`ask`, without blocking the event loop."""
        return await asyncio.to_thread(self.ask, question, *arguments, **options)

    async def areport(self, template: Place, *arguments: Any, **options: Any) -> Report:
        """`report`, without blocking the event loop."""
        return await asyncio.to_thread(self.report, template, *arguments, **options)

    async def astream(
        self, question: str, *arguments: Any, **options: Any
    ) -> AsyncIterator[Progress | Answer]:
        """`ask`, as each step's `Progress` and then the `Answer`."""
        loop, steps = asyncio.get_running_loop(), asyncio.Queue[Progress | None]()
        options["on_progress"] = lambda step: loop.call_soon_threadsafe(steps.put_nowait, step)
        asking = asyncio.ensure_future(self.aask(question, *arguments, **options))
        asking.add_done_callback(lambda _: steps.put_nowait(None))
        while step := await steps.get():
            yield step
        yield await asking

    def as_tools(self) -> "list[BaseTool]":
        """`ask_data` and `fill_report`, for LangChain's `create_agent` or a `ToolNode`."""
        from ttgraph.graph.host_tools import tools_of

        return tools_of(self)

    def desk(
        self, user: str | None = None, *, source: str | None = None, as_of: Day = None
    ) -> "Desk":
        """One user's conversations, templates and reports, as the page keeps them in `home`."""
        from ttgraph.graph.desk.desk import Desk

        return Desk(
            Seat(self, self._services, self._threads, _user(user), source, read_date(as_of))
        )

    def memory(self, user: str | None = None) -> "Memory":
        """One user's memories."""
        return self._services.memory(_user(user))

    def threads(self, user: str | None = None) -> list[ThreadInfo]:
        """One user's conversations, newest first."""
        return self._threads.of_user(_user(user))

    def history(self, thread: str, user: str | None = None) -> list[BaseMessage]:
        """All the messages of a conversation."""
        return _messages(*self._threads.load(_user(user), thread, whole=True))

    def prune_threads(self, older_than: timedelta) -> int:
        """Delete every user's conversations that have been idle so long. Memories stay."""
        return self._threads.prune(datetime.now(UTC) - older_than)

    def close(self) -> None:
        self._services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _threads(self) -> Threads:
        home = self._services.home
        return self._services.part("threads", lambda: Threads(home, self.settings.threads))

    def _ladder(self, state: State) -> Ladder:
        return self._services.ladder_of(state)

    def _continue(
        self, thread: str, user: str, question: str, options: dict[str, Any], progress: OnProgress
    ) -> State:
        with self._threads.turn(user, thread):
            messages = [*_messages(*self._threads.load(user, thread)), HumanMessage(question)]
            state = self._run({"messages": messages}, options | {"thread_id": thread}, progress)
            reply = state["messages"][-1]
            said = [("user", question), ("assistant", reply.text)]
            self._threads.append(user, thread, said, reply.response_metadata[METADATA_KEY])
        return state

    def _fill(
        self,
        request: dict[str, Any],
        user: str | None,
        source: str | None,
        on_progress: OnProgress,
        within: Mapping[str, Any] | None = None,
    ) -> State:
        request["template"] = str(Path(request["template"]))
        options = {"user_id": _user(user), "data_source_id": source, RAISE_ERRORS: True}
        return self._run({"report": request}, options | {"within": limits_in(within)}, on_progress)

    def _run(self, given: dict[str, Any], options: dict[str, Any], progress: OnProgress) -> State:
        state: Any = None
        # Called from a host's node or tool, the graph must not take up the host's checkpointer.
        outer = var_child_runnable_config.set(None)
        try:
            for event in self._graph.stream(
                given,
                {"configurable": options, "callbacks": [_HangUp()] if can_be_stopped() else None},
                stream_mode=["values", "custom", "messages"] if progress else ["values"],
                output_keys=list(State.__annotations__),
            ):
                mode, value = cast(tuple[str, Any], event)
                if mode == "values":
                    state = value
                elif progress and (step := _progress(mode, value)):
                    progress(step)
        finally:
            var_child_runnable_config.reset(outer)
        return cast(State, state)


class _HangUp(BaseCallbackHandler):
    """Ends a model's stream once its run is stopped, so that its server stops writing too."""

    def on_llm_new_token(self, *_: Any, **__: Any) -> None:
        raise_if_stopped()


def _progress(mode: str, value: Any) -> Progress | None:
    if mode == "messages":
        is_token = isinstance(value[0], AIMessageChunk) and value[0].text
        return Progress("token", text=value[0].text) if is_token else None
    return Progress(**value[EVENT_KEY]) if isinstance(value, dict) and EVENT_KEY in value else None


def _user(user: str | None) -> str:
    return DEFAULT_USER if user is None or user == "" else str(user)


def _messages(said: Sequence[tuple[str, str]], carried: dict[str, Any]) -> list[BaseMessage]:
    messages: list[BaseMessage] = [
        (HumanMessage if role == "user" else AIMessage)(text, id=str(position))
        for position, (role, text) in enumerate(said)
    ]
    if messages:
        messages[-1].response_metadata = {METADATA_KEY: carried}
    return messages
