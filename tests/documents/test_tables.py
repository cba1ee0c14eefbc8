"""The model of a table, and each writer's drawing of it."""

import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from tests.documents.deck_helpers import deck, slides, titles
from tests.documents.helpers import fill, markdown
from tests.documents.word_helpers import document, lines, opened, word
from tests.helpers import write
from ttgraph import Agent
from ttgraph.documents.results import without_level
from ttgraph.documents.tables import NoTable, Options, build_grid, fitted
from ttgraph.language import Formatter
from ttgraph.plans import Query
from ttgraph.sources import Field, Result

EN = Formatter("en", "USD")
SHOP, LEVEL = Field("Shop", "dimension"), Field("Level", "level")
QUARTER = Field("Quarter", "time", grain="quarter")
SALES = Field("Sales", "measure", "currency", additive=True)
COMPARED = (
    SHOP,
    Field("Cost", "measure", "currency", additive=True, when="Jun 2025", better="lower"),
    Field("Cost before", "previous", "currency", of=1, when="Jun 2024"),
    Field("Cost change", "change", "percent", of=1, when="Jun 2024", better="lower"),
    LEVEL,
)
COSTS = [
    ["a", 12000.4, 10000, 20.0, 0],
    ["b", 4500, 5000, -10.0, 0],
    [None, 16500.4, 15000, 10.0, 1],
]
# Two shops in two quarters, with every total, in no order.
CUBE = [
    [None, None, 15, 3],
    ["a", "2025-Q2", 8, 0],
    ["a", None, 12, 2],
    [None, "2025-Q1", 7, 1],
    ["a", "2025-Q1", 4, 0],
    ["b", "2025-Q1", 3, 0],
    ["b", None, 3, 2],
    [None, "2025-Q2", 8, 1],
]


def ready(fields, rows):
    return without_level(Result([field.label for field in fields], rows), fields, "en")


def grid(fields, rows, most=100, formatter=EN, **options):
    return build_grid("", *ready(fields, rows), formatter, most, Options(**options))


def answer(fields, rows):
    result, fields = ready(fields, rows)
    return {"result": result, "query": Query("SELECT", "planner", fields=fields)}


def test_a_comparison_names_its_periods_and_marks_good_and_bad():
    made = grid(COMPARED, COSTS, better="defined")
    assert [(cell.text, cell.span) for cell in made.head[0][:2]] == [("", 1), ("Cost", 3)]
    assert [cell.text for cell in made.head[1]] == ["Shop", "Jun 2025", "Jun 2024", "Change %"]
    assert made.rows == [
        ["a", "$12,000", "$10,000", "+20%\xa0✗"],
        ["b", "$4,500", "$5,000", "-10%\xa0✓"],
        ["Total", "$16,500", "$15,000", "+10%\xa0✗"],
    ]
    assert [row.cells[3].tone for row in made.body] == ["bad", "good", "bad"]
    assert made.remark == ""


def test_nothing_is_judged_where_nobody_said_which_way_is_better():
    assert [row[3] for row in grid(COMPARED, COSTS).rows] == ["+20%", "-10%", "+10%"]


@pytest.mark.parametrize(
    ("values", "format", "texts"),
    [
        ([12.5, 3], None, ["$12.50", "$3.00"]),
        ([2400.75, 1999.5], None, ["$2,401", "$2,000"]),
        ([2400.75, 1999.5], "currency:2", ["$2,400.75", "$1,999.50"]),
        ([50000.5, 2.25, 1], None, ["$50,000.50", "$2.25", "$1.00"]),
    ],
)
def test_decimals_suit_the_size_of_a_column(values, format, texts):
    made = grid((SHOP, SALES), [[str(at), v] for at, v in enumerate(values)], format=format)
    assert [row[1] for row in made.rows] == texts


def test_a_rate_changes_in_points_and_no_change_has_no_sign():
    fields = (SHOP, Field("Change", "change", "points"))
    rows = [["a", 6.04], ["b", 0.1 + 0.2 - 0.3]]
    assert [row[1] for row in grid(fields, rows, better="higher").rows] == ["+6 pp\xa0✓", "0 pp"]


def test_subtotals_follow_their_groups_and_a_nameless_group_is_no_total():
    rows = [["a", "x", 5, 0], [None, "x", 4, 0], ["a", "y", 1, 0]]
    rows += [[None, None, 10, 3], ["a", None, 6, 2], [None, None, 4, 2]]
    made = grid((SHOP, Field("Item", "dimension"), SALES, LEVEL), rows, format="integer")
    assert [(row.kind, *texts) for row, texts in zip(made.body, made.rows, strict=True)] == [
        ("data", "a", "x", "5"),
        ("data", "a", "y", "1"),
        ("subtotal", "a", "Subtotal", "6"),
        ("data", "–", "x", "4"),
        ("subtotal", "–", "Subtotal", "4"),
        ("total", "Total", "", "10"),
    ]


def test_other_comes_last_however_large_it_is():
    rows = [[None, 50, -1], ["a", 9, 0], ["b", 8, 0], [None, 67, 1]]
    assert [row[0] for row in grid((SHOP, SALES, LEVEL), rows).rows] == ["a", "b", "Other", "Total"]


def test_a_total_of_more_than_is_shown_stays_and_says_so():
    made = grid((SHOP, SALES, LEVEL), [["a", 9, 0], ["b", 8, 0], [None, 17, 1]], most=1)
    assert made.rows == [["a", "$9.00"], ["Total", "$17.00"]]
    assert "first 1 of 2 rows" in made.remark and "not the sum of the rows" in made.remark
    assert "not the sum" in grid((SHOP, SALES, LEVEL), [["a", 9, 0], [None, 17, 1]]).remark


def test_a_pivot_has_time_in_order_and_only_the_totals_that_the_result_has():
    fields = (SHOP, QUARTER, SALES, LEVEL)
    made = grid(fields, CUBE, format="integer")
    assert made.header == ["Shop", "Sales · Q1 2025", "Sales · Q2 2025", "Sales · Total"]
    assert made.rows == [["a", "4", "8", "12"], ["b", "3", "–", "3"], ["Total", "7", "8", "15"]]
    plain = grid(fields, [row for row in CUBE if not row[-1]], format="integer", across=1)
    assert plain.rows == [["a", "4", "8"], ["b", "3", "–"]]


def test_with_no_other_group_the_measures_are_the_rows():
    fields = (QUARTER, SALES, Field("Margin", "measure", "percent"))
    made = grid(fields, [["2025-Q1", 5, 10.5], ["2025-Q2", 6, 12]], across=0)
    assert made.rows == [["Sales", "$5.00", "$6.00"], ["Margin", "10.5%", "12.0%"]]


def test_rows_that_meet_in_a_cell_are_never_added():
    with pytest.raises(NoTable, match="one cell"):
        grid((SHOP, QUARTER, SALES), [["a", "2025-Q1", 1], ["a", "2025-Q1", 2]], across=1)


def test_fiscal_quarters_weekdays_and_stored_values_have_the_readers_names():
    fields = (
        Field("季度", "time", grain="quarter", fiscal_year_start=4),
        Field("国家", "dimension", names=(("USA", "美国"),)),
        Field("星期", "dimension", "weekday"),
    )
    rows = [["2024-Q4", "USA", "Monday"], ["2024-01-01", "Chile", "Sunday"]]
    assert grid(fields, rows, formatter=Formatter("zh")).rows == [
        ["2024财年第四季度", "美国", "星期一"],
        ["2024财年第四季度", "Chile", "星期日"],
    ]


@given(st.integers(1, 30), st.integers(1, 4), st.integers(200, 700))
def test_a_fitted_table_keeps_each_cell_under_its_headings(years, measures, points):
    fields = (SHOP, Field("Year", "time", "year", "year"))
    fields += tuple(Field(f"M{n}", "measure", "currency") for n in range(measures))
    rows = [["a", 1990 + y, *(y * 1000 + n for n in range(measures))] for y in range(years)]
    whole = grid(fields, rows, across=1)
    parts = fitted(whole, points, 10)
    shown = [
        pair for p in parts for pair in zip(p.grid.header[1:], p.grid.rows[0][1:], strict=True)
    ]
    assert shown == list(zip(whole.header[1:], whole.rows[0][1:], strict=True))
    assert all(part.size >= 7 and part.grid.rows[0][0] == "a" for part in parts)


def test_every_writer_draws_groups_totals_and_tones():
    outs = [f"out.{suffix}" for suffix in ("md", "html", "docx", "xlsx", "pdf")]
    fill("{{ table: t }}", {"t": answer(COMPARED, COSTS)}, *outs)
    text = Path("out.md").read_text(encoding="utf-8")
    assert "| Shop | Cost · Jun 2025 |" in text and "| **Total** | **16,500** |" in text
    page = html.fromstring(Path("out.html").read_bytes())
    assert page.xpath("//main//th[@colspan=3]/text()") == ["Cost"]
    assert page.xpath("//main//tr[@class='total']/td[contains(@class, 'bad')]")
    table = opened("out.docx").tables[0]
    assert table._tbl.xpath(".//w:gridSpan/@w:val") == ["3"]
    assert len(table._tbl.xpath(".//w:tblHeader")) == 2
    total = table.rows[-1].cells[3].paragraphs[0].runs[0]
    assert total.bold and str(total.font.color.rgb) == "B3261E"
    sheet = openpyxl.load_workbook("out.xlsx").worksheets[0]
    assert list(map(str, sheet.merged_cells.ranges)) == ["B1:D1"]
    assert (sheet["B3"].value, sheet["A5"].value, sheet["A5"].font.b) == (12000.4, "Total", True)
    assert re.fullmatch(r"\+.*✗.*;-.*✓.*;.*", sheet["D3"].number_format)


def test_a_chart_in_a_workbook_is_native_and_reads_its_own_cells():
    shops = answer((SHOP, SALES, LEVEL), [["=a", 2, 0], ["b", 9, 0], [None, 11, 1]])
    fill("{{ chart: s | title=Bob's shops, ranked }}", {"s": shops}, "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").worksheets[0]
    [series] = sheet._charts[0].series
    name, _, cells = series.val.numRef.f.rpartition("!")
    assert name == f"'{sheet.title}'"
    assert [row[0].value for row in sheet[cells.replace("$", "")]] == [9, 2]
    assert b"s shops, ranked" in zipfile.ZipFile("out.xlsx").read("xl/charts/chart1.xml")


def test_the_steps_of_a_why_have_signs_between_their_two_levels():
    result = Result(["s", "v"], [["May", 10], ["a", 5], ["b", -2], ["June", 13]])
    fields = (SHOP, Field("Units", "measure", "integer"))
    grid = build_grid("", result, fields, EN, 9, Options(steps=True))
    assert [row[1] for row in grid.rows] == ["10", "+5\u00a0✓", "-2\u00a0✗", "13"]
    assert [row.bold for row in grid.body] == [True, False, False, True]


def test_only_a_table_that_nothing_introduces_gets_a_caption():
    shops = answer((SHOP, SALES), [["a", 2], ["b", 1]])
    text = "# A\n\n{{ table: one }}\n\n# B\n\nSee:\n\n{{ table: two }}\n\n"
    text += "{{ table: three with totals }}"
    fill(text, dict.fromkeys(["one", "two", "three with totals"], shops), "o.docx", "o.pdf")
    assert [p.text for p in opened("o.docx").paragraphs if p.text] == ["A", "B", "See:", "Three"]


@pytest.mark.parametrize(
    ("words", "caption"),
    [
        ("各店销售额，含合计", "各店销售额"),
        ("sales by shop, with a total row", "Sales by shop"),
        ("shops with their share of total", "Shops with their share of total"),
    ],
)
def test_a_caption_drops_the_whole_request_for_totals_and_nothing_else(words, caption):
    shops = answer((SHOP, SALES), [["a", 2], ["b", 1]])
    fill(f"{{{{ table: {words} }}}}\n\n" * 2, {words: shops}, "o.docx")
    assert [p.text for p in opened("o.docx").paragraphs if p.text] == [caption] * 2


def test_no_line_breaks_between_a_minus_and_its_amount_in_word():
    fill("It was {{ text: t }}", {"t": {"result": 1, "text": "-$5 or -US$6 in 1-2."}}, "o.docx")
    [paragraph] = opened("o.docx").paragraphs
    assert paragraph.text == "It was -$5 or -US$6 in 1-2."
    assert paragraph._p.xml.count("<w:noBreakHyphen/>") == 2


def test_a_repeat_names_its_total():
    shops = answer((SHOP, SALES, LEVEL), [["a", 2, 0], [None, 2, 1]])
    assert markdown("{{ each: s }}{{ .shop }}{{ end }}.", {"s": shops}) == "a and Total.\n"


def report(store, text):
    with Agent(**store) as agent:
        done = agent.report(write("t.md", text), out="o.md")
    return done, Path("o.md").read_text(encoding="utf-8").replace("*", "").splitlines()


def test_the_total_of_an_authors_average_is_the_average_of_all_rows(store):
    sql = (
        "SELECT region, SUM(amount) AS sales, AVG(amount) AS mean, COUNT(DISTINCT product) AS kinds"
        " FROM sales WHERE sale_id <= 4 OR region = 'East' GROUP BY region ORDER BY 1"
    )
    _, lines = report(store, f"{{{{ table: {sql} | totals, mean=number:1, sales=integer }}}}")
    assert lines[2:] == [
        "| East | 265 | 66.3 | 2 |",
        "| West | 51 | 25.3 | 2 |",
        "| Total | 316 | 52.6 | 2 |",
    ]


def test_a_total_that_cannot_be_worked_out_is_blank_and_the_author_is_told(store):
    sql = "SELECT region, COUNT(*) AS n, AVG(amount) AS mean FROM sales GROUP BY 1 HAVING n > 1"
    done, lines = report(store, f"{{{{ table: {sql} | totals }}}}")
    assert lines[-1] == "| Total | 7 |  |"
    assert "total of Mean is left blank" in done.warnings[0]


@pytest.mark.parametrize(
    ("outer", "inner", "total"),
    [
        ("MAX", "SUM(amount)", ""),
        ("SUM", "COUNT(DISTINCT product)", ""),
        ("SUM", "COUNT(*)", "4"),
    ],
)
def test_figures_for_groups_are_totalled_only_if_they_are_sums(store, outer, inner, total):
    groups = f"SELECT region, {inner} AS x FROM sales WHERE sale_id <= 4 GROUP BY 1"
    sql = f"SELECT region, {outer}(x) AS y FROM ({groups}) AS g GROUP BY 1"
    assert report(store, f"{{{{ table: {sql} | totals }}}}")[1][-1] == f"| Total | {total} |"


def test_an_authors_pivot_has_both_totals(store):
    sql = "SELECT region, product, MAX(amount) AS most FROM sales GROUP BY 1, 2 ORDER BY 1"
    _, lines = report(store, f"{{{{ table: {sql} | across=product, totals, integer }}}}")
    assert lines[2:] == [
        "| East | 80 | 160 | 160 |",
        "| West | 41 | 320 | 320 |",
        "| Total | 80 | 320 | 320 |",
    ]


def test_an_option_for_no_column_is_a_gap(store):
    done, _ = report(store, "{{ table: SELECT region, amount FROM sales | across=month }}")
    assert "no single column named month" in done.placeholders[0].error


@pytest.mark.parametrize(("stored", "text"), [("0.1\n0.3", "20%"), ("0.1\n0.3\n-9\n9.4", "0.2%")])
def test_a_typed_percent_sign_scales_only_a_column_of_fractions(store, stored, text):
    data = write("deals.csv", f"discount\n{stored}\n")
    _, lines = report(store | {"data": data, "semantics": None}, "{{ average discount }}%")
    assert lines == [text]


@pytest.mark.parametrize(
    ("template", "text"),
    [
        (
            "Revenue was ${{ a }}, against {{ b }} a year earlier: {{ a }} {{ a }}%.",
            "Revenue was not available, against 5 a year earlier: no data.",
        ),
        (
            "Sales were up {{ a }}% and reached {{ a }}.",
            "Sales were not available and reached n/a.",
        ),
        ("实现销售额{{ a }}万元，同比{{ a }}{{ a }}%。", "实现销售额无数据，同比无数据。"),
    ],
)
def test_a_sentence_with_no_data_still_reads(template, text):
    answers = {"a": None, "b": 5}
    assert markdown(template, answers) == text + "\n"
    assert lines(word(document(template), answers)) == [text]
    assert titles(slides(deck(template), answers)) == [text]
