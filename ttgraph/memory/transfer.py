"""A user's memories as a JSON Lines file: a line with the format's version, then one for each."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from ttgraph.errors import InputError
from ttgraph.memory.compose import note
from ttgraph.memory.record import Record, to_json
from ttgraph.storage import check_replaceable, check_version, read_text, write_atomically

FORMAT, VERSION = "ttgraph-memory", 1
MAX_BYTES = 500_000_000


def as_lines(records: Iterable[Record]) -> str:
    lines = [json.dumps({"format": FORMAT, "version": VERSION})]
    lines += [to_json(record, whole=True) for record in records]
    return "\n".join(lines) + "\n"


def write_file(path: Path, records: Iterable[Record]) -> None:
    check_replaceable(path, "an export of memories", json.dumps({"format": FORMAT})[:-1])
    write_atomically(path, as_lines(records))


def read_file(path: Path) -> list[Record]:
    """Every record in the file, or an error that names the first wrong line."""
    records: dict[str, Record] = {}
    for number, line in enumerate(read_text(path, "memory file", max_bytes=MAX_BYTES).split("\n")):
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        place = f"{path}, line {number + 1}"
        try:
            values = json.loads(line)
        except (ValueError, RecursionError):
            values = None
        if not isinstance(values, dict):
            raise InputError(f"{place} is not a JSON object.", "Put one memory on each line.")
        if values.get("format") == FORMAT:
            check_version(path, values.get("version"), VERSION)
            continue
        # A line with no id gets the same one each time, so that importing twice adds nothing.
        own = hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]
        try:
            record = note({"id": own} | values)
        except InputError as error:
            raise InputError(f"{place}: {error.cause}", error.fix) from None
        earlier = records.setdefault(record.id, record)
        if earlier.text != record.text:
            raise InputError(f"{place} repeats the id {record.id!r}.", "Give each its own.")
    return list(records.values())
