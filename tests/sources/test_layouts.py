"""Finding the table in exports and printed sheets. The files in layouts.txt are made up."""

import csv
import io
import re
import zipfile
from datetime import date, datetime
from pathlib import Path

import pytest

from tests.helpers import write
from tests.sources.test_files import book, column, opened, read
from ttgraph import Agent, Settings
from ttgraph.batch import Order, prepare
from ttgraph.errors import InputError
from ttgraph.sources import open_source
from ttgraph.sources.files import layout

_TEXT = Path(__file__).with_name("layouts.txt").read_text(encoding="utf-8")
CASES = {
    name: (content, summed, int(count), float(total))
    for name, summed, count, total, content in re.findall(
        r"=== (.+?) \| (.+?) \| (\d+) \| (\S+)\n((?s:.*?))(?=^=== |\Z)", _TEXT, re.MULTILINE
    )
}
TWO = "Sales\nshop,n\na,1\nb,2\n\nReturns\nstore,back\na,3\nb,4\nc,5\n"


def figures(result, summed):
    at = None if summed == "-" else result.columns.index(summed)
    return len(result.rows), pytest.approx(sum(r[at] or 0 for r in result.rows if at is not None))


@pytest.mark.parametrize("name", CASES)
def test_the_table_is_found_in_a_text_file(name):
    content, summed, *expected = CASES[name]
    assert figures(read(content), summed) == tuple(expected)


@pytest.mark.parametrize("name", [n for n in CASES if not re.search("German|guarded|trailer", n)])
def test_the_table_is_found_in_a_workbook(name):
    content, summed, *expected = CASES[name]
    rows = [
        [
            float(cell) if re.fullmatch(r"-?[\d.]{1,9}", cell) and cell != ".." else cell
            for cell in row
        ]
        for row in csv.reader(io.StringIO(content))
    ]
    assert figures(opened(book(Sheet1=rows)).run("FROM shop"), summed) == tuple(expected)


@pytest.mark.parametrize(
    ("content", "candidates"),
    [
        (TWO, r"A2:B4 \(shop, n\); A7:B10 \(store, back\)"),
        ("a,n,,b,m\nx,1,,x,2\ny,3,,y,4\n,,,z,5\n", r"A1:B3 \(a, n\); D1:E4 \(b, m\)"),
    ],
)
def test_where_it_is_unclear_the_candidates_and_the_setting_are_shown(content, candidates):
    with pytest.raises(InputError, match=candidates) as raised:
        read(content)
    [part] = re.findall(r'source\.ranges: \{"sales\.csv": "(.+?)"\}', str(raised.value))
    assert [row[1] for row in read(content, ranges={"sales.csv": part}).rows][-1] == 5


@pytest.mark.parametrize("part", ["A2:B4", "$a$2:$b$4", "2:4"])
def test_a_range_names_the_table(part):
    assert read(TWO, ranges={"Sales": part}).rows == [["a", 1], ["b", 2]]


def test_a_range_counts_a_sheets_own_columns_and_may_leave_a_sheet_out():
    rows = [[], [None, "age", 10, 20, "note"], [None, "men", 1, 2, "x"]]
    name = book(Ages=rows, Two=list(csv.reader(io.StringIO(TWO))))
    source = opened(name, ranges={"shop.xlsx!Ages": "B2:D", "two": "none"})
    result = source.run("FROM ages")
    assert (result.columns, result.rows) == (["age", "10", "20"], [["men", 1, 2]])
    assert len(source.catalog.tables) == 1


def test_a_wrong_range_is_named():
    with pytest.raises(InputError, match="'top half' is not a range"):
        Settings(source={"ranges": {"a": "top half"}})
    with pytest.raises(InputError, match="nothing in A50"):
        read(TWO, ranges={"sales": "A50"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("day,shop,n\ntbd,a,1\n" + "2024-01-02,b,2\n" * 4, "row 2, column day"),
        ("name,n\nAnn,absent\n" + "Bob,2\n" * 4, "row 2, column n"),
        ("day,shop,n\n" + "2024-01-02,b,2\n" * 4 + "pending,,5\n", "row 6, column day"),
        ("k,a,n\nx,p,1\nx,q,2\nx,All total,3\ny,p,1\ny,All total,7\nz,p,1\n", "row 6"),
        ("Name,Ann\nKind,Savings\n\n" + "2024-01-02,Shop,card,5,100\n" * 50, "no row of column"),
    ],
)
def test_a_row_that_may_be_data_is_never_dropped_in_silence(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_notes_and_totals_are_found_past_the_first_rows(monkeypatch):
    monkeypatch.setattr(layout, "HEAD_ROWS", 5)
    group = "2024-01-02,a,x,1\n" * 6 + ",a,Shop total,6\n"
    result = read("Sales\nday,shop,item,n\n" + group * 3 + "\nPrinted on 1 May,,,\n")
    assert figures(result, "n") == (18, 18)


def test_a_workbook_with_a_slip_in_its_archive_opens():
    path = Path(book(Sheet1=[["item", "n"], ["pen", 2]]))
    content = bytearray(path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            content[entry.header_offset + 10] ^= 1  # its time, which is written twice
    path.write_bytes(content)
    assert opened(path).run("FROM shop").rows == [["pen", 2]]


def test_a_web_page_that_calls_itself_a_workbook_is_read():
    page = """<html><body><table><tr><td colspan=3>账单</td></tr></table><table>
        <tr><th>shop</th><th>day</th><th>n</th></tr>
        <tr><td rowspan=2>A &amp; B</td><td>2024-01-02</td><td>1,200.50</td></tr>
        <tr><td>2024-01-03</td><td>&nbsp;2</td></tr></table></body></html>"""
    rows = opened(write("bill.xls", page)).run("SELECT shop, n FROM bill").rows
    assert rows == [["A & B", 1200.5], ["A & B", 2]]
    with pytest.raises(InputError, match="is XML"):
        opened(write("old.xls", '<?xml version="1.0"?><Workbook></Workbook>'))


def test_a_time_with_an_offset_follows_the_time_zone():
    write("t.csv", "at,n\n2024-06-30T23:30:00-02:00,1\n2024-06-30 23:30:00,1\n")
    for zone, day in [
        (None, datetime(2024, 6, 30, 23, 30)),
        ("Asia/Shanghai", datetime(2024, 7, 1, 9, 30)),
    ]:
        source = open_source("t.csv", Settings(time_zone=zone).source, Path("cache"))
        assert source.run('SELECT "at" FROM t').rows == [[day], [datetime(2024, 6, 30, 23, 30)]]


def test_months_of_statistics_offices_are_dates():
    assert column("2024年6月", "2024年10月", "2024M06") == [date(2024, m, 1) for m in (6, 10, 6)]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_file_of_parameters_keeps_its_text(store, kind):
    rows = write("r.csv", "region,unit,goal,day\nEast,1.10,5%,03/04/2024\nWest,1.20,7%,tbd\n")
    if kind == "xlsx":
        made = pytest.importorskip("openpyxl").Workbook()
        made.active.append(["region", "unit", "goal", "day"])
        made.active.append(["East", 1.1, 0.05, "03/04/2024"])
        made.active["B2"].number_format, made.active["C2"].number_format = "0.00", "0%"
        made.save(rows := Path("r.xlsx"))
    with Agent(**store) as agent:
        jobs, _ = prepare(agent, Order(write("t.md", "{{ revenue }}"), ["region"], rows))
    assert jobs[0].params == {"region": "East", "unit": "1.10", "goal": "5%", "day": "03/04/2024"}
