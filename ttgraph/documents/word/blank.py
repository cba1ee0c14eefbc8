"""An empty Word document, in the look that ttgraph gives to a Markdown template."""

from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape

from ttgraph.documents.office.package import PACKAGE
from ttgraph.documents.word.package import OFFICE, Draft, Package
from ttgraph.documents.word.xml import DECLARATION, RELATIONS, XMLNS

BODY = "word/document.xml"
MARGIN = 1_360
PAPERS = {"a4": (11_906, 16_838), "letter": (12_240, 15_840)}

_TYPES = (
    f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/{BODY}" ContentType="{OFFICE}.wordprocessingml.document.main+xml"/>'
    '<Override PartName="/docProps/core.xml" '
    'ContentType="application/vnd.openxmlformats-package.core-properties+xml"/></Types>'
)
_ROOT = (
    f'<Relationships xmlns="{PACKAGE}/relationships">'
    f'<Relationship Id="rId1" Type="{RELATIONS}/officeDocument" Target="{BODY}"/>'
    f'<Relationship Id="rId2" Type="{PACKAGE}/relationships/metadata/core-properties" '
    'Target="docProps/core.xml"/></Relationships>'
)
_SETTINGS = (
    f'<w:settings {XMLNS}><w:compat><w:compatSetting w:name="compatibilityMode" '
    'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat></w:settings>'
)
_FOOTER = (
    f'<w:ftr {XMLNS}><w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr>'
    '<w:fldSimple w:instr=" PAGE "><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p></w:ftr>'
)


@cache
def _styles() -> str:
    return Path(__file__).with_name("styles.xml").read_text("utf-8").removeprefix(DECLARATION)


def blank_document(title: str, paper: str) -> tuple[Draft, str]:
    """A draft with no body yet, and the `sectPr` that its body must end with."""
    properties = (
        f'<cp:coreProperties xmlns:cp="{PACKAGE}/metadata/core-properties" '
        f'xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{escape(title[:250])}</dc:title>'
        "</cp:coreProperties>"
    )
    files = {
        "[Content_Types].xml": _TYPES,
        "_rels/.rels": _ROOT,
        BODY: f"<w:document {XMLNS}/>",
        "docProps/core.xml": properties,
    }
    draft = Draft(Package({name: (DECLARATION + xml).encode() for name, xml in files.items()}))
    add_part(draft, "styles", _styles())
    add_part(draft, "settings", _SETTINGS)
    footer = add_part(draft, "footer", _FOOTER)
    width, height = PAPERS[paper]
    return draft, (
        f'<w:sectPr><w:footerReference w:type="default" r:id="{footer}"/>'
        f'<w:pgSz w:w="{width}" w:h="{height}"/><w:pgMar w:top="1250" w:right="{MARGIN}" '
        f'w:bottom="1360" w:left="{MARGIN}" w:header="680" w:footer="680" w:gutter="0"/></w:sectPr>'
    )


def add_part(draft: Draft, kind: str, xml: str) -> str:
    content, media_type = (DECLARATION + xml).encode(), f"{OFFICE}.wordprocessingml.{kind}+xml"
    return draft.relate(BODY, kind, draft.add(f"word/{kind}.xml", content, media_type))
