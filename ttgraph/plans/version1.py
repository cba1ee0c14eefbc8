"""Reads a plan as version 1 of the lock file, the approved queries and the replies stored it."""

import operator
from collections.abc import Mapping
from datetime import date
from typing import Any

from ttgraph.plans import algebra as a
from ttgraph.plans.parts import Malformed, require
from ttgraph.plans.query import Binding
from ttgraph.semantics import Ref

Data = Mapping[str, Any]
_OPPOSITES: dict[str, Any] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_AT_ZERO = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}


def upgrade(stored: Data | None) -> dict[str, Any] | None:
    """A stored plan of any version in today's form, or None if it never meant anything."""
    if stored is None or "is" in stored:
        return dict(stored) if stored else None
    try:
        return plan_of_version1(stored).to_json()
    except (Malformed, KeyError, IndexError, TypeError, ValueError):
        return None


def plan_of_version1(old: Data) -> a.Plan:
    measures = [_measure(each) for each in old.get("measures", ())]
    groups = tuple(map(_ref, old.get("groups", ())))
    filters = list(old.get("filters", ()))
    keep = [each for each in filters if _tests_result(each, old)]
    where = tuple(_condition(each) for each in filters if each not in keep)
    shown = measures
    default: a.Measure | None = None
    if (share := old.get("share")) is not None:
        require(measures and "comparison" not in old, "It does not say what the share is of.")
        part = tuple(map(_condition, share.get("part", ())))
        if not part and not groups:
            part, where = where, ()
        shown = [a.Where(each, part) if part or not groups else each for each in measures]
        default = a.Share(shown[0], measures[0] if part else a.Total(measures[0]))
        shown[1 if groups else 0 : 1] = [default]
    elif (comparison := old.get("comparison")) is not None:
        require(measures, "It does not say which measure to compare. Name one.")
        shown = [new for each in measures for new in _compared(each, comparison, bool(groups))]
        default = next(
            (m for m in shown if isinstance(m, a.Change) and m.shown != "direction"), None
        )
    order = []
    for each in old.get("order", ()):
        require(each.get("by") is not None or shown, "It does not say what to sort by.")
        by = _operand(each["by"]) if each.get("by") is not None else default or shown[0]
        order.append(a.Order(by, each.get("descending", True)))
    return a.Plan(
        measures=tuple(shown),
        groups=groups,
        where=where,
        period=_span(old["period"]) if old.get("period") is not None else None,
        time=_ref(old["time"]) if old.get("time") else None,
        keep=tuple(_test(_measure(each["measure"]), each) for each in keep),
        order=tuple(order),
        limit=None if old.get("limit") is None else max(old["limit"], 0),
        distinct=old.get("distinct", False),
        via=tuple(old.get("via", ())),
    )


def _compared(measure: a.Measure, comparison: Data, grouped: bool) -> list[a.Measure]:
    base: a.Measure = a.Shift(measure, comparison.get("shift") or "previous")
    if comparison.get("base") is not None:
        base = a.During(measure, _span(comparison["base"]))
    show = comparison.get("show", "all")
    if show == "previous":
        return [base]
    change = a.Change(measure, base, "percent" if show == "all" else show)
    return [measure, base, change] if grouped or show == "all" else [change]


def _tests_result(each: Data, old: Data) -> bool:
    """Whether a filter tested a measure of the plan's own groups."""
    if not each.get("measure") or not old.get("measures") or each.get("op") in ("top", "bottom"):
        return False
    on = each.get("on", {})
    lacking = set(on) == {"table"} and _holds_for_none(each)
    own = not on or list(old.get("groups", ())) == [on]
    return own and not (lacking and each["measure"] not in old["measures"])


def _holds_for_none(each: Data) -> bool:
    numbers = [value for value in each.get("values", ()) if isinstance(value, int | float)]
    op, negated = each.get("op", "="), bool(each.get("negated"))
    if each["measure"]["aggregate"] in ("avg", "min", "max") or not numbers:
        return False
    if op == "between":
        return (min(numbers) <= 0 <= max(numbers)) != negated
    return op in _AT_ZERO and any(_AT_ZERO[op](0, n) for n in numbers) != negated


def _ref(old: Data) -> Ref:
    return Ref(**{**old, "since": _ref(old["since"]) if old.get("since") else None})


def _span(old: Data) -> a.Span:
    days = {key: date.fromisoformat(old[key]) for key in ("start", "end") if old.get(key)}
    fields: dict[str, Any] = {**old, **days}
    return a.Span(**fields)


def _measure(old: Data) -> a.Measure:
    of = _ref(old["of"])
    measure: a.Measure = a.Metric(of.defined)
    if old["aggregate"] != "metric":
        measure = a.Aggregate(old["aggregate"], of, old.get("over", ""))
    conditions = tuple(map(_condition, old.get("filters", ())))
    if conditions:
        measure = a.Where(measure, conditions)
    if any(isinstance(each, a.InPeriod) for each in conditions):
        measure = a.During(measure, a.Span(bound="ever"))
    if not old.get("per"):
        return measure
    below = _measure(old["per"])
    return a.Share(measure, below) if old.get("percent") else a.Arithmetic(measure, "/", below)


def _operand(old: Data) -> a.Measure | Ref:
    return _measure(old) if "aggregate" in old else _ref(old)


def _value(old: Any) -> Any:
    if not isinstance(old, Mapping):
        return old
    if "kind" in old:
        return Binding(**old)
    return a.Overall(_measure(old)) if "aggregate" in old else _ref(old)


def _condition(old: Data) -> a.Condition:
    on, op = _ref(old.get("on", {})), old.get("op", "=")
    inner = tuple(map(_condition, old.get("where", ())))
    found: a.Condition
    if old.get("measure") and op in ("top", "bottom"):
        return a.AmongTop(on, old["values"][0], _measure(old["measure"]), op == "top")
    if old.get("measure"):
        return a.Having(on, _test(_measure(old["measure"]), old))
    if op == "exists":
        found = a.Exists(on.table, inner, old.get("subject", ""))
    elif op == "any":
        found = _either(inner)
    elif op == "defined":
        found = a.Named(on.defined)
    elif op == "null":
        found = a.IsNull(on)
    elif op == "during":
        found = a.InPeriod(on, tuple(map(_span, old.get("values", ()))))
    elif op in ("contains", "starts", "ends"):
        found = _either(tuple(a.Matches(on, op, str(text)) for text in old.get("values", ())))
    else:
        return _test(on, old)
    return a.Not(found, op in ("exists", "defined", "null")) if old.get("negated") else found


def _either(choices: tuple[a.Condition, ...]) -> a.Condition:
    return choices[0] if len(choices) == 1 else a.Or(choices)


def _test(of: a.Operand, old: Data) -> a.Condition:
    op, values = old.get("op", "="), tuple(map(_value, old.get("values", ())))
    require(len(values) == 2 if op == "between" else values, f"The condition {op} lacks a value.")
    require(op in ("between", *_AT_ZERO), f"The condition {op} does not apply here.")
    found: a.Condition
    if op == "between":
        found = a.Between(of, *values)
    elif op == "=" and not isinstance(values[0], Ref | a.Measure):
        found = a.In(of, values)
    elif old.get("negated") and isinstance(of, a.Measure) and op in _OPPOSITES:
        return a.Compare(of, _OPPOSITES[op], values[0])
    else:
        found = a.Compare(of, op, values[0])
    return a.Not(found, op == "=" and isinstance(of, Ref)) if old.get("negated") else found
