"""What a condition is about, and how conditions from several places are laid over each other."""

from collections.abc import Iterable, Sequence
from typing import Any

from ttgraph.plans import (
    AmongTop,
    Between,
    Compare,
    Condition,
    Exists,
    Having,
    In,
    Named,
    Not,
    Or,
    Seen,
)
from ttgraph.semantics import Ref, Schema

Conditions = tuple[Condition, ...]
_NAMES = ("name", "title", "名称", "姓名")


def compared(left: Any, op: Any, values: Sequence[Any]) -> Condition:
    if op == "between":
        return Between(left, *values)
    return In(left, tuple(values)) if op == "=" else Compare(left, op, values[0])


def negated(condition: Condition, when: bool = True) -> Condition:
    """A row with no country is not in Canada, but one with no price is not "not over 10"."""
    if not when:
        return condition
    if isinstance(condition, Not):
        return condition.of
    return Not(condition, or_unknown=isinstance(condition, In | Named | Exists | Seen))


def positive(condition: Condition) -> Condition:
    return condition.of if isinstance(condition, Not) else condition


def subject(condition: Condition) -> Ref:
    """The column, table or definition that it tests."""
    test = positive(condition)
    if isinstance(test, Named):
        return Ref(defined=test.name)
    if isinstance(test, Exists):
        return Ref(table=test.table)
    if isinstance(test, Having | AmongTop | Seen):
        return test.each
    tested = test.left if isinstance(test, Compare) else getattr(test, "of", None)
    return tested if isinstance(tested, Ref) else Ref()


def values_of(condition: Condition) -> tuple[Any, ...]:
    """The values that it asks for or leaves out."""
    test = positive(condition)
    return test.values if isinstance(test, In) else ()


def same_thing(one: object, other: object) -> bool:
    """Whether two groups may name one thing, as a table's rows and its name column do."""
    if not isinstance(one, Ref) or not isinstance(other, Ref):
        return one == other
    if one.grain or other.grain:
        return bool(one.grain and other.grain)
    if one.defined or other.defined:
        return one.defined == other.defined
    columns = {one.column, other.column} - {""}
    is_name = all(column.lower().endswith(_NAMES) for column in columns)
    return one.table == other.table and len(columns) < 2 and (one == other or is_name)


def same_column(schema: Schema, one: Ref, other: Ref) -> bool:
    """Whether they are one column, by its own name or by a dimension's."""
    column = schema.plain(one)
    return one == other or (column is not None and column == schema.plain(other))


def rivals(one: Condition, other: Condition) -> bool:
    """Whether a later condition takes the place of an earlier one, instead of adding to it."""
    first, second = positive(one), positive(other)
    if not same_thing(subject(first), subject(second)):
        return False
    if isinstance(first, Or) and isinstance(second, Or):
        return list(map(subject, first.parts)) == list(map(subject, second.parts))
    if isinstance(first, Exists) and isinstance(second, Exists):
        return list(map(subject, first.where)) == list(map(subject, second.where))
    if isinstance(first, Compare) and isinstance(second, Compare):
        return {first.op[0], second.op[0]} != {"<", ">"}
    apart = (Or, Exists, Having, AmongTop, Seen)
    return type(first) is type(second) or not any(isinstance(c, apart) for c in (first, second))


def overlaid(old: Iterable[Condition], new: Sequence[Condition]) -> Conditions:
    """`old` and `new` together, where a new condition replaces an old one on the same thing."""
    return (*(kept for kept in old if not any(rivals(kept, each) for each in new)), *new)


def not_on(conditions: Iterable[Condition], things: Iterable[object]) -> Conditions:
    """The conditions that test none of `things`."""
    things = tuple(things)
    return tuple(c for c in conditions if not any(same_thing(subject(c), t) for t in things))


def widened(old: Iterable[Condition], new: Condition) -> Condition:
    """`new` with the values that `old` already lists for the same thing."""
    for each in old:
        if values_of(each) and values_of(new) and rivals(each, new) and type(each) is type(new):
            values = tuple(dict.fromkeys((*values_of(each), *values_of(new))))
            return negated(In(subject(each), values), isinstance(new, Not))
    return new
