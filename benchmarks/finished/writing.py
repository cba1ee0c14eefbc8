"""Writes a finished report for any period, from its own SQL and with no part of ttgraph.

A file in reports/ is YAML settings, a line of `---`, and Markdown as a Jinja template. Everything
that Jinja prints is a figure. The settings' `rows` is a query with a column `day`, over which:

    v(sql, where, when)         one value. `when` is prev, ly, ytd, lytd, ever, or months back
    top(name, sql, n, where)    the first n names with their values
    growth(sql, where, when)    its change in percent, and share(sql, where) its part of the whole
    fixed(x), outside(x)        a number that stays, and one that changes and is not in the data

A line `chart: TITLE` followed by a table is a native chart in Word and PowerPoint.
"""

import re
import sqlite3
import sys
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import jinja2
import yaml

HERE = Path(__file__).parent
FIGURE = re.compile("⟦(.)(.*?)⟧")
"""Its kind is `d` for data, `f` for fixed or `o` for outside."""


class Marked(str):
    kind = "d"


class Case:
    def __init__(self, path, shared, folder):
        head, self.body = path.read_text("utf-8").split("\n---\n", 1)
        self.name, self.settings = path.name.removesuffix(".txt"), yaml.safe_load(head)
        self.data, self.semantics, truth = database(self.settings["database"], shared, folder)
        self.db = sqlite3.connect(f"file:{truth}?mode=ro", uri=True)
        self.db.execute(f"CREATE TEMP TABLE rows AS {self.settings['rows']}")

    def period(self, later=0):
        """Its name, its first day and the day after its last."""
        start, months = self.settings["start"], self.settings.get("months", 1)
        start = add_months(start, later * months)
        name = f"{start:%Y-%m}" if months == 1 else f"{start.year}-Q{(start.month + 2) // 3}"
        return name, start, add_months(start, months)

    def text(self, later=0):
        """As Markdown, with each figure between marks."""
        _, start, end = self.period(later)
        months = self.settings.get("months", 1)

        def rows(select, where, when, rest=""):
            first, last = {
                "prev": (add_months(start, -months), start),
                "ly": (add_months(start, -12), add_months(end, -12)),
                "ytd": (start.replace(month=1), end),
                "lytd": (date(start.year - 1, 1, 1), add_months(end, -12)),
                "ever": (date.min, end),
                "": (start, end),
            }.get(when) or (add_months(end, -1 - when), add_months(end, -when))
            days = f"day >= '{first}' AND day < '{last}'"
            return self.db.execute(f"SELECT {select} FROM rows WHERE {days} AND ({where}) {rest}")

        def v(sql, where="1", when=""):
            return rows(sql, where, when).fetchone()[0] or 0

        def top(name, sql, n=1, where="1", order="DESC"):
            rest = f"GROUP BY 1 ORDER BY 2 {order}, 1 LIMIT {n}"
            return rows(f"{name}, {sql}", where, "", rest).fetchall()

        def marked(kind):
            return lambda value: type("Kind", (Marked,), {"kind": kind})(value)

        environment = jinja2.Environment(
            finalize=lambda value: f"⟦{getattr(value, 'kind', 'd')}{value}⟧",
            trim_blocks=True,
            undefined=jinja2.StrictUndefined,
        )
        environment.filters["n"] = written
        return environment.from_string(self.body).render(
            v=v,
            top=top,
            growth=lambda sql, where="1", when="ly": (
                100 * (v(sql, where) / v(sql, where, when) - 1)
            ),
            share=lambda sql, where, whole="1": 100 * v(sql, where) / v(sql, whole),
            way=lambda change, up="up", down="down": up if change > 0 else down,
            eq=lambda column, value: f"{column} = '" + value.replace("'", "''") + "'",
            fixed=marked("f"),
            outside=lambda value, step=1: marked("o")(round(value + later * step, 2)),
            start=start,
            last=end - timedelta(1),
            back=lambda count: add_months(start, -count),
            one=lambda sql: self.db.execute(
                sql, {"start": start.isoformat(), "end": end.isoformat()}
            ).fetchone()[0],
            **self.settings.get("terms", {}),
        )


def written(value, spec=",.0f", scale=1):
    places = int(spec.partition(".")[2][0])
    near = Decimal(f"{value / scale:.12g}").quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    return format(near or abs(near), spec)


def add_months(day, count):
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, 1)


def database(name, shared, folder):
    """The data for ttgraph, their definitions, and the same as SQLite."""
    if name == "shop":
        from ttgraph.example import write_example

        write_example(folder / name)
    elif name == "superstore":
        truth = folder / "superstore.sqlite"
        if not truth.exists():
            _workbooks_as_sqlite(shared / name / "data", truth)
        return shared / name / "data", shared / name / "semantics.yaml", truth
    elif (HERE.parent / "unseen" / name).is_dir():
        sys.path.insert(0, str(HERE.parent / "unseen"))
        from build import build

        build(name, folder / name)
    else:
        folder = shared
    data = folder / name / f"{name}.sqlite"
    return data, folder / name / "semantics.yaml", data


def _workbooks_as_sqlite(folder, path):
    from openpyxl import load_workbook

    db = sqlite3.connect(path)
    for book in folder.glob("*.xlsx"):
        sheets = load_workbook(book, read_only=True).worksheets
        for sheet in sheets:
            head, *rows = sheet.iter_rows(values_only=True)
            name = sheet.title if len(sheets) > 1 else book.stem
            db.execute(f"CREATE TABLE {name} ({', '.join(f'[{each}]' for each in head)})")
            rows = [[str(v) if isinstance(v, date) else v for v in row] for row in rows]
            db.executemany(f"INSERT INTO {name} VALUES ({','.join('?' * len(head))})", rows)
    db.commit()


def blocks(text):
    """Each heading, paragraph, item, table and chart of simple Markdown."""
    for block in re.split(r"\n\s*\n", text.strip()):
        lines = block.splitlines()
        rows = [[c.strip() for c in line.strip("|").split("|")] for line in lines if line[0] == "|"]
        if rows:
            del rows[1]
            yield (
                ("chart", (lines[0][7:], rows))
                if lines[0].startswith("chart:")
                else ("table", rows)
            )
        elif block[0] == "#":
            yield "heading", (len(block) - len(block.lstrip("#")), block.lstrip("# "))
        else:
            yield from (
                ("item", line[2:]) if line[:2] == "- " else ("text", line) for line in lines
            )


def save(text, path):
    """Write Markdown in the format of `path`."""
    {".md": _markdown, ".docx": _word, ".pptx": _slides}[path.suffix](text, path)


def _markdown(text, path):
    path.write_text(re.sub(r"^chart: .*\n", "", text, flags=re.MULTILINE) + "\n", "utf-8")


def _runs(paragraph, text):
    """Bold parts, and every few characters in a run of their own, as editing leaves them."""
    for at, part in enumerate(text.split("**")):
        for piece in re.findall(".{1,9}", part):
            run = paragraph.add_run()
            run.text, run.font.bold = piece, bool(at % 2) or None


def _chart_data(rows):
    from pptx.chart.data import CategoryChartData

    rows = [[FIGURE.sub(r"\2", cell) for cell in row] for row in rows]
    data = CategoryChartData()
    data.categories = [row[0] for row in rows[1:]]
    for at, name in enumerate(rows[0][1:], 1):
        data.add_series(name, [float(row[at]) for row in rows[1:]])
    return data


def _word(text, path):
    from docx import Document
    from docx.opc.packuri import PackURI
    from docx.opc.part import Part
    from docx.oxml import parse_xml
    from pptx.enum.chart import XL_CHART_TYPE

    document, office = Document(), "http://schemas.openxmlformats.org/"
    for number, (kind, content) in enumerate(blocks(text), 1):
        if kind == "heading":
            _runs(document.add_heading(level=content[0] - 1), content[1])
        elif kind == "table":
            table = document.add_table(len(content), len(content[0]), "Light Grid Accent 1")
            for row, cells in zip(table.rows, content, strict=True):
                for cell, words in zip(row.cells, cells, strict=True):
                    _runs(cell.paragraphs[0], words)
        elif kind == "chart":
            _runs(document.add_paragraph(style="Caption"), content[0])
            xml = _chart_data(content[1]).xml_bytes(XL_CHART_TYPE.COLUMN_CLUSTERED)
            media = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"
            part = Part(
                PackURI(f"/word/charts/chart{number}.xml"), media, xml, document.part.package
            )
            link = document.part.relate_to(part, f"{office}officeDocument/2006/relationships/chart")
            drawing = _DRAWING.format(office=office, number=number, link=link)
            document.add_paragraph().add_run()._r.append(parse_xml(drawing))
        else:
            _runs(document.add_paragraph(style="List Bullet" if kind == "item" else None), content)
    document.save(path)


_DRAWING = """<w:drawing xmlns:w="{office}wordprocessingml/2006/main"><wp:inline
xmlns:wp="{office}drawingml/2006/wordprocessingDrawing"><wp:extent cx="5000000" cy="3000000"/>
<wp:docPr id="{number}" name="Chart"/><a:graphic xmlns:a="{office}drawingml/2006/main">
<a:graphicData uri="{office}drawingml/2006/chart"><c:chart xmlns:c="{office}drawingml/2006/chart"
xmlns:r="{office}officeDocument/2006/relationships" r:id="{link}"/></a:graphicData></a:graphic>
</wp:inline></w:drawing>"""


def _slides(text, path):
    from pptx import Presentation
    from pptx.enum.chart import XL_CHART_TYPE
    from pptx.util import Pt

    deck = Presentation()
    for kind, content in blocks(text):
        if kind == "heading":
            shapes = deck.slides.add_slide(deck.slide_layouts[5 if content[0] > 1 else 0]).shapes
            _runs(shapes.title.text_frame.paragraphs[0], content[1])
            box, top = None, 110
        elif kind == "table":
            size = Pt(40), Pt(top), Pt(640), Pt(20 * len(content))
            table = shapes.add_table(len(content), len(content[0]), *size).table
            for row, cells in zip(table.rows, content, strict=True):
                for cell, words in zip(row.cells, cells, strict=True):
                    _runs(cell.text_frame.paragraphs[0], words)
            box, top = None, top + 20 * len(content) + 20
        elif kind == "chart":
            size, data = (Pt(40), Pt(top), Pt(640), Pt(200)), _chart_data(content[1])
            chart = shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *size, data).chart
            _runs(chart.chart_title.text_frame.paragraphs[0], content[0])
        elif box is None:
            box, top = shapes.add_textbox(Pt(40), Pt(top), Pt(640), Pt(60)).text_frame, top + 80
            _runs(box.paragraphs[0], content)
        else:
            _runs(box.add_paragraph(), content)
    deck.save(path)
