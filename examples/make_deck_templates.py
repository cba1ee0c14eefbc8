"""Make the example shop's PowerPoint templates, in English and Chinese.

    python examples/make_deck_templates.py ttgraph/example

People make such templates in PowerPoint. This script exists so that ours can be made again.
"""

import copy
import io
import sys
import zipfile
from datetime import datetime
from pathlib import Path

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_TICK_MARK
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Pt

from ttgraph.documents.slides.blank import blank_deck

COVER, TITLE_AND_TEXT, TITLE_ONLY = range(3)
SLIDE_NUMBER = 12
# In points: left, top, width and height.
WHOLE, LEFT, RIGHT = (48, 110, 864, 384), (48, 110, 300, 384), (376, 110, 536, 384)
TREND, TILE_HEIGHT, TILE_GAP = (48, 200, 864, 300), 76, 12

ENGLISH = {
    "file": "monthly.pptx",
    "title": "Monthly sales review",
    "period": "{{ period }}",
    "headline": "Revenue was {{ revenue | currency:0 }}, {{ up or down }} "
    "{{ change on last year }}% on last year",
    "tiles": {
        "Orders": "{{ number of orders }}",
        "Active customers": "{{ active customers }}",
        "Average order value": "{{ average order value }}",
        "Gross margin": "{{ gross margin }}",
    },
    "trend": "{{ revenue by month in the last 12 months }}",
    "trend_title": "Revenue in the last 12 months",
    "slides": [
        ("Against budget", "{{ table: revenue vs budget by country, with totals }}"),
        ("Against last year", "{{ table: revenue by country compared with last year | totals }}"),
        ("What changed", "{{ chart: why: revenue }}"),
        ("Products", "{{ text: revenue by category }}", "{{ chart: revenue by category }}"),
        ("The year so far", "{{ table: revenue by category and quarter this year | totals }}"),
    ],
}
CHINESE = {
    "file": "monthly.zh.pptx",
    "title": "销售月报",
    "period": "{{周期}}",
    "headline": "本期销售额{{统计：销售额 | 货币:0}}，"
    "同比{{统计：同比变化方向}}{{统计：同比变化百分比}}%",
    "tiles": {
        "订单数": "{{统计：订单数}}",
        "活跃客户数": "{{统计：活跃客户数}}",
        "客单价": "{{统计：客单价}}",
        "毛利率": "{{统计：毛利率}}",
    },
    "trend": "{{最近12个月各月销售额}}",
    "trend_title": "最近12个月的销售额",
    "slides": [
        ("预算执行", "{{表格：各国家销售额对比预算，含合计}}"),
        ("与上年同期相比", "{{表格：各国家销售额同比 | 合计}}"),
        ("较上月的变化", "{{图表：原因：销售额}}"),
        ("产品", "{{分析：各品类销售额}}", "{{图表：各品类销售额}}"),
        ("年初至今", "{{表格：今年各品类各季度销售额 | 合计}}"),
    ],
}


def empty_deck():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in blank_deck().items():
            archive.writestr(name, content)
    return Presentation(buffer)


def add_slide(deck, layout, title):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    slide.shapes.title.text = title
    if layout != COVER:
        number = copy.deepcopy(slide.slide_layout.placeholders.get(SLIDE_NUMBER).element)
        slide.shapes.title.element.getparent().append(number)
    return slide


def add_tiles(slide, tiles):
    left, top, width, _ = WHOLE
    width = (width - TILE_GAP * (len(tiles) - 1)) / len(tiles)
    for at, (label, figure) in enumerate(tiles.items()):
        box = (left + at * (width + TILE_GAP), top, width, TILE_HEIGHT)
        tile = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *map(Pt, box))
        tile.fill.solid()
        tile.fill.fore_color.theme_color = MSO_THEME_COLOR.BACKGROUND_2
        tile.line.fill.background()
        # Without its style, a shape has no shadow in any program.
        tile.element.remove(tile.element.xpath("p:style")[0])
        tile.text = f"{label}\n{figure}"
        for paragraph, size in zip(tile.text_frame.paragraphs, (13, 26), strict=True):
            paragraph.alignment, font = PP_ALIGN.CENTER, paragraph.runs[0].font
            font.size, font.bold = Pt(size), size > 13
            font.color.theme_color = MSO_THEME_COLOR.TEXT_2 if font.bold else MSO_THEME_COLOR.TEXT_1


def add_trend(slide, words):
    """A chart in a look of our own. Its alt text says which data it gets."""
    data = CategoryChartData(number_format="$#,##0")
    data.categories = ["1", "2", "3"]
    data.add_series(" ", (1, 2, 3))
    frame = slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *map(Pt, TREND), data)
    frame.element.xpath(".//p:cNvPr")[0].set("descr", words["trend"])
    chart = frame.chart
    chart.has_legend, chart.font.size = False, Pt(12)
    chart.chart_title.text_frame.text = words["trend_title"]
    chart.chart_title.text_frame.paragraphs[0].runs[0].font.size = Pt(15)
    chart.value_axis.visible = chart.value_axis.has_major_gridlines = False
    chart.value_axis.minimum_scale = 0
    chart.category_axis.major_tick_mark = XL_TICK_MARK.NONE
    plot = chart.plots[0]
    plot.gap_width, plot.vary_by_categories = 45, False
    plot.series[0].data_labels.show_value = True
    plot.series[0].format.fill.solid()
    plot.series[0].format.fill.fore_color.theme_color = MSO_THEME_COLOR.ACCENT_1


def add_content(deck, title, *placeholders):
    slide = add_slide(deck, TITLE_AND_TEXT, title)
    body = slide.placeholders[1]
    body.text = placeholders[0]
    if placeholders[1:]:
        body.left, body.top, body.width, body.height = map(Pt, LEFT)
        body.text_frame.paragraphs[0].runs[0].font.size = Pt(16)
        box = slide.shapes.add_textbox(*map(Pt, RIGHT)).text_frame
        box.text, box.word_wrap, box.auto_size = placeholders[1], True, MSO_AUTO_SIZE.NONE


def make(words, folder):
    deck = empty_deck()
    add_slide(deck, COVER, words["title"]).placeholders[1].text = words["period"]
    summary = add_slide(deck, TITLE_ONLY, words["headline"])
    add_tiles(summary, words["tiles"])
    add_trend(summary, words)
    for content in words["slides"]:
        add_content(deck, *content)
    properties = deck.core_properties
    properties.title = words["title"]
    properties.created = properties.modified = datetime(2025, 1, 1)
    deck.save(folder / words["file"])


if __name__ == "__main__":
    for language in (ENGLISH, CHINESE):
        make(language, Path(sys.argv[1]))
