"""Finding placeholders in Word's paragraphs, however they are split, and giving each a run."""

import copy
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from itertools import accumulate

from ttgraph.documents.marks import Found, braces_in, find_placeholders, has_braces, printable
from ttgraph.documents.word.xml import (
    Element,
    P,
    T,
    W,
    fragment,
    remove,
    runs_of,
    set_text,
    text_in,
    value,
)

MAX_PARAGRAPHS = 300
"""The most paragraphs that one placeholder, such as a long query, may run over."""


def _items(paragraph: Element) -> list[Element]:
    return [item for run in runs_of(paragraph) for item in run if text_in(item)]


def _text(paragraph: Element) -> str:
    return "".join(map(text_in, _items(paragraph)))


def mask_paragraph(
    paragraph: Element, stand_in: Callable[[Found], str], visit: Callable[[Element], None]
) -> None:
    """Put `stand_in`'s text in place of each placeholder, in a run of its own.

    `visit` gets each paragraph within it, as of a text box, that stands before a placeholder.
    """
    for item in _items(paragraph):
        if item.tag == T and (clean := printable(item.text)) != item.text:
            item.text = clean
    if not has_braces(_text(paragraph)):
        return
    _join_continuations(paragraph)
    items = _items(paragraph)
    texts = [text_in(item) for item in items]
    whole, ends = "".join(texts), list(accumulate(map(len, texts)))
    cuts: dict[int, list[tuple[int, int, str]]] = {}
    inner_ones = deque(_inner_paragraphs(paragraph))
    for found in find_placeholders(whole):
        while inner_ones and inner_ones[0][0] <= found.start:
            visit(inner_ones.popleft()[1])
        text = stand_in(found)
        # A value looks like the words of its placeholder, whatever the braces look like.
        inner = len(found.body) - len(found.body.lstrip()) + 2 if found.body else 0
        holder = bisect_right(ends, found.start + inner)
        for at in range(bisect_right(ends, found.start), bisect_right(ends, found.end - 1) + 1):
            offset = ends[at] - len(texts[at])
            cut = (max(found.start - offset, 0), found.end - offset, text if at == holder else "")
            cuts.setdefault(at, []).append(cut)
    for at, item_cuts in cuts.items():
        _free_controls(items[at])
        _cut(items[at], list(_parts(texts[at], item_cuts)))


def _inner_paragraphs(paragraph: Element) -> Iterator[tuple[int, Element]]:
    """Each with the length of the text before it."""
    length = 0
    for item in (item for run in runs_of(paragraph) for item in run):
        length += len(text_in(item))
        yield from ((length, inner) for inner in item.iter(P))


def _join_continuations(paragraph: Element) -> None:
    """Pull in the paragraphs over which a placeholder goes on, as SQL typed with Enter does."""
    while braces_in(_text(paragraph)).endswith("{"):
        following, closed = list[Element](), False
        for other in paragraph.itersiblings():
            if other.tag in (W + "bookmarkStart", W + "bookmarkEnd"):
                continue
            if other.tag != P or len(following) == MAX_PARAGRAPHS:
                break
            following.append(other)
            if braces := braces_in(_text(other)):
                closed = braces[0] == "}"
                break
        if not closed or any(value(p, "pPr/sectPr") is not None for p in following):
            return
        for other in following:
            paragraph.extend(fragment("<w:r><w:br/></w:r>"))
            paragraph.extend([child for child in other if child.tag != W + "pPr"])
            remove(other)


def _parts(text: str, cuts: list[tuple[int, int, str]]) -> Iterator[str]:
    position = 0
    for start, end, stand_in in cuts:
        yield from filter(None, (text[position:start], stand_in))
        position = end
    yield from filter(None, [text[position:]])


def _cut(item: Element, parts: list[str]) -> None:
    """Replace one child of a run by `parts`, each in a run of the same look."""
    run, later = item.getparent(), list(item.itersiblings())
    remove(item)
    last = run
    for part in parts:
        new = _like(run)
        new.append(new.makeelement(T))
        set_text(new[-1], part)
        last.addnext(new)
        last = new
    if later:
        rest = _like(run)
        rest.extend(later)
        last.addnext(rest)
    if all(child.tag == W + "rPr" for child in run):
        remove(run)


def _like(run: Element) -> Element:
    new = run.makeelement(run.tag, run.attrib)
    new.extend(copy.deepcopy(look) for look in run.findall(W + "rPr"))
    return new


def _free_controls(item: Element) -> None:
    """Keep Word from putting a content control's bound data or prompt over the value."""
    for control in item.iterancestors(W + "sdt"):
        for setting in control.findall(f"{W}sdtPr/*"):
            if str(setting.tag).endswith(("}dataBinding", "}showingPlcHdr")):
                remove(setting)
    if value(item.getparent(), "rPr/rStyle") == "PlaceholderText":
        remove(item.getparent().find(f"{W}rPr/{W}rStyle"))
