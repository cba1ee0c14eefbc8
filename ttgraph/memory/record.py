"""One memory, and its form as JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

from ttgraph.errors import InputError

MAX_TEXT = 100_000
MAX_NAME = 1_000
CONVERSATION, FACT, KNOWLEDGE, SUMMARY = "conversation", "fact", "knowledge", "summary"
ITEM = "ttgraph.item"
"""In `metadata`, what a LangGraph store was given."""

When = datetime | date | str | float | None
Origin = Literal["fact", "user", "call", "tool"]


class Claim(NamedTuple):
    """A named value that a memory holds."""

    name: str
    """Such as `home` or `order number`."""
    value: Any
    """Plain data."""
    origin: Origin
    """A stated `fact`, the `user`'s words, an argument of a tool `call`, or a `tool`'s output."""
    tool: str | None = None
    """The tool that took or gave the value."""


@dataclass(frozen=True, slots=True)
class Record:
    """One stored memory."""

    id: str
    """Unique among its user's memories."""
    text: str
    """What is remembered. For a turn, its summary."""
    at: datetime
    """When it happened, with its time zone."""
    kind: str = CONVERSATION
    """conversation, emotion, relationship, action, note, knowledge, fact, summary, or your own."""
    importance: float = 0.5
    """From 0 to 1."""
    speaker: str | None = None
    """Who said it."""
    listener: str | None = None
    """Whom it was said to."""
    pinned: bool = False
    """A pinned memory is boosted, and does not age into lower layers."""
    edited: bool = False
    """Whether the user changed its text."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """The caller's own data, which recall can filter on."""
    intent: str | None = None
    """A turn's intent."""
    tools: tuple[str, ...] = ()
    """The tools that a turn called."""
    entities: tuple[str, ...] = ()
    """The people, places and things that it names."""
    trace_id: str | None = None
    """The run that a turn belongs to."""
    message_digest: str | None = None
    """Set on turns only: a digest of the user's message."""
    claims: tuple[Claim, ...] = ()
    """The named values in it."""
    replaces: str | None = None
    """The id of the memory that it corrects."""
    sources: tuple[str, ...] = ()
    """For an event summary, the ids of the originals."""

    @property
    def lasting(self) -> bool:
        """Whether age leaves its layer and confidence as they are."""
        return self.pinned or self.kind in (FACT, KNOWLEDGE)

    @property
    def line(self) -> str:
        """Its text, after the name of who said it."""
        labelled = not self.speaker or self.text.startswith(
            (f"{self.speaker}:", f"{self.speaker}：")
        )
        return self.text if labelled else f"{self.speaker}: {self.text}"


_DEFAULTS: dict[str, Any] = {
    f.name: {} if f.default is MISSING else f.default for f in fields(Record)
}
_NAMES = ("speaker", "listener", "intent", "trace_id", "message_digest", "replaces")
_LISTS = ("tools", "entities", "sources")


def as_time(when: When) -> datetime:
    """An aware time. None is now, and a time with no zone is this machine's local time."""
    try:
        if when is None:
            return datetime.now().astimezone()
        if isinstance(when, str):
            when = datetime.fromisoformat(when.strip())
        elif isinstance(when, int | float):
            when = datetime.fromtimestamp(when)
        elif not isinstance(when, datetime):
            when = datetime(when.year, when.month, when.day)
        return when if when.utcoffset() is not None else when.astimezone()
    except (ValueError, AttributeError, OverflowError, OSError):
        raise InputError(
            f"{when!r} is not a time.", "Give a datetime, or ISO text such as 2024-06-30T14:00."
        ) from None


def checked_text(value: object, what: str, limit: int = MAX_TEXT) -> str:
    """`value` as text that can be stored."""
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"The {what} is empty, or is not text.", "Give some text.")
    if len(value) > limit:
        raise InputError(f"The {what} is over {limit:,} characters.", "Split or shorten it.")
    return value.encode(errors="replace").decode()


def checked_name(value: object, what: str) -> str:
    """A short text, such as an id. A whole number stands for its digits."""
    return checked_text(str(value) if type(value) is int else value, what, MAX_NAME)


def plain(value: Any, what: str) -> Any:
    """`value` as it comes back from JSON, with dates as ISO text."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=date_as_text)
    except (TypeError, ValueError, RecursionError):
        raise InputError(
            f"The {what} is not plain data.", "Use text, numbers, dates, lists and mappings."
        ) from None
    return json.loads(checked_text(text, what))


def date_as_text(value: object) -> str:
    """What JSON writes for a date."""
    if not isinstance(value, date):
        raise TypeError(type(value).__name__)
    return value.isoformat()


def checked_record(values: Mapping[str, Any]) -> Record:
    """A record from a caller or a file, where None leaves a field at its default."""
    given = {name: value for name, value in values.items() if value is not None}
    if unknown := given.keys() - _DEFAULTS.keys():
        raise InputError(
            f"A memory has no field {min(unknown)!r}.", "Put your own fields in metadata."
        )
    given["id"] = checked_name(given.get("id"), "memory's id")
    given["text"] = checked_text(given.get("text"), "memory's text")
    given["at"] = as_time(given.get("at"))
    given["kind"] = checked_name(given.get("kind", CONVERSATION), "kind").strip().lower()
    for name in _NAMES:
        given[name] = None if given.get(name, "") == "" else checked_name(given[name], name)
    for name in _LISTS:
        given[name] = tuple(checked_name(item, name) for item in _listed(given, name))
    given["claims"] = tuple(map(_checked_claim, _listed(given, "claims")))
    for name in ("pinned", "edited"):
        if given.get(name, False) not in (True, False):
            raise InputError(f"{name} is {given[name]!r}.", "Give true or false.")
    importance = given.get("importance", 0.5)
    if (
        not isinstance(importance, int | float)
        or math.isnan(importance)
        or not 0 <= importance <= 1
    ):
        raise InputError(f"The importance is {importance!r}.", "Give a number from 0 to 1.")
    if not isinstance(given.get("metadata", {}), Mapping):
        raise InputError("The metadata is not a mapping.", "Give names with their values.")
    given["metadata"] = plain(dict(given.get("metadata", {})), "metadata")
    return Record(**given)


def _listed(given: Mapping[str, Any], name: str) -> list[Any]:
    value = given.get(name, ())
    if not isinstance(value, list | tuple):
        raise InputError(f"The {name} are not a list.", "Give a list.")
    return list(value)


def _checked_claim(claim: object) -> Claim:
    match claim:
        case (name, value, "fact" | "user" | "call" | "tool" as origin, None | str() as tool):
            return Claim(checked_name(name, "value's name"), plain(value, "value"), origin, tool)
    raise InputError("A claim is not [name, value, origin, tool].", "Correct or remove it.")


def to_json(record: Record, whole: bool = False) -> str:
    """One line: with every field if `whole`, else without those that are at their defaults."""
    values = {name: getattr(record, name) for name in _DEFAULTS}
    changed = {name: value for name, value in values.items() if whole or value != _DEFAULTS[name]}
    return json.dumps(changed, ensure_ascii=False, default=date_as_text)


def from_json(line: str) -> Record:
    """The reverse of `to_json`, for lines that were checked when they were stored."""
    values = json.loads(line)
    values["at"] = datetime.fromisoformat(values["at"])
    for name in _LISTS:
        if name in values:
            values[name] = tuple(values[name])
    if "claims" in values:
        values["claims"] = tuple(Claim(*claim) for claim in values["claims"])
    return Record(**values)
