"""File names made from data: safe on every system, distinct, and the same on each run."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from ttgraph.errors import InputError

_FIELD = re.compile(r"\{([^{}]+)\}")
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_MAX_BYTES = 60


def file_names(pattern: str, rows: Sequence[Mapping[str, str]]) -> list[Path]:
    """`pattern` with each row's values in place of its `{name}` fields."""
    # A file's header may be written Country where the pattern has {country}.
    spelt = {name.casefold(): name for name in rows[0]} | {name: name for name in rows[0]}
    pattern = _FIELD.sub(
        lambda m: f"{{{spelt.get(m[1], spelt.get(m[1].casefold(), m[1]))}}}", pattern
    )
    fields = list(dict.fromkeys(_FIELD.findall(pattern)))
    if unknown := [name for name in fields if name not in rows[0]]:
        raise InputError(
            f"The output pattern has no value for {{{unknown[0]}}}.",
            f"Use {', '.join(f'{{{name}}}' for name in rows[0])}.",
        )
    keys = [tuple(row[name] for name in fields) for row in rows]
    if len(set(keys)) < len(keys):
        missing = [name for name in rows[0] if name not in fields]
        raise InputError(
            f"The output pattern {pattern} gives several reports one name.",
            f"Put one of these in it: {', '.join(f'{{{name}}}' for name in missing)}."
            if missing
            else "Remove the repeated row.",
        )
    paths = [Path(_FIELD.sub(lambda m: _safe(row[m[1]]), pattern)) for row in rows]  # noqa: B023
    # Some file systems ignore case and accents' composition, and "a-b" + "c" reads as "a" + "b-c".
    taken = Counter(_folded(path) for path in paths)
    return [
        path if taken[_folded(path)] == 1 else path.with_stem(f"{path.stem}-{_digest(repr(key))}")
        for path, key in zip(paths, keys, strict=True)
    ]


def _safe(value: str) -> str:
    """`value` as part of a name. If more than its spaces had to change, a digest marks it."""
    name = re.sub(r"[^\w.-]+", "-", value).strip("-.")
    name = name.encode()[:_MAX_BYTES].decode(errors="ignore")
    if name and name == value.replace(" ", "-") and not _DEVICE.fullmatch(name):
        return name
    return f"{name.replace('.', '-')}-{_digest(value)}".lstrip("-")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def _folded(path: Path) -> str:
    return unicodedata.normalize("NFC", str(path)).casefold()
