"""SQL for one condition, be it a test of rows or of cells."""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.dialects import Dialect, is_null, not_null, wrapped
from ttgraph.plans.leaves import SqlTest
from ttgraph.plans.parts import walk
from ttgraph.semantics import Ref, Refusal, Schema

Simple = a.Compare | a.In | a.Between | a.Matches | a.IsNull

_COMPARISONS: dict[str, tuple[type[exp.Expr], Callable[[Any, Any], bool]]] = {
    "=": (exp.EQ, operator.eq),
    "<>": (exp.NEQ, operator.ne),
    "<": (exp.LT, operator.lt),
    "<=": (exp.LTE, operator.le),
    ">": (exp.GT, operator.gt),
    ">=": (exp.GTE, operator.ge),
}
LIKE_PATTERNS = {"contains": "%{}%", "starts": "{}%", "ends": "%{}"}


def conjuncts(test: a.Condition) -> Iterable[a.Condition]:
    if isinstance(test, a.And):
        return (inner for part in test.parts for inner in conjuncts(part))
    return [test]


def subject(each: Simple) -> a.Operand:
    return each.left if isinstance(each, a.Compare) else each.of


def simple(each: Simple, sql: Callable[[Any], exp.Expr], dialect: Dialect) -> exp.Expr:
    """`sql` gives the expression of an operand or a value."""
    node = wrapped(sql(subject(each)))
    match each:
        case a.Compare(_, op, right):
            return _COMPARISONS[op][0](this=node, expression=wrapped(sql(right)))
        case a.In(_, (only,)) if getattr(only, "splits", None) is None:
            return exp.EQ(this=node, expression=sql(only))
        case a.In(_, values):
            return exp.In(this=node, expressions=[sql(value) for value in values])
        case a.Between(_, low, high):
            return exp.Between(this=node, low=wrapped(sql(low)), high=wrapped(sql(high)))
        case a.Matches(_, "like", text):
            return dialect.like(node, text)
        case a.Matches(_, how, text):
            pattern = text.lower().replace("!", "!!")
            if how != "ilike":
                pattern = LIKE_PATTERNS[how].format(pattern.replace("%", "!%").replace("_", "!_"))
            test = exp.Like(this=exp.Lower(this=node), expression=exp.Literal.string(pattern))
            escapes = "!" in pattern or "\\" in pattern
            return exp.Escape(this=test, expression=exp.Literal.string("!")) if escapes else test
    return is_null(node)


def negation(test: exp.Expr, each: a.Not, equals: exp.Expr | None = None) -> exp.Expr:
    if not each.or_unknown or isinstance(test, exp.Is):
        return exp.not_(test)
    if equals is not None:
        return exp.paren(exp.or_(exp.not_(test), is_null(equals)))
    return exp.not_(exp.Coalesce(this=test, expressions=[exp.false()]))


def within(keys: list[exp.Expr], query: exp.Select, *, negated: bool = False) -> exp.Expr:
    key = keys[0] if len(keys) == 1 else exp.Tuple(expressions=keys)
    test = exp.In(this=key.copy(), query=query.subquery(copy=False))
    if not negated:
        return test
    # One null on either side would make NOT IN unknown.
    query.where(*(not_null(column) for column in query.expressions), copy=False)
    return exp.paren(exp.or_(exp.Not(this=test), is_null(keys[0])))


def tables_tested(schema: Schema, each: a.Condition) -> tuple[str, ...]:
    """The tables of the row that a condition looks at."""
    found: list[str] = []
    for part in walk(each, past=lambda inner: not isinstance(inner, a.Measure | a.Exists)):
        if isinstance(part, Ref):
            found += schema.tables_of(part, "dimensions")
        elif isinstance(part, a.Named):
            found += schema.formula(part.name, "filters").tables
        elif isinstance(part, SqlTest):
            found += part.tables
        elif isinstance(part, a.Exists):
            found.append(part.table)
    return tuple(dict.fromkeys(found))


def holds_at_zero(each: a.Condition, is_zero: Callable[[a.Measure], bool]) -> bool | None:
    """What a test of cells says where there are no rows at all. None is unknown."""

    def number(value: object) -> Any:
        if isinstance(value, a.Number):
            value = value.value
        if isinstance(value, a.Measure):
            return 0 if is_zero(value) else None
        return value if isinstance(value, int | float) else None

    match each:
        case a.Compare(left, op, right):
            sides = number(left), number(right)
            return None if None in sides else _COMPARISONS[op][1](*sides)
        case a.In(of, values):
            return None if number(of) is None else 0 in values
        case a.Between(of, low, high):
            both = a.And((a.Compare(of, ">=", low), a.Compare(of, "<=", high)))
            return holds_at_zero(both, is_zero)
        case a.IsNull():
            return True
        case a.Not(of):
            inner = holds_at_zero(of, is_zero)
            return None if inner is None else not inner
        case a.And(parts) | a.Or(parts):
            found, decides = [holds_at_zero(p, is_zero) for p in parts], isinstance(each, a.Or)
            return decides if decides in found else None if None in found else not decides
    raise Refusal("That condition cannot be put to a measure.")
