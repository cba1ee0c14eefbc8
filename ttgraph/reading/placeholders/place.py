"""Where a placeholder stands, and what it has taken from there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ttgraph.language import language_of, load
from ttgraph.plans import (
    Aggregate,
    Binding,
    Condition,
    Declined,
    Measure,
    Metric,
    Not,
    Occasion,
    Query,
    Span,
    walk,
)
from ttgraph.reading.conditions import subject, values_of
from ttgraph.reading.fragment import Figure, Fragment
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.linking.items import Item
from ttgraph.reading.reasons import say
from ttgraph.reading.request import Request, Surroundings
from ttgraph.semantics import Ref

if TYPE_CHECKING:
    from ttgraph.reading.planner import Planner

_PICKS_ONE = re.compile(r"\w\west\b|\blimit 1\b|最", re.IGNORECASE)
PLACEHOLDER = "{{}}"
"""How another placeholder stands in a placeholder's surroundings."""


@dataclass(frozen=True)
class Neighbour:
    """An earlier placeholder."""

    request: Request
    outcome: Query | Declined | None
    """None if it is left to the model."""
    planner: "Planner"
    occasion: Occasion

    @property
    def around(self) -> Surroundings:
        return self.request.surroundings or Surroundings()

    @cached_property
    def said(self) -> Fragment | None:
        stored = isinstance(self.outcome, Query) and self.outcome.plan
        return self.planner.fragment(stored, self.occasion) if stored else None

    @cached_property
    def names(self) -> Ref | None:
        """The kind of thing that its answer is one of, if its answer is a name."""
        if self.request.kind not in (None, "value"):
            return None
        if self.said:
            group = self.said.groups[0] if self.said.picks_one else None
            return group if isinstance(group, Ref) else None
        # With no plan, its words must tell: "the country with the wildest swing".
        text = self.request.text
        items = self.planner.linked(text, self.occasion)[0].items
        picks = of_kind(items, "max", "min", "top", "which") or _PICKS_ONE.search(text)
        nouns = [item.ref for item in of_kind(items, "table", "column")]
        return nouns[-1 if language_of(text) == "zh" else 0] if picks and nouns else None


class Place:
    """One placeholder among those before it. Lists of neighbours are in reading order."""

    def __init__(
        self, request: Request, earlier: Sequence[Neighbour], planner: "Planner", occasion: Occasion
    ) -> None:
        self.request, self.earlier = request, earlier
        self.planner, self.schema, self.occasion = planner, planner.schema, occasion
        self.around = around = request.surroundings or Surroundings()
        texts = (request.text, f"{around.row_label} {around.column_label}")
        self.language = "zh" if "zh" in map(language_of, texts) else "en"
        self.terms: dict[str, str] = {}
        """What the surroundings add, in words that no run changes, and from where."""
        self.notes: list[str] = []
        """What earlier placeholders asked for, which only a model needs to be told."""
        self.bindings: dict[str, Binding] = {}
        self.leans_on: list[str] = []

    def take(self, source: str, *parts: object) -> None:
        """Takes note of parts of the plan that come from the heading, sentence, label or type."""
        for part in filter(None, parts):
            self.terms.setdefault(described(part), source)

    def in_own_words(self, term: str) -> str:
        """One of `terms`, which are English as they name lock entries, for the reader."""
        words = dict(load(f"reading.{self.language}")["term_words"])
        given = self.schema.definitions
        for entry in (*given.metrics.values(), *given.dimensions.values(), *given.filters.values()):
            names = (entry.name, *entry.aliases)
            words[entry.name] = next(
                (n for n in names if language_of(n) == self.language), names[0]
            )
        either = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        return re.sub(rf"(?<![\w:])(?:{either})\b", lambda found: words[found[0]], term)

    def lean_on(self, neighbour: Neighbour) -> None:
        if neighbour.request.key not in self.leans_on:
            self.leans_on.append(neighbour.request.key)
            self.notes.append(f'following "{neighbour.request.text}"')

    def answer_of(self, neighbour: Neighbour) -> Binding:
        """A reference to the first cell of the neighbour's result."""
        self.lean_on(neighbour)
        binding = Binding("answer", neighbour.request.key)
        if binding not in self.bindings.values():
            name = f"earlier_{len(self.bindings) + 1}"
            self.bindings[name] = binding
            self.notes.append(f"whose answer is :{name}")
        return binding

    def read(self, text: str, near: Fragment | None = None) -> Fragment:
        """Some words near it. Two close readings are a problem of the fragment."""
        first, *others = self.planner.readings(
            text, self.occasion, near, meanings=self.request.meanings
        )
        rivalled = Declined(say(self.language, "several_readings"))
        return first.but(declined=rivalled) if others else first

    def prose(self, text: str, near: Fragment | None = None) -> list[Item]:
        found = self.planner.linked(text, self.occasion, near, "prose", self.request.meanings)
        return list(found[0].items)

    def context(self) -> Context:
        return Context(
            self.schema, self.occasion, self.language == "zh", partial=True, voice="template"
        )

    @property
    def is_a_cell(self) -> bool:
        return bool(self.around.row_label or self.around.column_label)

    @property
    def wants_a_value(self) -> bool:
        """Whether it stands in a sentence or a cell, or its type says that it is one figure."""
        around = self.around
        is_inline = self.is_a_cell or around.before.strip() or around.after.strip()
        return self.request.kind == "value" or bool(is_inline and not self.request.kind)

    def in_section(self) -> list[Neighbour]:
        return [n for n in self.earlier if n.around.headings == self.around.headings]

    def in_paragraph(self) -> list[Neighbour]:
        return [n for n in self.earlier if n.around.paragraph == self.around.paragraph]

    def in_row(self) -> list[Neighbour]:
        """Those that share its row label; outside a table, its paragraph."""
        return [n for n in self.in_paragraph() if n.around.row_label == self.around.row_label]

    def in_sentence(self) -> dict[int, Neighbour]:
        """By their position in the sentence."""
        return {
            n.around.before.count(PLACEHOLDER): n
            for n in self.in_row()
            if self.around.before.startswith(n.around.before + PLACEHOLDER)
        }

    def in_column(self) -> list[Neighbour]:
        """The cells above it. The rows of one table are numbered without a gap."""
        found: list[Neighbour] = []
        row = self.around.paragraph
        for neighbour in reversed(self.earlier):
            other = neighbour.around
            if other.paragraph < row - 1 or not (other.row_label or other.column_label):
                break
            row = other.paragraph
            if row != self.around.paragraph and other.column_label == self.around.column_label:
                found.append(neighbour)
        return found[::-1]


def described(part: object) -> str:
    """A part of a plan in few words, the same in every run."""
    match part:
        case Span(phrase, start, end, _, bound, shift):
            dates = phrase or (
                f"{start} up to {end}" if start else f"the {shift} period".replace("  ", " ")
            )
            return dates if bound == "in" else "all time" if bound == "ever" else f"{bound} {dates}"
        case Metric(name):
            return name
        case Aggregate(function, of):
            return f"{function} of {described(of)}"
        case Ref(table=table, column=column, defined=defined):
            return defined or ".".join(filter(None, (table, column))) or str(part.grain or "")
        case Binding(name=name):
            return f":{name}"
        case Condition() if values := values_of(part):
            verb = "is not" if isinstance(part, Not) else "is"
            return f"{described(subject(part))} {verb} {' or '.join(map(described, values))}"
        case Condition():
            return "not " * isinstance(part, Not) + described(subject(part))
        case Figure():
            words: tuple[object, ...] = (
                part.measure,
                "target" * part.target,
                part.back and f"{part.back} before",
                part.edge,
            )
            words += (
                "share" * part.share,
                part.show,
                part.base and f"against {described(part.base)}",
            )
            return ", ".join(described(word) for word in words if word)
        case Measure():
            return " ".join(described(p) for p in walk(part) if isinstance(p, Metric | Aggregate))
    return str(part)
