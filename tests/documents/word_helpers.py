"""Word files made and read by python-docx, which shares no code with our writer."""

from pathlib import Path
from xml.sax.saxutils import escape

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from lxml import etree

from tests.documents.helpers import fill
from tests.documents.office_checks import assert_valid, checked_parts, find, parts, unique
from tests.documents.office_checks import rezip as rezip

NAMESPACES = (
    nsdecls("w", "r", "wp", "a", "w14")
    + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    + ' xmlns:v="urn:schemas-microsoft-com:vml"'
    + ' xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
)


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*parts, look=""):
    """Parts are XML, or plain text that becomes a run."""
    content = "".join(part if part.startswith("<w:") else run(part) for part in parts)
    return f"<w:p><w:pPr>{look}</w:pPr>{content}</w:p>"


def heading(text, level=1):
    return paragraph(text, look=f'<w:pStyle w:val="Heading{level}"/>')


def _blocks(*blocks):
    return "".join(block if block.startswith("<w:") else paragraph(block) for block in blocks)


def table(*rows, style="TableGrid"):
    cells = ("".join(f"<w:tc>{_blocks(cell)}</w:tc>" for cell in row) for row in rows)
    grid = '<w:gridCol w:w="3000"/>' * len(rows[0])
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
        + "".join(f"<w:tr>{row}</w:tr>" for row in cells)
        + "</w:tbl>"
    )


def text_box(*blocks):
    content = f"<w:txbxContent>{_blocks(*blocks)}</w:txbxContent>"
    return (
        '<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:inline>'
        '<wp:extent cx="2000000" cy="900000"/><wp:docPr id="7" name="Box"/><a:graphic>'
        f"<a:graphicData><wps:wsp><wps:txbx>{content}</wps:txbx></wps:wsp></a:graphicData>"
        "</a:graphic></wp:inline></w:drawing></mc:Choice><mc:Fallback><w:pict><v:shape>"
        f"<v:textbox>{content}</v:textbox></v:shape></w:pict></mc:Fallback>"
        "</mc:AlternateContent></w:r>"
    )


def field(code, shown, end=True):
    sign = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f'<w:r><w:instrText xml:space="preserve"> {code} </w:instrText></w:r>'
    return sign("begin") + code + sign("separate") + (run(shown) + sign("end") if end else "")


def bookmark(id_, name, *content):
    start = f'<w:bookmarkStart w:id="{id_}" w:name="{name}"/>'
    return f'{start}{"".join(content)}<w:bookmarkEnd w:id="{id_}"/>'


def footnote_reference(number):
    return f'<w:r><w:footnoteReference w:id="{number}"/></w:r>'


def document(*blocks, header=None, footer=None, footnotes=(), name="template.docx"):
    made = docx.Document()
    for element in list(parse_xml(f"<w:body {NAMESPACES}>{_blocks(*blocks)}</w:body>")):
        made.element.body.sectPr.addprevious(element)
    for part, text in ((made.sections[0].header, header), (made.sections[0].footer, footer)):
        if text:
            part.paragraphs[0].text = text
    if footnotes:
        notes = "".join(
            f'<w:footnote w:id="{number}">{paragraph(text)}</w:footnote>'
            for number, text in enumerate(footnotes, 1)
        )
        part = docx.opc.part.Part(
            docx.opc.packuri.PackURI("/word/footnotes.xml"),
            docx.opc.constants.CONTENT_TYPE.WML_FOOTNOTES,
            f"<w:footnotes {NAMESPACES}>{notes}</w:footnotes>".encode(),
        )
        made.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    made.save(name)
    return Path(name)


def text_in(path, part="word/document.xml"):
    return "".join(t.text or "" for t in etree.fromstring(parts(path)[part]).iter(qn("w:t")))


def opened(path):
    """The document, once it has passed the checks that Word makes before it opens a file."""
    files = checked_parts(path)
    body = etree.fromstring(files["word/document.xml"])
    assert not find(body, "//w:tc[not(*[last()][self::w:p or self::w:sdt[.//w:p]])]")
    assert not find(body, "//w:tbl[not(.//w:tr)] | //w:body[not(.//w:p)]")
    assert not any((e.tail or "").strip() for e in body.iter())
    tracked = "//w:ins/@w:id | //w:del/@w:id | //w:rPrChange/@w:id | //w:pPrChange/@w:id"
    once = ("//wp:docPr/@id", "//w:sdtPr/w:id/@w:val", "//@w14:paraId")
    for ids in (tracked, "//w:bookmarkStart/@w:id", *once):
        unique(find(body, ids))
    for kind in ("footnote", "comment"):
        notes = files.get(f"word/{kind}s.xml", b"<none/>")
        ids = find(notes, f"//w:{kind}[not(@w:type)]/@w:id")
        unique(ids)
        assert sorted(find(body, f"//w:{kind}Reference/@w:id")) == sorted(ids)
    signs = find(body, "//w:fldChar/@w:fldCharType")
    assert signs.count("begin") == signs.count("end")
    return docx.Document(path)


def word(template, answers, **options):
    fill(template, answers, "out.docx", **options)
    assert_valid("out.docx", template if isinstance(template, Path) else None)
    return opened("out.docx")


def lines(made):
    return [p.text for p in made.paragraphs if p.text]


def cells(made_table):
    return [[cell.text for cell in row.cells] for row in made_table.rows]
