"""Start a run: who speaks, what lasts from before, and what the message is for."""

import json
import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from langchain_core.messages import BaseMessage
from langgraph.types import Overwrite

from ttgraph.conversation import Intent, chosen, command_in, read_instruction
from ttgraph.documents import templates_in
from ttgraph.errors import TTGraphError
from ttgraph.language import keywords, language_of, normalise, pattern, read_date, say
from ttgraph.nodes import teaching
from ttgraph.nodes.built_ins import built_in
from ttgraph.nodes.carried import MAX_CHARACTERS, Carried, carried_by
from ttgraph.nodes.inject_memory import occasion_of, term_test
from ttgraph.nodes.messages import latest_text
from ttgraph.nodes.options import is_embedded, option, user_option, within_option
from ttgraph.nodes.report_request import only_calls_off
from ttgraph.nodes.scopes import descent_of
from ttgraph.nodes.services import Services
from ttgraph.nodes.stage_routes import by_label, by_wording, linker
from ttgraph.nodes.state import Memories, Run, State, ending, plain, typed
from ttgraph.sources import is_sql

MAX_MESSAGE_CHARACTERS = 100_000
_FENCED = re.compile(r"(`{1,3})(?:sql\b)?([^`].*)\1", re.DOTALL | re.IGNORECASE)


def track_intent(state: State, services: Services) -> dict[str, Any]:
    return start_run(state, services)


def start_run(state: Any, services: Services, only_stage: str = "") -> dict[str, Any]:
    """With `only_stage`, the message goes to that stage whatever it says."""
    if state.get("run", {}).get("above"):
        return _start_below(state, services)
    messages = state.get("messages", [])
    carried, run = carried_by(messages), _from_whom(messages)
    fresh = _new_root(state, carried)
    try:
        run = _on_what(run)
        if only_stage and run.text:
            run = _for_stage(run, only_stage)
        else:
            run, carried = _routed(run, carried, state, services)
    except TTGraphError as error:
        fresh |= ending("failed", str(error))
    if run.intent != "report":
        fresh["report"] = None
    if run.resumes and run.resumes.kind == "tool":
        fresh["loop"] = run.resumes.data
    return fresh | {"run": plain(run), "carried": plain(carried)}


def new_run(messages: Sequence[BaseMessage]) -> Run:
    """The run of the newest user message, before it is routed."""
    return _on_what(_from_whom(messages))


def routed_by_words(
    run: Run, messages: Sequence[BaseMessage], intents: Sequence[str], services: Services
) -> Run:
    """`run` with its intent, for a host that keeps the recent `intents` itself."""
    carried = carried_by(messages)
    return _by_words(run, replace(carried, intents=tuple(intents) or carried.intents), services)


def _from_whom(messages: Sequence[BaseMessage]) -> Run:
    text = _unfenced(latest_text(messages))
    conversation = str(option("thread_id") or carried_by(messages).conversation or uuid.uuid4().hex)
    return Run(
        trace_id=uuid.uuid4().hex,
        text=text,
        language=language_of(text[:2000]),
        as_of=date.today(),
        # With no user named, memories stay inside the conversation: strangers must not share them.
        user=user_option() or f"conversation:{conversation}",
        conversation=conversation,
        source=option("data_source_id"),
    )


def _on_what(run: Run) -> Run:
    return replace(run, as_of=read_date(option("as_of")) or run.as_of, within=within_option())


def _start_below(state: State, services: Services) -> dict[str, Any]:
    """A frame's smaller task. It came with the context of the run above it."""
    run, above = typed(Run, state["run"]), descent_of(state)
    fresh: dict[str, Any] = {"depth": above.frame.depth if above.frame else 0, "wave": []}
    fresh |= {"job": state.get("job"), "loop": None, "outcome": None}
    if state.get("report"):
        return fresh | {"run": plain(replace(run, intent="report"))}
    try:
        run = replace(run, text=_unfenced(run.text), intent="question")
        run = run if above.request or above.section else _by_words(run, Carried(), services)
    except TTGraphError as error:
        fresh |= ending("failed", str(error))
    return fresh | {"run": plain(run)}


def _for_stage(run: Run, name: str) -> Run:
    return replace(run, intent=name, stage=name)


def _unfenced(text: str) -> str:
    """SQL as it is pasted from a page or a chat, without its code fence."""
    fenced = _FENCED.fullmatch(text[:MAX_MESSAGE_CHARACTERS])
    return fenced[2].strip() if fenced and fenced[0] == text and is_sql(fenced[2]) else text


def _new_root(state: State, carried: Carried) -> dict[str, Any]:
    """Clear what a checkpointer kept of the last run."""
    return {
        "turn": max(state.get("turn", 0), carried.turn),
        "depth": 0,
        "frames": Overwrite([]),
        "prompts": Overwrite([]),
        "placeholders": Overwrite({}),
        "memories": plain(Memories()),
        "wave": [],
        **dict.fromkeys(("detection", "job", "loop", "outcome")),
    }


def _routed(run: Run, carried: Carried, state: State, services: Services) -> tuple[Run, Carried]:
    report = state.get("report")
    if not isinstance(report, Mapping) or not report.get("template"):
        return _by_words(run, carried, services), carried
    sent = json.dumps(report, sort_keys=True, default=str)
    text = run.text if run.text and state["messages"][-1].type == "human" else ""
    # Our own state drops a report when it is done. A host's keeps it, and sends it again with
    # every message: there the message says whether it is wanted once more.
    if is_embedded() and sent == carried.report and text not in ("", carried.report_said):
        by_words = _by_words(run, carried, services)
        if by_words.intent not in ("report", "chat", "question") or not _asks_again(text):
            return by_words, carried
    said = text[:MAX_CHARACTERS]
    return replace(run, intent="report", text=text), replace(carried, report=sent, report_said=said)


def _asks_again(text: str) -> bool:
    """Whether a message says no more than "run it again"."""
    rest = pattern("report_words", "routes").sub(" ", normalise(text))
    rest = pattern("again", "routes").sub(" ", rest)
    return rest != normalise(text) and not keywords(rest)


def _by_words(run: Run, carried: Carried, services: Services) -> Run:
    if not run.text:
        raise TTGraphError(say(run.language, "empty"))
    if len(run.text) > MAX_MESSAGE_CHARACTERS:
        raise TTGraphError(
            f"The message is over {MAX_MESSAGE_CHARACTERS:,} characters.", "Shorten it."
        )
    pending = carried.pending
    if pending and pending.kind == "reading" and (picked := chosen(run.text, pending.options)):
        intent = carried.intents[-1] if carried.intents else "question"
        run = replace(run, text=picked, language=language_of(picked), resumes=pending)
        return (
            _for_stage(run, intent) if intent in built_in(services) else replace(run, intent=intent)
        )
    # A new question that shares a word with a meaning must not change the definitions.
    if (
        pending
        and pending.kind == "meaning"
        and (label := chosen(run.text, pending.options, loosely=False))
    ):
        run = teaching.picked(run, pending, label)
        intent = "chart" if carried.intents[-1:] == ("chart",) else "question"
        return replace(run, language=language_of(run.text), intent=intent)
    # Slow to load, and a report does not come this way.
    from ttgraph.nodes.tool_routes import calls_a_tool, resumed

    if pending and pending.kind == "tool" and (waiting := resumed(run, pending, services)):
        return waiting
    if labelled := by_label(run.text, services):
        return _for_stage(run, labelled[0])
    if only_calls_off(run.text):
        return replace(run, intent="report")
    if calls_a_tool(run.text, services):
        return replace(run, intent="tool")
    links = None
    if has_data := services.has_data(run.source):
        facts = services.memory(run.user).facts()
        ladder, occasion = (
            services.ladder(run.source, facts, run.within),
            occasion_of(run.as_of, facts, services),
        )
        if is_sql(run.text, ladder.source.catalog):
            return replace(run, intent="question")
        if command := command_in(run.text):
            return replace(run, intent=command if command in ("overview", "help") else "question")
        if read_instruction(run.text, term_test(ladder, occasion)):
            return replace(run, intent="remember")
        links = ladder.planner.link(run.text, occasion)
    elif not services.has_tools and is_sql(run.text):
        # It must fail for want of data: a chat model would make its result up.
        return replace(run, intent="question")
    leans = not carried.intents or carried.intents[-1] in ("question", "chart", *built_in(services))
    if not read_instruction(run.text) and (
        name := by_wording(run.text, linker(run, services), leans, services)
    ):
        return _for_stage(run, name)

    def route(tools: Mapping[str, str]) -> Intent:
        return services.router.route(
            run.text,
            carried.intents,
            has_data=has_data,
            about_data=bool(links and links.tables),
            tools=tools,
            templates=list(templates_in(services.settings.templates)),
        )

    if services.has_tools:
        from ttgraph.nodes.tool_routes import routed_with_tools

        return routed_with_tools(run, links, carried.intents, route, services)
    found = route({})
    if found.intent in services.stages:
        return _for_stage(run, found.intent)
    return replace(run, intent=found.intent or "chat", intent_confidence=found.confidence)
