"""Holds a run's parameters to the data: each must be a stored value of what it is compared with.

The columns are read from the SQL, so a locked run needs no planner for it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ttgraph.errors import InputError, QueryError
from ttgraph.language import normalise, say
from ttgraph.plans import Declined, Occasion, Query, bind
from ttgraph.queries.planning import Planning
from ttgraph.reading import Request
from ttgraph.semantics import spoken
from ttgraph.sources import Catalog, CatalogKey

if TYPE_CHECKING:
    from sqlglot import exp

MOST_VALUES = 100_000
"""Past this many in a column, a parameter must be spelt as it is stored."""
_NEAREST = 3


@dataclass(frozen=True)
class _Holder:
    """An expression on one table that a parameter is tested against."""

    finding: str
    """SQL for a stored value that equals `:value`."""
    listing: str
    is_text: bool


def matched(
    queries: Iterable[Query], occasion: Occasion, planning: Planning, language: str
) -> tuple[Occasion, list[str]]:
    """`occasion` with each parameter spelt as it is stored, and any warnings.

    A value that is not stored is refused. In a person's own SQL, which may well ask after
    something that has no rows, it is a warning.
    """
    given = {name.casefold(): name for name in occasion.params}
    holders: dict[str, dict[_Holder, None]] = {}
    strict = set()
    for query in queries:
        for inner, binding in query.bindings.items():
            if binding.kind == "param" and (name := given.get(binding.name.casefold())):
                found = _holders(query.sql, inner, planning)
                holders.setdefault(name, {}).update(dict.fromkeys(found))
                if query.reading:
                    strict.add(name)
    params, warnings = dict(occasion.params), []
    for name, found_in in holders.items():
        tested = [holder for holder in found_in if holder.is_text or name in strict]
        if not tested or params[name] is None:
            continue
        stored, nearest = _stored(params[name], tested, occasion, planning)
        if stored is not None:
            params[name] = stored
            continue
        cause = say(language, "no_such_value", name=name, value=params[name])
        fix = say(language, "nearest_values", values=", ".join(nearest)) if nearest else ""
        if name in strict:
            raise InputError(cause, fix or say(language, "check_spelling"))
        warnings.append(f"{cause} {fix}".strip())
    return replace(occasion, params=params), warnings


def lacking(
    requests: Sequence[Request],
    outcomes: Mapping[str, Query | Declined],
    occasion: Occasion,
    planning: Planning,
) -> list[Request]:
    """Those that must be a parameter which was not given: `{{ country }}`, of many countries."""
    found = []
    for request in requests:
        query = outcomes[request.key]
        if request.kind not in (None, "value") or request.hint or not isinstance(query, Query):
            continue
        lists = [field.role for field in query.fields] == ["dimension"] and not query.leans_on
        if lists and _key(request.text) in _names(planning):
            with suppress(QueryError):
                if planning.source.run(query.sql, bind(query, occasion, {}), max_rows=1).truncated:
                    found.append(request)
    return found


def choices(
    name: str, queries: Iterable[Query], occasion: Occasion, planning: Planning, most: int
) -> list[str]:
    """The stored values that a parameter can take, if there are no more than `most`."""
    listings = [
        holder.listing
        for query in queries
        for inner, binding in query.bindings.items()
        if binding.kind == "param" and binding.name.casefold() == name.casefold()
        for holder in _holders(query.sql, inner, planning)
    ]
    if not listings and _key(name) in _names(planning):
        listed = planning.plan(Request(name, name), (), replace(occasion, period=None))
        if isinstance(listed, Query) and [f.role for f in listed.fields] == ["dimension"]:
            listings = [listed.sql]
    for listing in listings[:1]:
        with suppress(QueryError):
            result = planning.source.run(listing, max_rows=most)
            values = {value for [value] in result.rows if value is not None}
            return [] if result.truncated else sorted(map(str, values), key=str.casefold)
    return []


def _names(planning: Planning) -> set[str]:
    """Of every dimension and column, and of a table's one row."""
    given = planning.definitions
    entries = [*given.dimensions.values(), *given.columns.values()]
    names = [name for entry in entries for name in (entry.name, *entry.aliases)]
    for table in planning.source.catalog.tables:
        one = spoken(table.bare_name).removesuffix("s")
        names += [one, *(f"{start} {spoken(c.name)}" for c in table.columns for start in ("", one))]
    return set(map(_key, names))


def _key(value: object) -> str:
    return " ".join(normalise(str(value)).replace("_", " ").split())


def _stored(
    value: Any, holders: Sequence[_Holder], occasion: Occasion, planning: Planning
) -> tuple[Any, list[str]]:
    """The one stored value that `value` names, or None and the nearest ones."""
    source = planning.source
    for holder in holders:
        # An engine refuses to compare a number with text, which only means that it is not stored.
        with suppress(QueryError):
            for [found] in source.run(holder.finding, {"value": value}).rows:
                return (found if isinstance(found, str) else value), []
    spellings: dict[str, set[Any]] = {}
    for holder in holders:
        for [found] in source.run(holder.listing, max_rows=MOST_VALUES).rows:
            if found is not None:
                spellings.setdefault(_key(found), set()).add(found)
    for names in _other_names(str(value), occasion, planning):
        if alike := {found for name in names for found in spellings.get(_key(name), ())}:
            return (alike.pop(), []) if len(alike) == 1 else (None, sorted(map(repr, alike)))
    close = get_close_matches(_key(value), spellings, _NEAREST)
    return None, [str(min(spellings[key], key=str)) for key in close]


def _other_names(text: str, occasion: Occasion, planning: Planning) -> Iterator[list[object]]:
    """What `text` may stand for, surest first. The reader is asked last, as it is slow to start."""
    yield [text]
    given = planning.definitions
    yield [
        stored
        for entry in (*given.dimensions.values(), *given.columns.values())
        for stored, names in getattr(entry, "values", {}).items()
        if _key(text) in map(_key, names)
    ]
    links = planning.planner.link(text, occasion)
    yield [each.value for each in links.values if _key(each.words) == _key(text)]


def _holders(sql: str, parameter: str, planning: Planning) -> tuple[_Holder, ...]:
    return _compared(sql, parameter, planning.source.dialect, CatalogKey(planning.source.catalog))


@lru_cache(maxsize=1024)
def _compared(
    sql: str, parameter: str, dialect: str, catalog_key: CatalogKey
) -> tuple[_Holder, ...]:
    import sqlglot
    from sqlglot import exp

    try:
        tree = sqlglot.parse_one(sql, dialect)
    except (sqlglot.errors.SqlglotError, RecursionError):
        return ()
    found = []
    for mark in tree.find_all(exp.Placeholder):
        test = mark.find_ancestor(exp.Predicate) if mark.name == parameter else None
        if isinstance(test, exp.EQ | exp.NEQ | exp.In):
            other = test.args.get("expression") if test.this.find(exp.Placeholder) else test.this
            # In LOWER(country) = LOWER(:country), it is the column that holds the value.
            other = other if other is None or mark.parent is test else other.find(exp.Column)
            if other is not None and not other.find(exp.Placeholder, exp.AggFunc, exp.Select):
                found += _on_its_table(other, dialect, catalog_key.catalog)
    return tuple(found)


def _on_its_table(tested: "exp.Expr", dialect: str, catalog: Catalog) -> list[_Holder]:
    from sqlglot import exp

    columns, select = list(tested.find_all(exp.Column)), tested.find_ancestor(exp.Select)
    for named in select.find_all(exp.Table) if select and columns else ():
        table = catalog.table(".".join(filter(None, [named.db, named.name])))
        qualifiers = ("", named.alias_or_name.casefold())
        stored = [
            table and table.column(c.name) for c in columns if c.table.casefold() in qualifiers
        ]
        kinds = {column.kind for column in stored if column}
        if len(stored) == len(columns) and all(stored) and not kinds & {"date", "timestamp"}:
            rows = exp.select(tested.copy()).from_(named.copy())
            finding = rows.where(tested.copy().eq(exp.var(":value"))).limit(1)
            return [_Holder(finding.sql(dialect), rows.distinct().sql(dialect), "text" in kinds)]
    return []
