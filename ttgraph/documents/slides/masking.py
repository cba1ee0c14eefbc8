"""Finding placeholders in a slide's paragraphs, however they are split, and giving each a run."""

import copy
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

from ttgraph.documents.marks import Found, braces_in, find_placeholders, has_braces, printable
from ttgraph.documents.office.xml import A, Element, remove
from ttgraph.documents.slides.xml import BREAK, P, R, T, text_in, text_of

MAX_PARAGRAPHS = 300
"""The most paragraphs that one placeholder, such as a long query, may run over."""


def isolate(holder: Element) -> Iterator[tuple[Found, Element]]:
    """Each placeholder in a shape or a table, with the empty run that now stands in its place."""
    for text in holder.iter(T):
        if text.text and (clean := printable(text.text)) != text.text:
            text.text = clean
    for paragraph in list(holder.iter(P)):
        if paragraph.getparent() is not None and has_braces(text_of(paragraph)):
            _join_continuations(paragraph)
            yield from _in_paragraph(paragraph)


def _join_continuations(paragraph: Element) -> None:
    """Pull in the paragraphs over which a placeholder goes on, as SQL typed with Enter does."""
    while braces_in(text_of(paragraph)).endswith("{"):
        following, closed = list[Element](), False
        for other in islice(paragraph.itersiblings(P), MAX_PARAGRAPHS):
            following.append(other)
            if has_braces(text := text_of(other)):
                closed = braces_in(text)[0] == "}"
                break
        if not closed:
            return
        for end in paragraph.findall(A + "endParaRPr"):
            remove(end)
        for other in following:
            paragraph.append(paragraph.makeelement(BREAK))
            paragraph.extend([item for item in other if text_in(item)])
            remove(other)


def _in_paragraph(paragraph: Element) -> Iterator[tuple[Found, Element]]:
    items = [item for item in paragraph if text_in(item)]
    texts = [text_in(item) for item in items]
    whole, ends = "".join(texts), list(accumulate(map(len, texts)))
    cuts: dict[int, list[tuple[int, int, Found | None]]] = {}
    for found in find_placeholders(whole):
        # A value looks like the words of its placeholder, whatever the braces look like.
        inner = len(found.body) - len(found.body.lstrip()) + 2 if found.body else 0
        holder = bisect_right(ends, found.start + inner)
        for at in range(bisect_right(ends, found.start), bisect_right(ends, found.end - 1) + 1):
            offset = ends[at] - len(texts[at])
            cut = (
                max(found.start - offset, 0),
                found.end - offset,
                found if at == holder else None,
            )
            cuts.setdefault(at, []).append(cut)
    for at, item_cuts in cuts.items():
        position = 0
        for start, end, held in item_cuts:
            if start > position:
                _add_like(items[at], texts[at][position:start])
            if held:
                yield held, _add_like(items[at], "")
            position = end
        if texts[at][position:]:
            _add_like(items[at], texts[at][position:])
        remove(items[at])


def _add_like(item: Element, text: str) -> Element:
    run = item.makeelement(R)
    run.extend(copy.deepcopy(look) for look in item.findall(A + "rPr"))
    for look in run:
        # Or else the value has the red line that PowerPoint drew under its placeholder.
        look.attrib.pop("err", None)
    run.append(run.makeelement(T))
    run[-1].text = text
    item.addprevious(run)
    return run
