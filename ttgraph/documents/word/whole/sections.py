"""Section breaks: text keeps the page and the headers that it had in the template."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass

from ttgraph.documents.office.xml import REL
from ttgraph.documents.word.package import OFFICE, Draft
from ttgraph.documents.word.room import SPACER, drop_paragraph
from ttgraph.documents.word.xml import (
    DECLARATION,
    TABLE,
    XMLNS,
    Element,
    P,
    W,
    children,
    fragment,
    is_blank,
    parse,
    remove,
    section_of,
    value,
)

_SECTION = "ttgraph-section"
_REFERENCES = {W + "headerReference": ("header", "hdr"), W + "footerReference": ("footer", "ftr")}


@dataclass
class _Section:
    setup: Element
    """Its `sectPr`, which names the headers and footers that it inherits too."""
    has_content: bool

    @property
    def look(self) -> object:
        """What two sections must share for the break between them to be needless."""
        settings = (e for e in self.setup.iterdescendants() if e.tag != W + "type")
        return sorted((str(e.tag), sorted(e.attrib.items())) for e in settings)


def label(body: Element) -> None:
    if body.find(f".//{W}pPr/{W}sectPr") is not None:
        section = 0
        for block in children(body, P, TABLE):
            block.set(_SECTION, str(section))
            section += section_of(block) is not None


def mend(body: Element, draft: Draft) -> None:
    blocks = list(children(body, P, TABLE))
    if not any(_SECTION in block.attrib for block in blocks):
        return
    package = draft.package
    sections = list(_sections(parse(package.files[package.main]).find(W + "body")))
    # The template's section that the text since the last break comes from.
    current: _Section | None = None
    for block in blocks:
        own = sections[int(block.attrib.pop(_SECTION))] if _SECTION in block.attrib else current
        if own and not _is_empty(block):
            if current and current is not own and current.look != own.look:
                spacer = fragment(SPACER)[0]
                spacer[0].append(copy.deepcopy(current.setup))
                block.addprevious(spacer)
            current = own
        if own and (old := section_of(block)) is not None:
            if current or not own.has_content:
                old.getparent().replace(old, copy.deepcopy((current or own).setup))
            else:
                drop_paragraph(block)
            current = None
    _end(body, current, sections[-1])
    _inherit(_breaks(body), draft)


def _is_empty(block: Element) -> bool:
    return bool(block.tag == P and is_blank(block))


def _breaks(body: Element) -> list[Element]:
    found = [*map(section_of, children(body, P)), body.find(W + "sectPr")]
    return [setup for setup in found if setup is not None]


def _references(setup: Element) -> dict[tuple[str, str], Element]:
    return {(e.tag, e.get(W + "type")): e for e in setup if e.tag in _REFERENCES}


def _sections(body: Element) -> Iterator[_Section]:
    inherited: dict[tuple[str, str], Element] = {}

    def complete(setup: Element) -> Element:
        own, setup = _references(setup), copy.deepcopy(setup)
        setup[:0] = [copy.deepcopy(e) for key, e in inherited.items() if key not in own]
        inherited.update(own)
        return setup

    has_content = False
    for block in children(body, P, TABLE):
        has_content = has_content or not _is_empty(block)
        if (setup := section_of(block)) is not None:
            yield _Section(complete(setup), has_content)
            has_content = False
    last = body.find(W + "sectPr")
    yield _Section(complete(fragment("<w:sectPr/>")[0] if last is None else last), has_content)


def _end(body: Element, current: _Section | None, last: _Section) -> None:
    """Set up the last pages for the text that is on them, and leave no empty page."""
    for old in body.findall(W + "sectPr"):
        remove(old)
    setup, earlier = copy.deepcopy((current or last).setup), _breaks(body)
    # An empty continuous section takes no page, and evens out the columns before it.
    if not current and last.has_content and earlier and value(setup, "type") != "continuous":
        setup = earlier[-1]
    body.append(setup)


def _inherit(setups: list[Element], draft: Draft) -> None:
    """Name a header only where it changes, as Word does."""
    shown: dict[tuple[str, str], str | None] = {}
    for setup in setups:
        own = _references(setup)
        for key in shown.keys() - own.keys():
            if shown[key]:
                setup.insert(0, _blank_reference(*key, draft))
                shown[key] = None
        for key, reference in own.items():
            if shown.get(key) == reference.get(REL + "id"):
                remove(reference)
            shown[key] = reference.get(REL + "id")


def _blank_reference(tag: str, pages: str, draft: Draft) -> Element:
    """For a section that had no header, and now follows one that has."""
    kind, root = _REFERENCES[tag]
    content = f"{DECLARATION}<w:{root} {XMLNS}><w:p/></w:{root}>".encode()
    part = draft.add(f"word/{kind}{{}}.xml", content, f"{OFFICE}.wordprocessingml.{kind}+xml")
    id_ = draft.relate(draft.package.main, kind, part)
    reference = fragment(f'<w:{kind}Reference r:id="{id_}"/>')[0]
    reference.set(W + "type", pages or "default")
    return reference
