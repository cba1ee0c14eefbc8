"""A changed copy of a package: files and relations are added, repeated and dropped."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import count
from urllib.parse import quote, unquote

from lxml import etree

from ttgraph.documents.office.package import (
    NO_RELATIONS,
    PACKAGE,
    TYPES,
    Package,
    Relation,
    relation_of,
    relations_name,
)
from ttgraph.documents.office.xml import (
    MC,
    RELATIONS,
    Element,
    above,
    as_part,
    links_in,
    parse,
    remove,
)

_PACKED_ALREADY = (".png", ".jpg", ".jpeg", ".gif", ".xlsx")
# Office wants one of these for each place that shows it. Pictures and the like may be shared.
_OWNED = re.compile(
    "chart.*|diagram.*|oleObject|package|control|activeXControlBinary|themeOverride|tags|vmlDrawing"
)


def _path_from(part: str, target: str) -> str:
    return quote(posixpath.relpath(f"/{target}", posixpath.dirname(f"/{part}")))


def as_uri(address: str) -> str:
    """A link's address as the schema wants it. What is quoted already stays so."""
    start, sign, rest = re.sub("%(?![0-9A-Fa-f]{2})", "%25", address).partition("#")
    return quote(start, ":/?&=%@+,;") + sign + quote(rest, ":/?&=%@+,;")


class Draft:
    """One output on its way: a package, and the files that differ from it."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.files = dict(package.files)
        self._trees: dict[str, Element] = {}
        self._numbers: dict[str, Iterator[int]] = {}
        self._links: dict[str, dict[str, Element]] = {}
        # Office takes image1.PNG and image1.png for one name.
        self._names = {name.casefold() for name in self.files}
        self._media_types: dict[str, str] = {}
        self._unlinked: set[str] = set()

    def tree(self, name: str) -> Element:
        """A file as XML. Changes to it are packed."""
        if name not in self._trees:
            self._trees[name] = parse(self.files.setdefault(name, NO_RELATIONS))
        return self._trees[name]

    def set_tree(self, name: str, root: Element) -> None:
        self._trees[name] = root

    def add(self, pattern: str, content: bytes, media_type: str | None) -> str:
        """Add a file under the first free name that `pattern`, which has a `{}`, gives."""
        numbers = self._numbers.setdefault(pattern, count(1))
        names = (pattern.replace("{}", str(number)) for number in numbers)
        name = next(name for name in names if name.casefold() not in self._names)
        self.files[name] = content
        self._names.add(name.casefold())
        if media_type:
            self._media_types[f"/{name}".casefold()] = media_type
            override = f"{{{PACKAGE}/content-types}}Override"
            etree.SubElement(
                self.tree(TYPES), override, PartName=quote(f"/{name}"), ContentType=media_type
            )
        return name

    def is_free(self, name: str) -> bool:
        return name.casefold() not in self._names

    def relations(self, part: str) -> dict[str, Relation]:
        """As they are now, with those that were added."""
        if relations_name(part) not in self._trees:
            return self.package.relations(part)
        return {id_: relation_of(part, entry) for id_, entry in self._entries(part).items()}

    def relation(self, part: str, id_: str) -> Relation | None:
        if relations_name(part) not in self._trees:
            return self.package.relations(part).get(id_)
        entry = self._entries(part).get(id_)
        return None if entry is None else relation_of(part, entry)

    def _entries(self, part: str) -> dict[str, Element]:
        if part not in self._links:
            self._links[part] = {e.get("Id"): e for e in self.tree(relations_name(part))}
        return self._links[part]

    def relate(self, part: str, kind: str, target: str, *, outside: bool = False) -> str:
        """Make `part` refer to `target`, and return the id to name it by."""
        settings = {"Type": f"{RELATIONS}/{kind}", "Target": target, "TargetMode": "External"}
        if not outside:
            settings = {"Type": settings["Type"], "Target": _path_from(part, target)}
        return self._link(part, settings)

    def _link(self, part: str, settings: dict[str, str]) -> str:
        entries, name = self._entries(part), relations_name(part)
        numbers = self._numbers.setdefault(name, count(1))
        id_ = next(id_ for id_ in map("rId{}".format, numbers) if id_ not in entries)
        tag = f"{{{PACKAGE}/relationships}}Relationship"
        entries[id_] = etree.SubElement(self.tree(name), tag, settings | {"Id": id_})
        return id_

    def point(self, part: str, id_: str, target: str) -> None:
        """Make one of the relations of `part` lead to another file."""
        entry = self._entries(part)[id_]
        self._unlinked.add(relation_of(part, entry).target)
        entry.set("Target", _path_from(part, target))

    def unrelate(self, part: str, id_: str) -> None:
        """Drop a relation. A file that nothing refers to any more is not packed."""
        if (entry := self._entries(part).pop(id_, None)) is not None:
            self._unlinked.add(relation_of(part, entry).target)
            remove(entry)

    def duplicate(self, name: str, _above: tuple[str, ...] = ()) -> str:
        """A copy of one of the package's files, with copies of the files that are its own."""
        stem, suffix = posixpath.splitext(name)
        pattern = f"{stem.rstrip('0123456789')}{{}}{suffix}"
        new = self.add(pattern, self.package.files[name], self._media_type(name))
        if (relations := self.package.files.get(relations_name(name))) is not None:
            self.files[relations_name(new)] = relations
            self._entries(new)
            for id_, relation in self.package.relations(name).items():
                if self._is_owned(relation) and relation.target not in (name, *_above):
                    self.point(new, id_, self.duplicate(relation.target, (name, *_above)))
        return new

    def _is_owned(self, relation: Relation) -> bool:
        return bool(_OWNED.fullmatch(relation.kind)) and relation.target in self.package.files

    def _media_type(self, name: str) -> str | None:
        """None for a file whose type is given by its suffix."""
        if "" not in self._media_types:
            for entry in self.tree(TYPES):
                key = unquote(entry.get("PartName", "")).casefold()
                self._media_types[key] = entry.get("ContentType")
            self._media_types[""] = ""
        return self._media_types.get(f"/{name}".casefold())

    def unshare(self, part: str, root: Element) -> None:
        """Give each repetition of a chart, a diagram or an embedded object files of its own."""
        seen = set()
        for element, name in links_in(root):
            id_ = element.get(name)
            if above(element, MC + "Fallback") is not None:
                continue
            if id_ in seen and (found := self.relation(part, id_)) and self._is_owned(found):
                target = _path_from(part, self.duplicate(found.target))
                settings = dict(self._entries(part)[id_].attrib) | {"Target": target}
                element.set(name, self._link(part, settings))
            seen.add(id_)

    def drop_unshown(self, part: str, root: Element, before: Iterable[str]) -> None:
        """Drop those of the relations `before` that `root` no longer names."""
        for id_ in set(before) - {element.get(name) for element, name in links_in(root)}:
            self.unrelate(part, id_)

    def _reached(self, starts: Iterable[str]) -> set[str]:
        found, waiting = set(), list(starts)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                targets = (relation.target for relation in self.relations(name).values())
                waiting += [target for target in targets if target in self.files]
        return found

    def _sweep(self) -> None:
        """What was left out must not stay hidden in the file."""
        gone = self._reached(self._unlinked & self.files.keys()) - self._reached([""])
        for name in (*gone, *map(relations_name, gone)):
            self.files.pop(name, None)
            self._trees.pop(name, None)
        names = {f"/{name}".casefold() for name in gone}
        for entry in list(self.tree(TYPES)) if gone else []:
            if unquote(entry.get("PartName", "")).casefold() in names:
                remove(entry)

    def finished(self) -> dict[str, bytes]:
        if self._unlinked:
            self._sweep()
        return self.files | {name: as_part(root) for name, root in self._trees.items()}

    def packed(self) -> bytes:
        files = self.finished()
        # A file made from a .dotx or a .potx is no longer a template.
        main = f".{self.package.NOUN}.main+xml".encode()
        files[TYPES] = files[TYPES].replace(b".template.main+xml", main)
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in files.items():
                stored = name.lower().endswith(_PACKED_ALREADY)
                method = zipfile.ZIP_STORED if stored else zipfile.ZIP_DEFLATED
                archive.writestr(zipfile.ZipInfo(name), content, method, compresslevel=3)
        return buffer.getvalue()
