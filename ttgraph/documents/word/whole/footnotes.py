"""A footnote or an endnote for each reference, and none without one."""

import copy

from ttgraph.documents.office.xml import CARRIED
from ttgraph.documents.word.package import Draft
from ttgraph.documents.word.xml import MC, Element, W, above, number, remove

_ONCE_ONLY = ("bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd")


def put_back(body: Element, draft: Draft, *, has_blocks: bool) -> dict[str, Element]:
    """Give the notes that the body carried back to their parts. Returns the changed parts."""
    changed = {}
    for kind in ("footnote", "endnote"):
        part = draft.package.related(f"{kind}s")
        references = list(body.iter(f"{W}{kind}Reference")) if part else []
        if part and (has_blocks or any(map(len, references))):
            changed[part] = draft.tree(part)
            _match(references, changed[part])
    return changed


def _match(references: list[Element], root: Element) -> None:
    highest = max((number(note.get(W + "id")) for note in root), default=0)
    notes = {n.get(W + "id"): n for n in root if n.get(W + "type", "normal") == "normal"}
    for note in notes.values():
        remove(note)
    used = set()
    for reference in references:
        id_, carried = reference.get(W + "id"), reference.find(CARRIED)
        if id_ not in notes or (id_ in used and above(reference, MC + "Fallback") is not None):
            continue
        note = copy.deepcopy(notes[id_])
        if id_ in used:
            highest += 1
            for element in (note, reference):
                element.set(W + "id", str(highest))
            for marker in list(note.iter(W + "commentReference", *(W + n for n in _ONCE_ONLY))):
                remove(marker)
        used.add(id_)
        if carried is not None:
            note[:] = list(carried)
            remove(carried)
        root.append(note)
