"""An empty deck, in the look that ttgraph gives to slides made from a document."""

import io
import re
import zipfile
from functools import cache
from typing import Any

from ttgraph.charts import PALETTE
from ttgraph.documents.office.xml import A
from ttgraph.documents.slides.xml import PML, Box, emu, fragment, scheme_fill

PAGE = Box(0, 0, 960, 540)
TITLE = Box(48, 26, 864, 62)
CONTENT = Box(48, 110, 864, 384)
TEXT_SIZE = 20

_COVER_TITLE, _COVER_TEXT = Box(84, 150, 792, 140), Box(84, 318, 792, 110)
_FOOTERS = (Box(48, 502, 160, 24), Box(240, 502, 480, 24), Box(752, 502, 160, 24))
_COLOURS = {
    "dk1": "262B30",
    "lt1": "FFFFFF",
    "dk2": "0B4F7C",
    "lt2": "F3F6F9",
    "hlink": "0B4F7C",
    **{f"accent{number}": colour for number, colour in enumerate(PALETTE[:6], 1)},
}
_KEPT = ("Title Slide", "Title and Content", "Title Only")
_INDENT = 20


@cache
def blank_deck() -> dict[str, bytes]:
    """The files of python-pptx's deck, made wide and restyled, with a few of its layouts."""
    from pptx import Presentation

    deck: Any = Presentation()
    deck.slide_width, deck.slide_height = emu(PAGE.width), emu(PAGE.height)
    del deck.element.find(PML + "sldSz").attrib["type"]
    for layout in [layout for layout in deck.slide_layouts if layout.name not in _KEPT]:
        deck.slide_layouts.remove(layout)
    for id_, relation in list(deck.part.rels.items()):
        if relation.reltype.endswith("printerSettings"):
            deck.part.rels.pop(id_)
    properties = deck.core_properties
    properties.author = properties.last_modified_by = properties.comments = ""
    _style_master(deck.slide_master)
    _style_cover(deck.slide_layouts[0])
    buffer = io.BytesIO()
    deck.save(buffer)
    with zipfile.ZipFile(buffer) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return files | {name: _theme(files[name]) for name in files if name.startswith("ppt/theme/")}


def _theme(content: bytes) -> bytes:
    xml = content.decode().replace('"Calibri"', '"Arial"').replace('"宋体"', '"微软雅黑"')
    for name, colour in _COLOURS.items():
        setting = f'<a:{name}><a:srgbClr val="{colour}"/></a:{name}>'
        xml = re.sub(f"<a:{name}>.*?</a:{name}>", setting, xml, flags=re.DOTALL)
    return xml.encode()


def _place(shape: Any, box: Box, anchor: str | None = None) -> None:
    shape.left, shape.top, shape.width, shape.height = map(emu, box)
    shape.text_frame.margin_left = shape.text_frame.margin_right = 0
    if anchor:
        shape.element.find(f".//{A}bodyPr").set("anchor", anchor)


def _rule(holder: Any, box: Box) -> None:
    bar = (
        '<p:sp><p:nvSpPr><p:cNvPr id="20" name="Rule"/><p:cNvSpPr/><p:nvPr userDrawn="1"/>'
        f'</p:nvSpPr><p:spPr><a:xfrm>{box.xml}</a:xfrm><a:prstGeom prst="rect"><a:avLst/>'
        f"</a:prstGeom>{scheme_fill('accent1')}<a:ln><a:noFill/></a:ln></p:spPr></p:sp>"
    )
    holder.shapes[-1].element.addnext(fragment(bar)[0])


def _style_master(master: Any) -> None:
    title, content, *footers = master.placeholders
    _place(title, TITLE, "b")
    _place(content, CONTENT)
    for shape, box in zip(footers, _FOOTERS, strict=True):
        _place(shape, box)
    _rule(master, Box(TITLE.left, TITLE.bottom + 2, 56, 2.5))
    heading = master.element.find(f".//{PML}titleStyle/{A}lvl1pPr")
    heading.set("algn", "l")
    heading.find(A + "defRPr").attrib.update({"sz": "2600", "b": "1"})
    heading.find(f".//{A}schemeClr").set("val", "tx2")
    for depth, level in enumerate(master.element.find(f".//{PML}bodyStyle")):
        level.attrib.update({"marL": str(emu(_INDENT * (depth + 1))), "indent": str(-emu(_INDENT))})
        level.find(A + "defRPr").set("sz", f"{TEXT_SIZE - 2 * bool(depth)}00")
        level.find(f"{A}spcBef/*").set("val", "25000" if depth else "70000")


def _style_cover(layout: Any) -> None:
    title, text, *_ = layout.placeholders
    _place(title, _COVER_TITLE, "b")
    _place(text, _COVER_TEXT)
    layout.element.set("showMasterSp", "0")
    _rule(layout, Box(_COVER_TITLE.left, _COVER_TITLE.bottom + 10, 96, 4))
    large = '<a:lvl1pPr><a:defRPr sz="3800"/></a:lvl1pPr>'
    title.element.find(f".//{A}lstStyle").extend(fragment(large))
    text.element.find(f".//{A}lvl1pPr").set("algn", "l")
