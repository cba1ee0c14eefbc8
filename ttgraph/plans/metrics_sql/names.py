"""What a name stands for in SQL over `metrics`."""

from difflib import get_close_matches
from typing import Final

from sqlglot import exp

from ttgraph.language import capital
from ttgraph.plans import algebra as a
from ttgraph.semantics import (
    Definitions,
    Mistake,
    Ref,
    Refusal,
    Schema,
    find_column,
    find_table,
    name_key,
)
from ttgraph.sources import GRAINS

CYCLE_NAMES: Final = ("weekday", "month_of_year", "hour")
KINDS = ("metrics", "dimensions", "filters")
"""Each may stand before a name, as a table does, where the name alone could mean two things."""
Meaning = a.Measure | a.Group | a.Condition


def refuse(reason: str) -> Refusal:
    return Refusal(reason, final=True)


def meanings(definitions: Definitions, name: str, kinds: tuple[str, ...] = KINDS) -> list[Meaning]:
    """The definitions of that name, or else those with that alias. An exact spelling wins."""
    entries = [(kind, entry) for kind in kinds for entry in getattr(definitions, kind).values()]
    key = name_key(name)
    found = (
        [pair for pair in entries if pair[1].name == name]
        or [pair for pair in entries if name_key(pair[1].name) == key]
        or [pair for pair in entries if key in map(name_key, pair[1].aliases)]
    )
    return [_meaning(kind, entry.name) for kind, entry in found]


def _meaning(kind: str, name: str) -> Meaning:
    if kind == "dimensions":
        return Ref(defined=name)
    return a.Metric(name) if kind == "metrics" else a.Named(name)


def time_column(name: str) -> a.Group | None:
    unit = name.casefold().removeprefix("metric_time__")
    unit = "day" if unit == "metric_time" else unit
    if unit in GRAINS:
        return Ref.model_validate({"grain": unit})
    return next((a.Cycle(each) for each in CYCLE_NAMES if each == unit), None)


class Names:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._definitions = schema.definitions

    def meaning(self, column: exp.Column, *, of_rows: bool = False) -> Meaning:
        """With `of_rows`, a dimension or a column wins over a metric of the same name."""
        name, owner = column.name, ".".join(filter(None, (column.db, column.table)))
        if owner.casefold() == "ttgraph.metrics":
            owner = ""
        if owner.casefold() in KINDS and not self._is_column(owner, name):
            found = meanings(self._definitions, name, (owner.casefold(),))
            if found or owner.casefold() != "metrics":
                return found[0] if found else self._unknown(name)
        elif owner:
            return self.rows(owner) if column.is_star else self._column(owner, name)
        found = meanings(self._definitions, name)
        plain = [each for each in found if not isinstance(each, a.Measure)]
        if found and not (of_rows and not plain and self._is_column("", name)):
            return self._in_its_grain(plain[0] if of_rows and plain else found[0])
        return time_column(name) or self._of_dbt(name) or self._bare(name)

    def _in_its_grain(self, found: Meaning) -> Meaning:
        dimension = self._definitions.dimensions.get(getattr(found, "defined", ""))
        is_date = isinstance(found, Ref) and dimension and dimension.grain
        return found.but(grain=dimension.grain) if is_date and dimension else found

    def rows(self, table: str) -> Ref:
        try:
            return Ref(table=find_table(table, self._schema.catalog).name)
        except Mistake as mistake:
            raise refuse(_sentence(mistake)) from None

    def _is_column(self, table: str, name: str) -> bool:
        catalog = self._schema.catalog
        return any(
            t and t.column(name) for t in ([catalog.table(table)] if table else catalog.tables)
        )

    def _column(self, table: str, name: str) -> Ref:
        owner = self._schema.table(self.rows(table).table)
        spelt = [each.name for each in owner.columns if name_key(each.name) == name_key(name)]
        try:
            found = find_column(
                owner.name,
                name if owner.column(name) or not spelt else spelt[0],
                self._schema.catalog,
            )
        except Mistake as mistake:
            raise refuse(_sentence(mistake)) from None
        return Ref(table=found[0], column=found[1])

    def _of_dbt(self, name: str) -> Ref | None:
        """`booking__paid_at__month` is a bucket of the dimension `booking__paid_at`."""
        stem, _, grain = name.rpartition("__")
        found = meanings(self._definitions, stem, ("dimensions",)) if grain in GRAINS else []
        return found[0].but(grain=grain) if found and isinstance(found[0], Ref) else None

    def _bare(self, name: str) -> Ref:
        tables = self._schema.catalog.tables
        found = [(t, c) for t in tables for c in t.columns if name_key(c.name) == name_key(name)]
        found = [pair for pair in found if not pair[0].is_view] or found
        joins = self._schema.joins
        # A key and the columns that point at it hold the same values.
        keys = [(t, c) for t, c in found if not joins.key(t.name, c.name)]
        pointed = {edge.parent for t, c in found if (edge := joins.key(t.name, c.name))}
        if len(keys) == 1 and pointed <= {keys[0][0].name}:
            found = keys
        if len(found) > 1:
            choices = " or ".join(f"{table.bare_name}.{column.name}" for table, column in found[:4])
            raise refuse(f"Several tables have a column {name}. Write {choices}.")
        if found:
            return Ref(table=found[0][0].name, column=found[0][1].name)
        return self.rows(name) if self._schema.catalog.table(name) else self._unknown(name)

    def _unknown(self, name: str) -> Ref:
        for known, reason in self._definitions.unsupported.items():
            if name_key(known) == name_key(name):
                raise refuse(f"{known} cannot be worked out here: {reason}.")
        every = [n for kind in KINDS for n in getattr(self._definitions, kind)]
        shown = {name_key(each): each.replace(" ", "_") for each in (*GRAINS, *CYCLE_NAMES, *every)}
        for table in self._schema.catalog.tables:
            for column in table.columns:
                shown.setdefault(name_key(column.name), f"{table.bare_name}.{column.name}")
        close = [shown[key] for key in get_close_matches(name_key(name), shown, n=3, cutoff=0.5)]
        fix = f"Did you mean {' or '.join(close)}?" if close else "Add it to the definitions."
        raise refuse(f"There is no metric, dimension or column {name}. {fix}")


def _sentence(mistake: Mistake) -> str:
    text = str(mistake)
    return capital(text) if text.startswith(("there", "several")) else text
