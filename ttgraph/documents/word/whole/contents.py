"""Tables of contents and of figures: an entry for each heading that the output has."""

import copy
from collections.abc import Mapping

from ttgraph.documents.word.whole import fields
from ttgraph.documents.word.xml import (
    Element,
    P,
    R,
    T,
    W,
    above,
    attribute,
    fragment,
    remove,
    runs_of,
    set_text,
    text_in,
)

STALE = "ttgraph-stale"
"""Labels an entry that Word copied from a heading with a placeholder."""


def renew(body: Element, copies: Mapping[str, list[str]], *, changed: bool, for_pdf: bool) -> None:
    """`copies` has the names that each of the template's bookmarks has now."""
    tables = [each for each in fields.read(body) if each.kind == "TOC" and each.middle is not None]
    marked = fields.bookmarked(body) if tables else {}
    places = {name: at for at, name in enumerate(marked)}
    for table in tables:
        entries = {p: name for p in table.paragraphs if (name := _bookmark_of(p))}
        stale = [p for p in entries if STALE in p.attrib]
        if table.end is None or len({p.getparent() for p in entries}) != 1:
            continue
        if not (changed or stale or for_pdf):
            continue
        first, last = table.paragraphs[0], table.paragraphs[-1]
        opening = _taken_out(table.signs[:-1]) if first in entries or for_pdf else []
        closing = _taken_out([table.end]) if last in entries or for_pdf else []
        made = [
            (
                places.get(new, -1),
                _entry(entry, new, marked, new != name or entry in stale, for_pdf),
            )
            for entry, name in entries.items()
            for new in copies.get(name, [name])
        ]
        paragraphs = [entry for _, entry in sorted(made, key=lambda pair: pair[0])]
        paragraphs = paragraphs or fragment("<w:p/>")
        for paragraph in paragraphs:
            next(iter(entries)).addprevious(paragraph)
        for entry in entries:
            remove(entry)
        # LibreOffice leaves a table of contents as it is, but works out page numbers outside one.
        if not for_pdf:
            at = len(paragraphs[0].findall(W + "pPr"))
            paragraphs[0][at:at] = opening
            paragraphs[-1].extend(closing)
            # Only Word knows where its pages break.
            table.start.set(W + "dirty", "true")
    for paragraph in body.iterfind(f".//{P}[@{STALE}]"):
        del paragraph.attrib[STALE]


def _bookmark_of(entry: Element) -> str:
    names = [link.get(W + "anchor") for link in entry.iter(W + "hyperlink")]
    return next(filter(None, [*names, *(each.bookmark for each in fields.read(entry))]), "")


def _taken_out(signs: list[Element]) -> list[Element]:
    runs = [sign.makeelement(R) for sign in signs]
    for run, sign in zip(runs, signs, strict=True):
        run.append(sign)
    return runs


def _entry(
    model: Element, name: str, marked: Mapping[str, list[Element]], stale: bool, for_pdf: bool
) -> Element:
    entry = copy.deepcopy(model)
    for bookmark in list(entry.iter(W + "bookmarkStart", W + "bookmarkEnd")):
        remove(bookmark)
    for link in entry.iter(W + "hyperlink"):
        link.set(W + "anchor", name)
    inner = [each for each in fields.read(entry) if each.bookmark]
    for reference in inner:
        reference.point_at(name)
    pages = {text for each in inner if each.kind == "PAGEREF" for text in each.texts}
    heading = above(marked[name][0], P) if name in marked else None
    # Tabs part a heading's number, its words and its page.
    parts: list[list[Element]] = [[]]
    for item in entry.iter(T, W + "tab"):
        if item.tag == T and item not in pages:
            parts[-1].append(item)
        elif item.tag != T and item.getparent().tag == R:
            parts.append([])
    if heading is None or not (parts := [part for part in parts if part]):
        return entry
    words = "".join(text_in(item) for run in runs_of(heading) for item in run)
    typed_number = "\t" in words
    if stale or any(fields.read(heading)):
        _show(parts[-1], " ".join(words.rpartition("\t")[2].split()))
    if for_pdf and len(parts) > 1 and not typed_number:
        number = fragment(f'<w:fldSimple w:instr=" REF {attribute(name)} \\r \\h "/>')[0]
        run = parts[0][0].getparent()
        if not run.findall(W + "tab"):
            run.addprevious(number)
            number.append(run)
    return entry


def _show(texts: list[Element], words: str) -> None:
    for at, text in enumerate(texts):
        set_text(text, "" if at else words)
