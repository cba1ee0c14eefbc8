"""A deck with its marks replaced, and its slides repeated, dropped and continued."""

import copy
from collections.abc import Mapping
from itertools import count

from ttgraph.documents.filling import Filling
from ttgraph.documents.marks import MARK
from ttgraph.documents.notes import notes
from ttgraph.documents.office.draft import Draft
from ttgraph.documents.office.package import OFFICE
from ttgraph.documents.office.xml import REL, Element, links_in, number, parse, remove
from ttgraph.documents.pieces import Words
from ttgraph.documents.slides.package import Deck, Layout
from ttgraph.documents.slides.slide import SlideFiller, fill_words, number_shapes, remark_xml
from ttgraph.documents.slides.speaker import Speaker, sources_xml
from ttgraph.documents.slides.text import fitted_text, put_words
from ttgraph.documents.slides.xml import (
    FIELD,
    PML,
    SHAPE,
    Box,
    R,
    T,
    fragment,
    placeholder_of,
    role_of,
    run_xml,
    shape_xml,
    slide_xml,
    text_of,
)
from ttgraph.documents.words import say
from ttgraph.errors import RunError

MAX_SLIDES = 2_000
SLIDE_TYPE = f"{OFFICE}.presentationml.slide+xml"

_SECTIONS = "{http://schemas.microsoft.com/office/powerpoint/2010/main}"
_FIRST_ID = 256
_NOTE_LOOK = '<a:rPr sz="1600"/>'
_LISTS_BEFORE_SLIDES = ("sldMasterIdLst", "notesMasterIdLst", "handoutMasterIdLst")


def write_deck(filling: Filling, deck: Deck, stories: Mapping[str, str]) -> bytes:
    draft = Draft(deck)
    for name, xml in stories.items():
        if name != deck.main:
            draft.set_tree(name, parse(xml))
            fill_words(draft.tree(name), filling)
    writer = _Writer(filling, deck, draft)
    for element in parse(stories[deck.main]):
        (writer.slide if element.tag == "slide" else writer.remark)(element)
    if found := notes(filling):
        texts = "".join(f"<a:p>{run_xml(note, _NOTE_LOOK)}</a:p>" for note in found)
        writer.message(say(filling.language, "notes"), texts)
    writer.finish()
    return draft.packed()


class _Writer:
    def __init__(self, filling: Filling, deck: Deck, draft: Draft) -> None:
        self.filling, self.deck, self.draft, self.speaker = filling, deck, draft, Speaker(draft)
        self.slides: dict[str, Element] = {}
        """The output's slides by their files, in order."""
        self.models: dict[str, str] = {}
        """The template's slide that each of them is made from, or follows."""

    def slide(self, element: Element) -> None:
        model, (root, *spoken) = element.get("part"), element
        shown = {each.get(name) for each, name in links_in(root)}
        first = self._part_for(model)
        filler = SlideFiller(self.filling, self.draft, first, self.deck.layout_of(model))
        pages = filler.fill(root)
        filler.keys |= dict.fromkeys(element.get("keys", "").split())
        for each in spoken:
            found = (self.filling.pieces[int(n)] for n in MARK.findall(text_of(each)))
            filler.keys |= dict.fromkeys(piece.key for piece in found)
            fill_words(each, self.filling)
        sources, notes_model = (
            sources_xml(self.filling, filler.keys),
            self.deck.related("notesSlide", model),
        )
        for page in pages:
            part = first if page is root else self._part_for(model)
            self._add(part, page, model)
            self.draft.drop_unshown(part, page, shown)
            own = spoken[0] if spoken and page is root else None
            self.speaker.write(part, notes_model, own, sources)

    def _part_for(self, model: str) -> str:
        if model not in self.slides:
            return model
        part = self.draft.duplicate(model)
        for id_, relation in self.draft.relations(part).items():
            # A remark to the author is made once.
            if relation.kind == "comments":
                self.draft.unrelate(part, id_)
        return part

    def _add(self, part: str, root: Element, model: str) -> None:
        if len(self.slides) >= MAX_SLIDES:
            raise RunError(
                f"{self.filling.template.path.name} makes over {MAX_SLIDES:,} slides.",
                "Give each and long tables a limit, as in {{ each: … | limit=50 }}.",
            )
        self.slides[part], self.models[part] = root, model
        self.draft.set_tree(part, root)

    def remark(self, element: Element) -> None:
        """What a block of slides has to say in their place, or after them."""
        words = self.filling.pieces[int(MARK.findall(text_of(element))[0])]
        assert isinstance(words, Words)
        place, page = (
            self.filling.used[words.key].place if words.key in self.filling.used else "",
            self.deck.page,
        )
        if words.state == "empty":
            self.filling.warnings.append(f"{place}: there are no rows, so its slides are left out.")
        elif words.state == "remark" and self.slides:
            box = Box(page.width / 20, page.height - 28, page.width * 0.7, 24)
            _put_on(next(reversed(self.slides.values())), fragment(remark_xml(words.text, box))[0])
        else:
            part = self.message("", f"<a:p>{run_xml(' ')}</a:p>")
            put_words(words, next(self.slides[part].iter(R)))
            self.speaker.write(part, None, None, sources_xml(self.filling, [words.key]))

    def message(self, title: str, paragraphs: str) -> str:
        """Add a slide of our own, and return its file."""
        layout, page = _plain_layout(self.deck), self.deck.page
        ties = {role_of(shape): placeholder_of(shape) for shape in layout.root.iter(SHAPE)}
        box = Box(page.width * 0.06, page.height * 0.22, page.width * 0.88, page.height * 0.68)
        body = ties.get("obj", ties.get("body"))
        if body is None:
            shapes = shape_xml(paragraphs, box=box)
        else:
            shapes = shape_xml(paragraphs, tie=f'idx="{number(body.get("idx"))}"')
        if title:
            place = None if "title" in ties else box._replace(top=page.height * 0.08, height=60)
            tie = "" if place else 'type="title"'
            shapes = (
                shape_xml(f"<a:p>{run_xml(title)}</a:p>", tie=tie, box=place, name="Title") + shapes
            )
        root = parse(slide_xml(shapes))
        text = list(root.iter(SHAPE))[-1]
        for shape in fitted_text(text, layout):
            slide = copy.deepcopy(root)
            old = list(slide.iter(SHAPE))[-1]
            old.getparent().replace(old, copy.deepcopy(shape))
            number_shapes(slide)
            part = self.draft.add("ppt/slides/slide{}.xml", b"", SLIDE_TYPE)
            if layout.name:
                self.draft.relate(part, "slideLayout", layout.name)
            self._add(part, slide, next(reversed(self.models.values()), ""))
        return part

    def finish(self) -> None:
        if not self.slides:
            self.message("", f"<a:p>{run_xml(self.filling.formatter.no_data)}</a:p>")
        first = number(self.deck.presentation.get("firstSlideNum"), 1)
        for at, (part, root) in enumerate(self.slides.items(), first):
            for text in root.iterfind(f".//{FIELD}[@type='slidenum']/{T}"):
                text.text = str(at)
            self._drop_dead_links(part, root)
        self._list_slides()
        self._drop_stale_previews()

    def _drop_dead_links(self, part: str, root: Element) -> None:
        """Links to slides that were left out go, and so do those to a first copy's comments."""
        relations = self.draft.relations(part)
        dead = {
            i for i, r in relations.items() if r.kind == "slide" and r.target not in self.slides
        }
        for id_ in dead:
            self.draft.unrelate(part, id_)
        for element, name in links_in(root):
            if element.get(name) in dead or element.get(name) not in relations:
                holder = element.getparent()
                remove(holder if holder.tag == PML + "ext" else element)

    def _list_slides(self) -> None:
        draft, main = self.draft, self.deck.main
        root, relations = draft.tree(main), self.deck.relations(main)
        if root.find(PML + "sldIdLst") is None:
            at = sum(len(root.findall(PML + name)) for name in _LISTS_BEFORE_SLIDES)
            root.insert(at, root.makeelement(PML + "sldIdLst"))
        listed = root.find(PML + "sldIdLst")
        old = {
            relations[e.get(REL + "id")].target: e for e in listed if e.get(REL + "id") in relations
        }
        taken = {number(entry.get("id")) for entry in listed}
        free = (str(id_) for id_ in count(_FIRST_ID) if id_ not in taken)
        made: dict[str, list[Element]] = {}
        listed[:] = []
        for part, model in self.models.items():
            entry = old.get(part)
            if entry is None:
                settings = {"id": next(free), REL + "id": draft.relate(main, "slide", part)}
                entry = root.makeelement(PML + "sldId", settings)
            listed.append(entry)
            made.setdefault(model or next(iter(old), ""), []).append(entry)
        for part in old.keys() - self.slides.keys():
            draft.unrelate(main, old[part].get(REL + "id"))
        _list_sections(root, listed, {old[m].get("id"): made.get(m, []) for m in old})
        shows = {old[model].get(REL + "id"): made.get(model, []) for model in old}
        for entry in root.findall(f"{PML}custShowLst//{PML}sld"):
            for each in shows.get(entry.get(REL + "id"), []):
                entry.addprevious(entry.makeelement(entry.tag, {REL + "id": each.get(REL + "id")}))
            remove(entry)

    def _drop_stale_previews(self) -> None:
        """The template's picture, list of titles and outline would show what was left out."""
        draft, deck = self.draft, self.deck
        for id_, relation in deck.relations("").items():
            if relation.kind == "thumbnail":
                draft.unrelate("", id_)
        if name := deck.related("extended-properties", ""):
            for stale in list(
                draft.tree(name).iter(
                    "{*}TitlesOfParts", "{*}HeadingPairs", "{*}Slides", "{*}Notes"
                )
            ):
                remove(stale)
        if (name := deck.related("viewProps")) and deck.relations(name):
            for stale in list(draft.tree(name).iter(PML + "sldLst")):
                remove(stale)
            draft.drop_unshown(name, draft.tree(name), deck.relations(name))


def _list_sections(root: Element, listed: Element, made: dict[str, list[Element]]) -> None:
    """PowerPoint's sections must hold every slide, in order. Repeats may not interleave them."""
    homes: dict[Element, Element] = {}
    for entry in list(root.iter(_SECTIONS + "sldId")):
        homes |= dict.fromkeys(made.get(entry.get("id"), []), entry.getparent())
        remove(entry)
    order = {home: at for at, home in enumerate(root.iter(_SECTIONS + "sldIdLst"))}
    current: Element = next(iter(order), None)
    for entry in listed if homes else ():
        current = max(current, homes.get(entry, current), key=order.__getitem__)
        current.append(current.makeelement(_SECTIONS + "sldId", id=entry.get("id")))


def _plain_layout(deck: Deck) -> Layout:
    """The deck's layout for a title and text, or the nearest to that."""
    layouts = [deck.layout(name) for name in deck.designs if deck.related("slideMaster", name)]

    def distance(layout: Layout) -> tuple[bool, bool]:
        return layout.root.get("type") not in ("obj", "tx"), layout.root.get("type") != "titleOnly"

    return min(layouts, key=distance, default=deck.layout(None))


def _put_on(slide: Element, shape: Element) -> None:
    tree = slide.find(f"{PML}cSld/{PML}spTree")
    tree.insert(len(tree) - len(tree.findall(PML + "extLst")), shape)
    number_shapes(slide)
