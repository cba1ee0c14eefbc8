"""Changing a range of a paragraph's text, in Word or PowerPoint, however its runs are split."""

import copy

from ttgraph.documents.office.xml import A, Element
from ttgraph.documents.word import xml as word


def items_of(paragraph: Element) -> list[Element]:
    """The elements that hold its characters, in order."""
    if paragraph.tag == word.P:
        return [item for run in word.runs_of(paragraph) for item in run if word.text_in(item)]
    return [item for item in paragraph.iter(A + "t", A + "br") if text_in(item)]


def text_in(item: Element) -> str:
    if str(item.tag).startswith(A):
        return "\n" if item.tag == A + "br" else item.text or ""
    return word.text_in(item)


def splice(paragraph: Element, start: int, end: int, text: str) -> None:
    """Put `text` in place of a range. It takes the look of the range's first character."""
    position, left = 0, text
    for item in items_of(paragraph):
        old = text_in(item)
        first, last = max(start - position, 0), min(end - position, len(old))
        position += len(old)
        if item.tag in (word.T, A + "t") and (first < last or (start == end and first == last)):
            _set(item, old[:first] + left + old[last:])
            left = ""
        elif first < last:
            item.getparent().remove(item)
    if left:
        space = word.W if paragraph.tag == word.P else A
        run = paragraph.makeelement(space + "r")
        run.append(run.makeelement(space + "t"))
        paragraph.insert(len(paragraph) - len(paragraph.findall(A + "endParaRPr")), run)
        _set(run[0], left)


def text_across(root: Element) -> str:
    """The text of all the paragraphs under `root`, with a line for each."""
    return "\n".join(_text(paragraph) for paragraph in root.iter(word.P, A + "p"))


def splice_across(root: Element, start: int, end: int, text: str) -> None:
    """As `splice`, for a range of `text_across`. A paragraph that it empties is removed."""
    position = 0
    for paragraph in list(root.iter(word.P, A + "p")):
        length = len(_text(paragraph))
        if position <= start < position + length:
            splice(paragraph, start - position, end - position, text)
        elif start < position < end:
            splice(paragraph, 0, end - position, "")
            if position + length < end:
                paragraph.getparent().remove(paragraph)
        position += length + 1


def _text(paragraph: Element) -> str:
    return "".join(map(text_in, items_of(paragraph)))


def _set(item: Element, text: str) -> None:
    """Word breaks a line within its run, and PowerPoint between two runs."""
    line, is_broken, rest = text.partition("\n")
    in_word = item.tag == word.T
    if in_word:
        word.set_text(item, line)
    else:
        item.text = line
    if is_broken:
        before = item if in_word else item.getparent()
        before.addnext(after := copy.deepcopy(before))
        before.addnext(item.makeelement((word.W if in_word else A) + "br"))
        _set(after if in_word else after.find(A + "t"), rest)


def run_at(paragraph: Element, start: int, end: int) -> Element:
    """The Word run in which a range starts, cut to that range where it holds nothing but text."""
    position = 0
    for item in items_of(paragraph):
        text, run = text_in(item), item.getparent()
        first, last = start - position, end - position
        position += len(text)
        if position <= start:
            continue
        if item.tag == word.T and all(each is item or each.tag == word.W + "rPr" for each in run):
            for part, put in ((text[:first], run.addprevious), (text[last:], run.addnext)):
                if part:
                    put(twin := copy.deepcopy(run))
                    _set(twin.find(word.T), part)
            _set(item, text[first:last])
        return run
    return paragraph[-1]
