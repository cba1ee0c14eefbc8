"""The values that memory and the conversation hold for a tool's argument."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ttgraph.memory import KnownValue, name_words
from ttgraph.tools.evidence import labelled_codes
from ttgraph.tools.schemas import coerced, fits, is_identifier, types_of
from ttgraph.tools.tool import Call, Data, Origin, Tool, as_text
from ttgraph.tools.vocabulary import name_terms, spaced, word_set

if TYPE_CHECKING:
    from ttgraph.memory import Memory

_LOOKED_AT = 30


@dataclass(frozen=True)
class Candidate:
    """A value that an argument may have."""

    value: Any
    origin: Origin
    is_here: bool = True
    """Whether it came up in this conversation."""
    about: str = ""
    """What was said when it came up."""


@dataclass(frozen=True)
class Sources:
    """What arguments are drawn from."""

    request: str
    done: Sequence[Call]
    """This request's calls so far."""
    history: Sequence[str]
    """The latest messages, oldest first."""
    memory: "Memory"
    conversation: str


def kind_of(name: str) -> str:
    """`id`, `address`, `email` or `phone`, for a value that cannot be worked out; else ""."""
    contacts = name_words(name) & word_set("contacts")
    return max(contacts) if contacts else "id" * is_identifier(name)


def known_for(name: str, schema: Data, tool: Tool, sources: Sources) -> list[Candidate]:
    """The distinct values that fit the argument, newest first."""
    if types_of(schema) & {"object", "array", "boolean"}:
        return []
    newest = sorted(_remembered(name, tool, sources.memory), key=lambda k: k.at, reverse=True)
    found = [_candidate(known, sources) for known in newest[:_LOOKED_AT]]
    found += [
        Candidate(code, Origin("conversation"), about=text)
        for text in reversed(sources.history if is_identifier(name) else ())
        for label, code in labelled_codes(text)
        if name_words(label) == name_words(name)
    ]
    distinct: dict[str, Candidate] = {}
    for each in found:
        if fits(value := coerced(each.value, schema), schema):
            distinct.setdefault(as_text(value).lower(), replace(each, value=value))
    return list(distinct.values())


def _remembered(name: str, tool: Tool, memory: "Memory") -> list[KnownValue]:
    kind = kind_of(name)
    if kind != "id":
        may_be_own = kind and word_set("other_people").isdisjoint(spaced(name).split())
        return memory.known_values(name) or (memory.known_values(kind) if may_be_own else [])
    # `place_order` may call it `id`, and `cancel_order` `order_id`, or the reverse.
    own = set(name_words(name)) - {"id"}
    things = own or name_terms(tool.name) - word_set("reading_verbs") - word_set("changing_verbs")
    names = [name] if own else [f"{thing} id" for thing in sorted(things)]
    bare = [known for known in memory.known_values("id") if things & name_terms(known.tool or "")]
    return [*(known for each in names for known in memory.known_values(each)), *bare]


def _candidate(known: KnownValue, sources: Sources) -> Candidate:
    record = sources.memory.get(known.record)
    is_here = (record.metadata or {}).get("conversation") == sources.conversation
    if known.tool is None:
        return Candidate(known.value, Origin("memory"), is_here, known.name)
    origin = Origin("result" if known.origin == "tool" else "call", known.tool)
    about = " ".join(as_text(claim.value) for claim in record.claims)
    return Candidate(known.value, origin, is_here, about)
