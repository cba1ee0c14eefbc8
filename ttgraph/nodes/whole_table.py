"""An answer's table as a file, with all of its rows."""

from ttgraph.documents import Filled, fields_of, file_of_rows, without_level
from ttgraph.errors import InputError
from ttgraph.language import Formatter
from ttgraph.sources import Source

MOST_ROWS = 1_000_000


def table_file(filled: Filled, suffix: str, source: Source, formatter: Formatter) -> bytes:
    """The rows that were shown. If the row limit had cut them, the query is run again."""
    result = filled.result
    if result is None or not result.columns:
        raise InputError("This answer has no table.")
    fields = fields_of(filled, result)
    if result.truncated:
        if filled.query and (result.row_count or 0) <= MOST_ROWS:
            result = source.run(filled.query.sql, filled.params, max_rows=MOST_ROWS)
            result, _ = without_level(result, filled.query.fields, formatter.language)
        if result.truncated:
            raise InputError(f"The table has over {MOST_ROWS:,} rows.", "Ask for fewer.")
    return file_of_rows(result, fields, suffix, formatter)
