"""What all parts of a plan share: they are frozen, compare by meaning, and are stored as JSON."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from ttgraph.plans.query import Binding
from ttgraph.semantics import Ref, Refusal

_T = TypeVar("_T")


class Malformed(Refusal):
    """An attempt to build a plan that means nothing."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Malformed(otherwise)


@dataclass_transform(frozen_default=True)
class Part:
    """Each subclass is a frozen dataclass, whose `check` runs whenever one is made."""

    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]
    kinds: ClassVar[dict[str, type["Part"]]] = {}

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)
        Part.kinds[cls.__name__] = cls

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> None:
        """Raise `Malformed` if the fields contradict each other."""

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. Give tuples, not lists."""
        return dataclasses.replace(self, **changes)


def walk(part: object, *, past: Callable[[object], bool] = lambda _: True) -> Iterator[Any]:
    """`part` and all that it holds, outermost first. It looks inside only what it may go `past`."""
    if not isinstance(part, tuple):
        yield part
    if isinstance(part, tuple) or (isinstance(part, Part) and past(part)):
        for inner in part if isinstance(part, tuple) else vars(part).values():
            yield from walk(inner, past=past)


def rewrite(part: _T, change: Callable[[Any], Any]) -> _T:
    """`part` with `change` applied to all that it holds, innermost first, and then to itself."""
    new: Any = part
    if isinstance(part, tuple):
        new = tuple(rewrite(inner, change) for inner in part)
    else:
        if isinstance(part, Part):
            fields = {name: rewrite(inner, change) for name, inner in vars(part).items()}
            new = part if fields == vars(part) else part.but(**fields)
        new = change(new)
    same: _T = new
    return same


def to_json(part: object) -> Any:
    """Plain data, with each part's type under `is`, and no field that has its default."""
    if isinstance(part, tuple):
        return [to_json(inner) for inner in part]
    if isinstance(part, date):
        return {"is": "date", "on": part.isoformat()}
    if isinstance(part, Ref):
        return {"is": "Ref", **part.model_dump(mode="json", exclude_defaults=True)}
    if not isinstance(part, Part | Binding):
        return part
    given = (f.name for f in dataclasses.fields(part) if getattr(part, f.name) != f.default)
    return {"is": type(part).__name__, **{name: to_json(getattr(part, name)) for name in given}}


def from_json(data: Any) -> Any:
    if isinstance(data, list | tuple):
        return tuple(map(from_json, data))
    if not isinstance(data, dict):
        return data
    fields = {name: value for name, value in data.items() if name != "is"}
    try:
        if data["is"] == "date":
            return date.fromisoformat(data["on"])
        if data["is"] == "Ref":
            return Ref.model_validate(fields)
        kind = Binding if data["is"] == "Binding" else Part.kinds[data["is"]]
        return kind(**{name: from_json(value) for name, value in fields.items()})
    except (KeyError, TypeError, ValueError) as error:
        raise Malformed(f"A stored plan is damaged, at {error}. Plan it again.") from None
