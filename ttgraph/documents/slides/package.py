"""The files inside a deck, and what a slide takes from its layout and its master."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ttgraph.documents.office.package import Package
from ttgraph.documents.office.xml import REL, A, Element, number, parse
from ttgraph.documents.slides.xml import (
    FOOTERS,
    GROUP,
    PML,
    SHAPE,
    TEXT_BODY,
    TITLES,
    Box,
    P,
    placeholder_of,
    points,
    role_of,
)

_DEFAULT_SIZE = 18.0


class Deck(Package):
    PROGRAM, NOUN, SUFFIX = "PowerPoint", "presentation", ".pptx"

    @cached_property
    def presentation(self) -> Element:
        return parse(self.files[self.main])

    @cached_property
    def slides(self) -> list[str]:
        """Their files, in the order in which they are shown."""
        entries, relations = self.presentation.iter(PML + "sldId"), self.relations(self.main)
        found = (relations.get(entry.get(REL + "id")) for entry in entries)
        return list(dict.fromkeys(r.target for r in found if r and r.target in self.files))

    @cached_property
    def designs(self) -> list[str]:
        """The files of the masters and of their layouts."""
        masters = self._all(self.main, "slideMaster")
        return masters + [name for each in masters for name in self._all(each, "slideLayout")]

    def _all(self, part: str, kind: str) -> list[str]:
        found = self.relations(part).values()
        return [r.target for r in found if r.kind == kind and r.target in self.files]

    @property
    def text_parts(self) -> Iterable[str]:
        notes = (self.related("notesSlide", slide) for slide in self.slides)
        return [*self.slides, *filter(None, notes), *self.designs]

    @property
    def is_usual(self) -> bool:
        return self.presentation.tag == PML + "presentation" and not any(
            b"<!DOCTYPE" in self.files[name] for name in (self.main, *self.text_parts)
        )

    @cached_property
    def page(self) -> Box:
        size = self.presentation.find(PML + "sldSz")
        sides = {} if size is None else size.attrib
        return Box(0, 0, points(sides.get("cx"), 720), points(sides.get("cy"), 540))

    @cached_property
    def _layouts(self) -> dict[str | None, "Layout"]:
        return {}

    def layout(self, name: str | None) -> "Layout":
        if name not in self._layouts:
            self._layouts[name] = Layout(self, name)
        return self._layouts[name]

    def layout_of(self, slide: str) -> "Layout":
        return self.layout(self.related("slideLayout", slide))


class Layout:
    """Answers for the shapes on a slide what they leave to the layout, and it to the master."""

    def __init__(self, deck: Deck, name: str | None) -> None:
        self.name, self.page = name, deck.page
        master = deck.related("slideMaster", name) if name else None
        self.root, self.master = (parse(deck.files.get(n or "", "<no/>")) for n in (name, master))
        self.defaults = deck.presentation.find(PML + "defaultTextStyle")

    def lineage(self, shape: Element) -> Iterator[Element]:
        """The shape, then those that it inherits from."""
        yield shape
        if (tie := placeholder_of(shape)) is None:
            return
        role = role_of(shape)
        for other in self.root.iter(SHAPE):
            its = placeholder_of(other)
            if its is not None and its.get("idx", "0") == tie.get("idx", "0"):
                role = role_of(other)
                yield other
                break
        role = "title" if role in TITLES else role if role in FOOTERS else "body"
        yield from (other for other in self.master.iter(SHAPE) if role_of(other) == role)

    def box(self, shape: Element) -> Box:
        """Its place on the slide, also from within a group."""
        frames = (_transform(each) for each in self.lineage(shape))
        box = _box(next((frame for frame in frames if frame is not None), None), "off", "ext")
        for group in shape.iterancestors(GROUP):
            outer, inner = (
                _box(_transform(group), *n) for n in (("off", "ext"), ("chOff", "chExt"))
            )
            if inner.width and inner.height:
                across, down = outer.width / inner.width, outer.height / inner.height
                left, top = (box.left - inner.left) * across, (box.top - inner.top) * down
                box = Box(outer.left + left, outer.top + top, box.width * across, box.height * down)
        return box

    def body_setting(self, shape: Element, name: str) -> str | None:
        """An attribute of its `bodyPr`, such as a margin."""
        bodies = (each.find(f"{TEXT_BODY}/{A}bodyPr") for each in self.lineage(shape))
        return next((b.get(name) for b in bodies if b is not None and name in b.attrib), None)

    def paragraph_styles(self, shape: Element, paragraph: Element) -> list[Element]:
        """Its own properties, then those of its level in each list of styles above it."""
        own, role = paragraph.find(A + "pPr"), role_of(shape)
        level = 1 + (0 if own is None else number(own.get("lvl")))
        lists = [each.find(f"{TEXT_BODY}/{A}lstStyle") for each in self.lineage(shape)]
        if role and role not in FOOTERS:
            kind = "title" if role in TITLES else "body"
            lists.append(self.master.find(f"{PML}txStyles/{PML}{kind}Style"))
        found = (s.find(f"{A}lvl{level}pPr") for s in (*lists, self.defaults) if s is not None)
        return [style for style in (own, *found) if style is not None]

    def text_size(self, shape: Element, paragraph: Element) -> float:
        assert paragraph.tag == P
        if sizes := [number(look.get("sz")) for look in paragraph.iterfind(f"*/{A}rPr[@sz]")]:
            return max(max(sizes) / 100, 1)
        looks = (s.find(f"{A}defRPr[@sz]") for s in self.paragraph_styles(shape, paragraph))
        sizes = [number(look.get("sz")) for look in looks if look is not None]
        return max(sizes[0] / 100, 1) if sizes else _DEFAULT_SIZE


def _transform(shape: Element) -> Element:
    own = shape.find(PML + "xfrm")
    return shape.find(f"*/{A}xfrm") if own is None else own


def _box(transform: Element, corner: str, size: str) -> Box:
    found = [None if transform is None else transform.find(A + name) for name in (corner, size)]
    start, extent = (dict[str, str]() if each is None else each.attrib for each in found)
    sides = (start.get("x"), start.get("y"), extent.get("cx"), extent.get("cy"))
    return Box(*(points(side) for side in sides))
