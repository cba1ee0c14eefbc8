"""CSV, Excel and Parquet files as people save them."""

import json
import os
import subprocess
import sys
import zipfile
from datetime import date, datetime
from pathlib import Path

import duckdb
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from ttgraph.errors import InputError, QueryError, SourceUnavailable
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source
from ttgraph.sources.files import cleaning, direct, loading, workbook

CLEAN = "day,shop,zip,amount\n2024-01-15,Café,01234,1234.5\n2024-02-03,Nord,20095,-20.25\n"
ROWS = [[date(2024, 1, 15), "Café", "01234", 1234.5], [date(2024, 2, 3), "Nord", "20095", -20.25]]


def opened(data, **settings):
    return open_source(str(data), SourceSettings(**settings), Path("cache"))


def read(content, encoding="utf-8", **settings):
    Path("sales.csv").write_bytes(content.encode(encoding))
    return opened("sales.csv", **settings).run("FROM sales")


def column(*cells, name="x", separator=";", **settings):
    lines = [f'"{cell}"{separator}k' for cell in (name, *cells)]
    return [row[0] for row in read("\n".join(lines), **settings).rows]


def book(name="shop.xlsx", merge=None, **sheets):
    made = pytest.importorskip("openpyxl").Workbook()
    made.remove(made.active)
    for title, rows in sheets.items():
        sheet = made.create_sheet(title)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    made.save(name)
    return name


SAVED = {
    "clean": CLEAN,
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "told separator": "sep=|\n" + CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " , ").replace("é", "e\u0301\u00a0"),
    "titles": "Sales, 2024\nExported:,2024-03-01\n\n" + CLEAN,
    "group names": "When,Where,Where,What\n" + CLEAN,
    "units": CLEAN.replace("amount\n", "amount\n,,,(EUR)\n"),
    "empty rows and columns": CLEAN.replace("\n", ",,\n,,,\n \n"),
    "total": CLEAN + "Total,,,1214.25\n",
    "total beside the first column": CLEAN + ",合计,,1214.25\n",
    "total on top": CLEAN.replace("amount\n", "amount\n,总计,,1214.25\n"),
    "total with no label": CLEAN + ",,,1214.25\n",
    "subtotals": CLEAN.replace("4.5\n", "4.5\n,Café total,,1234.5\n") + "Grand total,,,1214.25\n",
    "notes": CLEAN + "\nFigures are provisional\nSource: the till\n",
    "header again": CLEAN.replace("4.5\n", "4.5\nday,shop,zip,amount\n"),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_rows(way):
    result = read(SAVED[way])
    assert (result.columns, result.rows) == (["day", "shop", "zip", "amount"], ROWS)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *[(e, "华东地区") for e in ("utf-8-sig", "utf-16", "utf-16-le", "gb18030")],
        ("cp1252", "Müller €"),
        ("cp1251", "Это магазин на главной улице который работает каждый день"),
    ],
)
def test_usual_encodings_are_recognised(encoding, text):
    assert read(CLEAN.replace("Café", text), encoding).rows[0][1] == text


@pytest.mark.parametrize("form", ["£{}", "{} €", "€{}", "{}\u00a0€", "¥{}"])
@pytest.mark.parametrize("shop", ["Rent", "Café"])
def test_a_currency_sign_is_not_taken_for_a_letter_of_another_script(form, shop):
    rows = "".join(f"{shop},{form.format(n * 37)}\n" for n in range(1, 30))
    assert read(f"shop,paid\n{rows}", "cp1252").rows[0] == [shop, 37]


def test_an_accent_far_down_the_file_decides_the_encoding():
    content = "shop,n\n" + f"{'a' * 999},1\n" * 300 + "Müller,2\n"
    assert read(content, "cp1252").rows[-1] == ["Müller", 2]


def test_the_encoding_can_be_set():
    Path("sales.csv").write_bytes("shop,n\nŁódź,1\n".encode("cp1250"))
    assert opened("sales.csv", encoding="cp1250").run("FROM sales").rows == [["Łódź", 1]]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,234.50", "($20)", "-$3", "n/a"], [1234.5, -20, -3, None]),
        (["1.234,5 €", "1.000 €", "7-"], [1234.5, 1000, -7]),
        (["1\u00a0234,5", "−2"], [1234.5, -2]),
        (["1,234,567", "12,34,567", "1,200"], [1234567, 1234567, 1200]),
        (["1.2万", "３５元", "1e3"], [12000, 35, 1000]),
        (["12%", "0.5%"], [12, 0.5]),
        (["007", "120"], ["007", "120"]),
        (["12345678901234567890", "1"], ["12345678901234567890", "1"]),
        (["10", "11", "12", "14", "12A"], ["10", "11", "12", "14", "12A"]),
        (["NA", "DE", "NULL", "two\nlines"], ["NA", "DE", None, "two\nlines"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        (["TRUE", "false"], [True, False]),
        (["03/04/2024", "25/04/2024"], [date(2024, 4, 3), date(2024, 4, 25)]),
        (["3/4/24", "4/25/24"], [date(2024, 3, 4), date(2024, 4, 25)]),
        (["03.04.2024", "2024年4月3日", "3-Apr-24", "April 3, 2024"], [date(2024, 4, 3)] * 4),
        (["4/25/2024 12:05 AM", "2024-04-25T00:05:00+02:00"], [datetime(2024, 4, 25, 0, 5)] * 2),
    ],
)
def test_values_as_people_write_them(cells, values):
    assert column(*cells) == values


def test_numbers_are_days_only_in_a_column_named_as_a_date():
    assert column("45306", "20240115", name="OrderDate") == [date(2024, 1, 15)] * 2
    assert column("45306", "20240115", name="update") == [45306, 20240115]


@pytest.mark.parametrize(
    ("cells", "message", "setting", "value"),
    [
        (["03/04/2024"], "source.date_order", {"date_order": "mdy"}, date(2024, 3, 4)),
        (["1.234"], "source.decimal", {"decimal": ","}, 1234),
        (["tbd", "1.5", "2.5", "3.5"], "source.null_values", {"null_values": ["TBD"]}, None),
        (["$5", "€5"], "source.text_columns", {"text_columns": ["sales.x"]}, "$5"),
    ],
)
def test_an_unclear_value_is_named_with_the_setting_that_decides_it(cells, message, setting, value):
    with pytest.raises(InputError, match=r"sales\.csv, row \d, column x") as raised:
        column(*cells)
    assert repr(cells[0]) in str(raised.value)
    assert message in str(raised.value)
    assert column(*cells, **setting)[0] == value


def test_another_column_settles_what_one_leaves_open():
    rows = read("a;b;c;d\n03/04/2024;25/04/2024;1.234;2,5\n").rows
    assert rows == [[date(2024, 4, 3), date(2024, 4, 25), 1234, 2.5]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("d;k\n25/04/2024;a\n04/25/2024;b\n", "row 3.*another way than '25/04/2024'"),
        (CLEAN + "2024-03-01,Smith, John,10115,5\n", "row 4 has more values"),
        (CLEAN + '2024-03-01,"Smith,10115,5\n', "row 4 cannot be read"),
        (CLEAN.split("\n", 1)[1], "no row of column names"),
        ("shop,n\nTotal,3\na,1\nb,2\n", "row 2 is the total of the other rows"),
        ("shop,n\na,1\nb,2\nTotal,9\n", "row 4 is called 'Total' but is not the sum"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_place(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        (
            "firm,n\nShell,4\nTotal,3\nBP,1\n",
            ["firm", "n"],
            [["Shell", 4], ["Total", 3], ["BP", 1]],
        ),
        ("Sales\n\nshop,n\na,1\n\nb,2\n", ["shop", "n"], [["a", 1], ["b", 2]]),
        ("Exported,2024-01-05\n\nshop,n\na,1\n", ["shop", "n"], [["a", 1]]),
        ("a,b\nx,y\n\nz,w\nq,r\n", ["a", "b"], [["x", "y"], ["z", "w"], ["q", "r"]]),
        ("shop,2023,2024\na,1,2\n", ["shop", "2023", "2024"], [["a", 1, 2]]),
        (",n,N\n0,1,2\n", ["column1", "n", "N_2"], [[0, 1, 2]]),
        (
            ",Q1,,Q2,\nk,a,b,a,b\nx,1,2,3,4\n",
            ["k", "Q1 a", "Q1 b", "Q2 a", "Q2 b"],
            [["x", 1, 2, 3, 4]],
        ),
        ("amount\n1,5\n2,25\n", ["amount"], [[1.5], [2.25]]),
        ('song\tn\n"Heroes" live\t1\n', ["song", "n"], [['"Heroes" live', 1]]),
        ("shop,n\n", ["shop", "n"], []),
    ],
)
def test_narrow_and_odd_tables_lose_no_row(content, columns, rows):
    result = read(content)
    assert (result.columns, result.rows) == (columns, rows)


LAST_ROWS = {
    "plain": ("7,2024-05-01,Nord,2.5", True),
    "untidy text": ("7,2024-05-01, Cafe\u0301\u00a0,2.5", True),
    "missing value": ("7,,NULL,NA", True),
    "fraction": ("7.5,2024-05-01,Nord,2.5", False),
    "leading zero": ("007,2024-05-01,Nord,2.5", False),
    "time": ("7,2024-05-01 10:30:00,Nord,2.5", False),
    "not a number": ("7,2024-05-01,Nord,nan", False),
    "empty": (",,,", False),
    "total": (",,Total,37.5", False),
    "total with no label": (",,,37.5", False),
}


@pytest.mark.parametrize("last", LAST_ROWS)
def test_the_quick_way_for_large_files_gives_what_the_careful_way_does(last, monkeypatch):
    row, stays_quick = LAST_ROWS[last]
    content = "id,day,shop,amount\n" + "1,2024-01-01,a,NA\n" + "2,2024-01-02,b,1.5\n" * 25 + row
    careful = read(content)
    monkeypatch.setattr(direct, "SAMPLE_ROWS", 10)
    if stays_quick:
        monkeypatch.delattr(loading, "write_plain")
    assert repr(read(content + "\n", "utf-16" if last == "plain" else "utf-8")) == repr(careful)


@pytest.mark.parametrize(
    ("usual", "last", "stays_quick"),
    [
        ("25/04/2024;-1.234,50 €;$1,200,000", "3/4/2024;7 €;-$5", True),
        ("4/25/2024 1:05 PM;1,5;1,200,000", "3/4/2024 12:00 AM;1.234;3", True),
        ("25/04/2024;1,5;1", "03/04/24;1,5;1", False),
        ("25/04/2024;1,5 万;1,200,000", "25/04/2024;2 万;1.5", False),
        ("01/01/2024;1,5;1", "01/02/2024;(2);1\n01/25/2024;1;1", False),
    ],
)
def test_the_quick_way_reads_local_dates_and_amounts(usual, last, stays_quick, monkeypatch):
    content = "a;b;c\n" + f"{usual}\n" * 12 + last
    careful = read(content)
    monkeypatch.setattr(direct, "SAMPLE_ROWS", 10)
    if stays_quick:
        monkeypatch.delattr(loading, "write_plain")
    assert repr(read(content + "\n")) == repr(careful)


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=30),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["{}", "${}", "{} €", "EUR {}"]),
)
@hypothesis_settings(max_examples=15)
def test_amounts_survive_any_spelling_across_blocks(monkeypatch, cents, marks, form):
    monkeypatch.setattr(cleaning, "BLOCK_CELLS", 8)
    spelt = [f"{abs(n) / 100:,.2f}".translate(str.maketrans(",.", marks)) for n in cents]
    cells = [
        ("({})" if n < 0 else "{}").format(form.format(s))
        for n, s in zip(cents, spelt, strict=True)
    ]
    assert column(*cells) == [n / 100 for n in cents]


def test_a_number_can_stand_for_a_missing_value(monkeypatch):
    monkeypatch.setattr(cleaning, "BLOCK_CELLS", 4)
    assert column("1", "2", "-998", "-999", null_values=["-999"]) == [1, 2, -998, None]


def test_each_sheet_is_a_table_and_keeps_its_numbers():
    rows = [["Sales"], [], ["day", "rate", "zip"], [date(2024, 1, 15), 1.234, "01234"]]
    rows += [["2024-01-16", 2, 20095], ["Total", "=SUM(B4:B5)"]]
    source = opened(book(Sales=rows, Staff=[["name"], ["Ann"]], Empty=[]))
    assert [table.name for table in source.catalog.tables] == ["Sales", "Staff"]
    expected = [[date(2024, 1, 15), 1.234, "01234"], [date(2024, 1, 16), 2, "20095"]]
    assert source.run("FROM sales").rows == source.run("FROM shop_sales").rows == expected


def test_a_merged_label_belongs_to_each_of_its_rows():
    name = book(merge="A2:A3", Sheet1=[["region", "n"], ["East", 1], [None, 2]])
    assert opened(name).run("FROM shop").rows == [["East", 1], ["East", 2]]


@pytest.mark.parametrize("cell", ["#DIV/0!", "=A2*2"])
def test_an_error_or_an_uncalculated_cell_is_never_read_as_empty(cell):
    name = book(Sheet1=[["k", "n"], ["a", 1.5], ["b", 2], ["c", 3], ["d", cell]])
    with pytest.raises(InputError, match="row 5, column n") as raised:
        opened(name)
    assert cell in str(raised.value)


def test_a_workbook_past_the_limits_is_refused_before_it_is_loaded(monkeypatch):
    made = pytest.importorskip("openpyxl").Workbook()
    made.active["A1"] = made.active["XFD1048576"] = "x"
    made.save("stray.xlsx")
    with pytest.raises(InputError, match="stray cells"):
        opened("stray.xlsx")
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1_000)
    with zipfile.ZipFile("packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2_000)
    with pytest.raises(InputError, match="unpacks to over"):
        opened("packed.xlsx")


def test_a_folder_mixes_formats_and_shows_nothing_else():
    folder = Path("it's [new] year=1")
    folder.mkdir()
    duckdb.execute("COPY (SELECT 'Nord' AS shop, 3 AS staff) TO 'shops.parquet'")
    Path("shops.parquet").replace(folder / "shops.parquet")
    (folder / "Sales 2024.CSV").write_text(CLEAN, encoding="utf-8")
    book(folder / "goals.xlsx", Export=[["shop", "goal"], ["Nord", 9]])
    for ignored in ("~$goals.xlsx", "._shops.parquet", "private.txt"):
        (folder / ignored).write_text("x\n1\n")
    source = open_source(str(folder), SourceSettings(), folder / "cache")
    assert [table.name for table in source.catalog.tables] == ["Sales 2024", "goals", "shops"]
    sql = 'FROM shops JOIN goals USING (shop) SEMI JOIN "Sales 2024" USING (shop)'
    assert source.run(sql).rows == [["Nord", 3, 9]]
    Path("private.csv").write_text("x\n1\n")
    with pytest.raises(QueryError, match="refused"):
        source.run("FROM 'private.csv'")


def test_a_folder_without_data_says_so(tmp_path):
    with pytest.raises(InputError, match="holds no CSV"):
        opened(tmp_path)


def test_a_file_is_read_once_until_it_changes(monkeypatch):
    path = Path("sales.csv")
    read("n\n1\n")
    with monkeypatch.context() as patch:
        patch.delattr(loading, "load")
        source = opened(path)
        assert source.run("FROM sales").rows == [[1]]
    before = path.stat()
    path.write_text("m\n2\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert source.run("FROM sales").rows == [[2]]
    assert source.catalog.table("sales").column("m")
    assert len(list(Path("cache").rglob("*.parquet"))) == 1
    path.unlink()
    with pytest.raises(SourceUnavailable, match=r"sales\.csv"):
        source.run("FROM sales")


@pytest.mark.parametrize("damage", ["copy", "record", "version"])
def test_a_damaged_or_foreign_cache_is_made_again(damage):
    read(CLEAN)
    (record,), (copy,) = Path("cache").rglob("tables.json"), Path("cache").rglob("*.parquet")
    if damage == "version":
        record.write_text(json.dumps(json.loads(record.read_text()) | {"version": 99}))
    else:
        (copy if damage == "copy" else record).write_text("{")
    assert opened("sales.csv").run("FROM sales").rows == ROWS
    assert not copy.exists()


def test_processes_share_one_cache():
    Path("sales.csv").write_text("n;k\n" + "1,5;a\n" * 2_000)
    script = """
import pathlib
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source
source = open_source("sales.csv", SourceSettings(), pathlib.Path("cache"))
print(source.run("SELECT SUM(n) FROM sales").rows)
"""
    runs = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) for _ in "ab"]
    assert [run.communicate()[0].strip() for run in runs] == [b"[[3000.0]]"] * 2
    assert len(list(Path("cache").rglob("*.parquet"))) == 1


def test_a_workbook_keeps_the_leading_zeros_that_it_shows():
    made = pytest.importorskip("openpyxl").Workbook()
    for row in (["zip", "amount"], [1234, 5], [20095, 6]):
        made.active.append(row)
    for cell in made.active["A"]:
        cell.number_format = "00000"
    made.save("zips.xlsx")
    assert opened("zips.xlsx").run("FROM zips").rows == [["01234", 5], ["20095", 6]]
