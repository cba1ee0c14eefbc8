"""Tells SQL over `metrics` from the database's own, without parsing either."""

from ttgraph.errors import QueryError
from ttgraph.sources import Catalog, guard


def is_metrics_sql(sql: str, catalog: Catalog) -> bool:
    """If the data have a table called `metrics`, that one wins, and ours is `ttgraph.metrics`."""
    if "metrics" not in sql.casefold():
        return False
    try:
        tokens = guard.tokens(sql, "duckdb")
    except QueryError:
        return False
    words = ["" if token.token_type.name == "STRING" else token.text.casefold() for token in tokens]
    text = f" {' '.join(words)} "
    if " from ttgraph . metrics " in text:
        return True
    is_taken = catalog.table("metrics") or " metrics as ( " in text or " from metrics . " in text
    return not is_taken and (" from metrics " in text or " join metrics " in text)
