"""Whether two queries gave the same rows."""

from decimal import Decimal

from ttgraph.sources import Result


def comparable(result: Result) -> list[list[object]]:
    """The rows in any order, without the last digits in which two ways to add up differ."""
    rows: list[list[object]] = [
        [float(f"{v:.10g}") if isinstance(v, int | float | Decimal) else v for v in row]
        for row in result.rows
    ]
    return sorted(rows, key=repr)
