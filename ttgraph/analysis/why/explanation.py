"""What the analysis finds, before it is put into words, and what it hands back."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ttgraph.documents import Driver, Facts, Sourced
from ttgraph.sources import Field, Result


@dataclass(frozen=True)
class Piece:
    """One slice's part of the change."""

    where: dict[str, Any]
    name: str
    change: float
    now: float | None
    base: float | None
    sql: str
    weights: tuple[float, float] | None = None
    """If it stands out by its share of a ratio's denominator: that percentage, now and before."""
    apart: bool = False
    """Whether it leaves out rows that it shares with a slice before it."""


@dataclass(frozen=True)
class Split:
    """The whole change, in parts that add up to it."""

    kind: Literal["terms", "mix", "price", "price_and_mix", "turnover"]
    parts: dict[str, float]
    sql: str
    about: dict[str, str] = field(default_factory=dict)
    """The names that its sentence needs, such as that of a dimension."""
    counts: dict[str, int] = field(default_factory=dict)


@dataclass
class Account:
    """All that is known about one change."""

    now: float | None
    base: float | None
    sql: str
    drivers: list[Piece] = field(default_factory=list)
    largest: list[Piece] = field(default_factory=list)
    """With no drivers: the largest parts in one dimension."""
    verdict: Literal["", "even", "noise", "unknown", "whole", "no_dimension"] = ""
    """Why there are no drivers. `whole` is a figure that does not add up, such as a median."""
    looked_at: list[str] = field(default_factory=list)
    """The labels of the dimensions. That of `largest` comes first."""
    is_ratio: bool = False
    overlaps: bool = False
    """Whether one thing can count in several slices."""
    weighed_by: str = ""
    splits: list[Split] = field(default_factory=list)

    @property
    def change(self) -> float:
        return (self.now or 0.0) - (self.base or 0.0)

    @property
    def remainder(self) -> float:
        return self.change - sum(piece.change for piece in self.drivers or self.largest)


@dataclass(frozen=True)
class Explanation:
    facts: Facts
    """The paragraph's sentences, with the claims that a rewording may repeat."""
    title: str
    result: Result
    """The steps of a waterfall: the base, each part, the remainder, and the figure."""
    fields: tuple[Field, ...]
    drivers: tuple[Driver, ...]
    figures: tuple[Sourced, ...]
    """Each figure of the paragraph, with the query that it comes from."""
