"""The files inside a document or a deck: reading them within limits."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self
from urllib.parse import unquote

from ttgraph.documents.office.xml import (
    Element,
    parse,
)
from ttgraph.errors import InputError, TemplateError
from ttgraph.settings import DocumentSettings

MAX_FILES = 10_000
MAX_PARAGRAPHS = 100_000
_PARAGRAPH = re.compile(rb"<(?:\w+:)?p[ />]")
OFFICE = "application/vnd.openxmlformats-officedocument"

TYPES = "[Content_Types].xml"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
NO_RELATIONS = f'<Relationships xmlns="{PACKAGE}/relationships"/>'.encode()


@dataclass(frozen=True)
class Relation:
    kind: str
    """The last word of its type, such as `footer`."""
    target: str
    """The name of a file in the package, or an outside address."""


def relations_name(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def relation_of(part: str, entry: Element) -> Relation:
    target = entry.get("Target", "")
    if entry.get("TargetMode") != "External":
        path = posixpath.join("/", posixpath.dirname(part), unquote(target))
        target = posixpath.normpath(path).lstrip("/")
    return Relation(entry.get("Type", "").rpartition("/")[2], target)


class Package:
    """The files of a document. They are never changed; a `Draft` holds changes to them."""

    PROGRAM: ClassVar[str]
    NOUN: ClassVar[str]
    """What the program calls its files."""
    SUFFIX: ClassVar[str]

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        self._relations: dict[str, dict[str, Relation]] = {}
        self.main = self.related("officeDocument", "") or ""

    def relations(self, part: str) -> dict[str, Relation]:
        if part not in self._relations:
            entries = parse(self.files.get(relations_name(part), NO_RELATIONS))
            self._relations[part] = {entry.get("Id"): relation_of(part, entry) for entry in entries}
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

    @property
    def text_parts(self) -> Iterable[str]:
        """The files that hold the pages or the slides."""
        raise NotImplementedError

    @classmethod
    def refusal(cls, path: Path, cause: str) -> TemplateError:
        return TemplateError(
            f"The template {path} {cause}.",
            f"Open it in {cls.PROGRAM}, and save it as a {cls.PROGRAM} {cls.NOUN.title()} "
            f"({cls.SUFFIX}).",
        )

    @classmethod
    def read(cls, path: Path, settings: DocumentSettings) -> Self:
        try:
            if path.stat().st_size > settings.max_template_bytes:
                raise _too_large(path, "is", settings.max_template_bytes, "max_template_bytes")
            content = path.read_bytes()
        except OSError as error:
            raise InputError(
                f"Cannot read the template {path}: {error.strerror}.",
                "Check the path and its rights.",
            ) from None
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise TemplateError(
                f"The template {path} has a password, or is in the old {cls.SUFFIX[:-1]} format.",
                f"Save it as a {cls.PROGRAM} {cls.NOUN.title()} ({cls.SUFFIX}) with no password.",
            )
        try:
            files = _unpack(path, content, settings)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as e:
            if isinstance(e, TemplateError):
                raise
            raise cls.refusal(path, f"is damaged, or is not a {cls.PROGRAM} {cls.NOUN}") from None
        sizes = [len(data) for name, data in files.items() if name.endswith((".xml", ".rels"))]
        if max(sizes, default=0) > settings.max_text_bytes:
            raise _too_large(path, "has text of", settings.max_text_bytes, "max_text_bytes")
        package = cls(files)
        if not package.main or TYPES not in files:
            raise cls.refusal(path, f"is not a {cls.PROGRAM} {cls.NOUN}")
        parse(files[TYPES])
        texts = [files[name] for name in package.text_parts]
        if sum(map(len, texts)) > settings.max_text_bytes:
            raise _too_large(path, "has text of", settings.max_text_bytes, "max_text_bytes")
        if sum(len(_PARAGRAPH.findall(text)) for text in texts) > MAX_PARAGRAPHS:
            raise TemplateError(
                f"The template {path} has over {MAX_PARAGRAPHS:,} paragraphs.", "Split it."
            )
        return package


def _unpack(path: Path, content: bytes, settings: DocumentSettings) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        if sum(entry.file_size for entry in entries) > settings.max_unpacked_bytes:
            raise _too_large(path, "unpacks to", settings.max_unpacked_bytes, "max_unpacked_bytes")
        if len(entries) > MAX_FILES:
            raise TemplateError(f"The template {path} holds over {MAX_FILES:,} files.", "Split it.")
        return {entry.filename.replace("\\", "/"): _read(archive, entry) for entry in entries}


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
