"""A query that is ready to run, the run that it is bound to, and the reason when there is none."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

from ttgraph.language import Period
from ttgraph.semantics import Meaning, Refusal
from ttgraph.sources import Field

QuerySource = Literal["explicit", "locked", "verified", "planner", "model"]
Kind = Literal["value", "table", "chart", "text"]


@dataclass(frozen=True)
class Occasion:
    """What is the same for all the requests of a run."""

    as_of: date
    period: Period | None = None
    params: dict[str, Any] = field(default_factory=dict)
    fiscal_year_start: int = 1
    each: tuple[str, ...] = ()
    """The parameters that every query must take, as in a batch with one report for each region."""
    within: dict[str, Any] = field(default_factory=dict)
    """The rows that the source is limited to. The compiler need not know."""


@dataclass(frozen=True)
class Binding:
    """Where one parameter of a query gets its value in each run."""

    kind: Literal["period", "param", "answer"]
    name: str = ""
    """A period: a relative phrase such as `last month`, or empty for the report's own.
    A param: its name. An answer: the key of the request that gives it."""
    edge: Literal["start", "end"] = "start"
    """Of a period. The end is exclusive."""
    shift: Literal["", "year", "previous"] = ""
    """Of a period: the same one a year earlier, or the one just before it."""
    column: int = 0
    """Of an answer: the column of its one row."""
    moves: tuple[str, ...] = ()
    """Of a period: further steps to another window of days, as `plans.moves.moved` takes them."""
    whole: str = ""
    """Of a period: `month` or `year`, if the data cannot be cut finer, so that it must not be."""
    splits: int | None = None
    """Of an answer in a section: it stands for the values of all the section's rows, and this
    column of the query's own result says which of them a row is for."""
    hidden: bool = False
    """Whether that column is there for nothing else."""


@dataclass(frozen=True)
class Query:
    """SQL that answers a request, in a form that is still right next month."""

    sql: str
    """In the source's dialect, with `:name` parameters."""
    source: QuerySource
    bindings: dict[str, Binding] = field(default_factory=dict)
    reading: str = ""
    """The query in plain words. `{name}` stands for a parameter's value, and for the end of a
    period it is the last day."""
    over_metrics: str = ""
    """Its plan as SQL over `metrics`, if that has a measure."""
    fields: tuple[Field, ...] = ()
    """One for each column, or none when their meaning is unknown."""
    kind: Kind | None = None
    """What the wording asks for, if it says."""
    plan: dict[str, Any] | None = None
    """The typed plan as JSON data, if there is one."""
    leans_on: tuple[str, ...] = ()
    """Keys of the earlier requests that gave it its meaning."""
    event_time: str | None = None
    """The `table.column` that its period applies to."""
    assumes: tuple[str, ...] = ()
    """What it takes for granted about the data. It is known once it has run."""
    kept_from: Literal["", "planner", "model", "person"] = ""
    """Who wrote its SQL, if it is locked or verified."""
    unreviewed: bool = False
    """Whether a model wrote it and no person has approved it."""
    approved_by: str | None = None
    approved_at: str | None = None
    warnings: tuple[str, ...] = ()
    """What a reader must be told of how it came about."""
    meanings: tuple[Meaning, ...] = ()
    """What a model took some of its words to mean."""
    borrowed: tuple[str, ...] = ()
    """What it took from outside its braces. Only a query that was just made says so."""


@dataclass(frozen=True)
class Declined:
    """Why a request got no query."""

    reason: str
    """The cause, then what would fix it."""
    unplaced: tuple[str, ...] = ()
    """Words that match nothing in the data or the definitions."""
    readings: tuple[str, ...] = ()
    """Close readings to choose from."""
    final: bool = False
    """Whether the model must not be asked either."""
    plans: tuple[dict[str, Any], ...] = ()
    """The typed plan of each reading. Without them, a chosen reading is planned from its words."""
    ways: tuple[str, ...] = ()
    """If the readings differ in a join: each one's keys, as `relationships` lists them."""
    meanings: tuple[Meaning, ...] = ()
    """What the words that match nothing may mean, likeliest first."""

    @classmethod
    def because(cls, refusal: Refusal) -> "Declined":
        return cls(refusal.reason, readings=refusal.readings, final=refusal.final)
