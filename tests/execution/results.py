from decimal import Decimal

import pytest

on_every_engine = pytest.mark.parametrize("engine", ["sqlite", "duckdb", "postgres", "mariadb"])


def figures(report):
    """Each placeholder's one value, or its rows, or None for a gap."""
    return [_figure(each) for each in report.placeholders]


def _figure(placeholder):
    if placeholder.status != "answered":
        return None
    rows = [[float(v) if isinstance(v, Decimal) else v for v in row] for row in placeholder.rows]
    return rows[0][0] if len(rows) == len(placeholder.columns) == 1 else rows
