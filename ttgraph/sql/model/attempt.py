"""A model's try that failed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Attempt:
    sql: str
    """What the model wrote. Empty if its reply held no SQL."""
    error: str
    """What is wrong with it, worded both for the model and for a reader."""
