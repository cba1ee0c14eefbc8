"""A Word document stays whole when its blocks are repeated or dropped."""

import random
import re
import shutil
import subprocess
from pathlib import Path

import docx
import pytest
from docx.enum.section import WD_SECTION
from PIL import Image

from tests.documents.helpers import MARKETS, fill, template_of
from tests.documents.office_checks import assert_valid, find, parts, rezip, unique
from tests.documents.word_helpers import (
    NAMESPACES,
    bookmark,
    cells,
    document,
    field,
    footnote_reference,
    heading,
    lines,
    opened,
    paragraph,
    run,
    table,
    text_box,
    text_in,
    word,
)
from ttgraph.errors import TemplateError

ANSWERS = {"m": MARKETS, "yes": 1, "no": 0, "a": 412}
EACH, DROP, END = "{{ each: m }}", "{{ if: no }}", "{{ end }}"
COUNTRIES = ["USA", "Canada", "Chile"]
NUMBERED = '<w:pStyle w:val="ListNumber"/>'
AUTHOR = 'w:author="A" w:date="2024-01-01T00:00:00Z"'
WIDE = '<w:sectPr><w:pgSz w:w="15840" w:h="12240" w:orient="landscape"/></w:sectPr>'
FIELD_END = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def caption(id_, name, text=""):
    number = bookmark(id_, name, run("Table "), field(r"SEQ Table \* ARABIC", "1"))
    return paragraph(number, f" {text}")


def entry(name, text, *, first=False):
    start = field(r'TOC \o "1-2" \h', "", end=False) if first else ""
    page = "<w:r><w:tab/></w:r>" + field(rf"PAGEREF {name} \h", "1")
    return paragraph(f'{start}<w:hyperlink w:anchor="{name}">{run(text)}{page}</w:hyperlink>')


def chapter(id_, name, text):
    look = '<w:pStyle w:val="Heading1"/><w:pageBreakBefore/>'
    return paragraph(bookmark(id_, name, run(text)), look=look)


def merged(*rows):
    """A table whose first column is merged down where a row starts with ^."""
    xml = table(*[[first or "^", second] for first, second in rows])
    xml = xml.replace("<w:tr><w:tc>", '<w:tr><w:tc><w:tcPr><w:vMerge w:val="restart"/></w:tcPr>')
    return re.sub(r' w:val="restart"(/></w:tcPr>(?:(?!</w:tc>).)*?>)\^', r"\1", xml)


def test_each_repetition_has_its_own_footnote_with_its_own_values():
    template = document(
        paragraph(EACH, "{{ .country }}", footnote_reference(1), footnote_reference(2), END),
        footnotes=["Audited.", "{{ .country }} sold {{ .revenue | integer }}."],
    )
    word(template, ANSWERS)
    assert text_in("out.docx", "word/footnotes.xml") == (
        "Audited.USA sold 1,201.Audited.Canada sold 300.Audited.Chile sold 45."
    )
    fill(template, ANSWERS, "out.md")
    assert "<sup>6</sup> Chile sold 45." in Path("out.md").read_text()


def sectioned(*steps):
    """Text, and breaks that turn the page: `|` starts a landscape section, `/` an upright one."""
    made = docx.Document()
    made.sections[0].header.paragraphs[0].text = "Acme"
    for step in steps:
        if step in "|/":
            section = made.add_section(WD_SECTION.NEW_PAGE)
            sides = sorted([section.page_width, section.page_height], reverse=step == "|")
            section.page_width, section.page_height = sides
        else:
            made.add_paragraph(step)
    made.save("template.docx")
    return Path("template.docx")


@pytest.mark.parametrize(
    ("steps", "pages"),
    [
        (["a", DROP, "|", "b", "/", END, "c"], ["/ac"]),
        (["a", DROP, "|", "b", END], ["/a"]),
        (["a", DROP, "|", "b", END, "c"], ["/a", "|c"]),
        (["a", "|", DROP, "b", END, "/", "c"], ["/a", "/c"]),
        (["a", "|", DROP, "b", END], ["/a"]),
        (["a", EACH, "|", "b", END, "/", "c"], ["/a", "|b", "|b", "|b", "/c"]),
        ([EACH, "a", "|", "b", END], ["/a", "|b"] * 3),
    ],
)
def test_text_keeps_its_page_and_its_header(steps, pages):
    made = word(sectioned(*steps), ANSWERS)
    assert pages == [
        "/|"[s.page_width > s.page_height] + "".join(p.text for p in s.iter_inner_content())
        for s in made.sections
    ]
    assert {section.header.paragraphs[0].text for section in made.sections} == {"Acme"}


@pytest.mark.parametrize("last", [END, "and so on" + END])
def test_a_section_break_after_the_end_is_not_repeated(last):
    template = document(EACH, "{{ .country }}", paragraph(last, look=WIDE), "After")
    assert len(word(template, ANSWERS).sections) == 2


def lists_of(made):
    return [
        "".join(find(p._p, "w:pPr/w:numPr/w:numId/@w:val"))
        for p in made.paragraphs
        if p.style.name == "List Number"
    ]


def test_a_list_under_a_repeated_heading_starts_again():
    items = [paragraph(text, look=NUMBERED) for text in ("Count", "Book")]
    made = word(document(EACH, heading("{{ .country }}"), *items, END), ANSWERS)
    names = lists_of(made)
    assert names[::2] == names[1::2] and len(set(names)) == 3
    start = f"//w:num[@w:numId={names[-1]}]/w:lvlOverride[@w:ilvl=0]/w:startOverride/@w:val"
    assert find(parts("out.docx")["word/numbering.xml"], start) == ["1"]


def test_numbers_that_count_the_repetitions_run_on():
    template = document(EACH, paragraph("{{ .country }}", look=NUMBERED), "Its story.", END)
    assert lists_of(word(template, ANSWERS)) == [""] * 3


def test_captions_count_on_and_references_follow_their_own():
    see = paragraph("See ", field(r"REF own \h", "Table 1"))
    last = paragraph("Last is ", field(r"REF last \h", "Table 2"))
    template = document(last, EACH, see, caption(1, "own"), END, caption(2, "last"))
    assert [line.strip() for line in lines(word(template, ANSWERS))] == [
        "Last is Table 4",
        *(text for n in "123" for text in (f"See Table {n}", f"Table {n}")),
        "Table 4",
    ]


def test_a_reference_to_what_was_left_out_is_a_visible_gap():
    see = paragraph("See ", field(r"REF own \h", "Table 1"))
    template = document(EACH, see, "{{ if: .revenue > 100 }}", caption(1, "own"), END, END)
    written = fill(template, ANSWERS, "out.docx")
    assert lines(opened("out.docx"))[2:] == ["See Table 2", "Table 2 ", "See [left out]"]
    assert "left out" in written.warnings[0]


def with_contents():
    return document(
        entry("_Toc1", "Secret", first=True),
        entry("_Toc2", "In {{ .country }}"),
        entry("_Toc3", "Outlook"),
        paragraph(FIELD_END),
        *(DROP, chapter(1, "_Toc1", "Secret"), END),
        *(EACH, chapter(2, "_Toc2", "In {{ .country }}"), END),
        chapter(3, "_Toc3", "Outlook"),
    )


def test_the_contents_list_the_headings_that_the_output_has():
    made = word(with_contents(), ANSWERS)
    headings = [*(f"In {country}" for country in COUNTRIES), "Outlook"]
    assert lines(made) == [*(f"{text}\t1" for text in headings), *headings]
    body = made.element.body
    assert find(body, "//w:hyperlink/@w:anchor") == find(body, "//w:bookmarkStart/@w:name")
    assert find(body, "w:p[1]/w:r[1]/w:fldChar/@w:dirty") == ["true"]


@pytest.mark.skipif(
    not shutil.which("soffice") or not shutil.which("pdftotext"),
    reason="needs LibreOffice and pdftotext",
)
def test_the_contents_of_a_pdf_have_the_right_pages():
    fill(with_contents(), ANSWERS, "out.pdf")
    first_page = subprocess.check_output(["pdftotext", "-layout", "-l", "1", "out.pdf", "-"])
    assert re.findall(rb"\d", first_page) == [b"2", b"3", b"4", b"5"]


def test_a_block_cannot_start_inside_a_field():
    template = document(entry("a", "A", first=True), DROP, paragraph(FIELD_END), END)
    with pytest.raises(TemplateError, match="inside a field"):
        template_of(template)


def test_a_merged_label_moves_down_when_its_first_row_is_dropped():
    rows = [("Asia", "Japan"), (DROP + "Europe", "Spain" + END), ("", "Italy"), ("", "Malta")]
    assert cells(word(document(merged(*rows)), ANSWERS).tables[0]) == [
        *(["Asia", "Japan"], ["Europe", "Italy"], ["Europe", "Malta"])
    ]


def control(content, kind=""):
    return f'<w:sdt><w:sdtPr><w:id w:val="5"/>{kind}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>'  # fmt: skip # noqa: E501


def test_a_cell_keeps_a_paragraph_when_its_control_is_emptied():
    made = word(document(table([control(paragraph(DROP + "x" + END)), "b"])), ANSWERS)
    assert cells(made.tables[0]) == [["", "b"]]


def test_a_source_comment_stays_outside_a_plain_text_control():
    template = document(paragraph("Sold: ", control(run("{{ a }}"), "<w:text/>")))
    body = word(template, ANSWERS, word_comments=True).element.body
    assert find(body, "w:p/w:r/w:commentReference") and find(body, "//w:sdtPr/w:text")


def test_a_tracked_format_change_stays_last_when_a_table_splits_its_paragraph():
    change = f'<w:pPrChange w:id="1" {AUTHOR}><w:pPr/></w:pPrChange>'
    made = word(document(paragraph("x {{ table: m }} y", look=WIDE + change)), ANSWERS)
    assert find(made.element.body, "//w:pPr/w:sectPr/following-sibling::w:pPrChange")


def test_tags_may_be_typed_while_changes_are_tracked():
    typed = [
        f'<w:ins w:id="{n}" {AUTHOR}>{run(t)}</w:ins>' for n, t in enumerate([DROP, END + "!"])
    ]
    word(document(paragraph("Up", typed[0], " and away", typed[1])), ANSWERS)
    assert text_in("out.docx") == "Up!"


def test_a_link_with_a_bare_percent_sign_is_a_valid_address():
    word("[a](https://example.com/100%/a%20b#x#y)", {})
    links = parts("out.docx")["word/_rels/document.xml.rels"]
    assert b"https://example.com/100%25/a%20b#x%23y" in links


def pictured():
    """A document with a native chart, a picture, a comment and a header."""
    Image.new("RGB", (8, 8)).save("dot.png")
    fill(document("{{ chart: m }}", footnotes=["Note"]), ANSWERS, "charted.docx")
    made = docx.Document("charted.docx")
    made.add_picture("dot.png")
    made.add_comment(made.add_paragraph().add_run("Remarked"), "Check this")
    made.sections[0].header.paragraphs[0].text = "Acme"
    return made


def test_a_new_picture_is_named_apart_from_one_in_capitals():
    made = pictured()
    made.add_paragraph("{{ chart: m }}")
    made.save("template.docx")
    files = {
        name.replace("image1.png", "image1.PNG"): content.replace(b"image1.png", b"image1.PNG")
        for name, content in parts("template.docx").items()
    }
    fill(rezip("template.docx", files), ANSWERS, "out.docx", png_charts=True)
    assert {"word/media/image1.PNG", "word/media/image2.png"} <= set(parts("out.docx"))


def rich_blocks(chance):
    """Each kind of thing that a block may hold, with ranges that run from one to another."""
    inserted = f'<w:ins w:id="21" {AUTHOR}>{run("new")}</w:ins>'
    deleted = f'<w:del w:id="22" {AUTHOR}><w:r><w:delText>old</w:delText></w:r></w:del>'
    blocks = [
        chapter(1, "_Toc1", "One"),
        chapter(2, "_Toc2", "Two {{ a }}"),
        caption(3, "first"),
        caption(4, "second"),
        paragraph("See ", field(r"REF second \h", "Table 2")),
        paragraph(f'<w:hyperlink w:anchor="first">{run("there")}</w:hyperlink>'),
        paragraph("Noted", footnote_reference(1)),
        paragraph("Item", look=NUMBERED),
        paragraph("Turn", look=WIDE),
        paragraph(look=WIDE.replace("15840", "14000")),
        paragraph(inserted, deleted).replace("<w:p>", '<w:p w14:paraId="1A2B3C4D">'),
        paragraph(text_box("Boxed {{ a }}")),
        control(paragraph("Controlled")),
        merged(("Europe", "Spain"), ("", "Italy")),
        "<w:p>" + run("{{ table: m }}") + "</w:p>",
    ]
    chance.shuffle(blocks)
    start, end = sorted(chance.sample(range(len(blocks)), 2))
    blocks.insert(end, paragraph('<w:bookmarkEnd w:id="9"/>', "to"))
    blocks.insert(start, paragraph('<w:bookmarkStart w:id="9" w:name="long"/>', "from"))
    return blocks


def wrap(chance, items, depth, repeated):
    """`items` with blocks around random runs of them, and how often each item is then shown."""
    if not depth or len(items) < 2:
        return items, dict.fromkeys(items, 1)
    start, stop = sorted(chance.sample(range(len(items) + 1), 2))
    choices = [(DROP, 0), ("{{ if: yes }}", 1), *[(EACH, 3)] * 2][: 2 if repeated else 4]
    tag, times = chance.choice(choices)
    tag = tag.replace(": no", ": .revenue < 0").replace(": yes", ": .revenue") if repeated else tag
    before, shown = wrap(chance, items[:start], depth - 1, repeated)
    inside, inner = wrap(chance, items[start:stop], depth - 1, repeated or tag == EACH)
    after, later = wrap(chance, items[stop:], depth - 1, repeated)
    shown |= later | {item: times * count for item, count in inner.items()}
    return [*before, tag, *inside, END, *after], shown


@pytest.mark.parametrize("seed", range(25))
def test_blocks_around_any_parts_leave_a_whole_document(seed):
    chance, made = random.Random(seed), pictured()
    body = made.element.body

    def parsed(*xml):
        text = (
            "".join(xml).replace("{{ a }}", "{{ SELECT 1 }}").replace("table: m", "table: SELECT 2")
        )
        return list(docx.oxml.parse_xml(f"<w:body {NAMESPACES}>{text}</w:body>"))

    items = parsed(*rich_blocks(chance))
    for drawn in body[:-1]:
        items.insert(chance.randrange(len(items)), drawn)
    wrapped, shown = wrap(chance, items, 3, False)
    contents = (entry("_Toc1", "One", first=True), entry("_Toc2", "Two"), paragraph(FIELD_END))
    for item in [*parsed(*contents), *wrapped]:
        body.sectPr.addprevious(parsed(paragraph(item))[0] if isinstance(item, str) else item)
    made.save("template.docx")
    fill(Path("template.docx"), ANSWERS | {"SELECT 1": 1, "SELECT 2": MARKETS}, "out.docx")
    assert_valid("out.docx", "template.docx")
    out = opened("out.docx")
    body = out.element.body

    def expected(path):
        return sum(len(find(item, path)) * times for item, times in shown.items())

    for path in (".//c:chart", ".//a:blip", ".//w:footnoteReference", ".//w:ins", ".//w:vMerge"):
        assert len(find(body, path)) == expected(path)
    assert any("media/" in name for name in parts("out.docx")) == bool(expected(".//a:blip"))
    numbers = [line for line in lines(out) if line.startswith("Table ")]
    assert numbers == [
        f"Table {n + 1} " for n in range(expected(".//w:instrText[contains(., 'SEQ')]"))
    ]
    for kind in ("bookmark", "commentRange"):
        starts, ends = (find(body, f"//w:{kind}{edge}/@w:id") for edge in ("Start", "End"))
        unique(starts)
        assert sorted(starts) == sorted(ends)
    unique(find(body, "//w:bookmarkStart/@w:name"))
    names = set(find(body, "//w:bookmarkStart/@w:name"))
    targets = re.findall(r"REF (\S+)", "".join(find(body, "//w:instrText/text()")))
    assert {*targets, *find(body, "//w:hyperlink/@w:anchor")} <= names
    headings = [p.text for p in out.paragraphs if p.style.name == "Heading 1"]
    assert [line[:3] for line in lines(out) if "\t" in line] == [text[:3] for text in headings]
