import codecs
from datetime import date
from pathlib import Path

import pytest

from tests.documents.helpers import JUNE, template_of
from tests.documents.word_helpers import (
    document,
    footnote_reference,
    heading,
    paragraph,
    parts,
    rezip,
    run,
    table,
    text_box,
)
from ttgraph.errors import InputError, TemplateError
from ttgraph.plans.query import Occasion

TODAY = date(2024, 7, 5)


def around(template):
    return {p.request.text: p.request.surroundings for p in template.placeholders if p.request}


def problems_of(template, **settings):
    with pytest.raises(TemplateError) as raised:
        template_of(template, **settings)
    return raised.value.problems or [str(raised.value)]


@pytest.fixture(params=["markdown", "word"])
def review(request):
    if request.param == "markdown":
        return template_of(
            "# Review\n\n## Tents\n\nIt rained. We sold **{{ units }}** vs. {{ before }} in the\n"
            "U.S. market. Good.\n\n## Markets\n\n| | Revenue | Units |\n|-|-|-|\n"
            "| Peru | {{ a | currency }} | {{ b }} |\n| Chile | {{ c }} | {{ d }} |\n\n"
            "**Returns**\n\n{{ e }}"
        )
    sentence = ["It rained. We sold {{ un", run("its }}", "<w:b/>"), " vs. {{ before }} in the "]
    rows = [["Peru", "{{ a | currency }}", "{{ b }}"], ["Chile", "{{ c }}", "{{ d }}"]]
    return template_of(
        document(
            *(heading("Review"), heading("Tents", 2), paragraph(*sentence, "U.S. market. Good.")),
            *(heading("Markets", 2), table(["", "Revenue", "Units"], *rows)),
            *(paragraph(run("Returns", "<w:b/>")), "{{ e }}"),
        )
    )


def test_a_placeholder_has_its_sentence_and_headings(review):
    units, before = around(review)["units"], around(review)["before"]
    assert (units.before, units.after) == ("We sold ", " vs. {{}} in the U.S. market.")
    assert units.headings == ("Review", "Tents")
    assert (units.following, before.following) == (("before",), ())
    assert units.paragraph == before.paragraph


def test_a_placeholder_in_a_cell_has_its_row_and_column(review):
    b, c, d = (around(review)[name] for name in "bcd")
    assert (b.row_label, b.column_label, b.headings) == ("Peru", "Units", ("Review", "Markets"))
    assert (c.row_label, c.column_label) == ("Chile", "Revenue")
    assert b.paragraph != c.paragraph == d.paragraph


def test_a_bold_line_counts_as_a_heading(review):
    assert around(review)["e"].headings == ("Review", "Markets", "Returns")


def test_lines_of_labelled_values_are_separate_sentences():
    found = around(template_of("Peru: {{ a }}\nChile: {{ b }}\n\n订单{{c}}笔。退货{{d}}笔。"))
    assert (found["a"].after, found["b"].before, found["d"].before) == ("", "Chile: ", "退货")


def test_in_a_table_of_pairs_each_label_serves_the_next_cell():
    rows = [["Revenue", "{{ a }}", "Orders", "{{ b }}"], ["Units", "{{ c }}", "Returns", "{{ d }}"]]
    found = around(template_of(document(table(*rows))))
    labels = [(found[name].row_label, found[name].column_label) for name in "abcd"]
    assert labels == [("Revenue", ""), ("Orders", ""), ("Units", ""), ("Returns", "")]


def test_a_column_under_a_merged_heading_has_both_of_its_labels():
    def wide(text):
        return f'<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{paragraph(text)}'

    rows = [["", wide("2023"), wide("2024")], ["", "Revenue", "Units", "Revenue", "Units"]]
    found = around(template_of(document(table(*rows, ["Peru", *(f"{{{{{n}}}}}" for n in "abcd")]))))
    labels = [found[name].column_label for name in "abcd"]
    assert labels == ["2023 Revenue", "2023 Units", "2024 Revenue", "2024 Units"]


def test_a_row_that_names_a_group_labels_the_rows_under_it():
    text = (
        "| | June |\n|-|-|\n| **Peru** | |\n| Revenue | {{ a }} |\n"
        "| **Chile** | |\n| Revenue | {{ b }} |\n"
    )
    found = around(template_of(text))
    assert [found[name].row_label for name in "ab"] == ["Peru Revenue", "Chile Revenue"]
    assert found["a"].column_label == "June"


def test_a_column_headed_by_an_earlier_period_says_so():
    head = "| | {{ period }} | {{ period: previous }} | {{周期：去年同期}} |\n|-|-|-|-|\n"
    found = around(template_of(head + "| Revenue | {{ a }} | {{ b }} | {{ c }} |"))
    assert [found[name].column_label for name in "abc"] == ["", "the previous period", "去年同期"]


def test_footnotes_and_text_boxes_are_read_where_they_stand_and_once():
    template = template_of(
        document(
            heading("Tents"),
            paragraph("{{ a }}", footnote_reference(1), text_box("{{ box }}")),
            "{{ b }}",
            footer="{{ last }}",
            footnotes=["Of which {{ note }}."],
        )
    )
    assert [(p.request.text, p.place) for p in template.placeholders] == [
        ("a", "paragraph 2"),
        ("note", "paragraph 2, footnote"),
        ("box", "paragraph 2, text box"),
        ("b", "paragraph 3"),
        ("last", "footer, paragraph 1"),
    ]
    assert around(template)["note"].headings == ("Tents",)
    assert around(template)["last"].headings == ()


def test_every_mistake_is_listed_with_its_line():
    text = "{{ }}\n\n{{ SELECT 1\nFROM t }} {{ open\n\n{{ end }}\n{ half }}\n{{ if: x }}"
    places = [problem.split(":")[0].split(",")[0] for problem in problems_of(text)]
    assert places == ["line 1", "line 4", "line 6", "line 7", "line 8"]


def test_every_mistake_in_a_word_template_is_listed_with_its_place():
    template = document("fine", "{{ open", table(["a", "{{ .x }}"]), header="{{ tabel: x }}")
    first, second, third = problems_of(template)
    assert first.startswith("paragraph 2: “{{ open” is never closed")
    assert second.startswith("table 1, row 1, column 2, {{ .x }}")
    assert third.startswith("header, paragraph 1")


def test_a_request_knows_the_section_that_it_is_in():
    text = "{{ each: a }}{{ b }}{{ each: c }}{{ d }}{{ else }}{{ e }}{{ end }}{{ end }}{{ f }}"
    requests = [each.request for each in template_of(text).placeholders]
    assert [(r.text, r.inside, r.encloses) for r in requests] == [
        ("a", None, True),
        ("b", "p1", False),
        ("c", "p1", True),
        ("d", "p3", False),
        ("e", "p1", False),
        ("f", None, False),
    ]


def test_a_bare_name_is_a_parameter_only_when_the_run_gives_it():
    template = template_of("{{ Sales Rep }} {{ revenue }} {{ period }}")
    with_rep = Occasion(TODAY, JUNE, {"sales_rep": "Ana"})
    assert [request.text for request in template.resolve(with_rep)] == ["revenue"]
    assert len(template.resolve(Occasion(TODAY, JUNE))) == 2


def test_a_parameter_in_a_heading_or_a_label_is_named_in_the_surroundings():
    template = template_of(
        "# {{ Country }}\n\n| | A |\n|-|-|\n| {{区域：名称}} | {{ a | 全公司 }} |"
    )
    [request] = template.resolve(Occasion(TODAY, JUNE, {"country": "Peru", "region": "East"}))
    assert request.surroundings.headings == ("{country}",)
    assert request.surroundings.row_label == "{region}" and request.company_wide


def test_a_missing_period_or_parameter_is_a_problem_before_any_query():
    template = template_of(
        "{{ period }}\n{{区域：地区名称}}\n{{ SELECT :period_end }}\n{{ SELECT :shop }}\n"
        "{{ SELECT '10:am', a::date /* :no */ FROM t }} {{ if: region }}x{{ end }}"
    )
    problems = template.problems(Occasion(TODAY))
    assert [problem[:6] for problem in problems] == ["line 1", "line 2", "line 3", "line 4"]
    assert template.problems(Occasion(TODAY, JUNE, {"区域": "华东", "shop": 1})) == []


def test_comments_and_escaped_braces_hold_no_placeholders():
    template = template_of("<!-- {{ old }} {{ broken -->\n\\{{ shown }} {{ real }}")
    assert list(around(template)) == ["real"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("# ", "#\u00a0").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode("gb18030"),
    ],
)
def test_a_template_is_read_however_it_was_saved(saved):
    text = "# 销售月报\n\n本月销售额为{{统计：销售额}}元。\n"
    Path("saved.MD").write_bytes(saved(text))
    template = template_of(Path("saved.MD"))
    assert around(template) == around(template_of(text))
    assert template.language == "zh"


def test_long_sql_does_not_make_a_chinese_template_english():
    assert template_of("销售额{{ SELECT a, b, c, d, e, f FROM t WHERE g }}元").language == "zh"


def test_a_template_is_read_again_only_when_it_changes():
    first = template_of("{{ a }}")
    assert template_of(Path("template.md")) is first
    assert list(around(template_of("{{ bb }}"))) == ["bb"]


def test_jinja_tags_and_a_lack_of_placeholders_get_a_warning():
    assert "Jinja" in template_of("{% for x in y %} {{ x }}").warnings[0]
    assert "no placeholders" in template_of("Just words.").warnings[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"plain text", "damaged"),
        ("a.docx", b"", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(99), "password"),
        ("a.pdf", b"%PDF", "not a Markdown, Word or PowerPoint file"),
        ("a.md", bytes(range(256)) + bytes(999), "not readable text"),
        ("a.md", None, "does not exist"),
    ],
)
def test_a_file_that_is_no_template_gets_one_clear_line(name, content, cause):
    if content is not None:
        Path(name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        template_of(Path(name))


@pytest.mark.parametrize(
    "change",
    [
        {"word/document.xml": b"<w:document"},
        {"word/document.xml": b"<workbook/>"},
        {"word/styles.xml": b"<"},
        {"_rels/.rels": b"<Relationships/>"},
    ],
)
def test_a_broken_word_package_says_to_save_it_again(change):
    broken = rezip("broken.docx", parts(document("{{ a }}")) | change)
    assert "save it as a Word Document" in problems_of(broken)[0]


def test_a_template_past_a_limit_is_refused():
    assert "max_placeholders" in problems_of("{{ a }}" * 4, max_placeholders=3)[0]
    padded = rezip("big.docx", parts(document("{{ a }}")) | {"zeros.bin": bytes(3_000_000)})
    assert "max_unpacked_bytes" in problems_of(padded, max_unpacked_bytes=2_000_000)[0]
    assert "max_template_bytes" in problems_of(padded, max_template_bytes=1_000)[0]
    assert "max_text_bytes" in problems_of(padded, max_text_bytes=1_000)[0]
    files = parts(document("{{ a }}"))
    body = files["word/document.xml"].replace(b"<w:body>", b"<w:body>" + b"<w:p/>" * 100_001)
    assert "paragraphs" in problems_of(rezip("long.docx", files | {"word/document.xml": body}))[0]
    assert len(problems_of("{{" * 100_000)) == 200
    assert "20 deep" in problems_of("{{ if: a }}" * 500)[0]


def test_a_parameter_inside_plain_words_is_a_mistake():
    assert "in its sentence" in problems_of("{{ revenue in {country} today }}")[0]
