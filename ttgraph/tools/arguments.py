"""A call's arguments: where each came from, what memory can add, and what must be asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ttgraph.language.text import keywords
from ttgraph.memory.claims import KnownValue, name_words
from ttgraph.tools.evidence import codes_in, emails_in, labelled_codes, names_in, occurs
from ttgraph.tools.schemas import choices_of, coerced, fits, is_identifier, is_time, types_of
from ttgraph.tools.tool import Call, Data, Origin, Tool, as_text
from ttgraph.tools.vocabulary import name_terms, says, word_set

if TYPE_CHECKING:
    from ttgraph.memory import Memory

MOST_CANDIDATES = 8
_LOOKED_AT = 30
_REQUEST, _MODEL = Origin("request"), Origin("model")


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


def prepared(call: Call, tool: Tool, sources: Sources, *, constrained: bool) -> Call:
    """`call` with its arguments checked against what was said, and completed from memory.

    A `constrained` reply has to give every argument, so what it cannot have read is discarded.
    """
    schemas = tool.properties
    given = {name: coerced(value, schemas.get(name, {})) for name, value in call.args.items()}
    filling = _Filling(tool, given, sources, constrained)
    args, origins, lacks = {}, {}, {}
    for name in dict.fromkeys([*given, *tool.required]):
        found = filling.candidates(name, schemas.get(name, {}))
        if len(found) == 1:
            args[name], origins[name] = found[0].value, found[0].origin
        elif name in tool.required:
            values = [each.value for each in found] or choices_of(schemas.get(name))
            lacks[name] = tuple(values[:MOST_CANDIDATES])
    return replace(call, args=args, origins=origins, lacks=lacks, provider=tool.provider)


@dataclass(frozen=True)
class _Filling:
    tool: Tool
    given: Data
    sources: Sources
    constrained: bool

    def candidates(self, name: str, schema: Data) -> list[Candidate]:
        """One candidate settles the argument. With none or several, the user is asked."""
        value, is_required = self.given.get(name), name in self.tool.required
        if value is None or (value == "" and self.constrained):
            if name in self.given and not self.constrained and fits(None, schema):
                return [Candidate(None, _MODEL)]
            return self._looked_up(name, schema, None) if is_required else []
        if origin := self._read_from(name, value):
            return [Candidate(value, origin)]
        if self.constrained and not is_required and not choices_of(schema):
            return [Candidate(value, _MODEL)] * (self._is_worded(value) or isinstance(value, bool))
        if _is_exact(name) or (self.constrained and not self._is_derived(name, schema, value)):
            found = self._looked_up(name, schema, value)
            # A made-up number must not reach a change that no one looks at.
            is_unseen = self.tool.changes and not self.tool.needs_approval
            if found or self.constrained or is_unseen:
                return found
        same = (each for each in self._known(name, schema) if _same(each.value, value))
        return [next(same, None) or Candidate(value, self._in_history(value) or _MODEL)]

    def _read_from(self, name: str, value: Any) -> Origin | None:
        # A small model copies "that order" where the order's number belongs.
        if self.constrained and not _has_form(name, value):
            return None
        if occurs(value, self.sources.request):
            return _REQUEST
        results = (c for c in reversed(self.sources.done) if c.result and c.result.ok)
        source = next((c for c in results if c.result and occurs(value, c.result.text)), None)
        return Origin("result", source.name) if source else None

    def _is_derived(self, name: str, schema: Data, value: Any) -> bool:
        """Whether the model may have worked the value out, as 1 from "a teapot"."""
        is_text = isinstance(value, str) and not choices_of(schema) and not is_time(name, schema)
        return not is_text or self._is_worded(value)

    def _is_worded(self, value: Any) -> bool:
        own = set(keywords(as_text(value))) - name_terms(self.tool.name)
        return not own.isdisjoint(keywords(self.sources.request))

    def _in_history(self, value: Any) -> Origin | None:
        is_telling = isinstance(value, str) and _has_form("", value)
        said = is_telling and any(occurs(value, text) for text in self.sources.history)
        return Origin("conversation") if said else None

    def _looked_up(self, name: str, schema: Data, guess: Any) -> list[Candidate]:
        request, known = self.sources.request, self._known(name, schema)
        if unused := self._unused(name):
            # The request names something, so an older value would be the wrong one.
            named = [k for k in known if any(occurs(word, as_text(k.value)) for word in unused)]
            if named or not _is_exact(name):
                return named or self._told_apart(known)
            if _kind(name) in ("id", "email") and (self.constrained or guess is None):
                typed = (Candidate(coerced(word, schema), _REQUEST) for word in unused)
                return [each for each in typed if fits(each.value, schema)]
            return []
        if described := self._told_apart(known):
            return described
        stated = [each for each in known if each.origin.kind == "memory"]
        others = [each for each in known if each.origin.kind != "memory"]
        is_pointed = says("pointers", request)
        here = [each for each in others if each.is_here]
        if here and (is_identifier(name) or (is_pointed and not (stated and _kind(name)))):
            return self._in_focus(here)
        if stated:
            return stated
        if is_identifier(name) or is_pointed:
            if guess is not None and not others and _has_form(name, guess):
                return [Candidate(guess, o) for o in [self._in_history(guess)] if o]
            return self._in_focus(others)
        # An address that a tool once printed is not the user's wish.
        return [each for each in others if _kind(name) and each.origin.kind == "call"]

    def _unused(self, name: str) -> list[str]:
        """The codes or names in the request that no other argument has taken."""
        request, kind = self.sources.request, _kind(name)
        if kind == "email" and emails_in(request):
            found = emails_in(request)
        else:
            found = codes_in(request) if kind in ("id", "phone") else names_in(request)
        taken = " ".join(as_text(value) for key, value in self.given.items() if key != name)
        taken += f" {self.tool.description}"
        unused = [word for word in found if not occurs(word, taken)]
        return [w for w in unused if kind != "email" or "@" in w or not self._is_pointed()]

    def _is_pointed(self) -> bool:
        return says("pointers", self.sources.request)

    def _told_apart(self, known: Sequence[Candidate]) -> list[Candidate]:
        """The candidates that the request describes, as in "the teapot order"."""
        tool, taken = self.tool, " ".join(map(as_text, self.given.values()))
        plain = {*keywords(tool.description), *name_terms(tool.name), *keywords(taken)}
        said = set(keywords(self.sources.request)) - plain
        shared = [len(said.intersection(keywords(each.about))) for each in known]
        best = [each for each, count in zip(known, shared, strict=True) if count == max(shared)]
        return best if len(best) < len(known) else []

    def _in_focus(self, found: Sequence[Candidate]) -> list[Candidate]:
        """The newest, with its equals: two orders that were both just placed."""
        if self.tool.changes:
            # An order that was cancelled is not the one to cancel.
            found = [each for each in found if each.origin.tool != self.tool.name] or found
        if says("latest", self.sources.request) or not (self.tool.changes or is_several(found)):
            return list(found[:1])
        return [each for each in found if each.origin.tool == found[0].origin.tool]

    def _known(self, name: str, schema: Data) -> list[Candidate]:
        """What memory and the conversation hold for the argument, newest first."""
        if types_of(schema) & {"object", "array", "boolean"}:
            return []
        newest = sorted(self._remembered(name), key=lambda known: known.at, reverse=True)
        found = [self._candidate(known) for known in newest[:_LOOKED_AT]]
        if is_identifier(name):
            wanted = name_words(name)
            found += [
                Candidate(code, Origin("conversation"), about=text)
                for text in reversed(self.sources.history)
                for label, code in labelled_codes(text)
                if name_words(label) == wanted
            ]
        distinct: dict[str, Candidate] = {}
        for each in found:
            if fits(value := coerced(each.value, schema), schema):
                distinct.setdefault(as_text(value).lower(), replace(each, value=value))
        return list(distinct.values())

    def _remembered(self, name: str) -> list[KnownValue]:
        memory, kind = self.sources.memory, _kind(name)
        if kind == "id":
            # `place_order` may call it `id`, and `cancel_order` `order_id`, or the reverse.
            things = set(name_words(name)) - {"id"} or name_terms(self.tool.name)
            bare = [k for k in memory.known_values("id") if things & name_terms(k.tool or "")]
            fuller = [name] if name_words(name) != {"id"} else [f"{t} id" for t in sorted(things)]
            return [*(k for each in fuller for k in memory.known_values(each)), *bare]
        return memory.known_values(name) or (memory.known_values(kind) if kind else [])

    def _candidate(self, known: KnownValue) -> Candidate:
        record = self.sources.memory.get(known.record)
        is_here = (record.metadata or {}).get("conversation") == self.sources.conversation
        if known.tool is None:
            return Candidate(known.value, Origin("memory"), is_here, known.name)
        origin = Origin("result" if known.origin == "tool" else "call", known.tool)
        about = " ".join(as_text(claim.value) for claim in record.claims)
        return Candidate(known.value, origin, is_here, about)


def is_several(found: Sequence[Candidate]) -> bool:
    """Whether the newest came from a tool's output. What was only looked up has no equals."""
    return any(each.origin.kind == "result" for each in found[:1])


def _kind(name: str) -> str:
    """`id`, `address`, `email` or `phone`, for a value that cannot be worked out; else ""."""
    contacts = name_words(name) & {w for word in word_set("contacts") for w in name_words(word)}
    return max(contacts) if contacts else "id" * is_identifier(name)


def _is_exact(name: str) -> bool:
    return bool(_kind(name))


def _has_form(name: str, value: Any) -> bool:
    """Whether a value could be what the argument names, and is no word for it."""
    if not isinstance(value, str):
        return True
    if _kind(name) == "email":
        return "@" in value
    own = set(name_words(value)) - name_words(name)
    is_phrase = _kind(name) == "id" and not codes_in(value) and (" " in value or value.islower())
    return bool(own) and not is_phrase


def _same(one: Any, other: Any) -> bool:
    return as_text(one).lower() == as_text(other).lower()
