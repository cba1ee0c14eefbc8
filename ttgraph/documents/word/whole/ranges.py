"""Bookmarks, comments and moves: each has one start and one end, and references find their own."""

from collections.abc import Iterable
from itertools import count

from ttgraph.documents.office.xml import unwrap
from ttgraph.documents.word.package import Draft, Package
from ttgraph.documents.word.whole import fields
from ttgraph.documents.word.whole.copies import Copies, Scope
from ttgraph.documents.word.whole.ids import FIRST_NEW
from ttgraph.documents.word.xml import MC, Element, P, W, above, remove

_ID, _NAME, _ANCHOR = W + "id", W + "name", W + "anchor"
_BOOKMARK, _COMMENT = W + "bookmarkStart", W + "commentRangeStart"
_RANGES = (
    "bookmark commentRange perm moveFromRange moveToRange customXmlInsRange customXmlDelRange "
    "customXmlMoveFromRange customXmlMoveToRange"
)
_STARTS = {f"{W}{name}End": f"{W}{name}Start" for name in _RANGES.split()}
_LONGEST_NAME = 40
_PARAGRAPH_ID = "{http://schemas.microsoft.com/office/word/2010/wordml}paraId"


def pair(root: Element) -> None:
    """Match starts with ends, where a block's edge ran between the two."""
    markers = list(root.iter(*_STARTS, *_STARTS.values()))
    present = {marker.get(_ID) for marker in markers}
    free = (id_ for id_ in map(str, count(3 * FIRST_NEW)) if id_ not in present)
    found: dict[tuple[str, str], list[list[Element]]] = {}
    for marker in markers:
        pairs = found.setdefault((_STARTS.get(marker.tag, marker.tag), marker.get(_ID)), [])
        if marker.tag in _STARTS and pairs:
            # A repeated end stretches the range.
            for earlier in pairs[-1][1:]:
                remove(earlier)
            pairs[-1][1:] = [marker]
        elif marker.tag in _STARTS or (pairs and len(pairs[-1]) == 1):
            remove(marker)
        else:
            pairs.append([marker])
    for (kind, id_), pairs in found.items():
        for copy, ends in enumerate(pairs):
            if len(ends) == 1:
                ends.append(root.makeelement(kind.removesuffix("Start") + "End", {_ID: id_}))
                ends[0].addnext(ends[1])
            if copy:
                _tell_apart(ends, copy, next(free))


def _tell_apart(ends: list[Element], copy: int, id_: str) -> None:
    start = ends[0]
    # A remark to the author is made once. A text box's twin for old programs needs none of these.
    needless = start.tag == _COMMENT or above(start, MC + "Fallback") is not None
    for marker in ends:
        marker.set(_ID, id_)
        if needless:
            remove(marker)
    if start.tag != _BOOKMARK and _NAME in start.attrib:
        # The two halves of a move find each other by name.
        start.set(_NAME, f"{start.get(_NAME)}_{copy}")


def drop_unused_comments(roots: Iterable[Element], draft: Draft) -> None:
    """A comment on text that was left out must not stay hidden in the file."""
    package, roots = draft.package, list(roots)
    if not (part := package.related("comments")):
        return
    kept = set()
    for reference in [r for root in roots for r in root.iter(W + "commentReference")]:
        if reference.get(_ID) in kept:
            remove(reference)
        kept.add(reference.get(_ID))
    for root in roots:
        for marker in list(root.iter(_COMMENT, W + "commentRangeEnd")):
            if marker.get(_ID) not in kept:
                remove(marker)
    elsewhere = (name for name, kind in package.stories.items() if kind.endswith("notes"))
    for name in elsewhere:
        kept |= {r.get(_ID) for r in draft.tree(name).iter(W + "commentReference")}
    gone = [comment for comment in draft.tree(part) if comment.get(_ID) not in kept]
    names = {p.get(_PARAGRAPH_ID) for comment in gone for p in comment.iter(P)} - {None}
    for comment in gone:
        remove(comment)
    # Newer versions of Word keep replies and dates in further parts, each naming the one before.
    for kind in ("commentsExtended", "commentsIds", "commentsExtensible"):
        for entry in list(draft.tree(more)) if names and (more := package.related(kind)) else []:
            keys = {v for k, v in entry.attrib.items() if k.endswith(("}paraId", "}durableId"))}
            if keys & names:
                names |= keys
                remove(entry)


class Bookmarks:
    def __init__(self) -> None:
        self.copies: dict[str, list[str]] = {}
        """By its name in the template: the names of a bookmark's copies. A dropped one has none."""
        self._within: dict[tuple[str, Scope], tuple[str, Scope]] = {}

    def rename(
        self, roots: list[Element], found: list[Copies], package: Package
    ) -> list[fields.Field]:
        """Name each copy, and lead references to it. Returns those that now lead nowhere."""
        self.copies = {name: [] for name in package.bookmarks}
        scopes = {e: scope for each in found for e, scope in each.scopes.items()}
        for bookmark in (b for root in roots for b in root.iter(_BOOKMARK)):
            self._name(bookmark, scopes.get(bookmark, ()))
        lost = []
        for root in roots:
            all_fields = fields.read(root)
            listed = {p for field in all_fields if field.kind == "TOC" for p in field.paragraphs}
            for link in list(root.iter(W + "hyperlink")):
                if (name := link.get(_ANCHOR)) in self.copies and above(link, P) not in listed:
                    if target := self._target(name, scopes.get(link, ())):
                        link.set(_ANCHOR, target)
                    else:
                        unwrap(link)
            for field in all_fields:
                if field.bookmark in self.copies and above(field.start, P) not in listed:
                    if target := self._target(field.bookmark, scopes.get(field.start, ())):
                        field.point_at(target)
                    else:
                        lost.append(field)
        return lost

    def _name(self, bookmark: Element, scope: Scope) -> None:
        name = bookmark.get(_NAME, "")
        copies = self.copies.setdefault(name, [])
        if copies:
            endings = (f"_{number}" for number in count(len(copies) + 1))
            names = (name[: _LONGEST_NAME - len(ending)] + ending for ending in endings)
            bookmark.set(_NAME, next(new for new in names if new not in self.copies))
            self.copies[bookmark.get(_NAME)] = [bookmark.get(_NAME)]
        copies.append(bookmark.get(_NAME))
        for depth in range(len(scope) + 1):
            self._within.setdefault((name, scope[:depth]), (copies[-1], scope))

    def _target(self, name: str, scope: Scope) -> str | None:
        """The nearest copy of a bookmark, but never that of another repetition of one's block."""
        for depth in range(len(scope), -1, -1):
            if found := self._within.get((name, scope[:depth])):
                target, its = found
                beside = depth < min(len(its), len(scope)) and its[depth][0] == scope[depth][0]
                return None if beside else target
        return None
