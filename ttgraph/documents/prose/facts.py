"""What code has found in a result: the sentences, and the claims that a rewording may repeat."""

from dataclasses import dataclass, field
from typing import Literal

Part = Literal["level", "previous", "change", "share", "count", "median", "times", "bound"]

WHOLE = ""
"""The name under which claims about all the rows together are kept."""
TOP_THREE = "\0top"


@dataclass(frozen=True)
class Quantity:
    value: float
    part: Part
    """What it is to its subject. A `change` has a sign; a `bound` is one end of a range."""
    percent: bool = False
    points: bool = False
    """Whether it is in percentage points."""
    money: bool = False


@dataclass
class Subject:
    """What is known about one name, or about the whole."""

    quantities: list[Quantity] = field(default_factory=list)
    directions: set[int] = field(default_factory=set)
    """1 if it can be said to have risen, -1 to have fallen, 0 to be unchanged."""
    rank: int | None = None
    """1 is the highest. Equal values have equal ranks."""
    lowest: bool = False
    tied: bool = False
    mover: int = 0
    """1 if it rose the most, -1 if it fell the most."""
    aliases: tuple[str, ...] = ()
    is_time: bool = False
    order: int = 0
    """Of a point in time: its place, from 0."""
    since: str = ""
    """Of the last point in time: the first one, from which its change is measured."""


@dataclass
class Facts:
    sentences: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    """Sentences about what is missing. They always stand as computed."""
    subjects: dict[str, Subject] = field(default_factory=dict)
    other_names: list[str] = field(default_factory=list)
    """Names in the result that no sentence mentions."""
    labels: list[str] = field(default_factory=list)
    """The headings of the measure and of its groups."""
    earlier: str = ""
    """The name of the period that changes are measured from."""
    trend: int = 0
    """1 or -1 if the values clearly rise or fall over time."""
    steady: bool = False
    """Whether every step in time goes the way of the trend."""
    fixed: bool = False
    """Whether the sentences depend on qualifications that a rewording could lose."""

    def about(self, name: str) -> Subject:
        return self.subjects.setdefault(name, Subject())
