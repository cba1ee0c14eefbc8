"""The part of routing that only an agent with tools has."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ttgraph.conversation.instructions import read_instruction
from ttgraph.conversation.intents import Intent
from ttgraph.language.text import keywords
from ttgraph.logs import redact
from ttgraph.nodes.inject_memory import occasion_of
from ttgraph.nodes.reply import is_small_talk
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Pending, Run, plain, typed
from ttgraph.sql.guard import is_sql
from ttgraph.sql.planner.findings import Links
from ttgraph.tools.asking import answered
from ttgraph.tools.loop import FORMAT_VERSION, Loop
from ttgraph.tools.relevance import is_order, names_a_tool, only_states

Route = Callable[[dict[str, str]], Intent]
"""The router's verdict on the message, given the tools' descriptions by name."""

_ON_DATA = ("question", "chart")


def resumed(run: Run, pending: Pending, services: Services) -> Run | None:
    """The request that waited for this reply, or None if the message stands alone."""
    if not services.has_tools or pending.data.get("version") != FORMAT_VERSION:
        return None

    def is_request(text: str) -> bool:
        if is_sql(text) or read_instruction(text):
            return True
        if not services.has_data(run.source) or len(keywords(text)) < 2:
            return False
        facts = services.memory(run.user).facts()
        planner = services.ladder(run.source, facts).planner
        links = planner.link(text, occasion_of(run.as_of, facts, services))
        return bool(links.metrics or (links.tables and not links.values)) and not links.unplaced

    tools = services.toolbox.inventory().tools
    loop = answered(typed(Loop, pending.data), redact(run.text), tools, is_request)
    if loop is None:
        return None
    return replace(
        run,
        trace_id=loop.trace_id,
        text=loop.request,
        language=loop.language,
        intent="tool",
        resumes=replace(pending, data=plain(loop)),
    )


def routed_with_tools(
    run: Run, links: Links | None, recent: Sequence[str], route: Route, services: Services
) -> Run:
    """`run` with its intent. Servers are started only for a message that may need them."""

    def taken(found: Intent, **more: Any) -> Run:
        return replace(
            run, intent=found.intent or "chat", intent_confidence=found.confidence, **more
        )

    without, commands = route({}), is_order(run.text)
    on_data, unplaced = without.intent in _ON_DATA, " ".join(links.unplaced if links else ())
    is_linked, last = bool(links and links.tables), recent[-1] if recent else None
    follows_data = on_data and last in _ON_DATA
    is_plain = on_data and (is_linked or follows_data) and not (commands or unplaced)
    if is_plain or without.intent not in (*_ON_DATA, "chat") or is_small_talk(run.text):
        return taken(without)
    if without.intent == "chat" and only_states(run.text):
        return taken(without)
    model = services.model
    tools = services.toolbox.inventory(connect=model is not None).tools
    found = route({name: tool.description or name for name, tool in tools.items()})
    # "Order two teas" and "the weather in Paris" have words that the data hold too.
    rest = unplaced if is_linked and not commands else run.text
    if found.intent != "tool" and not names_a_tool(rest, tools.values()):
        # A model that calls tools by itself is the best judge of whether it needs one.
        judges = model is not None and (model.supports_tools or not model.constrains)
        if is_linked or follows_data or not (judges or (last == "tool" and on_data)):
            return taken(found)
    if not tools and on_data:
        return taken(without)
    if on_data and model is None and found.intent != "tool":
        return taken(found)
    is_data_if_not = on_data and (is_linked or found.intent in _ON_DATA)
    return taken(
        Intent("tool", found.confidence), otherwise=without.intent if is_data_if_not else None
    )
