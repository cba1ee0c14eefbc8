"""Answering a request for each row of the sections around it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ttgraph.documents import Filled, within_limit
from ttgraph.errors import QueryError
from ttgraph.language import Period, say
from ttgraph.nodes.state import Item, Job, plain, typed
from ttgraph.plans import Binding, Query, bucket_period, read_back
from ttgraph.sources import Field, Result, guard

MOST_ROWS = 20_000
"""Of all the sections around one request, multiplied."""
MOST_QUERIES = 200
"""For a request that can only be asked row by row."""
_NAMED_VALUES = 5
"""How many of the rows a reading names."""

Answers = Mapping[str, Result]
Ask = Callable[[Item, Query, Answers], Item]


@dataclass(frozen=True)
class Row:
    """One current row of each section around a request."""

    names: tuple[Any, ...] = ()
    """The first value of each."""
    answers: dict[str, list[Any]] = field(default_factory=dict)
    """By request: a section's current row, or the first row of an answer inside it."""
    is_total: bool = False

    def value(self, binding: Binding) -> Any:
        values = self.answers.get(binding.name, ())
        return values[binding.column] if binding.column < len(values) else None


@dataclass(frozen=True)
class Rows:
    fields: tuple[Field, ...]
    """What `Row.names` are."""
    by_path: dict[str, Row]
    """A path is the rows' numbers, outermost first, as in `Filled.by_row`."""
    keys: tuple[str, ...]
    """The requests whose answers differ from row to row."""

    def matter_to(self, query: Query) -> bool:
        return any(b.kind == "answer" and b.name in self.keys for b in query.bindings.values())


def sections_of(item: Item, items: Mapping[str, Item]) -> list[Item]:
    """The sections around `item`, outermost first."""
    key = item.request.inside
    return [*sections_of(items[key], items), items[key]] if key else []


def rows_of(item: Item, items: Mapping[str, Item], most_shown: int) -> Rows | None:
    """The rows that `item` is asked for, if it is inside a section."""
    if not item.request.inside:
        return None
    varying = [key for key in item.waits_for if items[key].request.inside]
    fields, rows = list[Field](), {"": Row()}
    for section in sections_of(item, items):
        assert section.filled
        fields += section.filled.of_row(next(iter(rows), "")).fields[:1] or [Field("", "dimension")]
        rows = dict(_below(rows, section.filled, most_shown))
    for path, row in rows.items():
        for key in (key for key in varying if key not in row.answers):
            result = filled.of_row(path).result if (filled := items[key].filled) else None
            row.answers[key] = result.rows[0] if result and result.rows else []
    keys = (*varying, *(section.request.key for section in sections_of(item, items)))
    return Rows(tuple(fields), rows, keys)


def _below(rows: dict[str, Row], section: Filled, most: int) -> Iterator[tuple[str, Row]]:
    count = 0
    for path, row in rows.items():
        result = section.of_row(path).result or Result([], [])
        for at, values in enumerate(result.rows[:most]):
            is_total = row.is_total or bool(result.levels and result.levels[at])
            answers = row.answers | {section.key: values}
            yield f"{path}/{at}", Row((*row.names, values[0]), answers, is_total)
            if (count := count + 1) > MOST_ROWS:
                return


def answered(
    item: Item, query: Query, rows: Rows, answers: Answers, ask: Ask, job: Job, dialect: str
) -> Item:
    """`item` with an answer for each row. `ask` runs one query."""
    language = job.language
    _check_size(rows, MOST_ROWS, language)
    asked = {path: row for path, row in rows.by_path.items() if not row.is_total}
    if any(binding.splits is not None for binding in query.bindings.values()):
        whole, each = _at_once(item, query, asked, answers, ask, job, dialect)
    else:
        _check_size(rows, MOST_QUERIES, language)
        whole, each = _one_by_one(item, query, asked, answers, ask)
    if whole.failed or whole.filled is None:
        return whole
    found = {path: one.filled for path, one in each.items() if one.filled}
    return replace(
        whole,
        query=replace(query, assumes=whole.query.assumes if whole.query else ()),
        filled=gathered(whole.filled, rows, found, language),
        baseline={path: one.baseline for path, one in each.items() if one.baseline} or None,
    )


def row_by_row(item: Item, rows: Rows, answer: Callable[[Row], Filled], language: str) -> Filled:
    """For a host's stage, whose function takes one row at a time."""
    _check_size(rows, MOST_QUERIES, language)
    found = {path: answer(row) for path, row in rows.by_path.items() if not row.is_total}
    first = next(iter(found.values()), Filled(item.request.key, "filled"))
    return gathered(replace(first, reading=""), rows, found, language)


def _check_size(rows: Rows, most: int, language: str) -> None:
    if len(rows.by_path) > most:
        raise QueryError(say(language, "too_many_rows", most=most))


def gathered(whole: Filled, rows: Rows, found: Mapping[str, Filled], language: str) -> Filled:
    """`whole` with the answer of each row, and with all of them as its own result."""
    first = next((each for each in found.values() if each.fields and each.result), None)
    own = first.fields if first else ()
    total = Filled(whole.key, "failed", error=say(language, "row_is_a_total"))
    listed = [
        [*rows.by_path[path].names, *values]
        for path, each in found.items()
        for values in (each.result.rows if each.result and each.fields == own else ())
    ]
    levels = [
        level << len(rows.fields) if level > 0 else level
        for each in found.values()
        if each.result and each.fields == own
        for level in each.result.levels or [0] * len(each.result.rows)
    ]
    moved = (replace(f, of=None if f.of is None else f.of + len(rows.fields)) for f in own)
    fields = (*rows.fields, *moved)
    columns = [f.label for f in rows.fields] + (
        first.result.columns if first and first.result else []
    )
    whole = replace(
        whole,
        query=whole.query and replace(whole.query, fields=fields if whole.query.fields else ()),
        result=Result(columns, listed, levels=levels if any(levels) else []),
        fields=fields,
        row_fields=own,
        text=None,
        chart=None,
        period=None,
        drivers=(),
        figures=tuple(figure for each in found.values() for figure in each.figures),
        warnings=tuple(
            dict.fromkeys(w for each in (whole, *found.values()) for w in each.warnings)
        ),
    )
    return whole.with_rows({path: found.get(path, total) for path in rows.by_path})


def _one_by_one(
    item: Item, query: Query, rows: Mapping[str, Row], answers: Answers, ask: Ask
) -> tuple[Item, dict[str, Item]]:
    """The first row's query, described as that of all rows, and each row's answer."""
    each = {
        path: ask(item, query, {**answers, **{k: Result([], [v]) for k, v in row.answers.items()}})
        for path, row in rows.items()
    }
    no_rows = replace(item, filled=Filled(item.request.key, "filled", query))
    whole = min(each.values(), key=lambda one: not one.failed, default=no_rows)
    if not (filled := whole.filled) or not filled.reading:
        return whole, each
    values = {
        name: list(dict.fromkeys(row.value(binding) for row in rows.values()))
        for name, binding in query.bindings.items()
        if binding.kind == "answer" and binding.name in next(iter(rows.values())).answers
    }
    named = read_back(query, filled.params | {name: _first_few(v) for name, v in values.items()})
    reading = filled.reading.replace(read_back(query, filled.params), named)
    return replace(
        whole, filled=replace(filled, reading=reading, params=filled.params | values)
    ), each


def _first_few(values: Sequence[object]) -> str:
    return ", ".join(map(str, values[:_NAMED_VALUES])) + ", …" * (len(values) > _NAMED_VALUES)


def _at_once(
    item: Item,
    query: Query,
    rows: Mapping[str, Row],
    answers: Answers,
    ask: Ask,
    job: Job,
    dialect: str,
) -> tuple[Item, dict[str, Item]]:
    """The one query for all rows, and its result split among them."""
    splits = {b.splits: b for b in query.bindings.values() if b.splits is not None}
    spread, values = _spread(query, rows, dialect)
    uncut = replace(item, request=replace(item.request, limit=None))
    whole = replace(ask(uncut, spread, {**answers, **values}), request=item.request)
    filled = whole.filled
    if filled is None or filled.result is None:
        return whole, {}
    if filled.result.truncated:
        raise QueryError(say(job.language, "rows_cut", most=len(filled.result.rows)))
    if max(splits) >= len(filled.result.columns):
        raise QueryError(say(job.language, "not_for_each_row"))
    shown = [at for at in range(len(filled.fields)) if not (at in splits and splits[at].hidden)]
    fields = tuple(filled.fields[at] for at in shown)

    def parted(result: Result) -> dict[str, Result]:
        found = defaultdict(list)
        for number, row in enumerate(result.rows):
            found[tuple(_comparable(row[at], dialect) for at in splits)].append(number)
        keys = {
            path: tuple(_comparable(row.value(b), dialect) for b in splits.values())
            for path, row in rows.items()
        }
        return {path: _part(result, found[key], shown, fields) for path, key in keys.items()}

    def period(row: Row) -> Period | None:
        found = [
            bucket_period(row.value(b), grain, job.occasion) for b, grain in buckets if row.value(b)
        ]
        return found[-1] if found else None

    # A stored date is tested like any value. A bucket is only grouped by.
    tested = guard.parameters(query.sql, dialect)
    untested = (b for name, b in query.bindings.items() if name not in tested)
    buckets = [
        (b, g) for b in untested if b.splits is not None and (g := filled.fields[b.splits].grain)
    ]
    earlier = typed(Result, whole.baseline) if whole.baseline else None
    baselines = parted(earlier) if earlier and not (earlier.truncated or buckets) else {}
    each = {}
    for path, part in parted(filled.result).items():
        one = replace(
            filled,
            result=within_limit(item.request, part),
            fields=fields,
            period=period(rows[path]),
        )
        each[path] = replace(
            whole, filled=one, baseline=plain(baselines[path]) if baselines else None
        )
    return whole, each


def _spread(query: Query, rows: Mapping[str, Row], dialect: str) -> tuple[Query, dict[str, Result]]:
    """`query` with a parameter for each value that the rows have, and those values."""
    statement, reading = guard.statement(query.sql, dialect), query.reading
    bindings = {name: b for name, b in query.bindings.items() if b.splits is None}
    values, lists = dict[str, Result](), dict[str, str]()
    for name in query.bindings.keys() & set(statement.names) - bindings.keys():
        found = dict.fromkeys(row.value(query.bindings[name]) for row in rows.values())
        own = {f"{name}_row{n}": v for n, v in enumerate(found, 1) if v is not None}
        values |= {each: Result([], [[value]]) for each, value in own.items()}
        bindings |= {each: Binding("answer", each) for each in own}
        lists[name] = ", ".join(f":{each}" for each in own) or "NULL"
        reading = reading.replace(f"{{{name}}}", _first_few([f"{{{each}}}" for each in own]))

    def listed(text: guard.Statement) -> str:
        return text.joined([lists.get(name, f":{name}") for name in text.names])

    short = query.over_metrics and listed(guard.cut(query.over_metrics, "duckdb"))
    spread = replace(
        query, sql=listed(statement), over_metrics=short, bindings=bindings, reading=reading
    )
    return spread, values


def _comparable(value: Any, dialect: str) -> Any:
    """MySQL puts `usa` and `USA` in one group, and may name it by either."""
    return value.casefold().rstrip() if dialect == "mysql" and isinstance(value, str) else value


def _part(whole: Result, numbers: list[int], shown: list[int], fields: tuple[Field, ...]) -> Result:
    rows = [[whole.rows[number][at] for at in shown] for number in numbers]
    if not rows and not any(field.role in ("dimension", "time") for field in fields):
        # As a query for that row alone would give.
        rows = [[0 if field.counts else None for field in fields]]
    levels = [whole.levels[number] for number in numbers] if whole.levels else []
    return Result([whole.columns[at] for at in shown], rows, levels=levels)
