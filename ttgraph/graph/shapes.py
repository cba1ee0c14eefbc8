"""The shapes in which a host's pipeline hands a `StageAdapter` its placeholders and data."""

from collections.abc import Mapping
from typing import Any

from ttgraph.documents import Mistake, Tag, read_tag
from ttgraph.errors import InputError, RunError

_WORDING = (
    *("text", "placeholder_text", "placeholder", "question", "query", "content", "description"),
    *("title", "placeholder_name", "name"),
)
_DEEPEST = 5


def wording_of(given: object) -> str:
    """The words of a placeholder or paragraph: text, or a dict or an object that holds them."""
    if isinstance(given, str):
        return given
    for name in _WORDING:
        found = given.get(name) if isinstance(given, Mapping) else getattr(given, name, None)
        if isinstance(found, str) and found.strip():
            return found
    raise InputError(
        f"The {type(given).__name__} that was given holds no words.",
        'Give text, or a dict such as {"text": "revenue by region"}.',
    )


def tag_of(wording: str) -> Tag:
    """A placeholder as a template would have it, with or without its braces and its kind."""
    try:
        return read_tag(wording.strip().removeprefix("{{").removesuffix("}}"))
    except Mistake as mistake:
        raise InputError(f"The placeholder cannot be read: {mistake}") from None


def data_of(given: Any, depth: int = 0) -> Any:
    """`given` as named values and lists of row dicts, wherever it holds a table."""
    if hasattr(given, "columns") and hasattr(given, "to_dict"):
        return given.to_dict("records")
    if hasattr(given, "columns") and hasattr(given, "rows"):
        _refuse_failure(getattr(given, "status", ""), getattr(given, "error", "") or "")
        return {"columns": given.columns, "rows": given.rows, "sql": getattr(given, "sql", "")}
    if isinstance(given, list | tuple) and given and all(map(_is_sequence, given)):
        names = ["name", "value", *(f"value {n}" for n in range(2, max(map(len, given))))]
        return [dict(zip(names, row, strict=False)) for row in given]
    if not isinstance(given, Mapping) or depth > _DEEPEST:
        return given
    if {"status", "turn", "depth"} <= given.keys():
        return _of_a_stage(given)
    if held := given.keys() & {"data", "rows"}:
        unnamed = () if "columns" in given else held
        return {**given, **{name: data_of(given[name], depth + 1) for name in unnamed}}
    if _are_columns(list(given.values())):
        return [dict(zip(given, row, strict=True)) for row in zip(*given.values(), strict=True)]
    return {name: data_of(value, depth + 1) for name, value in given.items()}


def table_of(given: Any) -> Any:
    """The one table in `given`, which may hold it under a name."""
    data = data_of(given)
    if not isinstance(data, Mapping) or data.keys() & {"data", "rows"}:
        return data
    tables = {k: v for k, v in data.items() if _is_sequence(v) or isinstance(v, Mapping)}
    if _are_columns(list(tables.values())):
        return data_of(tables)
    if len(tables) > 1:
        raise InputError("The data hold several tables, and a chart draws one.", "Give its rows.")
    return next(iter(tables.values()), data)


def _of_a_stage(returned: Mapping[str, Any]) -> Any:
    _refuse_failure(returned["status"], returned.get("error", ""))
    if "chart" in returned:
        return returned["chart"]["data"]
    return returned if "data" in returned else returned.get("text")


def _refuse_failure(status: str, error: str) -> None:
    """A failure must not read as "no data" one stage later."""
    if status in ("failed", "clarify"):
        raise RunError(f"The data come from a call that gave no answer. {error}".strip())


def _is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple)


def _are_columns(values: list[Any]) -> bool:
    if len(values) < 2 or not all(map(_is_sequence, values)) or len(set(map(len, values))) > 1:
        return False
    return not any(_is_sequence(v) or isinstance(v, Mapping) for column in values for v in column)
