"""Whatever a template or the data hold, the end is a whole document or a clear error."""

import random
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import lxml.html
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.documents.helpers import MARKETS, NOTHING, fill
from tests.documents.word_helpers import (
    document,
    lines,
    opened,
    paragraph,
    parts,
    rezip,
    run,
    table,
    text_box,
    word,
)
from ttgraph.documents.marks import printable
from ttgraph.errors import InputError, RunError
from ttgraph.sources.result import Result

ANSWERS = defaultdict(lambda: 7, m=MARKETS, none=NOTHING, bad=RunError("x"), zero=0, fall=-3)
FILLS = ["{{ a }}", "{{ m }}", "{{ table: m }}", "{{ bad }}", "{{ period }}", "up {{ fall }}", "字"]
MARKUP = [
    *("\n", "\n", "\n\n", " ", "| ", "|-|-|\n", "- ", "1. ", "# ", "> ", "**", "`", "```\n"),
    *("<b>", "<div>", "<!--", "-->", "[", "](", ")", "![", "\\", "---\n", "    ", "<http://a", ">"),
]
STRAYS = ["{{", "}}", "{{ end }}", "{{ else }}", "{{ .1 }}", "：", "'", "SELECT ", "\x00", "\ufdd0"]


def pieces(chance, markup, depth=0, in_row=False):
    """A template's text in parts, with blocks that nest as they should."""
    for _ in range(chance.randint(0, 5) + 3 * (depth == 0)):
        roll = chance.random()
        if roll < 0.2 and depth < 3:
            repeats = not in_row and chance.random() < 0.5
            subject = ".2 > 99" if in_row else chance.choice(["m", "m", "none", "bad", "zero"])
            yield f"{{{{ {'each' if repeats else 'if'}: {subject} }}}}"
            yield from pieces(chance, markup, depth + 1, in_row or repeats)
            if chance.random() < 0.3:
                yield "{{ else }}"
                yield from pieces(chance, markup, depth + 1, in_row)
            yield "{{ end }}"
        elif roll < 0.5:
            yield chance.choice(["{{ .1 }}", "x"] if in_row else FILLS)
        else:
            yield chance.choice(STRAYS if roll > 0.98 else markup)


def markdown_of(seed):
    return "".join(pieces(random.Random(seed), MARKUP))


def word_of(seed):
    chance = random.Random(seed)
    texts = "".join(pieces(chance, ["\n", "\n", "\n", "x"])).replace("\x00", "").split("\n")
    blocks = []
    while texts:
        taken, texts = texts[: (size := chance.choice([1, 1, 2, 4, 6]))], texts[size:]
        if size == 1:
            blocks.append(paragraph(taken[0]))
        elif size == 2:
            blocks.append(paragraph(text_box(*taken)))
        else:
            blocks.append(table(*(taken[at : at + 2] for at in range(0, len(taken), 2))))
    return document(*blocks)


def is_whole(template, *more):
    try:
        fill(template, ANSWERS, "out.md", "out.html", "out.docx", "out.xlsx", *more)
    except InputError:
        return False
    opened("out.docx")
    for name in ("out.md", "out.html"):
        assert printable(Path(name).read_text()) == Path(name).read_text()
    return True


def test_any_markdown_template_is_filled_or_refused():
    whole = [is_whole(markdown_of(seed), *["out.pdf"][seed % 6 :]) for seed in range(60)]
    assert sum(whole) > 30


def test_any_word_template_is_filled_or_refused():
    assert sum(is_whole(word_of(seed)) for seed in range(30)) > 5


def test_a_damaged_word_file_is_filled_or_refused():
    chance = random.Random(1)
    files = parts(document("{{ a }}", table(["{{ table: m }}"]), header="{{ a }}"))
    files = {
        n: b"<styles/>" if "styles" in n and n.endswith("xml") else c for n, c in files.items()
    }
    content = rezip("small.docx", files).read_bytes()
    refused = 0
    for _ in range(150):
        at = chance.randrange(len(content))
        Path("damaged.docx").write_bytes(content[:at] + chance.randbytes(2) + content[at + 2 :])
        refused += 1
        with suppress(InputError):
            fill(Path("damaged.docx"), ANSWERS, "out.docx")
            refused -= 1
    assert refused > 50


@settings(max_examples=10)
@given(st.sets(st.integers(1, 33), max_size=12))
@example(set(range(1, 34)))
def test_wherever_word_splits_the_runs_the_text_is_the_same(cuts):
    text = "Sold {{ a }}{{zero}} of {{ fall }}."
    edges = [0, *sorted(cuts), len(text)]
    runs = [run(text[start:end]) for start, end in pairwise(edges)]
    assert lines(word(document(paragraph(*runs)), ANSWERS)) == ["Sold 70 of -3."]


@settings(max_examples=25)
@given(st.text(st.characters(exclude_characters="\r\n"), min_size=1).map(lambda text: f"a{text}z"))
def test_any_text_in_the_data_stays_that_text(text):
    answers = {"v": text, "t": Result(["name"], [[text]])}
    fill("{{ v }}\n\n{{ table: t }}", answers, "out.docx", "out.html", "out.xlsx")
    made, page = opened("out.docx"), lxml.html.fromstring(Path("out.html").read_text())
    assert made.paragraphs[0].text == made.tables[0].cell(1, 0).text == printable(text)
    assert page.find(".//td").text == printable(text)
