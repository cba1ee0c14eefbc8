"""An Office template with pieces missing is filled or refused, and never ends in a traceback."""

import contextlib
import random

import pptx
import pytest
from lxml import etree
from PIL import Image

from tests.documents.deck_helpers import add_slide, add_table, saved
from tests.documents.helpers import MARKETS, fill
from tests.documents.office_checks import parts, rezip
from tests.documents.test_slides import rich_slide
from tests.documents.test_word_whole import EACH, END, entry, rich_blocks
from tests.documents.word_helpers import document
from ttgraph.errors import TTGraphError

ROUNDS = 30


class Answers(dict):
    def __missing__(self, text):
        return 1 if text.endswith("1") else MARKETS


def rich_document(chance):
    blocks = [
        b.replace("{{ a }}", "{{ SELECT 1 }}").replace(": m", ": SELECT 2")
        for b in rich_blocks(chance)
    ]
    return document(entry("_Toc1", "One", first=True), EACH, *blocks, END, footnotes=["{{ .1 }}"])


def rich_deck(chance):
    Image.new("RGB", (8, 8)).save("dot.png")
    made = pptx.Presentation()
    for title in (EACH, "Two", END):
        rich_slide(made, chance, title)
    add_table(add_slide(made, "T"), ["A", "B"], [EACH + "{{ .1 }}", "{{ .2 }}" + END])
    return saved(made)


def damaged(content, chance):
    root = etree.fromstring(content)
    inner = list(root.iterdescendants())
    for element in chance.sample(inner, min(len(inner), 1 + len(inner) // 40)):
        if element.attrib and chance.random() < 0.5:
            name = chance.choice(list(element.attrib))
            element.set(name, chance.choice(["", "-1", "x", "99999999999"]))
        else:
            element.getparent().remove(element)
    return etree.tostring(root)


@pytest.mark.parametrize("make", [rich_document, rich_deck])
def test_a_damaged_template_gives_a_report_or_a_message(make):
    chance = random.Random(0)
    template = make(chance)
    files, made = parts(template), 0
    wanted = ("document.", "numbering", "footnotes", "slides/", "chart", "presentation.", "notesS")
    names = [n for n in files if n.endswith((".xml", ".rels")) and any(w in n for w in wanted)]
    for number in range(ROUNDS):
        changed = {name: damaged(files[name], chance) for name in chance.sample(names, 3)}
        broken = rezip(f"broken{number}{template.suffix}", files | changed)
        with contextlib.suppress(TTGraphError):
            fill(broken, Answers(), f"out{template.suffix}", "out.md")
            made += 1
    assert made
