from datetime import date

import pytest

from ttgraph.charts.fields import infer_fields, result_of
from ttgraph.errors import InputError
from ttgraph.sources.result import Result


def field_of(name, values, wording="", sql=""):
    return infer_fields(Result(["k", name], [["a", value] for value in values]), wording, sql)[1]


@pytest.mark.parametrize(
    ("name", "values", "role", "format", "grain"),
    [
        ("year", [2023, 2024], "time", "year", "year"),
        ("orders_last_year", [2023, 2024], "previous", "integer", None),
        ("CustomerId", [1001, 1002], "dimension", "id", None),
        ("m", ["2024-01", "2024-02"], "time", None, "month"),
        ("d", [date(2024, month, 1) for month in (1, 2, 3)], "time", None, "month"),
        ("day", [date(2024, 6, 1)], "time", None, "day"),
        ("growth_pct", [-3.5], "change", "percent", None),
        ("conversion_rate", [0.2, 0.3], "measure", "number", None),
        ("销售额", [1.5, 2], "measure", "currency", None),
        ("sales_count", [1, 2], "measure", "integer", None),
    ],
)
def test_a_column_is_known_by_its_name_and_values(name, values, role, format, grain):
    field = field_of(name, values)
    assert (field.role, field.format, field.grain) == (role, format, grain)


@pytest.mark.parametrize(
    ("expression", "additive"),
    [
        ("ROUND(SUM(x), 2)", True),
        ("COUNT(*)", True),
        ("AVG(x)", False),
        ("COUNT(DISTINCT x)", False),
        ("SUM(x) / COUNT(*)", False),
        ("SUM(SUM(x)) OVER (ORDER BY k)", False),
    ],
)
def test_the_sql_and_not_the_name_decides_what_adds_up(expression, additive):
    sql = f"WITH g AS (SELECT k, {expression} AS total FROM t GROUP BY k) SELECT k, total FROM g"
    assert field_of("total", [1, 2], sql=sql).additive is additive


def test_without_evidence_nothing_adds_up():
    assert not field_of("temperature", [1, 2]).additive
    assert not field_of("revenue", [1, 2], "average revenue by shop").additive
    assert field_of("revenue", [1, 2]).additive


def test_rows_as_dicts_become_a_result():
    result = result_of([{"code": "007", "sum": "1.50"}, {"code": "8", "sum": 2, "more": 1}])
    assert result.rows == [["007", 1.5, None], ["8", 2, 1]]
    with pytest.raises(InputError, match="not a list of rows"):
        result_of("a,b")
