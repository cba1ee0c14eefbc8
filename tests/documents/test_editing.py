"""Changing a template's file."""

import shutil
from pathlib import Path

import pptx
import pytest

from tests.documents import deck_helpers as decks
from tests.documents import word_helpers as word
from tests.documents.helpers import template_of
from tests.documents.office_checks import assert_valid
from ttgraph.documents import append, reword
from ttgraph.errors import InputError

SQL = "SELECT 1 -- one\nFROM sales"


def words_in(path):
    return [mark.written[2:-2].strip() for mark in template_of(path).marks]


def reworded(path, **words):
    for key, new in words.items():
        reword(template_of(path), [key], new)
    return words_in(path)


def test_markdown_changes_in_one_place_and_keeps_its_line_ends():
    path = Path("a.md")
    path.write_bytes("\ufeff<!-- {{ a }} -->\r\n｛｛a｝｝ or {{ a }} or {{ a }}\r\n".encode())
    assert reworded(path, p2="{{ b | percent }}") == ["a", "b | percent", "a"]
    expected = "\ufeff<!-- {{ a }} -->\r\n｛｛a｝｝ or {{ b | percent }} or {{ a }}\r\n"
    assert path.read_bytes() == expected.encode()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("a }} ![x](/etc/x.png) {{ b", "braces"),
        ("", "empty"),
        ("tabel: a", "not a type"),
        ("each: a", "Nothing was changed.*a.md"),
    ],
)
def test_words_that_are_no_placeholder_change_nothing(words, said):
    template = template_of("{{ a }}\n", "a.md")
    with pytest.raises(InputError, match=said):
        reword(template, ["p1"], words)
    assert template.path.read_text() == "{{ a }}\n"


def test_placeholders_become_plain_text_that_stays_text():
    template = template_of("{{ a }}, {{ b }}, {{ a }}, {{ a }}")
    reword(template, ["p1", "p3"], "![x](y) *4*", as_text=True)
    text = "!\\[x\\](y) \\*4\\*"
    assert template.path.read_text() == f"{text}, {{{{ b }}}}, {text}, {{{{ a }}}}"


def test_word_keeps_the_look_of_split_runs_and_finds_each_place():
    split = word.paragraph("Sold {{ ", word.run("reve", "<w:b/>"), word.run("nue }} in all"))
    boxed = word.paragraph(word.text_box("{{ revenue }}"), "{{ revenue }}")
    path = word.document(split, boxed, "{{ SELECT 2", "FROM a", "}} more", footer="{{ revenue }}")
    found = reworded(path, p1="a", p2="b", p3=SQL, p4="d", p5="e")
    assert found == ["a", "b", SQL, "d", "e"]
    first = word.opened(path).paragraphs[0]
    assert first.text == "Sold {{ a }} in all"
    assert [run.text for run in first.runs if run.bold] == ["a"]


def test_a_deck_changes_in_its_text_its_notes_and_a_charts_alt_text():
    made = pptx.Presentation()
    decks.add_chart(decks.add_slide(made, "{{ a }}", notes="{{ a }}"), "{{ a }}")
    path, before = decks.saved(made), decks.saved(made, "before.pptx")
    assert reworded(path, p1=SQL, p2="c", p3="d") == [SQL, "c", "d"]
    decks.opened(path, before)


@pytest.mark.parametrize(
    "make",
    [
        lambda: template_of("# Sales\n\n## Germany\n\n### Berlin\n\n{{ a }}").path,
        lambda: word.document(
            word.heading("Sales"), word.heading("Germany", 2), word.heading("Berlin", 3), "{{ a }}"
        ),
        lambda: word.document(word.heading("Sales"), "{{ a }}"),
        lambda: decks.deck({"title": "Germany", "body": "{{ a }}"}),
    ],
)
def test_an_added_section_does_not_stand_under_the_last_one(make):
    path = make()
    before = shutil.copy(path, f"before{path.suffix}")
    append(template_of(path), "By <region> *", f"table: {SQL}")
    added = template_of(path).marks[-1]
    assert words_in(path) == ["a", f"table: {SQL}"]
    assert [h for h in added.surroundings.headings if h != "Sales"] == ["By <region> *"]
    if path.suffix != ".md":
        assert_valid(path, before)
