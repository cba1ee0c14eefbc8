"""A result as words within a sentence: one value, or a short list."""

from ttgraph.documents.answers import MAX_LISTED
from ttgraph.documents.pieces import Gap as Gap
from ttgraph.documents.pieces import cell_text, named_totals
from ttgraph.documents.tables import column_format
from ttgraph.documents.words import listed, say
from ttgraph.language import Formatter, is_number
from ttgraph.sources import Field, Result


def sole_column(result: Result, fields: tuple[Field, ...], format: str | None) -> int | None:
    """The column that a one-row result is about, if that is clear."""
    if len(result.rows) != 1 or result.truncated:
        return None
    if len(fields) == 1:
        return 0
    amounts = [n for n, field in enumerate(fields) if field.role not in ("dimension", "time")]
    if format and len(amounts) == 1 and is_number(result.rows[0][amounts[0]]):
        return amounts[0]
    return None


def as_list(
    result: Result,
    fields: tuple[Field, ...],
    format: str | None,
    formatter: Formatter,
    *,
    strict: bool,
) -> str:
    """`strict` is for a placeholder that asks for one value, where only names may be listed."""
    language = formatter.language
    result, names = named_totals(result, fields, formatter), _leading_names(fields)
    rows = [
        [
            cell_text(v, f, column_format(f, format), formatter)
            for v, f in zip(row, fields, strict=True)
        ]
        for row in result.rows[:MAX_LISTED]
    ]
    if len(result.rows) == 1 and not result.truncated and not names:
        pairs = zip(fields, rows[0], strict=True)
        labelled = [say(language, "labelled", label=f.label, value=text) for f, text in pairs]
        return say(language, "comma").join(labelled)
    tied = all(row[names:] == result.rows[0][names:] for row in result.rows)
    if result.truncated or len(result.rows) > MAX_LISTED or not names or (strict and not tied):
        total = result.row_count or len(result.rows)
        raise Gap(f"It gave {total:,} rows, not one value. Ask for one, or write “table:”.")
    items = [" ".join(row[:names]) for row in rows]
    if not tied:
        details = [say(language, "comma").join(row[names:]) for row in rows]
        items = [
            say(language, "aside", name=name, detail=detail)
            for name, detail in zip(items, details, strict=True)
        ]
    return listed(language, items)


def _leading_names(fields: tuple[Field, ...]) -> int:
    amounts = (n for n, field in enumerate(fields) if field.role not in ("dimension", "time"))
    return next(amounts, len(fields))
