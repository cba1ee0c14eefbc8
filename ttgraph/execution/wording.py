"""What a reader is told about the data, in the report's language."""

from datetime import datetime
from typing import Any

from ttgraph.execution.probing import in_a_batch
from ttgraph.language import load
from ttgraph.sources import Source

LONGEST_EXAMPLE = 60


def say(language: str, phrase: str, /, **values: object) -> str:
    return str(_phrases(language)[phrase]).format(**values)


def dated(taken_at: datetime, source: Source, language: str) -> str:
    """A batch's reports are read at different moments, so each of them names its own."""
    if not in_a_batch():
        return ""
    if zone := source.settings.time_zone:
        import pytz

        taken_at = taken_at.astimezone(pytz.timezone(zone))
    return say(language, "taken", time=f"{taken_at:%Y-%m-%d %H:%M:%S} {zone or 'UTC'}")


def counted(language: str, noun: str, count: int) -> str:
    return str(_phrases(language)[noun][count != 1]).format(count=f"{count:,}")


def shortened(value: object) -> str:
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return text if len(text) <= LONGEST_EXAMPLE else f"{text[:LONGEST_EXAMPLE]}…"


def _phrases(language: str) -> Any:
    phrases = load("assumptions")
    return phrases.get(language, phrases["en"])
