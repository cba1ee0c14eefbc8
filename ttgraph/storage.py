"""Files on disk: reading them as people save them, and writing them whole or not at all."""

import hashlib
import os
import re
import secrets
import sqlite3
import stat
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from ttgraph.errors import InputError, StoreError
from ttgraph.login import login_name

LOCK_SECONDS = 60
MAX_YAML_BYTES = 10_000_000

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "cp950", "cp932", "cp949"),
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256"),
)
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1f]")
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][0-9\x40-\xff]*")
_SIGNED_FIGURE = re.compile(rb"[A-Z]{0,3}\xa0?[\x80\xa0\xa3\xa5][0-9\xa0\x80]*(?:[kmM]|bn)?")


def encoding_of(sample: bytes) -> str | None:
    """The encoding of text that ends with a whole character, or None if it is not text."""
    encoding = _likeliest_encoding(sample)
    text = sample.decode(encoding, "ignore").rstrip("\0") if encoding else ""
    # Any bytes can be read in some encoding, but text has next to no control characters.
    return None if len(_CONTROL.findall(text)) * 50 > len(text) + 100 else encoding


def _likeliest_encoding(sample: bytes) -> str | None:
    # A stray zero is padding. UTF-16 has one in every Latin letter.
    is_wide = sample.rstrip(b"\0").count(0) * 50 > len(sample)
    with suppress(UnicodeDecodeError):
        if not is_wide:
            sample.decode()
            return "utf-8-sig"
    import chardet  # slow to load, so UTF-8 does without

    # In a table, digits and repeats would drown the few words that tell. £5 is no word at all.
    found = dict.fromkeys(_FOREIGN_WORD.findall(sample))
    words = sample if is_wide else b"".join(w for w in found if not _SIGNED_FIGURE.fullmatch(w))
    if not words:
        return "cp1252"
    return chardet.detect(
        words, include_encodings=_ENCODINGS, compat_names=False, no_match_encoding=None
    )["encoding"]


def read_text(path: Path, what: str, *, max_bytes: int) -> str:
    """The text of a user's file in any usual encoding, with `\\n` line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError(f"The {what} {path} does not exist.", "Check the path.") from None
    except OSError as error:
        raise InputError(
            f"Cannot read the {what} {path}: {error.strerror}.", "Check the path and its rights."
        ) from None
    if len(data) > max_bytes:
        raise InputError(f"The {what} {path} is over {max_bytes:,} bytes.", "Split it.")
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        encoding = None
    if encoding is None:
        raise InputError(f"The {what} {path} is not readable text.", "Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_yaml(
    path: Path,
    what: str,
    *,
    max_bytes: int = MAX_YAML_BYTES,
    as_text: bool = False,
    mistakes: list[str] | None = None,
) -> dict[str, Any]:
    """The mapping in a user's YAML file.

    `as_text` keeps every value as text, so that the country NO and the code 007 stay so. A key
    given twice is an error, or is added to `mistakes` if that is given.
    """
    import yaml

    class Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
        def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
            if as_text and isinstance(node, yaml.ScalarNode):
                return "" if (text := node.value.strip()) in ("null", "~") else text
            return super().construct_object(node, deep)

        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
            seen = set()
            for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
                if key.value in seen:
                    problem = f"{key.value} is there twice"
                    if mistakes is None:
                        raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                    mistakes.append(f"line {key.start_mark.line + 1}: {problem}.")
                seen.add(key.value)
            return super().construct_mapping(node, deep)

    text = _with_plain_blanks(read_text(path, what, max_bytes=max_bytes))
    try:
        # A few lines of aliases can stand for gigabytes of text.
        events = yaml.parse(text, Loader) if as_text and "*" in text else ()
        if any(isinstance(event, yaml.AliasEvent) for event in events):
            raise InputError(f"{path} uses a YAML alias (*name).", "Write the entry out.")
        content = yaml.load(text, Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or " ".join(str(error).split())
        raise InputError(
            f"The {what} {path}{place} is not valid YAML: {problem}.",
            "Check the indentation, and quote text that holds a colon.",
        ) from None
    if content in (None, ""):
        return {}
    if not isinstance(content, dict):
        raise InputError(f"The {what} {path} is not a mapping.", "Write `name: value` lines.")
    return content


def _with_plain_blanks(text: str) -> str:
    """YAML with spaces for the tabs and pasted blanks that lay it out. Values keep theirs."""
    return re.sub(
        r"(?m)^[ \t\u00a0\u3000]+|(?<=[-:,{\[])[ \u00a0]+|(?<![ \u00a0])[ \u00a0]+(?=$|[#}\]])",
        lambda blank: blank[0].replace("\u00a0", " ").replace("\u3000", "  ").expandtabs(4),
        text,
    )


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure of the disk into a clear error about `path`."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoreError(
            f"Cannot write {path}: {cause}.",
            "Check the free space and rights there, and close any program that holds it open.",
        ) from None


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` only once all of `content` is on the disk.

    A file keeps its mode and its owner, and a symbolic link stays, pointing at the new content.
    """
    data = content.encode() if isinstance(content, str) else content
    with writing(path):
        old = path.stat() if path.exists() else None
        if old and not stat.S_ISREG(old.st_mode):
            path.write_bytes(data)  # a pipe or a device
            return
        real = Path(os.path.realpath(path))
        draft = real.with_name(f".{secrets.token_hex(6)}.part")
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(0o600 if old else 0o666, exist_ok=False)
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if old:
                _copy_rights(old, draft)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)


def _copy_rights(old: os.stat_result, new: Path) -> None:
    # Only an administrator may give a file away, and some file systems keep no rights at all.
    for owner in (-1, old.st_uid) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(new, owner, old.st_gid)
    with suppress(OSError):
        new.chmod(stat.S_IMODE(old.st_mode))


def as_csv_text(text: str) -> str:
    """`text` such that a spreadsheet will not run it as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def check_replaceable(path: Path, what: str, start: str) -> None:
    """Refuse to export over a file, unless it is empty or begins with `start`, as exports do."""
    if path.is_file():
        with writing(path), path.open(encoding="utf-8-sig", errors="replace") as file:
            found = file.read(len(start))
        if found not in ("", start):
            raise InputError(
                f"{path} is already there, and is not {what}.", "Name another file, or delete it."
            )


@contextmanager
def locked(lock_file: Path) -> Iterator[None]:
    """Hold `lock_file` against other threads and processes. A killed holder lets go."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file, timeout=LOCK_SECONDS)
    with writing(lock_file):
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise StoreError(
                f"Another process has held {lock_file} for {LOCK_SECONDS} seconds.",
                "Wait for it to end, then try again.",
            ) from None
    try:
        yield
    finally:
        lock.release()


def mutex_of(path: Path) -> AbstractContextManager[None]:
    """`locked` for a user's file, with no lock file beside it to litter their project."""
    name = hashlib.sha256(os.fsencode(f"{path.resolve()} {login_name()}")).hexdigest()[:12]
    return locked(Path(tempfile.gettempdir()) / f"ttgraph-{name}.lock")


def open_store(path: Path, migrations: Sequence[str]) -> sqlite3.Connection:
    """Open one of our SQLite files, bringing it up to format version `len(migrations)`.

    Migration n is an SQL script that turns version n into n + 1. The connection is in autocommit
    mode and may move between threads, so its owner guards it with a lock.
    """
    with writing(path), locked(path.with_name(f".{path.name}.lock")):
        connection = sqlite3.connect(
            path, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            _migrate(connection, path, migrations)
        except BaseException:
            connection.close()
            raise
    return connection


def _migrate(connection: sqlite3.Connection, path: Path, migrations: Sequence[str]) -> None:
    try:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        raise StoreError(
            f"{path} is damaged, or is not a ttgraph store.", "Restore it, or move it away."
        ) from None
    check_version(path, version, len(migrations))
    connection.execute("PRAGMA journal_mode = WAL")
    for number, script in enumerate(migrations[version:], version + 1):
        connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")


def check_version(path: Path, found: object, newest: int) -> None:
    """Refuse a file from a later release, which this one could only damage."""
    if not re.fullmatch(r"\d{1,9}(\.0)?", str(found).strip()):
        raise InputError(
            f"{path} has the format version {found!r}, which is not a whole number.",
            f"Write version: {newest}, if it is a file of this ttgraph.",
        )
    if float(str(found)) > newest:
        raise InputError(
            f"{path} has format version {found!r}, and this ttgraph reads up to {newest}.",
            "Upgrade ttgraph.",
        )
