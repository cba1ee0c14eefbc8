"""Charts and pictures in a Word document."""

from ttgraph.charts import ChartSpec
from ttgraph.documents.marks import printable
from ttgraph.documents.pictures import MEDIA_TYPES, picture_type
from ttgraph.documents.word.package import OFFICE, Draft
from ttgraph.documents.word.xml import DRAWING, attribute

EMU_PER_POINT = 12_700


def chart_xml(draft: Draft, part: str, spec: ChartSpec, room: float, *, png: bool) -> str:
    """A `drawing` of the chart for the story `part`, at most `room` points wide."""
    width, height = spec.width * 72, spec.height * 72
    if png:
        from ttgraph.charts import render

        return picture_xml(draft, part, render(spec, "png"), spec.alt, (width, height), room)
    from ttgraph.charts import chart_part

    xml, workbook = chart_part(spec)
    chart = draft.add("word/charts/chart{}.xml", xml, f"{OFFICE}.drawingml.chart+xml")
    data = draft.add("word/embeddings/chart{}.xlsx", workbook, f"{OFFICE}.spreadsheetml.sheet")
    draft.relate(chart, "package", data)
    link = f'<c:chart xmlns:c="{DRAWING}/chart" r:id="{draft.relate(part, "chart", chart)}"/>'
    # A native chart keeps its type size, so a narrow one needs most of its height.
    height *= max(min(room / width, 1), 0.75)
    return _inline("chart", link, min(width, room), height, spec.title, spec.alt)


def picture_xml(
    draft: Draft, part: str, content: bytes, alt: str, size: tuple[float, float], room: float
) -> str:
    kind = picture_type(content) or "png"
    name = draft.add(f"word/media/image{{}}.{kind}", content, MEDIA_TYPES[kind])
    width, height = (side * min(room / size[0], 1) for side in size)
    picture = (
        f'<pic:pic xmlns:pic="{DRAWING}/picture"><pic:nvPicPr><pic:cNvPr id="0" name="Picture"/>'
        "<pic:cNvPicPr/></pic:nvPicPr><pic:blipFill>"
        f'<a:blip r:embed="{draft.relate(part, "image", name)}"/>'
        "<a:stretch><a:fillRect/></a:stretch></pic:blipFill>"
        f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {_extent(width, height)}/></a:xfrm>'
        '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic>'
    )
    return _inline("picture", picture, width, height, "Picture", alt)


def _extent(width: float, height: float) -> str:
    return f'cx="{round(width * EMU_PER_POINT)}" cy="{round(height * EMU_PER_POINT)}"'


def _inline(kind: str, content: str, width: float, height: float, name: str, alt: str) -> str:
    name, alt = (attribute(printable(text)) for text in (name or kind, alt))
    return (
        f'<w:drawing><wp:inline xmlns:wp="{DRAWING}/wordprocessingDrawing" '
        f'distT="0" distB="0" distL="0" distR="0"><wp:extent {_extent(width, height)}/>'
        f'<wp:docPr id="0" name="{name}" descr="{alt}"/>'
        f'<a:graphic xmlns:a="{DRAWING}/main"><a:graphicData uri="{DRAWING}/{kind}">{content}'
        "</a:graphicData></a:graphic></wp:inline></w:drawing>"
    )
