"""New charts and pictures on slides."""

from dataclasses import replace

from ttgraph.charts import ChartSpec
from ttgraph.documents.marks import printable
from ttgraph.documents.office.draft import Draft
from ttgraph.documents.office.package import OFFICE
from ttgraph.documents.office.xml import DRAWING, attribute
from ttgraph.documents.pictures import MEDIA_TYPES, picture_type
from ttgraph.documents.slides.xml import Box, frame_xml

_POINTS_PER_INCH = 72


def chart_xml(draft: Draft, part: str, spec: ChartSpec, box: Box, *, png: bool) -> str:
    alt = printable(spec.alt)
    if png:
        from ttgraph.charts import render

        size = (spec.width * box.width, spec.height * box.width)
        return picture_xml(draft, part, render(spec, "png"), alt, size, box)
    from ttgraph.charts import chart_part

    spec = replace(spec, width=box.width / _POINTS_PER_INCH, height=box.height / _POINTS_PER_INCH)
    xml, workbook = chart_part(spec, themed=True)
    chart = draft.add("ppt/charts/chart{}.xml", xml, f"{OFFICE}.drawingml.chart+xml")
    data = draft.add("ppt/embeddings/chart{}.xlsx", workbook, f"{OFFICE}.spreadsheetml.sheet")
    draft.relate(chart, "package", data)
    link = f'<c:chart xmlns:c="{DRAWING}/chart" r:id="{draft.relate(part, "chart", chart)}"/>'
    return frame_xml("chart", link, box, alt)


def picture_xml(
    draft: Draft, part: str, content: bytes, alt: str, size: tuple[float, float], box: Box
) -> str:
    """A picture of at most `size`, in the middle of the top of `box`."""
    kind = picture_type(content) or "png"
    name = draft.add(f"ppt/media/image{{}}.{kind}", content, MEDIA_TYPES[kind])
    scale = min(box.width / size[0], box.height / size[1], 1)
    width, height = (side * scale for side in size)
    place = Box(box.left + (box.width - width) / 2, box.top, width, height)
    return (
        f'<p:pic><p:nvPicPr><p:cNvPr id="0" name="Picture" descr="{attribute(alt)}"/><p:cNvPicPr/>'
        f'<p:nvPr/></p:nvPicPr><p:blipFill><a:blip r:embed="{draft.relate(part, "image", name)}"/>'
        f"<a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr><a:xfrm>{place.xml}</a:xfrm>"
        '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>'
    )
