"""How reading or compiling gives up."""

from collections.abc import Sequence


class Refusal(Exception):
    """The words, or the plan, have no reading that is surely right."""

    def __init__(self, reason: str, readings: Sequence[str] = (), *, final: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.readings = tuple(readings)
        self.final = final


class Ambiguity(Refusal):
    """The words were understood, and allow several answers. No poorer reading may stand in."""


class Ungrammatical(Refusal):
    """The words do not fit together under one linking, which says little about the others."""
