"""Start a run: who speaks, what lasts from before, and what the message is for."""

import json
import re
import uuid
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from langgraph.config import get_config
from langgraph.runtime import get_runtime
from langgraph.types import Overwrite

from ttgraph.conversation import Intent, asks_for_overview, chosen, read_instruction
from ttgraph.documents import templates_in
from ttgraph.errors import TTGraphError
from ttgraph.language import language_of, read_date, say
from ttgraph.nodes.carried import Carried, carried_by
from ttgraph.nodes.history import latest_text
from ttgraph.nodes.inject_memory import occasion_of, term_test
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Memories, Run, State, ending, plain
from ttgraph.nodes.tool_routes import calls_a_tool, resumed, routed_with_tools
from ttgraph.sources import is_sql

MAX_MESSAGE_CHARACTERS = 100_000
_FENCED = re.compile(r"(`{1,3})(?:sql\b)?([^`].*)\1", re.DOTALL | re.IGNORECASE)


def track_intent(state: State, services: Services) -> dict[str, Any]:
    messages, options = state.get("messages", []), get_config().get("configurable", {})
    carried = carried_by(messages)
    text = _unfenced(latest_text(messages))
    conversation = str(options.get("thread_id") or carried.conversation or uuid.uuid4().hex)
    run = Run(
        trace_id=uuid.uuid4().hex,
        text=text,
        language=language_of(text[:2000]),
        as_of=date.today(),
        # With no user named, memories stay inside the conversation: strangers must not share them.
        user=_user(options) or f"conversation:{conversation}",
        conversation=conversation,
        source=options.get("data_source_id"),
    )
    fresh = _new_root(state, carried)
    try:
        run = replace(run, as_of=read_date(options.get("as_of")) or run.as_of)
        run, carried = _routed(run, carried, state, services)
    except TTGraphError as error:
        fresh |= ending("failed", str(error))
    if run.intent != "report":
        fresh["report"] = None
    if run.resumes and run.resumes.kind == "tool":
        fresh["loop"] = run.resumes.data
    return fresh | {"run": plain(run), "carried": plain(carried)}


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


def _user(options: Mapping[str, Any]) -> str | None:
    context = get_runtime().context
    named = context.get("user_id") if isinstance(context, Mapping) else None
    found = (
        options.get("langgraph_auth_user_id"),
        options.get("user_id"),
        named,
        getattr(context, "user_id", None),
    )
    return next((str(user) for user in found if user not in (None, "")), None)


def _routed(run: Run, carried: Carried, state: State, services: Services) -> tuple[Run, Carried]:
    report = state.get("report")
    if isinstance(report, Mapping) and report.get("template"):
        sent = json.dumps(report, sort_keys=True, default=str)
        has_new_message = bool(run.text) and state["messages"][-1].type == "human"
        if sent != carried.report or not has_new_message:
            run = replace(run, intent="report", text=run.text if has_new_message else "")
            return run, replace(carried, report=sent)
        return _by_words(run, carried, services), carried
    return _by_words(run, carried, services), carried


def _by_words(run: Run, carried: Carried, services: Services) -> Run:
    if not run.text:
        raise TTGraphError(say(run.language, "empty"))
    if len(run.text) > MAX_MESSAGE_CHARACTERS:
        raise TTGraphError(
            f"The message is over {MAX_MESSAGE_CHARACTERS:,} characters.", "Shorten it."
        )
    pending = carried.pending
    if pending and pending.kind == "reading" and (option := chosen(run.text, pending.options)):
        intent = carried.intents[-1] if carried.intents else "question"
        language = language_of(option)
        return replace(run, text=option, language=language, intent=intent, resumes=pending)
    if pending and pending.kind == "tool" and (waiting := resumed(run, pending, services)):
        return waiting
    if calls_a_tool(run.text, services):
        return replace(run, intent="tool")
    links = None
    if has_data := services.has_data(run.source):
        facts = services.memory(run.user).facts()
        ladder, occasion = (
            services.ladder(run.source, facts),
            occasion_of(run.as_of, facts, services),
        )
        if is_sql(run.text, ladder.source.catalog):
            return replace(run, intent="question")
        if asks_for_overview(run.text):
            return replace(run, intent="overview")
        if read_instruction(run.text, term_test(ladder, occasion)):
            return replace(run, intent="remember")
        links = ladder.planner.link(run.text, occasion)
    elif not services.has_tools and is_sql(run.text):
        # It must fail for want of data: a chat model would make its result up.
        return replace(run, intent="question")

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
        return routed_with_tools(run, links, carried.intents, route, services)
    found = route({})
    return replace(run, intent=found.intent or "chat", intent_confidence=found.confidence)
