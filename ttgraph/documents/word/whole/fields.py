"""Fields: caption numbers that count on, and references that show what they point at."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile

from ttgraph.documents.office.xml import unwrap
from ttgraph.documents.word.styles import Styles
from ttgraph.documents.word.xml import (
    FAILED,
    MC,
    Element,
    P,
    T,
    W,
    above,
    fragment,
    number,
    remove,
    restyle,
    set_text,
)
from ttgraph.documents.words import say

SIGN, SIMPLE, CODE = W + "fldChar", W + "fldSimple", W + "instrText"
_KIND = W + "fldCharType"
_REFERENCE = re.compile(r'\s*(?:(?:PAGE|NOTE)?REF\s+"?|HYPERLINK\s+\\l\s+")([^\s"\\]+)', re.I)
_ROMAN = tuple(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"),
        strict=True,
    )
)


@dataclass(eq=False)
class Field:
    start: Element
    """Its first sign, or the whole of a simple field."""
    codes: list[Element] = field(default_factory=list)
    middle: Element = None
    end: Element = None
    texts: list[Element] = field(default_factory=list)
    """What it shows."""
    paragraphs: list[Element] = field(default_factory=list)

    @property
    def code(self) -> str:
        return str(self.start.get(W + "instr") or "".join(code.text or "" for code in self.codes))

    @property
    def kind(self) -> str:
        return "".join(self.code.split()[:1]).upper()

    @property
    def bookmark(self) -> str:
        return found[1] if (found := _REFERENCE.match(self.code)) else ""

    @property
    def shown(self) -> str:
        return "".join(text.text or "" for text in self.texts)

    @property
    def signs(self) -> list[Element]:
        """All that makes a complex field one, in order."""
        return [e for e in (self.start, *self.codes, self.middle, self.end) if e is not None]

    def point_at(self, bookmark: str) -> None:
        if (found := _REFERENCE.match(self.code)) and found[1] != bookmark:
            code = self.code[: found.start(1)] + bookmark + self.code[found.end(1) :]
            if self.start.tag == SIMPLE:
                self.start.set(W + "instr", code)
            for at, element in enumerate(self.codes):
                set_text(element, "" if at else code)

    def show(self, text: str) -> None:
        if not self.texts and self.start.tag == SIMPLE:
            self.start.extend(fragment("<w:r><w:t/></w:r>"))
            self.texts = [self.start[-1][0]]
        elif not self.texts and self.end is not None:
            if self.middle is None:
                self.middle = self.end.makeelement(SIGN, {_KIND: "separate"})
                self.end.addprevious(self.middle)
            self.texts = [self.end.makeelement(T)]
            self.end.addprevious(self.texts[0])
        for at, element in enumerate(self.texts):
            set_text(element, "" if at else text)

    def unlink(self) -> None:
        """Leave what it shows as plain text."""
        if self.start.tag == SIMPLE:
            unwrap(self.start)
        else:
            for sign in self.signs:
                remove(sign)


def read(root: Element) -> list[Field]:
    """In the order of their starts."""
    found, around, paragraph = list[Field](), list[Field](), None
    if next(root.iter(SIGN, SIMPLE), None) is None:
        return found
    for element in root.iter(P, SIGN, SIMPLE, CODE, T):
        if element.tag == P:
            paragraph = element
            for outer in around:
                outer.paragraphs.append(element)
        elif element.tag == SIMPLE:
            found.append(Field(element, texts=list(element.iter(T)), paragraphs=[paragraph]))
        elif element.get(_KIND) == "begin":
            around.append(Field(element, paragraphs=[above(element, P)]))
            found.append(around[-1])
        elif not around:
            continue
        elif element.tag == T:
            for outer in around:
                outer.texts += [element] if outer.middle is not None else []
        elif element.tag == CODE:
            around[-1].codes.append(element)
        elif element.get(_KIND) == "separate":
            around[-1].middle = element
        else:
            around.pop().end = element
    return found


def cuts_a_field(opening: Element, closing: Element) -> bool:
    """Whether one of two siblings is inside a field that the other is outside."""
    depth = 0
    for element in takewhile(lambda element: element is not closing, opening.itersiblings()):
        for sign in element.iter(SIGN):
            kind = sign.get(_KIND)
            if kind != "begin" and not depth:
                return True
            depth += {"begin": 1, "end": -1}.get(kind, 0)
    return depth > 0


def mark_lost(lost: Field, language: str) -> str:
    """Show a gap for a reference to what was left out, as its old number is now another's."""
    shown = lost.shown.strip()
    if lost.kind != "HYPERLINK":
        lost.show(say(language, "left_out"))
        for text in lost.texts[:1]:
            restyle(text.getparent(), FAILED)
    lost.unlink()
    return f"The reference to “{shown}” points at a part that was left out. Put both in one block."


def renumber(body: Element, roots: Iterable[Element], styles: Styles) -> None:
    """Work out caption numbers as Word would, and then the references to them."""
    if not (captions := [each for each in read(body) if each.kind == "SEQ"]):
        references = (each for root in roots for each in read(root))
        if not any(each.kind in ("REF", "NOTEREF") for each in references):
            return
    _count(body, captions, styles)
    marked = bookmarked(body)
    notes = {kind: list(body.iter(f"{W}{kind}Reference")) for kind in ("footnote", "endnote")}
    numbers = {note: str(at) for each in notes.values() for at, note in enumerate(each, 1)}
    for reference in (each for root in roots for each in read(root)):
        inside = marked.get(reference.bookmark, [])
        # These switches ask for a paragraph's number or its place, and not for its text.
        if reference.kind == "REF" and not re.search(r"\\[nrwp]\b", reference.code, re.I):
            texts = [element for element in inside if element.tag == T]
            if len({above(text, P) for text in texts}) == 1:
                reference.show("".join(text.text or "" for text in texts))
        elif reference.kind == "NOTEREF" and reference.shown.isdecimal():
            reference.show(next((numbers[e] for e in inside if e in numbers), reference.shown))


def bookmarked(body: Element) -> dict[str, list[Element]]:
    """By name: a bookmark's start, and the texts and note references up to its end."""
    found, around = dict[str, list[Element]](), dict[str, list[Element]]()
    names = ("bookmarkStart", "bookmarkEnd", "footnoteReference", "endnoteReference")
    for element in body.iter(T, *(W + name for name in names)):
        if element.tag == W + "bookmarkStart":
            found[element.get(W + "name")] = around[element.get(W + "id")] = [element]
        elif element.tag == W + "bookmarkEnd":
            around.pop(element.get(W + "id"), None)
        else:
            for inside in around.values():
                inside.append(element)
    return found


def _count(body: Element, captions: list[Field], styles: Styles) -> None:
    by_paragraph: dict[Element, list[Field]] = {}
    for caption in captions:
        by_paragraph.setdefault(caption.paragraphs[0], []).append(caption)
    counts, chapters, last_chapter = Counter[str](), Counter[int](), dict[str, int]()
    for paragraph in body.iter(P) if captions else ():
        if level := styles.heading_level(paragraph):
            chapters.update(range(level, 10))
        for caption in by_paragraph.get(paragraph, []):
            name, code = "".join(caption.code.split()[1:2]).casefold(), caption.code
            if under := re.search(r"\\s\s*(\d)", code):
                if last_chapter.get(name) != chapters[int(under[1])]:
                    counts[name] = 0
                last_chapter[name] = chapters[int(under[1])]
            if start := re.search(r"\\r\s*(\d{1,9})", code):
                counts[name] = number(start[1])
            elif "\\c" not in code and above(paragraph, MC + "Fallback", W + "del") is None:
                counts[name] += 1
            if "\\h" not in code:
                _show_number(caption, counts[name])


def _show_number(caption: Field, count: int) -> None:
    forms = [form for form in re.findall(r"\\\*\s*(\w+)", caption.code) if "FORMAT" not in form]
    form = forms[0] if forms else "arabic"
    if form.lower() == "arabic":
        caption.show(str(count))
    elif form.lower() in ("roman", "alphabetic") and 0 < count < 4000:
        text = chr(65 + (count - 1) % 26) * ((count + 25) // 26)
        text = _roman(count) if form.lower() == "roman" else text
        caption.show(text if form[0].isupper() else text.lower())
    else:
        # Word works it out when it opens the file.
        caption.start.set(W + "dirty", "true")


def _roman(count: int) -> str:
    text = ""
    for worth, letters in _ROMAN:
        times, count = divmod(count, worth)
        text += letters * times
    return text
