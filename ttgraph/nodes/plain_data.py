"""Records as JSON data, and back.

A server hands the state out as JSON and takes edits back as JSON, so the state holds nothing
else. A stored value that JSON has no type for keeps its type in a tag: `{"@decimal": "1.50"}`.
"""

import base64
import math
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, GetPydanticSchema, TypeAdapter

Data = dict[str, Any]
_Record = TypeVar("_Record")

_NESTED = (list, dict)
_AS_THEY_ARE = frozenset({type(None), bool, int, str})
_TAGS: dict[type, str] = {
    datetime: "@datetime",
    date: "@date",
    time: "@time",
    Decimal: "@decimal",
    float: "@float",
}
_READERS: dict[str, Callable[[str], object]] = {
    "@datetime": datetime.fromisoformat,
    "@date": date.fromisoformat,
    "@time": time.fromisoformat,
    "@decimal": Decimal,
    "@float": float,
    "@bytes": base64.b64decode,
}


def plain(record: object) -> Data:
    data: Data = _written(record)
    return data


def typed(kind: type[_Record], data: object) -> _Record:
    record: _Record = _adapter(kind).validate_python(_read(data))  # type: ignore[arg-type]
    return record


def shaped_as(kind: Any) -> GetPydanticSchema:
    """An annotation that gives plain data the JSON schema of `kind`, for Studio's forms."""
    return GetPydanticSchema(
        get_pydantic_json_schema=lambda _, handler: handler(_adapter(kind).core_schema)
    )


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@cache
def _fields(kind: type) -> tuple[tuple[str, bool], ...]:
    """Each field's name, and whether its type tells `typed` that it is a date."""
    return tuple((field.name, field.type in (date, date | None)) for field in fields(kind))


def _written(value: Any) -> Any:
    kind = type(value)
    if kind in _AS_THEY_ARE or (kind is float and math.isfinite(value)):
        return value
    if kind is list or kind is tuple:
        return [each if type(each) in _AS_THEY_ARE else _written(each) for each in value]
    if kind is dict:
        return {
            k: each if type(each) in _AS_THEY_ARE else _written(each) for k, each in value.items()
        }
    if kind in _TAGS:
        return {_TAGS[kind]: str(value)}
    if kind is bytes:
        return {"@bytes": base64.b64encode(value).decode()}
    if is_dataclass(kind):
        found = {}
        for name, is_day in _fields(kind):
            each = getattr(value, name)
            as_it_is = type(each) in _AS_THEY_ARE
            found[name] = each if as_it_is else str(each) if is_day else _written(each)
        return found
    if isinstance(value, Mapping):
        return _written(dict(value))
    return _written(value.model_dump()) if isinstance(value, BaseModel) else value


def _read(data: Any) -> Any:
    if type(data) is list:
        return [_read(each) if type(each) in _NESTED else each for each in data]
    if type(data) is not dict:
        return data
    if len(data) == 1:
        [(tag, text)] = data.items()
        if tag in _READERS and isinstance(text, str):
            return _READERS[tag](text)
    return {k: _read(v) if type(v) in _NESTED and v else v for k, v in data.items()}
