"""Decks made and read by python-pptx, which our writer does not use for slides."""

from pathlib import Path

import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Pt

from tests.documents.helpers import fill
from tests.documents.office_checks import assert_valid, checked_parts, find, unique

PLACE = (Pt(60), Pt(130), Pt(600), Pt(340))


def add_slide(made, title="", body=None, *, boxes=(), notes=None):
    slide = made.slides.add_slide(made.slide_layouts[5 if body is None else 1])
    slide.shapes.title.text = title
    if body is not None:
        slide.placeholders[1].text = body
    for at, text in enumerate(boxes):
        slide.shapes.add_textbox(Pt(60), Pt(480 + 20 * at), Pt(400), Pt(20)).text_frame.text = text
    if notes:
        slide.notes_slide.notes_text_frame.text = notes
    return slide


def add_table(slide, *rows):
    table = slide.shapes.add_table(len(rows), len(rows[0]), *PLACE[:3], Pt(30 * len(rows))).table
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return table


def add_chart(slide, alt, kind=XL_CHART_TYPE.COLUMN_CLUSTERED, series=("Old",), days=("x", "y")):
    data = CategoryChartData()
    data.categories = days
    for name in series:
        data.add_series(name, [777] * len(days))
    frame = slide.shapes.add_chart(kind, *PLACE, data)
    find(frame.element, ".//p:cNvPr")[0].set("descr", alt)
    return frame.chart


def saved(made, name="template.pptx"):
    made.save(name)
    return Path(name)


def deck(*slides):
    """Each slide is a title, or a dict of `add_slide`'s arguments."""
    made = pptx.Presentation()
    for slide in slides:
        add_slide(made, **({"title": slide} if isinstance(slide, str) else slide))
    return saved(made)


def opened(path, template=None):
    """The deck, once it has passed the checks that PowerPoint makes before it opens a file."""
    files = checked_parts(path)
    assert_valid(path, template)
    made = pptx.Presentation(path)
    unique(find(made.element, "//p:sldId/@id"))
    assert sum(name.startswith("ppt/slides/s") for name in files) == len(made.slides)
    for slide in made.slides:
        ids = find(slide.element, "//p:cNvPr/@id")
        unique(ids)
        assert set(find(slide.element, "//@spid")) <= set(ids)
        if slide.has_notes_slide:
            [owner] = [
                r for r in slide.notes_slide.part.rels.values() if r.reltype.endswith("slide")
            ]
            assert owner.target_part is slide.part
    return made


def slides(template, answers, **options):
    fill(template, answers, "out.pptx", **options)
    is_deck = str(template).endswith((".pptx", ".potx"))
    return list(opened("out.pptx", template if is_deck else None).slides)


def titles(shown):
    return [slide.shapes.title.text if slide.shapes.title else None for slide in shown]


def texts(slide):
    return [shape.text for shape in slide.shapes if shape.has_text_frame]


def notes_of(slide):
    return slide.notes_slide.notes_text_frame.text if slide.has_notes_slide else ""


def tables(slide):
    found = (shape.table for shape in slide.shapes if getattr(shape, "has_table", False))
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in found]


def charts(slide):
    return [shape.chart for shape in slide.shapes if getattr(shape, "has_chart", False)]
