import pytest

from ttgraph.documents.grammar import Mistake, Tag, read_tag
from ttgraph.documents.marks import find_placeholders
from ttgraph.documents.typed_sql import straightened


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (" revenue in\n the period ", Tag(text="revenue in the period")),
        ("Table : top products", Tag(text="top products", kind="table")),
        ("统计：销售额", Tag(text="销售额", kind="value")),
        ("圖表:各月銷售額", Tag(text="各月銷售額", kind="chart")),
        ("分析：各品类销售额", Tag(text="各品类销售额", kind="text")),
        ("top_country: 销售额最高的国家", Tag(text="销售额最高的国家", hint="top_country")),
        ("Canada: revenue", Tag(text="Canada: revenue")),
        ("orders after 10:30", Tag(text="orders after 10:30")),
        ("周期：开始日期", Tag(parameter="period", detail="开始日期")),
        ("period_end", Tag(parameter="period", detail="end")),
        ("区域：地区名称", Tag(parameter="region", detail="地区名称")),
        ("revenue | currency", Tag(text="revenue", format="currency")),
        ("revenue \\| currency", Tag(text="revenue", format="currency")),
        ("表格：产品｜数量＝１０", Tag(text="产品", kind="table", limit=10)),
        ("products | currency | limit=3", Tag(text="products", format="currency", limit=3)),
        ("revenue\u00a0|\u00a0currency\u200b", Tag(text="revenue", format="currency")),
        ("select the best genre", Tag(text="select the best genre")),
        ("if: growth | >= 1,000", Tag("if", "growth", kind="value", test=(">=", 1000))),
        ("if: .country = “USA”", Tag("if", kind="value", column="country", test=("=", "USA"))),
        ("End If", Tag("end")),
    ],
)
def test_a_placeholder_is_read(body, expected):
    assert read_tag(body) == expected


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT a || currency FROM t",
        "SELECT a ||currency",
        "SELECT flags | 4 FROM t",
        "SELECT 'a | currency'",
        "SELECT x::text FROM t WHERE d < :period_end",
        "SELECT 'O’Brien – “Jr”' -- it’s\nFROM t",
    ],
)
def test_the_authors_sql_is_kept_as_written(sql):
    assert read_tag(f" {sql} ") == Tag(text=sql, is_sql=True)
    assert read_tag(f"value: {sql} | percent").text == sql


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("WHERE c = ‘USA’ OR c = ’UK’", "WHERE c = 'USA' OR c = 'UK'"),
        ("SELECT “Unit Price” – 1", 'SELECT "Unit Price" - 1'),
        ("n = ‘O’’Brien’ AND m = ‘O’Brien’", "n = 'O''Brien' AND m = 'O''Brien'"),
        ("n <> ‘’ AND m = ‘a – b’", "n <> '' AND m = 'a – b'"),
        ("a = 'x’ AND b = 'y'", "a = 'x' AND b = 'y'"),
        ("a = 'x'AND b = 'y'", "a = 'x'AND b = 'y'"),
        ("a = ‘华东’的 b = ‘华北’", "a = '华东'的 b = '华北'"),
        ("a \\|\\| '\\|'", "a || '\\|'"),
    ],
)
def test_sql_typed_in_a_word_processor_is_straightened(typed, meant):
    assert straightened(typed) == meant


def test_a_non_breaking_space_in_an_sql_string_is_a_space():
    assert read_tag("SELECT\u00a0‘United\u00a0Kingdom’").text == "SELECT 'United Kingdom'"


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        (" ", "empty"),
        ("table:", "empty"),
        ("tabel: products", "Write “table:”"),
        ("revenue | curency", "not a format"),
        ("products | limit=ten", "whole number"),
        ("revenue | currency | percent", "two formats"),
        ("if: revenue > 5", "write “| > 5”"),
        ("if: revenue | > lots", "compares numbers"),
        ("chart: .revenue", "one value of the current row"),
    ],
)
def test_a_mistake_says_how_to_fix_it(body, advice):
    with pytest.raises(Mistake) as raised:
        read_tag(body)
    assert advice in str(raised.value)


@pytest.mark.parametrize(
    ("text", "bodies"),
    [
        ("{{a}}{{b}}", ["a", "b"]),
        ("｛｛销售额｝｝", ["销售额"]),
        ("""{{ SELECT '{"a": {"b": 1}}' }} x""", [""" SELECT '{"a": {"b": 1}}' """]),
        ("{{ SELECT '{{1},{2}}' }}", [" SELECT '{{1},{2}}' "]),
        ("{{ select the shop's best }} it's {{ b }}", [" select the shop's best ", " b "]),
        ('{"a": {"b": 1}} {{ c }}', [" c "]),
    ],
)
def test_placeholders_are_found_whole(text, bodies):
    assert [found.body for found in find_placeholders(text)] == bodies
