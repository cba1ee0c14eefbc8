"""Make the example shop's Word templates, in English and Chinese.

    python examples/make_word_templates.py ttgraph/example

People make such templates in Word. This script exists so that ours can be made again and compared.
It needs python-docx.
"""

import sys
from datetime import datetime
from pathlib import Path

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

ACCENT, SOFT, WASH, LINE = "0B4F7C", "5F676E", "F3F6F9", "D9DEE3"
TEXT_WIDTH = Mm(166)
W = nsdecls("w")

ENGLISH = {
    "file": "monthly.docx",
    "title": "Monthly sales review",
    "subtitle": "{{ period: start }} to {{ period: end }}",
    "footer": "Monthly sales review, {{ period }}",
    "tiles": {
        "Revenue": "{{ revenue }}",
        "Orders": "{{ number of orders }}",
        "Average order value": "{{ average order value }}",
        "Gross margin": "{{ gross margin }}",
    },
    "summary": "Revenue was **{{ revenue }}**, against {{ same period last year }} a year earlier: "
    "**{{ direction of the change }} {{ change in percent }}%**. "
    "Orders came from {{ active customers }} customers.",
    "trend": "{{ chart: revenue by month in the last 12 months }}",
    "budget": "Against budget",
    "budget_blocks": [
        "{{ table: revenue vs budget by country, with totals }}",
        "{{ chart: revenue vs budget by month this year }}",
    ],
    "markets": "Markets",
    "leader": "The largest market was **{{ top country by revenue }}**, where sales reached "
    "{{ that country's revenue }}, or {{ its share }}% of the total.",
    "ranking": [
        ["Country", "Revenue", "Units"],
        [
            "{{ each: top 5 countries by revenue, with units }}{{ .country }}",
            "{{ .revenue | currency:0 }}",
            "{{ .units }}{{ end }}",
        ],
    ],
    "products": "Products",
    "product_blocks": [
        "{{ text: revenue by category }}",
        "{{ chart: revenue by category }}",
        "These five products brought in the most:",
        "{{ table: top 5 products by revenue, with units }}",
    ],
    "channels": "Channels",
    "channel_chart": "{{ chart: revenue by channel as a pie }}",
}
CHINESE = {
    "file": "monthly.zh.docx",
    "title": "销售月报",
    "subtitle": "{{周期：开始日期}}至{{周期：结束日期}}",
    "footer": "销售月报：{{周期}}",
    "tiles": {
        "销售额": "{{统计：销售额}}",
        "订单数": "{{统计：订单数}}",
        "客单价": "{{统计：客单价}}",
        "毛利率": "{{统计：毛利率}}",
    },
    "summary": "本期实现销售额**{{统计：销售额}}**美元，上年同期为{{统计：去年同期销售额}}美元，"
    "同比**{{统计：同比变化方向}}{{统计：同比变化百分比}}%**。活跃客户共{{统计：活跃客户数}}位。",
    "trend": "{{图表：最近12个月各月销售额折线图}}",
    "budget": "预算执行",
    "budget_blocks": ["{{表格：各国家销售额对比预算，含合计}}", "{{图表：今年各月销售额对比预算}}"],
    "markets": "市场",
    "leader": "最大的市场是**{{统计：销售额最高的国家}}**，贡献{{统计：该国家销售额}}美元，"
    "占{{统计：该市场占比}}%。",
    "ranking": [
        ["国家", "销售额", "销量"],
        [
            "{{每个：销售额最高的5个国家的销售额和销量}}{{.国家}}",
            "{{.销售额 | 货币:0}}",
            "{{.销量}}{{结束}}",
        ],
    ],
    "products": "产品",
    "product_blocks": [
        "{{分析：各品类销售额}}",
        "{{图表：各品类销售额}}",
        "销售额最高的五个产品如下：",
        "{{表格：销售额最高的5个产品的销售额和销量}}",
    ],
    "channels": "渠道",
    "channel_chart": "{{图表：各渠道销售额饼图}}",
}

TABLE_STYLE = f"""
<w:style {W} w:type="table" w:customStyle="1" w:styleId="Report">
  <w:name w:val="Report"/><w:basedOn w:val="TableNormal"/>
  <w:tblPr><w:tblBorders>
    <w:bottom w:val="single" w:sz="4" w:space="0" w:color="{LINE}"/>
    <w:insideH w:val="single" w:sz="4" w:space="0" w:color="{LINE}"/>
  </w:tblBorders></w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:rPr><w:b/><w:color w:val="FFFFFF"/></w:rPr>
    <w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="{ACCENT}"/></w:tcPr>
  </w:tblStylePr>
</w:style>"""


def set_styles(document):
    styles = document.styles
    kept = ("Normal", "Default Paragraph Font", "Normal Table", "No List")
    for style in list(styles):
        if style.name not in kept:
            style.delete()
    styles.element.append(parse_xml(TABLE_STYLE))
    defaults = styles.element.find(qn("w:docDefaults"))
    fonts = defaults.find(f".//{qn('w:rFonts')}")
    fonts.attrib.clear()
    for script, font in (("ascii", "Calibri"), ("hAnsi", "Calibri"), ("eastAsia", "微软雅黑")):
        fonts.set(qn(f"w:{script}"), font)
    defaults.find(f".//{qn('w:sz')}").set(qn("w:val"), "21")
    defaults.find(f".//{qn('w:lang')}").set(qn("w:eastAsia"), "zh-CN")
    defaults.find(f".//{qn('w:spacing')}").set(qn("w:after"), "120")
    for name, size, colour, bold, before, after in (
        ("Title", 26, ACCENT, True, 0, 0),
        ("Subtitle", 12, SOFT, False, 0, 12),
        ("Heading 1", 15, ACCENT, True, 14, 4),
        ("Footer", 8.5, SOFT, False, 0, 0),
        ("Tile label", 9, SOFT, False, 8, 0),
        ("Tile figure", 17, ACCENT, True, 0, 8),
    ):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, not name.startswith("Tile"))
        style.base_style = styles["Normal"]
        style.font.size, style.font.bold = Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour)
        space(style, before, after).keep_with_next = name != "Footer"


def space(paragraph, before, after):
    layout = paragraph.paragraph_format
    layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1
    return layout


def set_page(document, footer_text):
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Mm(22)
    section.top_margin, section.bottom_margin, section.footer_distance = Mm(18), Mm(20), Mm(10)
    footer = section.footer.paragraphs[0]
    footer.style, footer.text = "Footer", f"{footer_text}\t"
    footer.paragraph_format.tab_stops.add_tab_stop(TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    page = f'<w:fldSimple {W} w:instr=" PAGE "><w:r><w:t>1</w:t></w:r></w:fldSimple>'
    footer._p.append(parse_xml(page))


def add_text(document, text):
    paragraph = document.add_paragraph()
    for number, part in enumerate(text.split("**")):
        paragraph.add_run(part).bold = bool(number % 2) or None
    return paragraph


def add_tiles(document, tiles):
    table = document.add_table(2, len(tiles))
    gap = 'w:val="single" w:sz="48" w:space="0" w:color="FFFFFF"'
    for column, texts in enumerate(tiles.items()):
        for row, style in enumerate(("Tile label", "Tile figure")):
            cell = table.cell(row, column)
            cell.text = texts[row]
            cell.paragraphs[0].style = style
            cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
            if column:
                cell._tc.tcPr.append(parse_xml(f"<w:tcBorders {W}><w:left {gap}/></w:tcBorders>"))
            cell._tc.tcPr.append(parse_xml(f'<w:shd {W} w:val="clear" w:fill="{WASH}"/>'))


def add_ranking(document, rows):
    table = document.add_table(len(rows), len(rows[0]), "Report")
    table.rows[0]._tr.get_or_add_trPr().append(parse_xml(f"<w:tblHeader {W}/>"))
    for row, texts in zip(table.rows, rows, strict=True):
        for column, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.text = text
            layout = space(cell.paragraphs[0], 3, 3)
            layout.alignment = WD_ALIGN_PARAGRAPH.RIGHT if column else None


def make(words, folder):
    document = docx.Document()
    set_styles(document)
    set_page(document, words["footer"])
    document.add_paragraph(words["title"], "Title")
    document.add_paragraph(words["subtitle"], "Subtitle")
    add_tiles(document, words["tiles"])
    add_text(document, words["summary"]).paragraph_format.space_before = Pt(14)
    add_text(document, words["trend"])
    document.add_heading(words["budget"])
    for text in words["budget_blocks"]:
        add_text(document, text)
    document.add_heading(words["markets"])
    add_text(document, words["leader"])
    add_ranking(document, words["ranking"])
    document.add_heading(words["products"])
    for text in words["product_blocks"]:
        add_text(document, text)
    document.add_heading(words["channels"])
    add_text(document, words["channel_chart"])
    # Without this, Word opens the file in its compatibility mode.
    for setting in document.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    properties = document.core_properties
    properties.title, properties.author, properties.comments = words["title"], "", ""
    properties.created = properties.modified = datetime(2025, 1, 1)
    # python-docx starts from a file with a thumbnail and a second copy of its styles.
    for relations in (document.part.rels, document.part.package.rels):
        for id_, relation in list(relations.items()):
            if relation.reltype.endswith(("thumbnail", "stylesWithEffects", "numbering")):
                del relations[id_]
    document.save(folder / words["file"])


if __name__ == "__main__":
    for language in (ENGLISH, CHINESE):
        make(language, Path(sys.argv[1]))
