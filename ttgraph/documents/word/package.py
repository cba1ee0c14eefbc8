"""The files inside a Word document: reading them within limits, and packing a changed copy."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from ttgraph.documents.word.styles import Styles
from ttgraph.documents.word.xml import RELATIONS, Element, as_part, parse
from ttgraph.errors import InputError, TemplateError
from ttgraph.settings import DocumentSettings

MAX_FILES = 10_000
MAX_PARAGRAPHS = 100_000
_PARAGRAPH = re.compile(rb"<(?:\w+:)?p[ />]")
OFFICE = "application/vnd.openxmlformats-officedocument"

_TYPES = "[Content_Types].xml"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_NO_RELATIONS = f'<Relationships xmlns="{_PACKAGE}/relationships"/>'.encode()
_STORIES = ("header", "footer", "footnotes", "endnotes")
_PACKED_ALREADY = (".png", ".jpg", ".jpeg", ".gif", ".xlsx")
SAVE_AGAIN = "Open it in Word, and save it as a Word Document (.docx)."


@dataclass(frozen=True)
class Relation:
    kind: str
    """The last word of its type, such as `footer`."""
    target: str
    """The name of a file in the package, or an outside address."""


def _relations_name(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


class Package:
    """The files of a document. They are never changed; a `Draft` holds changes to them."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        self._relations: dict[str, dict[str, Relation]] = {}
        self.main = self.related("officeDocument", "") or ""

    def relations(self, part: str) -> dict[str, Relation]:
        if part not in self._relations:
            found = {}
            for entry in parse(self.files.get(_relations_name(part), _NO_RELATIONS)):
                target = entry.get("Target", "")
                if entry.get("TargetMode") != "External":
                    path = posixpath.join("/", posixpath.dirname(part), unquote(target))
                    target = posixpath.normpath(path).lstrip("/")
                found[entry.get("Id")] = Relation(entry.get("Type", "").rpartition("/")[2], target)
            self._relations[part] = found
        return self._relations[part]

    def related(self, kind: str, part: str | None = None) -> str | None:
        """The name of the file of that kind that the main part, or `part`, refers to."""
        relations = self.relations(self.main if part is None else part).values()
        return next(
            (r.target for r in relations if r.kind == kind and r.target in self.files), None
        )

    def root(self, kind: str) -> Element | None:
        name = self.related(kind)
        return parse(self.files[name]) if name else None

    @cached_property
    def stories(self) -> dict[str, str]:
        """The kind of each file that holds text, by its name: the body first."""
        others = [r for r in self.relations(self.main).values() if r.target in self.files]
        ordered = (r for kind in _STORIES for r in others if r.kind == kind)
        return {self.main: "body"} | {r.target: r.kind for r in ordered}

    @cached_property
    def styles(self) -> Styles:
        return Styles(self.root("styles"), self.root("numbering"), self.root("settings"))


def read_package(path: Path, settings: DocumentSettings) -> Package:
    try:
        if path.stat().st_size > settings.max_template_bytes:
            raise _too_large(path, "is", settings.max_template_bytes, "max_template_bytes")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot read the template {path}: {error.strerror}.", "Check the path and its rights."
        ) from None
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise TemplateError(
            f"The template {path} has a password, or is in the old .doc format.",
            "Save it as a Word Document (.docx) with no password.",
        )
    package = Package(_unpack(path, content, settings))
    if not package.main or _TYPES not in package.files:
        raise TemplateError(f"The template {path} is not a Word document.", SAVE_AGAIN)
    parse(package.files[_TYPES])
    sizes = [len(content) for name, content in package.files.items() if name in package.stories]
    others = (len(c) for name, c in package.files.items() if name.endswith((".xml", ".rels")))
    if max(sum(sizes), *others) > settings.max_text_bytes:
        raise _too_large(path, "has text of", settings.max_text_bytes, "max_text_bytes")
    if sum(len(_PARAGRAPH.findall(package.files[n])) for n in package.stories) > MAX_PARAGRAPHS:
        raise TemplateError(
            f"The template {path} has over {MAX_PARAGRAPHS:,} paragraphs.", "Split it."
        )
    return package


def _unpack(path: Path, content: bytes, settings: DocumentSettings) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            too_much = sum(entry.file_size for entry in entries) > settings.max_unpacked_bytes
            if not too_much and len(entries) <= MAX_FILES:
                return {e.filename.replace("\\", "/"): _read(archive, e) for e in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise TemplateError(
            f"The template {path} is damaged, or is not a Word document.", SAVE_AGAIN
        ) from None
    if too_much:
        raise _too_large(path, "unpacks to", settings.max_unpacked_bytes, "max_unpacked_bytes")
    raise TemplateError(f"The template {path} holds over {MAX_FILES:,} files.", "Split it.")


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # An entry may lie about its size. Only these two methods can be stopped at the stated one.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)


def _too_large(path: Path, verb: str, limit: int, setting: str) -> TemplateError:
    return TemplateError(
        f"The template {path} {verb} over {limit:,} bytes.",
        f"Make it smaller, or raise documents.{setting}.",
    )


class Draft:
    """One output on its way: a package, and the files that differ from it."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.files = dict(package.files)
        self._trees: dict[str, Element] = {}
        self._numbers: dict[str, Iterator[int]] = {}

    def tree(self, name: str, empty: bytes = _NO_RELATIONS) -> Element:
        """A file as XML. Changes to it are packed."""
        if name not in self._trees:
            self._trees[name] = parse(self.files.setdefault(name, empty))
        return self._trees[name]

    def add(self, pattern: str, content: bytes, media_type: str) -> str:
        """Add a file under the first free name that `pattern`, which has a `{}`, gives."""
        numbers = self._numbers.setdefault(pattern, count(1))
        name = next(name for name in map(pattern.format, numbers) if name not in self.files)
        self.files[name] = content
        types = self.tree(_TYPES)
        override = f"{{{_PACKAGE}/content-types}}Override"
        etree.SubElement(types, override, PartName=f"/{name}", ContentType=media_type)
        return name

    def relate(self, part: str, kind: str, target: str, *, outside: bool = False) -> str:
        """Make `part` refer to `target`, and return the id to name it by."""
        relations = self.tree(_relations_name(part))
        taken = self.package.relations(part)
        numbers = self._numbers.setdefault(_relations_name(part), count(1))
        id_ = next(id_ for id_ in map("rId{}".format, numbers) if id_ not in taken)
        entry = etree.SubElement(relations, f"{{{_PACKAGE}/relationships}}Relationship")
        if not outside:
            target = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{part}"))
        entry.attrib.update({"Id": id_, "Type": f"{RELATIONS}/{kind}", "Target": target})
        if outside:
            entry.set("TargetMode", "External")
        return id_

    def finished(self) -> dict[str, bytes]:
        return self.files | {name: as_part(root) for name, root in self._trees.items()}

    def packed(self) -> bytes:
        files = self.finished()
        # A document made from a .dotx file is no longer a template.
        files[_TYPES] = files[_TYPES].replace(b".template.main+xml", b".document.main+xml")
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in files.items():
                stored = name.lower().endswith(_PACKED_ALREADY)
                method = zipfile.ZIP_STORED if stored else zipfile.ZIP_DEFLATED
                archive.writestr(zipfile.ZipInfo(name), content, method, compresslevel=3)
        return buffer.getvalue()
