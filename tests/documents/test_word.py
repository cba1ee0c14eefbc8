import io
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn

from tests.conftest import REPOSITORY
from tests.documents.helpers import MARKETS, NOTHING, fill, template_of
from tests.documents.word_helpers import (
    cells,
    document,
    footnote_reference,
    heading,
    lines,
    opened,
    paragraph,
    parts,
    rezip,
    run,
    table,
    text_box,
    text_in,
    word,
)
from ttgraph.errors import InputError, RunError, TemplateError
from ttgraph.sources.result import Result

BOLD = "<w:b/>"
ANSWERS = {"m": MARKETS, "none": NOTHING, "zero": 0, "a": 412, "bad": RunError("x")}


def test_a_placeholder_split_over_runs_keeps_their_look():
    split = paragraph(*(run(text, BOLD) for text in ("{{num", "ber of invoices}", "} so far")))
    shared = paragraph("{{a", run("}} and {{", "<w:i/>"), run("zero}}", BOLD), ".")
    first, second = word(document(split, shared), {"number of invoices": 412, **ANSWERS}).paragraphs
    assert first.text == "412 so far" and all(r.bold for r in first.runs)
    looks = [(r.text, r.bold, r.italic) for r in second.runs]
    assert looks == [
        ("412", None, None),
        (" and ", None, True),
        ("0", True, None),
        (".", None, None),
    ]


@pytest.mark.parametrize("value", ["R&B/Soul", "<none>", "=1+1", "a\tb\nc"])
def test_text_is_exact_in_the_body_a_cell_a_footer_and_a_table(value):
    template = document("{{ v }}", table(["{{ v }}"]), "{{ table: t }}", footer="{{ v }}")
    made = word(template, {"v": value, "t": Result(["name"], [[value]])})
    assert made.paragraphs[0].text == made.sections[0].footer.paragraphs[0].text == value
    assert cells(made.tables[0]) == [[value]] and cells(made.tables[1])[1] == [value]


def test_placeholders_are_filled_in_every_kind_of_place():
    control = (
        '<w:sdt><w:sdtPr><w:showingPlcHdr/><w:dataBinding w:xpath="/a"/></w:sdtPr>'
        f"<w:sdtContent>{run('control {{ a }};')}</w:sdtContent></w:sdt>"
    )
    link = f'<w:hyperlink w:anchor="x">{run("link {{ a }};")}</w:hyperlink>'
    tracked = f"{run('new {{ ')}<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
    template = document(
        table([table(["nested {{ a }};"]) + paragraph()]),
        paragraph(control, link, tracked, f"<w:ins>{run('a }};')}</w:ins>"),
        paragraph(text_box("box {{ a }};"), footnote_reference(1)),
        header="head {{ a }}",
        footnotes=["note {{ a }}"],
    )
    word(template, ANSWERS)
    assert text_in("out.docx") == "nested 412;control 412;link 412;new 412;box 412;box 412;"
    assert text_in("out.docx", "word/footnotes.xml") == "note 412"
    assert text_in("out.docx", "word/header1.xml") == "head 412"
    assert b"dataBinding" not in parts("out.docx")["word/document.xml"]


def test_everything_else_is_unchanged():
    template = document(heading("Title"), "{{ a }}", table(["x", "y"]), footer="Page")
    made = word(template, ANSWERS)
    before, after = parts(template), parts("out.docx")
    assert {name for name in before | after if before[name] != after[name]} == {"word/document.xml"}
    for was, now in zip(opened(template).element.body, made.element.body, strict=True):
        assert was.xml == now.xml.replace("412", "{{ a }}")


def test_sql_typed_in_word_over_several_paragraphs_is_one_query():
    template = document("{{ SELECT\u00a0a FROM t", "WHERE c = ‘USA’ }} sold.", "Next.")
    made = word(template, {"SELECT a FROM t\nWHERE c = 'USA'": 7})
    assert lines(made) == ["7 sold.", "Next."]


def test_a_table_takes_the_templates_style_with_a_repeated_header_and_aligned_numbers():
    template = document(table(["x"], style="LightList-Accent1"), "{{ table: m }}", "After.")
    _, made = word(template, ANSWERS).tables
    assert made.style.name == "Light List Accent 1"
    assert cells(made)[:2] == [["Country", "Revenue"], ["USA", "1,200.50"]]
    assert made.rows[0]._tr.trPr.find(qn("w:tblHeader")) is not None
    aligns = [cell.paragraphs[0].alignment for cell in made.rows[1].cells]
    assert aligns == [WD_ALIGN_PARAGRAPH.LEFT, WD_ALIGN_PARAGRAPH.RIGHT]


def test_a_table_in_a_sentence_splits_it_and_the_section_break_stays_last():
    section = '<w:sectPr><w:pgSz w:w="16838" w:h="11906"/></w:sectPr>'
    made = word(document(paragraph("Before {{ table: m }} after {{ a }}", look=section)), ANSWERS)
    assert [e.tag.rpartition("}")[2] for e in made.element.body] == ["p", "tbl", "p", "p", "sectPr"]
    assert lines(made) == ["Before ", "after 412"]
    assert made.paragraphs[-1]._p.pPr.sectPr is not None and len(made.sections) == 2


def test_a_table_too_wide_for_the_page_is_stacked_in_parts_that_repeat_its_names():
    wide = Result(["shop", *(f"c{n}" for n in range(70))], [["a", *range(70)], ["b", *range(70)]])
    rows = [cells(part)[1] for part in word("{{ table: w }}", {"w": wide}).tables]
    assert len(rows) > 1 and {row[0] for row in rows} == {"a"}
    assert [text for row in rows for text in row[1:]] == list(map(str, range(70)))


def test_a_table_and_a_chart_in_right_to_left_text():
    asked = [paragraph(f"{{{{ {kind}: m }}}}", look="<w:bidi/>") for kind in ("table", "chart")]
    made = word(document(*asked), {"m": MARKETS})
    assert made.tables[0]._tbl.tblPr.find(qn("w:bidiVisual")) is not None
    assert made.element.xpath("//w:p[.//w:drawing]/w:pPr/w:bidi/@w:val") == ["0"]


def test_a_headline_figure_is_set_small_enough_for_its_tile():
    tiles = [paragraph(run(f"{{{{ {name} }}}}", '<w:sz w:val="60"/>')) for name in "abcd"]
    answers = {"a": 123456789.25, "b": 1, "c": 2, "d": 3}
    sizes = word(document(table(tiles)), answers).element.xpath("//w:tc//w:sz/@w:val")
    assert len(set(sizes)) == 1 and 20 <= int(sizes[0]) < 40


def test_a_chart_is_native_with_its_data_inside_and_fits_its_cell():
    regions = Result(["区域", "销售额"], [["华东", 12], ["华北", -3]])
    fixed = '<w:spacing w:line="400" w:lineRule="exact"/>'
    template = document(paragraph("{{ chart: r }}", look=fixed), table(["{{ chart: r }}", "x"]))
    made = word(template, {"r": regions})
    files = parts("out.docx")
    assert "华北" in files["word/charts/chart2.xml"].decode()
    sheet = openpyxl.load_workbook(io.BytesIO(files["word/embeddings/chart1.xlsx"])).active
    assert list(sheet.values)[1:] == [("华东", 12), ("华北", -3)]
    wide, narrow = made.inline_shapes
    assert narrow.width <= 3000 * 635 < wide.width
    assert "华东" in wide._inline.docPr.get("descr")
    assert made.paragraphs[0].paragraph_format.line_spacing == 1


def test_charts_are_pictures_on_request():
    word(document("{{ chart: m }}"), ANSWERS, png_charts=True)
    assert parts("out.docx")["word/media/image1.png"].startswith(b"\x89PNG")


def test_a_typed_direction_that_is_wrong_is_corrected_or_flagged():
    whole = paragraph("Sales were up ", run("{{ x }}", BOLD), "%.")
    split = paragraph("Sales were u", run("p", BOLD), " {{ x }}%.")
    corrected, flagged = lines(word(document(whole, split), {"x": -85.19077}))
    assert corrected == "Sales were down 85.2%."
    assert "down" in flagged and "-85" not in flagged


def test_a_failure_is_highlighted_and_no_data_is_not():
    failed, empty = word(document("{{ bad }}", "{{ none }}"), ANSWERS).paragraphs
    assert failed.text == "[not filled: bad]" and failed.runs[0].font.highlight_color
    assert empty.text == "No data" and not empty.runs[0].font.highlight_color


def test_rows_repeat_and_appear_on_a_condition():
    rows = [
        ["Country", "Revenue"],
        ["{{ each: m | limit=2 }}{{ .country }}", "{{ .revenue }}{{ end }}"],
        ["{{ if: zero }}Returns", "{{ a }}{{ end }}"],
        ["{{ each: none }}", ""],
        ["{{ .1 }}", "{{ .2 }}"],
        ["{{ end }}", ""],
    ]
    made = word(document(table(*rows), table(["{{ if: zero }}a", "b{{ end }}"])), ANSWERS)
    assert [cells(t)[1:] for t in made.tables] == [
        [["USA", "1,200.50"], ["Canada", "300.00"], ["No data", "No data"]]
    ]


def test_a_repeated_table_does_not_run_into_the_next():
    made = word(document("{{ each: m | limit=2 }}", table(["{{ .1 }}"]), "{{ end }}"), ANSWERS)
    assert [e.tag.rpartition("}")[2] for e in made.element.body] == ["tbl", "p", "tbl", "sectPr"]


def test_sections_repeat_and_appear_on_a_condition():
    bookmark = '<w:bookmarkStart w:id="1" w:name="b"/><w:bookmarkEnd w:id="1"/>'
    template = document(
        "{{ each: m }}",
        heading("{{ .country }}"),
        paragraph(bookmark, "A {{ if: .revenue > 500 }}large{{ else }}small{{ end }} one."),
        "{{ end }}",
        paragraph("{{ if: zero }}Secret", footnote_reference(1), "{{ end }}"),
        "All: {{ each: m }}{{ .country }}{{ end }}.",
        footnotes=["Also secret"],
    )
    made = word(template, ANSWERS)
    assert [p.text for p in made.paragraphs] == [
        *("USA", "A large one.", "Canada", "A small one.", "Chile", "A small one."),
        "All: USA, Canada and Chile.",
    ]
    assert made.paragraphs[2].style.name == "Heading 1"
    assert text_in("out.docx", "word/footnotes.xml") == ""


@pytest.mark.parametrize(
    ("blocks", "advice"),
    [
        (["{{ if: a }}", table(["{{ end }}"])], "different places"),
        (["x {{ if: a }} y", "{{ end }}"], "line of its own"),
        ([table(["{{ a }} {{ if: a }}", "{{ end }}"])], "first and last in their rows"),
    ],
)
def test_a_block_whose_ends_do_not_fit_together_is_a_mistake(blocks, advice):
    with pytest.raises(TemplateError, match=advice):
        template_of(document(*blocks))


def test_a_table_of_contents_shows_the_headings_value_and_asks_nothing_more():
    files = parts(
        document(paragraph("Of {{ a }}", look='<w:pStyle w:val="T1"/>'), heading("Of {{ a }}"))
    )
    style = (
        b'<w:style w:type="paragraph" w:styleId="T1"><w:name w:val="toc 1"/></w:style></w:styles>'
    )
    files["word/styles.xml"] = files["word/styles.xml"].replace(b"</w:styles>", style)
    template = rezip("contents.docx", files)
    assert len(template_of(template).placeholders) == 1
    assert lines(word(template, ANSWERS)) == ["Of 412", "Of 412"]


def test_comments_give_the_sources_on_request():
    template = document("{{ a }}", "{{ table: m }}", footer="{{ zero }}")
    assert not list(word(template, ANSWERS).comments)
    first, second = word(template, ANSWERS, word_comments=True).comments
    assert "SQL: SELECT -- a" in first.text and "Rows: 3" in second.text


def test_a_word_template_file_gives_a_document():
    files = parts(document("{{ a }}"))
    types = files["[Content_Types].xml"].replace(b"document.main", b"template.main")
    template = rezip("letter.dotx", files | {"[Content_Types].xml": types})
    assert lines(word(template, ANSWERS)) == ["412"]


def test_files_saved_by_word_are_filled_and_keep_their_other_parts(shared_data):
    class Anything(dict):
        def __missing__(self, text):
            return "R&B"

    for template in sorted((shared_data / "word").glob("*.docx")):
        fill(template, Anything(), "out.docx", "out.html", "out.md", "out.xlsx")
        opened("out.docx")
        before, after = parts(template), parts("out.docx")
        stories = template_of(template).package.stories
        assert {name for name in before if before[name] != after[name]} <= set(stories)
        text = "".join(text_in("out.docx", name) for name in stories)
        assert "{{" not in text
        assert text.count("R&B") == len(template_of(template).placeholders)


def test_threads_share_one_template():
    template = document("{{ a }}", "{{ table: m }}", "{{ each: m }}{{ .1 }}{{ end }}")

    def first_line(number):
        fill(template, {**ANSWERS, "a": number}, f"{number}.docx")
        return text_in(f"{number}.docx").partition("Country")[0]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(first_line, range(16))) == [str(n) for n in range(16)]


def test_a_word_report_imports_no_other_writer():
    document("{{ chart: m }}", "{{ table: m }}")
    script = (
        "import sys, pathlib; from tests.documents.helpers import *;"
        "fill(pathlib.Path('template.docx'), {'m': MARKETS}, 'out.docx');"
        "print(*{'matplotlib', 'numpy', 'typst', 'docx', 'markdown_it', 'PIL'} & set(sys.modules))"
    )
    command = [
        sys.executable,
        "-c",
        f"import sys; sys.path.insert(0, {str(REPOSITORY)!r}); {script}",
    ]
    assert subprocess.check_output(command, text=True).strip() == ""


def test_pdf_without_libreoffice_is_refused_before_any_work():
    with pytest.raises(InputError, match="needs LibreOffice"):
        fill(document("{{ a }}"), ANSWERS, "out.pdf", libreoffice="nowhere/soffice")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
@pytest.mark.parametrize(("script", "cause"), [("sleep 60", "took over"), ("echo oops", "oops")])
def test_a_failed_conversion_leaves_every_output_as_it_was(script, cause):
    program = Path("soffice").absolute()
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    settings = {"libreoffice": program, "libreoffice_seconds": 0.2 if "sleep" in script else 60}
    with pytest.raises(RunError, match=cause):
        fill(document("{{ a }}"), ANSWERS, "out.docx", "out.pdf", **settings)
    assert not Path("out.docx").exists()


@pytest.mark.skipif(
    not (shutil.which("soffice") and shutil.which("pdftotext")),
    reason="needs LibreOffice and pdftotext",
)
def test_libreoffice_makes_a_pdf_of_a_word_template():
    fill(document("Sold {{ a }}", "{{ chart: m }}", footer="{{ period }}"), ANSWERS, "out.pdf")
    text = subprocess.check_output(["pdftotext", "out.pdf", "-"], text=True)
    assert all(words in text for words in ("Sold 412", "Canada", "June 2024"))
