"""The speaker's notes of a slide, which also give its figures' sources."""

from collections.abc import Iterable
from functools import cache

from ttgraph.documents.filling import Filling
from ttgraph.documents.notes import source_lines
from ttgraph.documents.office.draft import Draft
from ttgraph.documents.office.package import OFFICE
from ttgraph.documents.office.xml import Element, parse, remove
from ttgraph.documents.slides.slide import number_shapes
from ttgraph.documents.slides.xml import (
    EMPTY_TREE,
    PML,
    SHAPE,
    TEXT_BODY,
    XMLNS,
    P,
    fragment,
    is_blank,
    role_of,
    run_xml,
    shape_xml,
)
from ttgraph.documents.words import say

_PICTURE_OF_SLIDE = (
    '<p:sp><p:nvSpPr><p:cNvPr id="2" name="Slide"/><p:cNvSpPr/><p:nvPr><p:ph type="sldImg" '
    'idx="2"/></p:nvPr></p:nvSpPr><p:spPr/></p:sp>'
)
_SHAPES = f"<p:spTree>{EMPTY_TREE}{_PICTURE_OF_SLIDE}</p:spTree>"
_EMPTY = f"<p:notes {XMLNS}><p:cSld>{_SHAPES}</p:cSld></p:notes>"
_TREE = f"{PML}cSld/{PML}spTree"
_BOLD = '<a:rPr b="1"/>'


def sources_xml(filling: Filling, keys: Iterable[str]) -> str:
    language, paragraphs = filling.language, []
    for key in keys if filling.settings.slide_sources else ():
        if key in filling.used:
            (_, question), *lines = source_lines(filling, key)
            texts = (say(language, "labelled", label=say(language, n), value=v) for n, v in lines)
            paragraphs += [run_xml(question, _BOLD), run_xml("\n".join(texts))]
    title = [run_xml(say(language, "sources"), _BOLD)] if paragraphs else []
    return "".join(f"<a:p>{runs}</a:p>" for runs in (*title, *paragraphs))


class Speaker:
    def __init__(self, draft: Draft) -> None:
        self.draft, self._master = draft, draft.package.related("notesMaster")

    def write(self, slide: str, model: str | None, notes: Element, sources: str) -> None:
        """Give `slide` its notes: the author's, which are filled from `model`, and `sources`."""
        draft = self.draft
        if notes is not None and notes.find(_TREE) is None:
            notes = None
        if model and notes is not None and draft.package.related("notesSlide", slide) == model:
            _append(notes, sources)
            draft.set_tree(model, notes)
            return
        for id_, relation in draft.relations(slide).items():
            if relation.kind == "notesSlide":
                draft.unrelate(slide, id_)
        if notes is None and not sources:
            return
        if notes is None or model is None:
            notes = parse(_EMPTY)
            media_type = f"{OFFICE}.presentationml.notesSlide+xml"
            part = draft.add("ppt/notesSlides/notesSlide{}.xml", b"", media_type)
            draft.relate(part, "notesMaster", self._master or self._add_master())
        else:
            part = draft.duplicate(model)
            for id_, relation in draft.relations(part).items():
                if relation.kind == "slide":
                    draft.unrelate(part, id_)
        draft.relate(part, "slide", slide)
        draft.relate(slide, "notesSlide", part)
        _append(notes, sources)
        draft.set_tree(part, notes)

    def _add_master(self) -> str:
        draft, main = self.draft, self.draft.package.main
        master, theme = _default_master()
        media_type = f"{OFFICE}.presentationml.notesMaster+xml"
        self._master = name = draft.add("ppt/notesMasters/notesMaster{}.xml", master, media_type)
        draft.relate(
            name, "theme", draft.add("ppt/theme/theme{}.xml", theme, f"{OFFICE}.theme+xml")
        )
        entry = f'<p:notesMasterId r:id="{draft.relate(main, "notesMaster", name)}"/>'
        root = draft.tree(main)
        for old in root.findall(PML + "notesMasterIdLst"):
            remove(old)
        listed = fragment(f"<p:notesMasterIdLst>{entry}</p:notesMasterIdLst>")[0]
        root.insert(len(root.findall(PML + "sldMasterIdLst")), listed)
        return name


def _append(notes: Element, paragraphs: str) -> None:
    if not paragraphs:
        return
    shapes = (shape for shape in notes.iter(SHAPE) if role_of(shape) == "body")
    body = next((b for shape in shapes for b in shape.findall(TEXT_BODY)), None)
    if body is None:
        tree = notes.find(_TREE)
        shape = fragment(shape_xml(paragraphs, tie='type="body" idx="3"', name="Notes"))[0]
        tree.insert(len(tree) - len(tree.findall(PML + "extLst")), shape)
        number_shapes(notes)
    elif is_blank(body):
        body[:] = [*(child for child in body if child.tag != P), *fragment(paragraphs)]
    else:
        body.extend(fragment("<a:p/>" + paragraphs))


@cache
def _default_master() -> tuple[bytes, bytes]:
    """PowerPoint's own master for notes, and its theme."""
    from pptx import Presentation
    from pptx.opc.constants import RELATIONSHIP_TYPE

    master = Presentation().notes_master.part
    return master.blob, master.part_related_by(RELATIONSHIP_TYPE.THEME).blob
