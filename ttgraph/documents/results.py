"""A query's rows made ready to show: what its columns mean, and which of its rows are totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ttgraph.charts import infer_fields, with_targets
from ttgraph.documents.answers import within_limit
from ttgraph.documents.tables.columns import GROUPS
from ttgraph.language import Formatter, is_number, read_typed
from ttgraph.plans import Query
from ttgraph.reading import Request
from ttgraph.sources import Field, Result, Source


@dataclass(frozen=True)
class Readied:
    result: Result
    fields: tuple[Field, ...]
    advice: tuple[str, ...] = ()
    """For the author, and not for the document's readers."""


def readied(
    request: Request,
    query: Query,
    params: Mapping[str, Any],
    result: Result,
    source: Source,
    language: str,
) -> Readied:
    formatter = Formatter(language)
    words, advice = formatter.phrases("table_words"), []
    wording = "" if query.source == "explicit" else request.text
    fields = with_targets(query.fields) or infer_fields(result, wording, query.sql)
    result, fields = without_level(result, fields, language)
    if request.totals and not result.levels:
        from ttgraph.documents.tables.own_totals import with_totals

        result = with_totals(query.sql, params, result, fields, source)
        pairs = zip(fields, result.rows[-1], strict=True) if result.levels else ()
        if blank := [f.label for f, value in pairs if value is None and f.role not in GROUPS]:
            advice.append(words["no_total"].format(names=", ".join(blank)))
    if _is_typed_percent(request, result, fields):
        from ttgraph.documents.fractions import holds_fractions

        known = holds_fractions(query.sql, source)
        if known:
            fields = (replace(fields[0], format="fraction"),)
        elif known is None and 0 < abs(value := result.rows[0][0]) < 1:
            shown = formatter.value(value)
            advice.append(words["small_percent"].format(label=fields[0].label, value=shown))
    return Readied(within_limit(request, result), fields, tuple(advice))


def without_level(
    result: Result, fields: Sequence[Field], language: str
) -> tuple[Result, tuple[Field, ...]]:
    """With its `level` column moved to `Result.levels`, and the row of the rest named."""
    if not fields or fields[-1].role != "level" or len(fields) != len(result.columns):
        return result, tuple(fields)
    keys = [at for at, field in enumerate(fields) if field.role in GROUPS]
    levels, rows = [int(row[-1]) for row in result.rows], [row[:-1] for row in result.rows]
    gathered = [(~level, row) for level, row in zip(levels, rows, strict=True) if level < 0]
    # The group that was gathered is the one that has no value in any of these rows.
    unnamed = [
        key
        for bit, key in enumerate(keys)
        if all(row[key] is None and not mask >> bit & 1 for mask, row in gathered)
    ]
    for _, row in gathered if unnamed else ():
        row[unnamed[-1]] = Formatter(language).phrases("table_words")["other"]
    # Sums over all rows would count each total again.
    totals = [] if any(level not in (0, -1) for level in levels) else result.totals[:-1]
    shown = replace(result, columns=result.columns[:-1], rows=rows, totals=totals, levels=levels)
    return shown, tuple(fields[:-1])


def _is_typed_percent(request: Request, result: Result, fields: Sequence[Field]) -> bool:
    """Whether one number that is not known to be a percentage stands before a typed % sign."""
    around = request.surroundings
    if around is None or len(fields) != 1 or len(result.rows) != 1:
        return False
    if fields[0].format not in (None, "number") or not is_number(result.rows[0][0]):
        return False
    return read_typed(around.before, around.after, around.column_label or around.row_label).percent
