"""What a placeholder has gathered from its surroundings so far."""

from dataclasses import dataclass, field
from functools import cached_property

from ttgraph.plans import Binding, Declined, Query
from ttgraph.plans.plan import Filter, Measure, Plan, Span
from ttgraph.reading.request import Request, Surroundings


@dataclass(frozen=True)
class Neighbour:
    """An earlier placeholder."""

    request: Request
    outcome: Query | Declined | None
    """None if it is left to the model."""

    @property
    def around(self) -> Surroundings:
        return self.request.surroundings or Surroundings()

    @cached_property
    def plan(self) -> Plan | None:
        known = isinstance(self.outcome, Query) and self.outcome.plan
        return Plan.model_validate(known) if known else None


class Unclear(Exception):
    """The surroundings matter, and do not say enough."""

    def __init__(self, reason: str, unplaced: tuple[str, ...] = (), final: bool = True) -> None:
        super().__init__(reason)
        self.declined = Declined(reason, unplaced, final=final)


@dataclass
class Gathered:
    """What the surroundings add, in words and as references."""

    terms: list[str] = field(default_factory=list)
    """In words that stay the same from run to run."""
    notes: list[str] = field(default_factory=list)
    """What earlier placeholders asked for, which only a model needs to be told."""
    bindings: dict[str, Binding] = field(default_factory=dict)
    leans_on: list[str] = field(default_factory=list)

    def add(self, term: str) -> None:
        if term and term not in self.terms:
            self.terms.append(term)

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


def described(part: Filter | Measure | Span) -> str:
    """A part of a plan in few words, the same in every run."""
    if isinstance(part, Span):
        dates = part.phrase or f"{part.start} up to {part.end}"
        return dates if part.bound == "in" else f"{part.bound} {dates}"
    if isinstance(part, Measure):
        return part.of.defined or f"{part.aggregate} of {part.of.column or part.of.table}"
    name = part.on.defined or ".".join(filter(None, (part.on.table, part.on.column)))
    values = " or ".join(f":{v.name}" if isinstance(v, Binding) else str(v) for v in part.values)
    negation = "not " if part.negated else ""
    return f"{name} is {negation}{values}" if values else f"{negation}{name}"
