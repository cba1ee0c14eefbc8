"""Which repetition of which block each element is in."""

from dataclasses import dataclass, field

from lxml import etree

from ttgraph.documents.word.xml import Element, P, W, remove

Scope = tuple[tuple[str, int], ...]
"""From the outside in: the name of each block around an element, and the number of its copy."""

_STARTS, _ENDS = "ttgraph-copy", "ttgraph-copied"
_SCOPED = tuple(W + name for name in ("bookmarkStart", "hyperlink", "fldChar", "fldSimple"))


@dataclass
class Copy:
    """One repetition of a block."""

    lists: list[str]
    """The lists whose numbers start again in it."""
    paragraphs: list[Element] = field(default_factory=list)


@dataclass
class Copies:
    copies: list[Copy] = field(default_factory=list)
    """Each comes before those inside it."""
    scopes: dict[Element, Scope] = field(default_factory=dict)
    """Of the bookmarks, links and fields."""


def fence(name: int, opening: Element, closing: Element, lists: list[str]) -> None:
    """Put a sign at each end of a block's content, where it is repeated along with it."""
    opening.addnext(etree.ProcessingInstruction(_STARTS, " ".join([str(name), *lists])))
    closing.addprevious(etree.ProcessingInstruction(_ENDS))


def find(root: Element) -> Copies:
    """Read the signs, and take them away."""
    found, around = Copies(), list[Copy]()
    scope: Scope = ()
    for element in list(root.iter(etree.ProcessingInstruction, P, *_SCOPED)):
        if element.tag == P:
            for copy in around:
                copy.paragraphs.append(element)
        elif element.tag in _SCOPED:
            found.scopes[element] = scope
        elif element.target == _STARTS:
            name, *lists = (element.text or "?").split()
            scope = (*scope, (name, len(found.copies)))
            around.append(Copy(lists))
            found.copies.append(around[-1])
            remove(element)
        elif element.target == _ENDS:
            scope, around = scope[:-1], around[:-1]
            remove(element)
    return found
