"""A model's try that failed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Attempt:
    sql: str
    """What the model wrote. Empty if its reply held no SQL."""
    error: str
    """What is wrong with it, worded both for the model and for a reader."""


class Fault(Exception):
    """What a check found wrong with a model's SQL, as one sentence."""


class Unanswerable(Fault):
    """The data lack what was asked for, so another try would only find another stand-in."""
