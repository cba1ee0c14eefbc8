"""The places in a finished report that may change with its period, and what became of each."""

import math
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import TYPE_CHECKING, Literal

from ttgraph.documents import Passage
from ttgraph.language import PeriodMention, expression

if TYPE_CHECKING:
    from ttgraph.analysis.finished.claims import Claim, Pick

Status = Literal["confirmed", "contradicted", "ambiguous", "unplaced", "fixed"]
Unit = Literal["", "money", "percent", "points"]

_NOISE = 1e-9
_NAMED = expression("named_period", "learning")


@dataclass(eq=False)
class Spot:
    passage: Passage
    start: int
    end: int
    """The range that its placeholder takes."""
    status: Status = "unplaced"
    claims: list["Claim"] = field(default_factory=list)
    """What it is, or should be. If it is ambiguous, each thing that it may be."""

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def written(self) -> str:
        return self.text

    @property
    def claim(self) -> "Claim | None":
        is_known = self.status in ("confirmed", "contradicted")
        return self.claims[0] if self.claims and is_known else None


@dataclass(eq=False, kw_only=True)
class Amount(Spot):
    """A number. Its range holds its digits."""

    number: Decimal
    """As written, with no sign or scale."""
    whole: tuple[int, int]
    """Its range with its sign, currency, scale and unit."""
    sign: int = 0
    """0 if none is written."""
    power: int = 0
    unit: Unit = ""
    grouped: bool | None = None
    """Whether its thousands are set apart. None if it has none."""
    is_spelt: bool = False
    is_labelled: bool = False
    """Whether it follows a word such as "section" or "phone"."""
    is_rounded: bool = False
    """Whether it is "about" so much, so that the zeros at its end mean nothing."""
    may_be_fixed: bool = False
    """Whether it reads as a rule or a limit, which stays unless the data plainly give it."""
    is_loose: bool = False
    """Whether it is a bound or a forecast, which the data cannot contradict."""
    earlier: "Amount | None" = None
    """The figure at the same place in an earlier report."""
    turn: "Turn | None" = None
    """The direction word right beside it."""

    @property
    def written(self) -> str:
        return self.passage.text[slice(*self.whole)]

    @property
    def decimals(self) -> int:
        """Below 0 for a rounded number, such as "about 4,500"."""
        number = self.number.normalize() if self.is_rounded and self.number else self.number
        own = -int(self.number.as_tuple().exponent)
        return own or -int(number.as_tuple().exponent)

    @property
    def evidence(self) -> float:
        digits = self.number.normalize().as_tuple().digits
        zeros = len(self.number.as_tuple().digits) - len(digits)
        # People choose round numbers, so a zero at the end is worth half of another digit.
        return math.log(int("".join(map(str, digits))) + 1) + 1 + zeros * math.log(10) / 2

    @property
    def is_round(self) -> bool:
        return len(self.number.normalize().as_tuple().digits) <= 2 and self.decimals <= 0

    @property
    def looks_chosen(self) -> bool:
        """Whether it is such a number as people set for a limit: 30%, 35 or $2,000."""
        return self.is_round and self.number % 5 == 0 and not (self.sign or self.turn)

    def as_written(self, value: float) -> Decimal:
        """`value` at this figure's scale and precision, with no sign."""
        scaled = Decimal(f"{abs(value):.15g}").scaleb(-self.power)
        step = Decimal(1).scaleb(-self.decimals)
        return (scaled / step).to_integral_value(ROUND_HALF_UP) * step

    def fits(self, value: float) -> bool:
        """Whether `value` rounds to it, whichever way a half goes and whatever its sign."""
        number = float(self.number)
        gap = abs(abs(value) / 10.0**self.power - number)
        return gap <= 0.5 * 10.0**-self.decimals + _NOISE * max(number, 1e-3)


@dataclass(eq=False, kw_only=True)
class Turn(Spot):
    """A direction word."""

    sign: int
    """0 for a word that stands where a direction does, and is not known."""
    opposite: str
    judges: bool = False
    """Whether it says better or worse, and not up or down."""
    is_neutral: bool = False
    """Whether it may as well name a change that went either way, as "growth" does."""


@dataclass(eq=False, kw_only=True)
class Day(Spot):
    """A date or a period."""

    mention: PeriodMention
    is_used: bool = False
    """Whether a figure that was placed is of this period."""

    @property
    def is_named(self) -> bool:
        """Whether it is said by its name, as "May last year" is and "last month" is not."""
        return not self.mention.phrase or self.mention.yearless or bool(_NAMED.search(self.text))


@dataclass(eq=False, kw_only=True)
class Name(Spot):
    """A stored value. It stays as text, unless it is there for its place in a ranking."""

    picks: list[tuple[float, "Pick"]]
    """What it may stand for, each with its cost."""
    is_denied: bool = False
