"""The part of routing that only an agent with tools has."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ttgraph.conversation import DATA_INTENTS, Intent, read_instruction
from ttgraph.language import keywords
from ttgraph.logs import redact
from ttgraph.nodes.inject_memory import occasion_of
from ttgraph.nodes.reply import is_small_talk
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Pending, Run, plain, typed
from ttgraph.reading import Links
from ttgraph.sources import is_sql
from ttgraph.tools import (
    FORMAT_VERSION,
    Loop,
    answered,
    codes_in,
    first_word,
    is_order,
    names_a_tool,
    occurs,
    only_states,
    spaced,
    word_set,
)

Route = Callable[[dict[str, str]], Intent]
"""The router's verdict on the message, given the tools' descriptions by name."""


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
        planner = services.ladder(run.source, facts, run.within).planner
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


def calls_a_tool(text: str, services: Services) -> bool:
    """Whether it is "call the counter twice", which would else give the counter a new name."""
    if not services.has_tools or first_word(text) not in word_set("calling"):
        return False
    return any(occurs(spaced(name), spaced(text)) for name in services.toolbox.inventory().tools)


def routed_with_tools(
    run: Run, links: Links | None, recent: Sequence[str], route: Route, services: Services
) -> Run:
    """`run` with its intent. Servers are started only for a message that may need them."""
    without, links = route({}), links or Links()
    on_data, last = without.intent in DATA_INTENTS, recent[-1] if recent else None
    seems_data = on_data and (bool(links.tables) or last in DATA_INTENTS)
    # "Order two teas" and "where is order A-17" have words that the data hold too.
    is_plain = seems_data and not is_order(run.text) and not _has_strange_code(run.text, links)
    rest = " ".join(links.unplaced) if is_plain else run.text
    if not rest or _needs_no_tool(run.text, without):
        return _with(run, without)
    model = services.model
    tools = services.toolbox.inventory(connect=model is not None).tools
    found = route({name: tool.description or name for name, tool in tools.items()})
    if found.intent not in ("tool", "chat", *DATA_INTENTS):
        return _with(run, found)
    # A model that calls tools by itself is the best judge of whether it needs one.
    judges = model is not None and (model.supports_tools or not model.constrains)
    is_open = not seems_data and (
        judges
        or (on_data and last == "tool")
        or services.relevance.has_match(list(tools.values()), run.text)
    )
    if found.intent != "tool" and not (is_open or names_a_tool(rest, tools.values())):
        return _with(run, found)
    may_be_data = on_data and (seems_data or found.intent in DATA_INTENTS)
    if may_be_data and not (model and tools) and found.intent != "tool":
        return _with(run, without)
    run = _with(run, Intent("tool", found.confidence))
    return replace(run, otherwise=without.intent if may_be_data else None)


def _has_strange_code(text: str, links: Links) -> bool:
    """Whether the message has a code such as A-17 that is no stored value and no period."""
    stored = " ".join(value.words for value in links.values)
    lettered = (code for code in codes_in(text) if code[0].isalpha())
    return not links.periods and any(not occurs(code, stored) for code in lettered)


def _needs_no_tool(text: str, found: Intent) -> bool:
    if found.intent == "chat":
        return is_small_talk(text) or only_states(text)
    return found.intent not in DATA_INTENTS


def _with(run: Run, found: Intent) -> Run:
    return replace(run, intent=found.intent or "chat", intent_confidence=found.confidence)
