import io
import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import openpyxl
import pytest
from lxml import etree
from PIL import Image

from ttgraph.charts import fonts
from ttgraph.charts.choose import choose_chart
from ttgraph.charts.office import chart_part
from ttgraph.charts.picture import missing_font, render
from ttgraph.charts.spec import PALETTE
from ttgraph.language.formats import Formatter
from ttgraph.sources.result import Result

AWKWARD = ["R&B/Soul", "<none>", "=1+1", r"$\frac{$"]
KINDS = ["bar", "line", "pie", "grouped", "stacked", "scatter"]
# The order of children in ECMA-376's dml-chart.xsd, for the elements that are written.
AXIS = (
    "axId scaling delete axPos majorGridlines title numFmt majorTickMark minorTickMark tickLblPos"
)
ORDER = {
    "chartSpace": "date1904 roundedCorners chart spPr txPr externalData",
    "chart": "title autoTitleDeleted plotArea legend plotVisOnly dispBlanksAs",
    "barChart": "barDir grouping varyColors ser gapWidth overlap axId",
    "lineChart": "grouping varyColors ser marker axId",
    "pieChart": "varyColors ser firstSliceAng",
    "scatterChart": "scatterStyle varyColors ser axId",
    "ser": "idx order tx spPr invertIfNegative marker dPt dLbls cat val xVal yVal smooth",
    "dLbls": "dLbl numFmt spPr txPr dLblPos showLegendKey showVal showCatName showSerName "
    "showPercent showBubbleSize separator showLeaderLines",
    "scaling": "orientation max min",
    "catAx": f"{AXIS} spPr txPr crossAx crosses auto lblAlgn lblOffset tickLblSkip noMultiLvlLbl",
    "valAx": f"{AXIS} spPr txPr crossAx crosses crossBetween majorUnit",
}


def spec_of(kind):
    width = 2 if kind in ("bar", "pie") else 3
    rows = [[name, 9 - at, at + 1][:width] for at, name in enumerate(AWKWARD)]
    result = Result(["genre", "units", "orders"][:width], rows)
    spec = choose_chart(f"{kind} chart of sales", result, (), Formatter("en"))
    assert spec.kind == kind
    return spec


def chinese():
    result = Result(["地区", "销量"], [["华东", 12], ["华北", -3]])
    return choose_chart("柱状图", result, (), Formatter("zh_CN"))


def texts_of(spec):
    return [node.text for node in etree.fromstring(render(spec, "svg")).iter("{*}text")]


@pytest.mark.parametrize("kind", KINDS)
def test_labels_stay_exact_text_in_both_pictures(kind):
    spec = spec_of(kind)
    assert set(AWKWARD) <= set(texts_of(spec))
    picture = Image.open(io.BytesIO(render(spec, "png"))).convert("RGB")
    assert tuple(bytes.fromhex(PALETTE[0])) in {c for _, c in picture.getcolors(1 << 20)}


@pytest.mark.parametrize("kind", KINDS)
def test_a_word_chart_is_in_schema_order_and_matches_its_workbook(kind):
    xml, workbook = chart_part(spec_of(kind))
    root = etree.fromstring(xml)
    for node in root.iter(*(f"{{*}}{name}" for name in ORDER)):
        order = ORDER[etree.QName(node).localname].split()
        places = [order.index(etree.QName(child).localname) for child in node]
        assert places == sorted(places)
    sheet = openpyxl.load_workbook(io.BytesIO(workbook))["Sheet1"]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    for formula in root.iter("{*}f"):
        cells = sheet[formula.text.removeprefix("Sheet1!").replace("$", "")]
        held = [row[0].value for row in cells] if isinstance(cells, tuple) else [cells.value]
        assert [node.text for node in formula.getnext().iter("{*}v")] == list(map(str, held))


def test_chinese_labels_and_a_minus_sign_are_readable():
    assert {"华东", "华北", "-3"} <= set(texts_of(chinese()))
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        assert render(chinese(), "png").startswith(b"\x89PNG")


def test_one_line_names_the_font_to_install(monkeypatch):
    monkeypatch.setattr(fonts, "_characters_of", lambda path: frozenset(map(chr, range(128))))
    assert "Install Noto Sans CJK" in missing_font(chinese())
    assert missing_font(spec_of("bar")) is None


def test_threads_draw_the_same_picture_and_leave_matplotlib_alone():
    before, spec = dict.copy(matplotlib.rcParams), spec_of("bar")
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: render(spec, "png"), range(4)))) == 1
    assert dict.copy(matplotlib.rcParams) == before
