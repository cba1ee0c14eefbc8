"""A chart that its author styled takes new data from the placeholder in its alt text."""

import io
from datetime import date
from pathlib import Path

import openpyxl
import pptx
import pytest
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE

from tests.documents.deck_helpers import (
    add_chart,
    add_slide,
    charts,
    deck,
    opened,
    saved,
    slides,
    texts,
)
from tests.documents.helpers import MARKETS, NOTHING, fill, template_of
from tests.documents.office_checks import find, parts, rezip
from tests.documents.word_helpers import document, lines, word
from ttgraph.sources.result import Field, Result

THREE = Result(["country", "a", "b", "c"], [["USA", 3, 4, 5], ["Chile", 1, 2, 3]])
LOSS = Result(["country", "profit"], [["USA", 3], ["Chile", -1]])
RATES = {
    "result": Result(["country", "margin"], [["USA", 12.5], ["Chile", 8]]),
    "fields": (Field("Country", "dimension"), Field("Margin", "measure", "percent")),
}
ANSWERS = {"m": MARKETS, "three": THREE, "none": NOTHING, "loss": LOSS, "rates": RATES}
PINK = RGBColor(0xFF, 0x00, 0x99)


def styled(alt, **options):
    made = pptx.Presentation()
    chart = add_chart(add_slide(made, "T"), alt, **options)
    fill_ = chart.plots[0].series[0].format.fill
    fill_.solid()
    fill_.fore_color.rgb = PINK
    return made, chart


def refilled(made):
    [chart] = charts(slides(saved(made), ANSWERS)[0])
    return chart


def test_the_data_change_and_the_look_stays():
    made, chart = styled("{{ m }}", kind=XL_CHART_TYPE.AREA, series=("Old", "Older"))
    chart.chart_title.text_frame.text = "Sales, {{ period }}"
    chart = refilled(made)
    [series] = chart.plots[0].series
    assert chart.chart_type == XL_CHART_TYPE.AREA and series.format.fill.fore_color.rgb == PINK
    assert (series.name, series.values) == ("Revenue", (1200.5, 300, 45.25))
    assert list(chart.plots[0].categories) == ["USA", "Canada", "Chile"]
    assert chart.chart_title.text_frame.text == "Sales, June 2024"
    sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active
    assert sheet["B4"].value == 45.25
    files = parts("out.pptx")
    assert sum(name.endswith(".xlsx") for name in files) == 1
    assert not [name for name in files if name.endswith(".xml") and b"{{" in files[name]]


def test_a_series_keeps_the_look_of_its_name_and_new_ones_get_their_own():
    series = refilled(styled("{{ three }}", series=("B",))[0]).plots[0].series
    colours = {each.name: find(each._element, "c:spPr//@val") for each in series}
    assert colours == {"B": ["FF0099"], "A": ["accent2"], "C": ["accent3"]}


@pytest.mark.parametrize(("highest", "kept"), [(1000, None), (2000, 2000)])
def test_a_fixed_axis_gives_way_only_to_data_that_it_would_cut_off(highest, kept):
    made, chart = styled("{{ chart: m }}")
    chart.value_axis.maximum_scale = highest
    assert refilled(made).value_axis.maximum_scale == kept


def test_two_scales_need_two_axes_and_each_measure_finds_its_own():
    both = {
        "result": Result(
            ["country", "a", "margin", "b"], [["USA", 900, 12, 700], ["Chile", 500, 8, 400]]
        ),
        "fields": (
            RATES["fields"][0],
            Field("A", "measure"),
            RATES["fields"][1],
            Field("B", "measure"),
        ),
    }
    answers = {
        "both": both,
        "two": {
            "result": Result(["c", "a", "margin"], [["x", 900, 1], ["y", 800, 2]]),
            "fields": both["fields"][:3],
        },
    }
    assert "two scales" in fill(saved(styled("{{ both }}")[0]), answers, "out.pptx").gaps["p1"]
    fill(deck({"title": "T", "body": "{{ chart: two }}"}), answers, "combined.pptx")
    made = pptx.Presentation("combined.pptx")
    find(made.slides[0].element, "//p:graphicFrame//p:cNvPr")[0].set("descr", "{{ both }}")
    [chart] = charts(slides(saved(made), answers)[0])
    names = [[s.name for s in plot.series] for plot in chart.plots]
    assert names == [["A", "B"], ["Margin (right axis)"]]


def test_an_axis_of_dates_takes_names():
    chart = refilled(styled("{{ m }}", days=(date(2020, 1, 1), date(2020, 2, 1)))[0])
    assert find(chart.element, "//c:catAx") and not find(chart.element, "//c:dateAx")


def test_a_percent_format_does_not_multiply_a_rate_again():
    made, chart = styled("{{ rates }}")
    chart.value_axis.tick_labels.number_format = "0.0%"
    chart = refilled(made)
    assert chart.plots[0].series[0].values == (12.5, 8)
    assert chart.value_axis.tick_labels.number_format == '0.0"%"'


@pytest.mark.parametrize(
    ("alt", "shown", "gap"),
    [
        ("{{ none }}", "No data", ""),
        ("{{ loss }}", "[not filled: loss]", "below zero"),
        ("{{ three }}", "[not filled: three]", "one measure"),
    ],
)
def test_the_old_data_never_stay_in_place_of_new(alt, shown, gap):
    written = fill(saved(styled(alt, kind=XL_CHART_TYPE.PIE)[0]), ANSWERS, "out.pptx")
    assert texts(opened("out.pptx").slides[0]) == ["T", shown]
    assert gap in "".join(written.gaps.values())
    assert not [name for name in parts("out.pptx") if "chart" in name or "embed" in name]


def word_chart(alt, before="", after=""):
    """A Word template with the chart that `styled` makes, titled by the current row if any."""
    chart = styled("")[1]
    chart.chart_title.text_frame.text = "{{ .country }}" if before else "Sales"
    fill(
        document(before.replace("{", "["), "{{ chart: m }}", after.replace("{", "[")),
        ANSWERS,
        "a.docx",
    )
    files = parts("a.docx")
    body = files["word/document.xml"].decode().replace("[[", "{{")
    body = body.replace(find(files["word/document.xml"], "//wp:docPr/@descr")[0], alt)
    changed = {"word/document.xml": body, "word/charts/chart1.xml": chart.part.blob}
    return rezip("template.docx", files | changed)


def test_a_chart_in_word_takes_new_data_and_is_a_chart_in_other_formats_too():
    template = word_chart("{{ three }}")
    assert template_of(template).placeholders[0].place == "paragraph 2, chart"
    made = word(template, ANSWERS)
    xml = parts("out.docx")["word/charts/chart1.xml"]
    assert find(xml, "//c:ser[1]/c:val//c:v/text()") == ["3", "1"] and b"FF0099" in xml
    assert "{{" not in find(made.element.body, "//wp:docPr/@descr")[0]
    fill(template, ANSWERS, "out.html")
    assert "<svg" in Path("out.html").read_text() or "image/svg" in Path("out.html").read_text()
    assert lines(word(word_chart("{{ none }}"), ANSWERS)) == ["No data"]


def test_each_repetition_of_a_chart_is_its_own():
    word(word_chart("{{ SELECT 3 }}", "{{ each: m }}", "{{ end }}"), ANSWERS | {"SELECT 3": THREE})
    files = parts("out.docx")
    found = [find(files[n], "//c:title//a:t/text()") for n in files if "charts/chart" in n]
    assert sorted(found) == [["Canada"], ["Chile"], ["USA"]]
