"""Which dimensions a figure can be cut by, and which things in it come and go."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ttgraph.language import listed
from ttgraph.semantics import ColumnName, Ref, Refusal, Schema

MOST_DIMENSIONS = 12
MOST_VALUES = 100
"""A column that the definitions do not name is walked only if it has no more values."""
CUBE_CELLS = 20_000
"""Of large data, one query asks for as many dimensions as make about this many rows."""
_UNKNOWN_VALUES = 20
_NAMELESS = (("name",), ("title",))


@dataclass(frozen=True)
class Dimension:
    name: str
    """Its key in a driver's `where`."""
    ref: Ref
    values: int
    """About how many it has."""


def dimensions_for(
    schema: Schema, homes: Sequence[str], via: tuple[str, ...], reads: set[ColumnName]
) -> list[Dimension]:
    """The defined dimensions that each row of `homes` has one value of, then the plain columns."""
    refs = [Ref(defined=name) for name in schema.definitions.dimensions]
    refs = [ref for ref in refs if not _is_date(schema, ref) and _is_above(schema, ref, homes, via)]
    taken = {
        held.columns[0]
        for dimension in schema.definitions.dimensions.values()
        for held in dimension.holders
        if held.columns and schema.plain(Ref(defined=dimension.name))
    }
    refs += [
        ref
        for ref in _columns(schema, homes[0], via, with_numbers=not refs)
        if (ref.table, ref.column) not in taken | reads and _is_above(schema, ref, homes, via)
    ]
    return named(schema, refs[:MOST_DIMENSIONS])


def named(schema: Schema, refs: Sequence[Ref]) -> list[Dimension]:
    found: dict[str, Dimension] = {}
    for ref in refs:
        name = ref.defined or ref.column or ref.table or ref.sql
        if ref.column and (name in found or schema.words(ref.table, ref.column) in _NAMELESS):
            name = f"{ref.table}.{ref.column}"
        column = schema.plain(ref)
        values = len(schema.sample(*column).values) if column else 0
        found[name] = Dimension(name, ref, values or _UNKNOWN_VALUES)
    return list(found.values())


def packed(sizes: Mapping[int, int]) -> list[tuple[int, ...]]:
    """Dimensions with so many values each, in few sets of at most CUBE_CELLS combinations."""
    largest_first = sorted(sizes, key=lambda number: -sizes[number])
    for count in range(1, len(sizes) + 1):
        sets: list[list[int]] = [[] for _ in range(count)]
        for number in largest_first:
            min(sets, key=lambda each: math.prod(sizes[n] for n in each)).append(number)
        if all(len(each) < 2 or math.prod(sizes[n] for n in each) <= CUBE_CELLS for each in sets):
            return sorted(tuple(sorted(each)) for each in sets if each)
    return []


def is_sampled_whole(schema: Schema, table: str) -> bool:
    return any(schema.sample(table, column.name).whole for column in schema.table(table).columns)


def entity_for(schema: Schema, homes: Sequence[str], via: tuple[str, ...]) -> Ref | None:
    """The customers, or the like, that a figure's rows belong to."""
    kinds = set(listed("entities", "why"))
    for table in _above(schema, homes[0], via):
        found = Ref(table=table)
        if table != homes[0] and kinds & set(schema.words(table)[-1:]) and schema.key(table):
            return found if _is_above(schema, found, homes, via) else None
    for table in _above(schema, homes[0], via):
        for column in schema.table(table).columns:
            words = schema.words(table, column.name)
            is_key = schema.is_identifier(table, column.name) or words[-1:] == ("name",)
            ref = Ref(table=table, column=column.name)
            is_named = kinds & set(words[-2:-1] if is_key else words[-1:])
            if (
                is_named
                and (is_key or column.kind == "text")
                and _is_above(schema, ref, homes, via)
            ):
                return ref
    return None


def _above(schema: Schema, home: str, via: tuple[str, ...]) -> list[str]:
    tables = dict.fromkeys([home, *schema.joins.near(home)])
    return [table for table in tables if _is_above(schema, Ref(table=table), [home], via)]


def _columns(
    schema: Schema, home: str, via: tuple[str, ...], *, with_numbers: bool
) -> Iterator[Ref]:
    measured = {
        column for metric in schema.definitions.metrics.values() for column in metric.columns
    }
    for table in _above(schema, home, via):
        for column in schema.table(table).columns:
            ref, name = Ref(table=table, column=column.name), (table, column.name)
            if column.kind == "boolean":
                yield ref
            if column.kind not in ("text", "integer") or _is_date(schema, ref):
                continue
            sample, is_text = schema.sample(*name), column.kind == "text"
            if not 1 < len(sample.values) <= MOST_VALUES:
                continue
            # A text that tells rows apart, such as an email, is a dimension only as their name.
            is_detail = sample.unique and (table == home or (column.name,) != schema.label(table))
            is_amount = name in measured or schema.is_additive(ref) or schema.is_rate(ref)
            if not (is_detail or schema.joins.key(*name)) and (
                is_text or (with_numbers and not is_amount)
            ):
                yield ref


def _is_date(schema: Schema, ref: Ref) -> bool:
    """A date tells the periods apart, and so would seem to explain all."""
    columns = schema.holder(ref).columns if ref.defined else [(ref.table, ref.column)]
    times = set(listed("times", "why"))
    return bool(columns) and all(
        schema.times.form(*column) or times & set(schema.words(*column)[-1:]) for column in columns
    )


def _is_above(schema: Schema, ref: Ref, homes: Sequence[str], via: tuple[str, ...]) -> bool:
    defined = schema.definitions.dimensions.get(ref.defined)
    via = (*via, *(defined.via if defined else ()))
    try:
        return all(
            schema.joins.is_above(table, home, via)
            for home in homes
            for table in schema.tables_of(schema.nearest(ref, home, via), "dimensions")
        )
    except Refusal:
        return False
