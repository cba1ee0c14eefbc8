import shutil
import subprocess
from datetime import date
from pathlib import Path

import lxml.html
import openpyxl
import pytest
from PIL import Image

from tests.documents.helpers import MARKETS, fill
from tests.documents.word_helpers import (
    cells,
    document,
    footnote_reference,
    heading,
    lines,
    opened,
    paragraph,
    run,
    table,
)
from ttgraph.errors import InputError, RunError
from ttgraph.plans.query import Query
from ttgraph.sources.result import Result

AWKWARD = ["R&B/Soul", "<none>", "=1+1", "<script>x</script>", '#panic("a") $x$ \\', "007"]
ANSWERS = {
    "a": {
        "result": 412,
        "reading": "Orders in June",
        "params": {"period_start": date(2024, 6, 1)},
        "ran_at": "2024-07-05T09:00:00",
        "query": Query("SELECT 1 < 2", "locked", approved_by="Ana"),
    },
    "m": MARKETS,
    "odd": Result(["name", "n"], [[text, 1] for text in AWKWARD]),
    "bad": RunError("no such table"),
}
REPORT = """---
author: Ana
---
# Review, {{ period }}

![Logo](logo.png) ![Not a picture](template.md)

We took **{{ a }}** orders, see [the list](https://example.com/{{ period }}). {{ bad }}

{{ chart: m }}

{{ table: odd }}

## Markets

| | Orders |
|-|-|
| Peru | {{ a }} |

1. First
   - inner {{ a }}

> Quoted

<div title="{{ period }}">Own {{ a }}</div>
"""


def report(*outs, **settings):
    Image.new("RGB", (96, 48)).save("logo.png")
    return fill(REPORT, ANSWERS, *outs, **settings)


def page():
    return lxml.html.parse("out.html").getroot()


def test_html_is_one_file_with_no_script():
    report("out.html")
    root = page()
    assert root.findtext(".//title") == "Review, June 2024"
    assert not root.xpath("//script | //link")
    assert root.xpath("//img/@src")[0].startswith("data:image/png")
    assert root.xpath("//img/@src")[1] == "template.md"
    assert len(root.xpath("//figure/svg")) == 1 and "Ana" not in root.find(".//main").text_content()
    assert root.xpath("(//table)[1]//td[1]/text()") == AWKWARD
    assert root.xpath("//ol/li/ul/li")[0].text_content() == "inner 412"
    assert root.xpath("//div/@title") == ["June 2024"]
    assert "https://example.com/June%202024" in root.xpath("//a/@href")


def test_each_figure_in_html_links_to_its_source():
    report("out.html")
    root = page()

    def source_of(path):
        return root.get_element_by_id(root.xpath(path)[0].get("href")[1:]).text_content()

    wanted = (
        "Orders in June",
        "SELECT 1 < 2",
        "period_start = 2024-06-01",
        "Ana",
        "09:00",
        "Rows1",
    )
    assert all(text in source_of("//strong/a") for text in wanted)
    assert "no such table" in source_of("//a[mark]")
    assert "Canada300.00" in source_of("//figure[svg]//a")


def test_html_can_be_sent_without_its_sql():
    report("out.html", html_sources=False)
    assert "SELECT" not in Path("out.html").read_text() and "412" in page().text_content()


def test_a_strangers_template_gets_no_file_from_this_machine():
    report("out.html", untrusted=Path())
    assert page().xpath("//img/@src")[0] == "logo.png"
    with pytest.raises(InputError, match="uploaded Word template"):
        fill(document("{{ a }}"), ANSWERS, "out.pdf", untrusted=Path())


def test_a_click_in_a_browser_shows_the_source():
    playwright = pytest.importorskip("playwright.sync_api")
    report("out.html")
    with playwright.sync_playwright() as driver:
        program = shutil.which("chromium") or driver.chromium.executable_path
        if not Path(program).exists():
            pytest.skip("needs Chromium")
        tab = driver.chromium.launch(executable_path=program).new_page()
        tab.goto(Path("out.html").absolute().as_uri())
        panel = tab.locator(".source:visible")
        assert panel.count() == 0
        tab.click("strong a")
        assert "Orders in June" in panel.inner_text()
        panel.locator(".close").click()
        assert panel.count() == 0


def test_bold_that_ends_in_chinese_punctuation_is_bold():
    fill("**订单数：**{{ a }}笔，\n很好。", ANSWERS, "out.html")
    assert page().xpath("//main/p/strong/text()") == ["订单数："]
    assert page().find(".//main/p").text_content() == "订单数：412笔，很好。"


def test_markdown_gets_its_charts_as_files_beside_it():
    report("my june.md")
    assert "](my%20june-chart-1.svg)" in Path("my june.md").read_text()
    assert "USA" in Path("my june-chart-1.svg").read_text()


def test_markdown_becomes_a_word_document_with_real_styles():
    report("out.docx")
    made = opened("out.docx")
    styles = {p.text: p.style.name for p in made.paragraphs}
    assert styles["Review, June 2024"] == "Heading 1" and styles["Quoted"] == "Quote"
    assert styles["inner 412"] == "List Paragraph" and "Own 412" in lines(made)
    sentence = next(p for p in made.paragraphs if "orders" in p.text)
    assert [r.text for r in sentence.runs if r.bold] == ["412"]
    assert sentence.hyperlinks[0].url == "https://example.com/June%202024"
    assert [row[0] for row in cells(made.tables[0])[1:]] == AWKWARD
    assert len(made.inline_shapes) == 2 and made.inline_shapes[0].width.inches == pytest.approx(
        1, 0.01
    )


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_markdown_becomes_a_pdf_with_no_other_program():
    report("out.pdf", libreoffice="nowhere")
    text = subprocess.check_output(["pdftotext", "out.pdf", "-"], text=True)
    wanted = ["Review, June 2024", "We took 412 orders", "[not filled: bad]", "Canada", *AWKWARD]
    assert [words for words in wanted if words not in text] == []


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_a_chinese_pdf_has_its_text_or_says_which_font_to_install():
    regions = Result(["区域", "销售额"], [["华东", 12], ["华北", -3]])
    written = fill("# 销售月报\n\n{{图表：甲}}", {"甲": regions}, "out.pdf")
    text = subprocess.check_output(["pdftotext", "out.pdf", "-"], text=True)
    shown = all(words in text for words in ("销售月报", "华北", "-3"))
    assert any("Install Noto Sans CJK" in warning for warning in written.warnings) or shown


def test_excel_keeps_text_as_text_and_numbers_as_numbers():
    report("out.xlsx", max_table_rows=2)
    book = openpyxl.load_workbook("out.xlsx")
    assert book.sheetnames == ["M", "Odd", "Markets", "Figures", "Sources"]
    assert [(c.value, c.data_type) for c in book["Odd"]["A"][1:]] == [(t, "s") for t in AWKWARD]
    assert (book["M"]["B2"].value, book["M"]["B2"].number_format) == (1200.5, "#,##0.00")
    assert list(book["Markets"].values)[1] == ("Peru", 412)
    assert ("bad", None, "[not filled: bad]") in book["Figures"].values
    assert "SELECT 1 < 2" in list(book["Sources"].values)[1]


def test_excel_keeps_dates_long_ids_and_scaled_values_right():
    rows = Result(["day", "card_id"], [[date(2024, 6, 3), 4000123412341234567]] * 2)
    text = "{{ table: a/b }} {{ table: a?b }}\n\n| | 销售额（万元） |\n|-|-|\n| 甲 | {{ n }} |"
    fill(text, {"a/b": rows, "a?b": rows, "n": 120_000}, "out.xlsx")
    first, second, authored = openpyxl.load_workbook("out.xlsx").worksheets[:3]
    assert (first.title, second.title) == ("A b", "A b (2)")
    assert (first["A2"].value.date(), first["B2"].value) == (
        date(2024, 6, 3),
        "4000123412341234567",
    )
    assert authored["B2"].value == "12"


def test_a_word_template_gives_html_markdown_and_excel_too():
    bullet = '<w:pStyle w:val="ListBullet"/>'
    template = document(
        heading("Review"),
        paragraph("We took ", run("{{ a }} orders", "<w:b/>"), " *net*.", footnote_reference(1)),
        paragraph("{{ each: m | limit=2 }}{{ .country }}{{ end }}", look=bullet),
        table(["Market", "Orders"], ["Peru", "{{ a }}"]),
        footnotes=["Of {{ a }}."],
    )
    fill(template, ANSWERS, "out.html", "out.md", "out.xlsx")
    assert Path("out.md").read_text() == (
        "# Review\n\nWe took **412 orders** \\*net\\*.<sup>1</sup>\n\n- USA\n- Canada\n\n"
        "| Market | Orders |\n| --- | --- |\n| Peru | 412 |\n\n<sup>1</sup> Of 412.\n"
    )
    assert [li.text_content() for li in page().iter("li")] == ["USA", "Canada", "Of 412."]
    assert page().xpath("//th/text()") == ["Market", "Orders"]
    assert openpyxl.load_workbook("out.xlsx")["Review"]["B2"].value == 412
