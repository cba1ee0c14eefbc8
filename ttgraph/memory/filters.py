"""`where`: a test on a memory's metadata and fields, written as for Chroma."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from ttgraph.errors import InputError
from ttgraph.memory.record import Record, plain

Test = Callable[[Record], bool]

_FIELDS = ("id", "kind", "speaker", "listener", "intent", "tools", "entities", "trace_id")
_FIELDS_AND_FLAGS = (*_FIELDS, "importance", "pinned", "edited")
_ORDERS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}
_FIX = "Write {name: value}, or use $eq, $ne, $in, $nin, $gt, $gte, $lt, $lte, $and or $or."


def compile_where(where: Mapping[str, Any]) -> Test:
    """The test that `where` describes. All of its entries must hold."""
    if not isinstance(where, Mapping):
        raise InputError("The filter is not a mapping.", _FIX)
    tests = [_entry(name, wanted) for name, wanted in plain(dict(where), "filter").items()]
    return tests[0] if len(tests) == 1 else lambda record: all(test(record) for test in tests)


def _entry(name: str, wanted: Any) -> Test:
    if name in ("$and", "$or") and isinstance(wanted, list):
        tests, combine = [compile_where(part) for part in wanted], all if name == "$and" else any
        return lambda record: combine(test(record) for test in tests)
    if name.startswith("$"):
        raise InputError(f"The filter cannot use {name} there.", _FIX)
    conditions = wanted if isinstance(wanted, dict) else {"$eq": wanted}
    checks = [_check(sign, value) for sign, value in conditions.items()]

    def test(record: Record) -> bool:
        own = getattr(record, name) if name in _FIELDS_AND_FLAGS else None
        found = record.metadata.get(name, own)
        return all(check(found) for check in checks)

    return test


def compare(found: Any, sign: str, value: Any) -> bool:
    """Whether `found` passes one test, such as `$gt` 3."""
    return _check(sign, value)(found)


def _check(sign: str, value: Any) -> Callable[[Any], bool]:
    if sign in ("$eq", "$ne"):
        return lambda found: _holds(found, value) == (sign == "$eq")
    if sign in ("$in", "$nin") and isinstance(value, list):
        return lambda found: any(_holds(found, item) for item in value) == (sign == "$in")
    if sign in _ORDERS and isinstance(value, str | int | float):
        like = str if isinstance(value, str) else int | float
        return lambda found: isinstance(found, like) and _ORDERS[sign](found, value)
    raise InputError(f"The filter cannot test {sign} with {value!r}.", _FIX)


def _holds(found: Any, value: Any) -> bool:
    return bool(found == value or (isinstance(found, list | tuple) and value in found))
