"""A call's arguments: where each came from, what memory can add, and what must be asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ttgraph.language import keywords
from ttgraph.memory import name_words
from ttgraph.tools.candidates import Candidate, Sources, kind_of, known_for
from ttgraph.tools.evidence import codes_in, emails_in, names_in, occurs, places_in
from ttgraph.tools.schemas import choices_of, coerced, fits, is_time
from ttgraph.tools.tool import Call, Data, Origin, Tool, as_text
from ttgraph.tools.vocabulary import name_terms, says

MOST_CANDIDATES = 8
_REQUEST, _MODEL = Origin("request"), Origin("model")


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
        elif name in tool.required or (given[name] is not None and not constrained):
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
        if self.constrained and (kind_of(name) or not self._is_derived(name, schema, value)):
            return self._looked_up(name, schema, value)
        if kind_of(name) and self.tool.changes:
            found = self._looked_up(name, schema, value)
            # A made-up number must not reach a change that no one looks at.
            if found or not self.tool.needs_approval:
                return found
        known = known_for(name, schema, self.tool, self.sources)
        same = (each for each in known if _same(each.value, value))
        return [next(same, None) or Candidate(value, self._in_history(name, value) or _MODEL)]

    def _read_from(self, name: str, value: Any) -> Origin | None:
        # A small model copies "that order" where the order's number belongs.
        if self.constrained and not _has_form(name, value):
            return None
        own = set(keywords(value)) if isinstance(value, str) and not kind_of(name) else set()
        is_inflected = len(own) == 1 and own <= set(keywords(self.sources.request))
        if is_inflected or occurs(value, self.sources.request):
            return _REQUEST
        results = (c for c in reversed(self.sources.done) if c.result and c.result.ok)
        source = next((c for c in results if c.result and occurs(value, c.result.text)), None)
        return Origin("result", source.name) if source else None

    def _is_derived(self, name: str, schema: Data, value: Any) -> bool:
        """Whether the model may have worked the value out, as 1 from "a teapot"."""
        is_text = isinstance(value, str) and not choices_of(schema) and not is_time(name, schema)
        return not is_text or (self._is_worded(value) and _has_form(name, value))

    def _is_worded(self, value: Any) -> bool:
        own = set(keywords(as_text(value))) - name_terms(self.tool.name)
        return not own.isdisjoint(keywords(self.sources.request))

    def _in_history(self, name: str, value: Any) -> Origin | None:
        is_telling = isinstance(value, str) and _has_form(name, value)
        said = is_telling and any(occurs(value, text) for text in self.sources.history)
        return Origin("conversation") if said else None

    def _looked_up(self, name: str, schema: Data, guess: Any) -> list[Candidate]:
        known = known_for(name, schema, self.tool, self.sources)
        if unused := self._unused(name):
            # The request names something, so an older value would be the wrong one.
            named = [
                k for k in known if any(occurs(word, f"{k.value} {k.about}") for word in unused)
            ]
            return named or self._typed(name, schema, guess, unused) or self._told_apart(known)
        if described := self._told_apart(known):
            return described
        stated = [each for each in known if each.origin.kind == "memory"]
        others = [each for each in known if each.origin.kind != "memory"]
        here = [each for each in others if each.is_here]
        kind, is_pointed = kind_of(name), says("pointers", self.sources.request)
        is_for_self = kind == "address" or says("oneself", self.sources.request)
        if here and (kind == "id" or (is_pointed and not (stated and is_for_self))):
            return self._in_focus(here)
        # Someone else's email address, read in the conversation, is not to give way to the user's.
        if kind and kind != "id" and not is_for_self and (origin := self._in_history(name, guess)):
            return [Candidate(guess, origin)]
        if stated:
            return stated
        if (kind or is_pointed) and not others and (origin := self._in_history(name, guess)):
            return [Candidate(guess, origin)]
        if kind == "id" or is_pointed:
            return self._in_focus(others)
        # An address that a tool once printed is not the user's wish.
        return [each for each in others if kind and each.origin.kind == "call"]

    def _unused(self, name: str) -> list[str]:
        """The codes or names in the request that may be meant, and no other argument has taken."""
        request = self.sources.request
        readers = {"id": codes_in, "phone": codes_in, "email": emails_in, "address": places_in}
        found = readers.get(kind_of(name), names_in)(request)
        if kind_of(name) in ("id", "email", "phone"):
            # "Bob's order" is not the last order, though "that Acme order" may be.
            found = found or ([] if says("pointers", request) else names_in(request))
        taken = " ".join(as_text(value) for key, value in self.given.items() if key != name)
        return [word for word in found if not occurs(word, f"{taken} {self.tool.description}")]

    def _typed(self, name: str, schema: Data, guess: Any, unused: list[str]) -> list[Candidate]:
        """The request's own words, where the model left them out or copied the last call's."""
        if guess is not None and not self.constrained:
            return []
        is_stale = not kind_of(name) and self._in_history(name, guess)
        if not (is_stale or kind_of(name) in ("id", "email")):
            return []
        words = [word for word in unused if is_stale or codes_in(word) or emails_in(word)]
        values = [coerced(word, schema) for word in words]
        return [Candidate(value, _REQUEST) for value in values if fits(value, schema)]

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
        was_made = any(each.origin.kind == "result" for each in found[:1])
        if says("latest", self.sources.request) or not (self.tool.changes or was_made):
            return list(found[:1])
        return [each for each in found if each.origin.tool == found[0].origin.tool]


def _has_form(name: str, value: Any) -> bool:
    """Whether a value could be what the argument names, and is no word for it."""
    if not isinstance(value, str):
        return True
    if kind_of(name) == "email":
        return "@" in value
    own = set(name_words(value)) - name_words(name)
    is_phrase = kind_of(name) == "id" and not codes_in(value) and (" " in value or value.islower())
    return bool(own) and not is_phrase


def _same(one: Any, other: Any) -> bool:
    return as_text(one).lower() == as_text(other).lower()
