"""What is asked: a question, or a placeholder with what stands around it."""

from dataclasses import dataclass
from typing import Any

from ttgraph.plans import Kind
from ttgraph.semantics import Meaning

WHY = "why"
"""The hint of a request that asks why a figure changed."""


@dataclass(frozen=True)
class Surroundings:
    """What stands around a placeholder in its template."""

    before: str = ""
    """Its sentence up to it. Other placeholders there are written `{{}}`."""
    after: str = ""
    """The rest of its sentence."""
    headings: tuple[str, ...] = ()
    """The headings above it, outermost first."""
    row_label: str = ""
    column_label: str = ""
    paragraph: int = 0
    """A number that the placeholders of one paragraph, or of one table row, share."""
    following: tuple[str, ...] = ()
    """The texts of the next few requests in its sentence."""
    beside: tuple[tuple[str, ...], ...] = ()
    """For each of its headings, the one before it and the one after it on the same level."""


@dataclass(frozen=True)
class Request:
    """One question, or one placeholder."""

    key: str
    """Unique in its run."""
    text: str
    """The words or the author's SQL, without the kind and the format."""
    kind: Kind | None = None
    hint: str = ""
    """A type that we don't know, such as `sum` in `{{sum: …}}`."""
    limit: int | None = None
    """The option that asks for a number of rows."""
    surroundings: Surroundings | None = None
    """None for a question."""
    company_wide: bool = False
    """Whether it is exempt from `Occasion.each`."""
    totals: bool = False
    """Whether the option `totals` asks for them, as the words "with totals" do."""
    inside: str | None = None
    """The key of the innermost `each` that encloses it."""
    encloses: bool = False
    """Whether it is an `each` with requests inside it."""
    rows: tuple[dict[str, Any], ...] = ()
    """While it is read: the current row of each section around it, outermost first, as a plan."""
    meanings: tuple[Meaning, ...] = ()
    """What a person or a model has said that some of its words mean."""
