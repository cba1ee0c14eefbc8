"""The lock file beside a template: reading it, and changing it safely."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from ttgraph.errors import InputError
from ttgraph.queries.lock_entry import Entry
from ttgraph.storage import (
    MAX_YAML_BYTES,
    check_version,
    mutex_of,
    read_text,
    read_yaml,
    write_atomically,
)

FORMAT_VERSION = 2

_HEADER = """\
# The queries of a ttgraph template. Keep this file with it, under version control.
# You may edit an entry's `sql`, which ends its approval, or delete an entry to have it made anew.
"""
_SHORTCUTS = "# Which entry each placeholder had in recent runs. This part is safe to delete.\n"
_OLDER = "# From version 1. Each entry moves up at the first run that uses it.\n"
_PARTS = {"version", "entries", "shortcuts", "version_1"}
_CONFLICT = re.compile(r"^(?:<{7}|={7}|>{7})(?: |$)", re.MULTILINE)
_FIX = "Mend it, restore it from version control, or delete it to have every query made anew."


@dataclass(frozen=True)
class Contents:
    """What a lock file holds. Readers share one object, so it is never changed in place."""

    entries: dict[str, Entry] = field(default_factory=dict)
    """In the template's order. A name is an id, with a suffix if others have an entry for it."""
    shortcuts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For a digest of a template as typed, each request's id, so that none need be worked out."""
    older: "Contents | None" = None
    """What is left of a file of version 1, whose ids mean nothing to this reader."""

    def under(self, request_id: str) -> list[Entry]:
        return self._by_id.get(request_id, [])

    @cached_property
    def _by_id(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for name, entry in self.entries.items():
            found.setdefault(id_of(name), []).append(entry)
        return found


def id_of(name: str) -> str:
    return name.partition("-")[0]


@dataclass(frozen=True)
class LockFile:
    path: Path

    @classmethod
    def beside(cls, template: Path) -> "LockFile":
        """The lock file of `template`, which need not exist yet: `monthly.md.lock`."""
        return cls(template.with_name(f"{template.name}.lock"))

    def read(self) -> Contents:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return Contents()
        except OSError as error:
            raise InputError(
                f"Cannot read the lock file {self.path}: {error.strerror}.", "Check its rights."
            ) from None
        stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        return _parsed(self.path.absolute(), stamp)

    def update(self, change: Callable[[Contents], Contents]) -> None:
        """Apply `change` to the newest contents. The file is left alone if nothing differs."""
        contents = self.read()
        if change(contents) == contents:
            return
        with mutex_of(self.path):
            contents = self.read()
            changed = change(contents)
            if changed != contents:
                write_atomically(self.path, _text(changed))


@lru_cache(maxsize=64)
def _parsed(path: Path, _stamp: tuple[int, ...]) -> Contents:
    text = read_text(path, "lock file", max_bytes=MAX_YAML_BYTES)
    if conflict := _CONFLICT.search(text):
        line = text.count("\n", 0, conflict.start()) + 1
        raise InputError(
            f"The lock file {path} has a merge conflict at line {line}.",
            "Keep one side of each conflict, and remove the marks.",
        )
    try:
        data = read_yaml(path, "lock file")
    except InputError as error:
        raise InputError(error.cause, _FIX) from None
    if not data:
        return Contents()
    if "version" in data:
        check_version(path, data["version"], FORMAT_VERSION)
    if "version" not in data or set(data) - _PARTS:
        raise _not_a_lock_file(path)
    if float(data["version"]) < FORMAT_VERSION:
        return Contents(older=_contents(path, data))
    older = _contents(path, data["version_1"]) if data.get("version_1") else None
    return replace(_contents(path, data), older=older)


def _not_a_lock_file(path: Path) -> InputError:
    return InputError(f"{path} is not laid out as a ttgraph lock file.", _FIX)


def _contents(path: Path, data: object) -> Contents:
    if not isinstance(data, dict) or not isinstance(entries := data.get("entries") or {}, dict):
        raise _not_a_lock_file(path)
    shortcuts = data.get("shortcuts")
    shortcuts = shortcuts if isinstance(shortcuts, dict) else {}
    return Contents(
        {str(name): _entry(path, name, entry) for name, entry in entries.items()},
        {str(name): tuple(str(ids).split()) for name, ids in shortcuts.items()},
    )


def _entry(path: Path, name: object, data: object) -> Entry:
    try:
        return Entry.load(data)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(
            f"Entry {name} of the lock file {path} is damaged ({place}: {first['msg']}).",
            "Mend it, or delete that entry to have it made anew.",
        ) from None


class _Inline(dict[str, Any]):
    """A mapping that is written on one line."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _scalar(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    # Reading is tolerant of what editors do to white space, so unusual kinds must be escaped.
    unusual = re.search(r"[^\S \n]", text)
    style = '"' if unusual else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _scalar)
_Dumper.add_representer(_Inline, lambda d, v: d.represent_mapping("tag:yaml.org,2002:map", v, True))
_Dumper.add_representer(tuple, lambda d, v: d.represent_sequence("tag:yaml.org,2002:seq", v, True))


def _yaml(data: dict[str, Any]) -> str:
    text = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1 << 30)
    return text.replace("\u00a0", "\\_")


def _laid_out(entry: Entry) -> dict[str, Any]:
    data = entry.dump()
    for name in data.keys() & {"context", "made_for", "leans_on", "uses", "definitions"}:
        data[name] = tuple(data[name])
    if "parameters" in data:
        data["parameters"] = {name: _Inline(b) for name, b in data["parameters"].items()}
    if "columns" in data:
        data["columns"] = [_Inline(column) for column in data["columns"]]
    if "plan" in data:
        data["plan"] = _Inline(data["plan"])
    return data


def _shortcuts(contents: Contents) -> dict[str, Any]:
    return {"shortcuts": {name: " ".join(ids) for name, ids in contents.shortcuts.items()}}


def _text(contents: Contents) -> str:
    parts = [f"{_HEADER}version: {FORMAT_VERSION}\nentries:\n"]
    for name, entry in contents.entries.items():
        text = _yaml({"entries": {name: _laid_out(entry)}})
        parts.append(text.removeprefix("entries:\n").removesuffix("...\n"))
    if older := contents.older:
        entries = {name: _laid_out(entry) for name, entry in older.entries.items()}
        parts.append(_OLDER + _yaml({"version_1": {"entries": entries, **_shortcuts(older)}}))
    if contents.shortcuts:
        parts.append(_SHORTCUTS + _yaml(_shortcuts(contents)))
    return "\n".join(parts)
