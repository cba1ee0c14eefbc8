"""Settings: the ladder from words to SQL."""

from typing import Literal

from pydantic import Field

from ttgraph.settings.section import Section


class Repairs(Section):
    """A number of repairs for each complexity that a frame can have."""

    low: int = Field(default=1, ge=0, le=10)
    """For a frame of low complexity."""
    medium: int = Field(default=2, ge=0, le=10)
    """For a frame of medium complexity, which is the usual one."""
    high: int = Field(default=3, ge=0, le=10)
    """For a frame of high complexity."""

    def at(self, complexity: str) -> int:
        return {"low": self.low, "high": self.high}.get(complexity, self.medium)


class SqlSettings(Section):
    """The ladder from words to SQL."""

    repairs: Repairs = Field(default_factory=Repairs)
    """How many times a model's failed query goes back to it."""
    retry_failed: bool = False
    """Ask the model again about placeholders on which it failed in an earlier run."""
    checks: Literal["strict", "warn", "none"] = "strict"
    """What follows when the data break an assumption that a figure rests on. `strict` leaves a gap
    where the figure would be wrong, `warn` shows it with a warning, and `none` checks nothing."""
