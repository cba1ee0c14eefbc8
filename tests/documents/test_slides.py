"""PowerPoint templates, and slides from other templates."""

import io
import random
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pptx
import pytest
from PIL import Image
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from tests.documents.deck_helpers import (
    PLACE,
    add_chart,
    add_slide,
    add_table,
    charts,
    deck,
    notes_of,
    opened,
    saved,
    slides,
    tables,
    texts,
    titles,
)
from tests.documents.helpers import MARKETS, NOTHING, fill, template_of
from tests.documents.office_checks import find, parts, rezip
from tests.documents.word_helpers import document, heading, lines, word
from tests.helpers import run_cli, write
from ttgraph import Agent
from ttgraph.errors import RunError, TemplateError
from ttgraph.sources.result import Result

LONG = Result(["shop", "orders"], [[f"Shop {n}", n] for n in range(1, 61)])
ANSWERS = {"m": MARKETS, "long": LONG, "none": NOTHING, "a": 412, "yes": 1, "no": 0}
ANSWERS["bad"] = RunError("It failed.")
EACH, DROP, END = "{{ each: m }}", "{{ if: no }}", "{{ end }}"
COUNTRIES = ["USA", "Canada", "Chile"]


def test_placeholders_are_filled_in_every_kind_of_place():
    made = pptx.Presentation()
    slide = add_slide(made, "In {{ period }}", "Sold {{ a }}", notes="Say {{ a }}")
    slide.shapes.add_group_shape().shapes.add_textbox(*PLACE).text_frame.text = "Group {{ a }}"
    add_table(slide, ["Orders", "{{ a }}"])
    made.slide_master.placeholders[3].text = "Footer {{ period }}"
    [out] = slides(saved(made), ANSWERS, slide_sources=False)
    assert texts(out) == ["In June 2024", "Sold 412"] and notes_of(out) == "Say 412"
    assert out.shapes[2].shapes[0].text == "Group 412" and tables(out) == [[["Orders", "412"]]]
    assert out.slide_layout.slide_master.placeholders[3].text == "Footer June 2024"


def test_a_placeholder_split_over_runs_and_paragraphs_keeps_its_look():
    made = pptx.Presentation()
    frame = add_slide(made, "T", "").placeholders[1].text_frame
    for text, bold in (("Sold {", False), ("{ SELECT", True), (" 1", False)):
        run = frame.paragraphs[0].add_run()
        run.text, run.font.bold = text, bold
    frame.add_paragraph().text = "FROM t }} units"
    [out] = slides(saved(made), {"SELECT 1\nFROM t": "R&D <b>\n二"})
    [paragraph] = out.placeholders[1].text_frame.paragraphs
    assert paragraph.text == "Sold R&D <b>\v二 units" and paragraph.runs[1].font.bold


def test_a_placeholder_knows_its_slide_its_title_and_its_labels():
    made = pptx.Presentation()
    made.slides.add_slide(made.slide_layouts[0]).shapes.title.text = "Review"
    add_table(add_slide(made, "Germany"), ["", "Revenue"], ["Tents", "{{ value }}"])
    add_slide(made, "", "{{ a }}")
    cell, other = template_of(saved(made)).placeholders
    around = cell.surroundings
    assert (around.headings, around.row_label) == (("Review", "Germany"), "Tents")
    assert around.column_label == "Revenue" and other.surroundings.headings == ("Review",)
    assert cell.place == "slide 2, “Table 2”, row 2, column 2"


def test_tables_and_charts_are_native_in_their_shapes_place_and_the_themes_look():
    made = pptx.Presentation()
    for text in ("{{ table: m }}", "{{ chart: m }}"):
        add_slide(made, "T").shapes.add_textbox(*PLACE).text_frame.text = text
    add_slide(made, "T", "{{ chart: m }}")
    first, second, third = slides(saved(made), ANSWERS)
    assert [row[0] for row in tables(first)[0][1:4]] == COUNTRIES and texts(first) == ["T"]
    table, chart = first.shapes[1], second.shapes[1]
    assert (table.left, table.top, table.width) == PLACE[:3] and table.height <= PLACE[3]
    assert (chart.left, chart.top, chart.width, chart.height) == PLACE
    assert third.shapes[1].width == third.slide_layout.placeholders[1].width
    assert chart.chart.plots[0].series[0].values == (1200.5, 300, 45.25)
    sheet = openpyxl.load_workbook(
        io.BytesIO(chart.chart.part.chart_workbook.xlsx_part.blob)
    ).active
    assert sheet["B2"].value == 1200.5
    for xml in (table.element, chart.chart.element):
        assert "accent1" in find(xml, ".//a:schemeClr/@val") and not find(xml, ".//a:latin")


def test_a_chart_shares_its_shape_with_the_text_around_it():
    [out] = slides(deck({"title": "T", "body": "Above {{ a }}\n{{ chart: m }}\nBelow"}), ANSWERS)
    _, above, chart, below = out.shapes
    assert (above.text, below.text) == ("Above 412", "Below")
    assert above.top + above.height <= chart.top < chart.top + chart.height <= below.top


def test_a_chart_in_a_one_line_box_takes_the_room_down_to_the_next_shape():
    made = pptx.Presentation()
    slide = add_slide(made, "T", boxes=["Source"])
    slide.shapes.add_textbox(*PLACE[:3], Pt(24)).text_frame.text = "{{ chart: m }}"
    chart = slides(saved(made), ANSWERS)[0].shapes[2]
    assert Pt(440) < chart.top + chart.height <= Pt(480)


def test_a_table_leaves_its_group_for_the_same_place_on_the_slide():
    made = pptx.Presentation()
    group = add_slide(made, "T").shapes.add_group_shape()
    group.shapes.add_textbox(*PLACE).text_frame.text = "{{ table: m }}"
    group.left, group.width = Pt(10), Pt(300)
    [_, table] = slides(saved(made), ANSWERS)[0].shapes
    assert table.has_table and table.left == Pt(10) and abs(table.width - Pt(300)) < 5


@pytest.mark.parametrize("repeated_rows", [False, True])
def test_a_long_table_runs_on_under_its_header(repeated_rows):
    made = pptx.Presentation()
    if repeated_rows:
        rows = [["Shop", "Orders"], ["{{ each: long }}{{ .shop }}", "{{ .orders }}" + END]]
        add_table(add_slide(made, "Shops"), *rows)
    else:
        add_slide(made, "Shops", "{{ table: long }}")
    add_slide(made, "Last")
    *shown, last = slides(saved(made), ANSWERS)
    assert titles([*shown, last]) == ["Shops", *["Shops (continued)"] * (len(shown) - 1), "Last"]
    pages = [tables(slide)[0] for slide in shown]
    assert len(pages) > 2 and all(page[0] == ["Shop", "Orders"] for page in pages)
    assert [row[0] for page in pages for row in page[1:]] == [row[0] for row in LONG.rows]
    for slide in shown:
        frame = slide.shapes[1]
        assert frame.top + sum(row.height for row in frame.table.rows) <= made.slide_height


def test_a_wide_table_goes_on_in_parts():
    wide = Result(["shop", *(f"amount {n}" for n in range(20))], [["A", *range(10**6, 10**6 + 20)]])
    shown = slides(deck({"title": "T", "body": "{{ table: w }}"}), {"w": wide})
    rows = [tables(slide)[0][-1] for slide in shown]
    assert len(rows) > 1 and {row[0] for row in rows} == {"A"}
    assert sum(len(row) - 1 for row in rows) == 20


def test_a_paragraph_on_a_bullet_becomes_a_bullet_for_each_sentence():
    answers = {"t": {"result": 1, "text": "It rose 1.5%. Then it fell."}}
    [slide] = slides(
        deck({"title": "T", "body": "{{ text: t }}", "boxes": ["{{ text: t }}"]}), answers
    )
    assert texts(slide)[1:] == ["It rose 1.5%.\nThen it fell.", "It rose 1.5%. Then it fell."]


def test_a_long_list_runs_on_and_a_slightly_long_one_shrinks():
    body = "{{ each: long | limit=%d }}{{ .shop }}" + END
    shown = slides(deck({"title": "T", "body": body % 60}), ANSWERS)
    assert [t for s in shown for t in texts(s)[1].split("\n")] == [row[0] for row in LONG.rows]
    [one] = slides(deck({"title": "T", "body": body % 9}), ANSWERS)
    assert len(shown) > 1 and find(one.element, "//a:normAutofit/@fontScale")


@pytest.mark.parametrize(
    "slide",
    [
        {"title": EACH + " {{ .country }}"},
        {"title": EACH + "{{ .country }}" + END},
        {"title": "{{ .country }}", "notes": EACH},
        {"title": "{{ .country }}", "notes": EACH + END},
        {"title": "{{ .country }}", "boxes": [EACH]},
        {"title": "{{ .country }}", "boxes": [END, EACH]},
    ],
)
def test_a_slide_is_repeated(slide):
    shown = slides(deck("First", slide, "Last"), ANSWERS, slide_sources=False)
    assert [texts(each) for each in shown] == [[title] for title in ("First", *COUNTRIES, "Last")]
    assert not any(map(notes_of, shown))


def test_a_block_may_take_several_slides_and_hold_others():
    template = deck(
        EACH + "{{ .country }}",
        {"title": "{{ if: .revenue > 500 }}Large"},
        {"title": "{{ else }}Small", "boxes": [END]},
        {"title": "Notes", "notes": "Of {{ .country }}" + END},
        DROP + "Secret",
        "Last",
    )
    shown = slides(template, ANSWERS, slide_sources=False)
    sizes = ("Large", "Small", "Small")
    assert titles(shown) == [
        *(t for pair in zip(COUNTRIES, sizes, strict=True) for t in (*pair, "Notes")),
        "Last",
    ]
    assert [notes_of(slide) for slide in shown[2::3]] == [f"Of {name}" for name in COUNTRIES]


def test_blocks_within_a_shape_stay_there():
    body = f"All: {EACH}{{{{ .country }}}}{END}.\n{DROP}\nSecret\n{END}\n{EACH}{{{{ .# }}}}{END}"
    [out] = slides(deck({"title": "T", "body": body}), ANSWERS)
    assert texts(out)[1].split("\n") == ["All: USA, Canada and Chile.", "1", "2", "3"]


def test_a_dropped_slide_leaves_nothing_behind():
    made = pptx.Presentation()
    first, secret = add_slide(made, "First"), add_slide(made, DROP + "Secret", notes="Secret")
    add_chart(secret, "Secret")
    first.shapes.title.click_action.target_slide = secret
    assert titles(slides(saved(made), ANSWERS)) == ["First"]
    assert not [
        n for n, content in parts("out.pptx").items() if b"Secret" in content or "chart" in n
    ]


def test_merged_cells_reach_over_the_rows_that_are_there():
    made = pptx.Presentation()
    rows = [["Area", "Country"], [DROP + "All", "Atlantis" + END], ["", ""], ["", "Other"]]
    rows[2] = ["", EACH + "{{ .country }}" + END]
    table = add_table(add_slide(made, "T"), *rows)
    table.cell(1, 0).merge(table.cell(3, 0))
    table.cell(2, 0).text, table.cell(2, 1).text = EACH, "{{ .country }}" + END
    [out] = slides(saved(made), ANSWERS)
    assert [row[1] for row in tables(out)[0][1:]] == [*COUNTRIES, "Other"]
    top = out.shapes[1].table.cell(1, 0)
    assert (top.text, top.span_height) == ("All", 4)


def test_failures_are_seen_and_slides_with_no_rows_are_left_out():
    template = deck("{{ bad }}", "{{ each: bad }}x", "{{ each: none }}y", "{{ each: long }}z")
    written = fill(template, ANSWERS, "out.pptx", max_table_rows=2)
    shown = list(opened("out.pptx").slides)
    assert [texts(slide)[-1] for slide in shown] == [
        *("[not filled: bad]", "[not filled: bad]", "z", "Showing the first 2 of 60 rows.")
    ]
    assert find(shown[1].element, "//a:highlight") and "It failed." in notes_of(shown[1])
    assert "slide 3" in written.warnings[0]


def test_sources_follow_the_authors_notes_and_warnings_end_the_deck():
    answers = {"a": {"result": 412, "warnings": ("The data stop early.",)}}
    first, last = slides(deck({"title": "{{ a }}", "notes": "Smile."}), answers)
    assert notes_of(first).startswith("Smile.\n\nSources\na\n") and "SELECT -- a" in notes_of(first)
    assert texts(last) == ["Notes", "The data stop early."]


@pytest.mark.parametrize(
    ("slide", "advice"),
    [
        ({"title": "{{ .country }}"}, "slide 1, title, .* no row here"),
        ({"title": END}, "No block is open"),
        ({"title": DROP, "boxes": ["{{ else }}"]}, "on the next slide"),
        ({"title": "T", "body": "{{ a"}, "never closed"),
    ],
)
def test_a_mistake_names_its_slide(slide, advice):
    with pytest.raises(TemplateError, match=advice):
        template_of(deck(slide))


def test_rows_that_are_never_closed_do_not_repeat_the_slide():
    made = pptx.Presentation()
    add_table(add_slide(made, "T"), [EACH + "{{ .country }}", "{{ .revenue }}"])
    with pytest.raises(TemplateError, match="last of its rows"):
        template_of(saved(made))


@pytest.mark.parametrize(
    "limit", ["max_template_bytes", "max_unpacked_bytes", "max_text_bytes", "max_placeholders"]
)
def test_the_limits_of_size_apply(limit):
    with pytest.raises(TemplateError, match=limit):
        template_of(deck("{{ a }} {{ a }}"), **{limit: 1})


def test_a_broken_deck_says_to_save_it_again():
    files = parts(deck("{{ a }}"))
    Path("text.pptx").write_text("no zip")
    cut = rezip("cut.pptx", files | {"ppt/slides/slide1.xml": b"<p:sld"})
    for broken in (Path("text.pptx"), cut, document("x", name="word.pptx")):
        with pytest.raises(TemplateError, match="Open it in PowerPoint"):
            template_of(broken)


def test_a_potx_gives_a_presentation():
    files = parts(deck("{{ a }}"))
    types = files["[Content_Types].xml"].replace(b"presentation.main", b"template.main")
    assert titles(slides(rezip("a.potx", files | {"[Content_Types].xml": types}), ANSWERS)) == [
        "412"
    ]


def test_markdown_becomes_slides():
    Image.new("RGB", (80, 40)).save("logo.png")
    text = (
        "# Review, {{ period }}\n\n- Sold **{{ a }}**\n- [More](https://example.com/5%)\n\n"
        "## Markets\n\nLead.\n\n{{ chart: m }}\n\n{{ table: m }}\n\n"
        "| | Orders |\n|---|---|\n| All | {{ a }} |\n\n![Logo](logo.png)\n\n"
        f"{EACH}\n## {{{{ .country }}}}\n\n1. One\n2. Two\n{END}\n"
    )
    shown = slides(text, ANSWERS)
    assert titles(shown) == [*["Review, June 2024"] * 2, *["Markets"] * 4, *COUNTRIES]
    assert texts(shown[1])[1:] == ["Sold 412\nMore", "2"]
    assert charts(shown[2]) and "Lead." in texts(shown[2]) and "SELECT -- m" in notes_of(shown[2])
    assert tables(shown[3])[0][1][0] == "USA" and tables(shown[4]) == [
        [["", "Orders"], ["All", "412"]]
    ]
    assert find(shown[5].element, "//p:pic//@descr") == ["Logo"]


def test_word_becomes_slides_and_slides_become_other_formats():
    assert titles(slides(document(heading("Sales", 2), "{{ a }}"), ANSWERS)) == ["Sales"]
    made = pptx.Presentation()
    add_slide(made, EACH + "{{ .country }}", "One\nSold {{ .revenue | integer }}", notes="Private")
    add_chart(add_slide(made, "Own"), "")
    fill(saved(made), ANSWERS, "out.md", "out.html", "out.xlsx")
    written = Path("out.md").read_text()
    assert "## Chile\n\n- One\n- Sold 45\n" in written and "| x | 777 |" in written
    assert "Private" not in written and lines(word(Path("template.pptx"), ANSWERS))[0] == "USA"


@pytest.mark.skipif(
    not shutil.which("soffice") or not shutil.which("pdftotext"),
    reason="needs LibreOffice and pdftotext",
)
def test_libreoffice_makes_a_pdf_of_a_deck():
    fill(deck(EACH + "{{ .country }}"), ANSWERS, "out.pdf")
    assert subprocess.check_output(["pdftotext", "out.pdf", "-"], text=True).split() == COUNTRIES


def test_a_deck_is_locked_and_run_in_a_batch(store):
    write("ttgraph.yaml", "data: store.sqlite\nsemantics: store.yaml\nhome: home")
    template = deck({"title": "{{ region }}", "body": "Sold {{ revenue }}."})
    with Agent(model=None) as agent:
        given = {"period": "2024", "params": {"region": "East"}}
        agent.report(template, **given)
        [file] = agent.report(template, locked=True, **given).files
    assert texts(opened(file).slides[0]) == ["East", "Sold 5."]
    done = run_cli("batch", str(template), "--each", "region", "--period", "2024", "-o", "out")
    decks = [opened(path) for path in sorted(Path("out").glob("*.pptx"))]
    assert done.returncode == 0
    assert [texts(each.slides[0])[1] for each in decks] == ["Sold 5.", "Sold 10."]


SECTIONS = "http://schemas.microsoft.com/office/powerpoint/2010/main"


def rich_slide(made, chance, title):
    slide = add_slide(made, title, "One\n{{ SELECT 1 }}", notes=chance.choice([None, "Say"]))
    for kind in chance.sample(range(4), 2):
        if kind == 0:
            add_chart(slide, chance.choice(["", "{{ SELECT 2 }}"]))
        elif kind == 1:
            slide.shapes.add_picture("dot.png", 0, 0)
        elif kind == 2:
            box = slide.shapes.add_textbox(*PLACE)
            box.text_frame.text = "{{ table: SELECT 2 }}"
            effect = f'<p:bldLst><p:bldP spid="{box.shape_id}" grpId="0"/></p:bldLst>'
            slide.element.append(parse_xml(f"<p:timing {nsdecls('p')}>{effect}</p:timing>"))
        else:
            slide.shapes.title.click_action.target_slide = chance.choice(list(made.slides))
    return slide


@pytest.mark.parametrize("seed", range(12))
def test_blocks_around_any_slides_leave_a_whole_deck(seed):
    chance, made, expected = random.Random(seed), pptx.Presentation(), []
    Image.new("RGB", (8, 8)).save("dot.png")
    for group in "ABCD":
        tag, times = chance.choice([("", 1), (DROP, 0), (EACH, 3)])
        names = [f"{group}{n}" for n in range(chance.randint(1, 3))]
        made_slides = [rich_slide(made, chance, name) for name in names]
        for slide, text in ((made_slides[0], tag), (made_slides[-1], END)) if tag else ():
            slide.shapes.add_textbox(0, 0, 9, 9).text_frame.text = text
        expected += names * times
    ids = [f'<s:sldId id="{slide.slide_id}"/>' for slide in made.slides]
    halves = (ids[:3], ids[3:])
    sections = "".join(
        f"<s:section><s:sldIdLst>{''.join(h)}</s:sldIdLst></s:section>" for h in halves
    )
    listed = f'<p:ext uri="s"><s:sectionLst xmlns:s="{SECTIONS}">{sections}</s:sectionLst></p:ext>'
    made.element.append(parse_xml(f"<p:extLst {nsdecls('p')}>{listed}</p:extLst>"))
    shown = slides(saved(made), ANSWERS | {"SELECT 1": 1, "SELECT 2": MARKETS})
    assert titles(shown) == (expected or [None])
    out = pptx.Presentation("out.pptx").element
    assert [e.get("id") for e in out.iter(f"{{{SECTIONS}}}sldId")] == find(out, "//p:sldId/@id")
