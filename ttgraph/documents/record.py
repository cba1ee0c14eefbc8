"""The JSON record beside an output: where each figure came from."""

import hashlib
import json
import math
import os
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, date, datetime, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from ttgraph.documents.answers import Filled
from ttgraph.documents.filling import Filling
from ttgraph.documents.pieces import Words
from ttgraph.documents.template import Placeholder
from ttgraph.storage import check_version

FORMAT_VERSION = 1
SUFFIX = ".sources.json"

# A folder of thousands of reports must not make each next one slower.
_FILES_LISTED, _RECORDS_OPENED = 2_000, 100

Record = dict[str, Any]


def record_path(out: Path) -> Path:
    return out.with_name(out.stem + SUFFIX)


def make_record(filling: Filling, outs: Sequence[Path]) -> Record:
    occasion, period = filling.occasion, filling.occasion.period
    params = {name: _plain(value) for name, value in sorted(occasion.params.items())}
    series = json.dumps([filling.template.path.name, params, *sorted(occasion.within.items())])
    shown = {p.key: p.text for p in filling.pieces if isinstance(p, Words)}
    return {
        "version": FORMAT_VERSION,
        "series": hashlib.sha256(series.encode()).hexdigest()[:16],
        "template": filling.template.path.name,
        "outputs": [out.name for out in outs],
        "written_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "as_of": occasion.as_of.isoformat(),
        "period": period and {"start": str(period.start), "end": str(period.end)},
        "params": params,
        "placeholders": [
            _entry(placeholder, filled, filling, shown)
            for placeholder in filling.template.placeholders
            if (filled := filling.filled.get(placeholder.key))
        ],
    }


def _entry(
    placeholder: Placeholder, filled: Filled, filling: Filling, shown: dict[str, str]
) -> Record:
    query, result, gap = filled.query, filled.result, filling.gaps.get(filled.key)
    rows = result.rows if result else []
    kept = rows[: filling.settings.max_table_rows]
    return {
        "placeholder": placeholder.written,
        "question": placeholder.question,
        "place": placeholder.place,
        "status": "failed" if gap else filled.status,
        "error": gap or filled.error or None,
        "shown": shown.get(filled.key)
        if placeholder.tag.role == "fill" and not filled.by_row
        else None,
        "reading": filled.reading,
        "query": filled.over_metrics or None,
        "sql": query and query.sql,
        "parameters": {name: _plain(value) for name, value in filled.params.items()},
        "source": query and query.source,
        "unreviewed": bool(query and query.unreviewed),
        "approved_by": query and query.approved_by,
        "approved_at": query and query.approved_at,
        "ran_at": filled.ran_at,
        "columns": result.columns if result else [],
        "rows": [[_plain(value) for value in row] for row in kept],
        "row_count": result.row_count if result and result.truncated else len(rows),
        "truncated": bool(result and result.truncated) or len(kept) < len(rows),
        "warnings": list(filled.warnings),
    } | ({"figures": [asdict(each) for each in filled.figures]} if filled.figures else {})


def _plain(value: Any) -> Any:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, bytes):
        return value.hex()
    return value if value is None or isinstance(value, str | int) else str(value)


def record_bytes(record: Record) -> bytes:
    """The record with one line for each key of an entry, so that a diff of two can be read."""
    encode = json.JSONEncoder(ensure_ascii=False).encode

    def lines(mapping: Record, indent: str) -> str:
        return ",\n".join(f'{indent}"{name}": {encode(value)}' for name, value in mapping.items())

    head = {name: value for name, value in record.items() if name != "placeholders"}
    entries = ",\n".join(f"    {{\n{lines(e, ' ' * 6)}\n    }}" for e in record["placeholders"])
    text = f'{{\n{lines(head, "  ")},\n  "placeholders": [\n{entries}\n  ]\n}}\n'
    return text.encode(errors="replace")


def read_record(path: Path) -> Record | None:
    """The record at `path`. None if there is none, or it is damaged."""
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    if not isinstance(record, dict) or "version" not in record:
        return None
    check_version(path, record["version"], FORMAT_VERSION)
    return record


def last_record(path: Path, series: str, *, search: bool) -> Record | None:
    """The record at `path`, if it is of the same template and parameters.

    With none there, `search` looks for the newest such record in the same folder.
    """
    if path.exists() or not search:
        record = read_record(path)
        return record if record and record.get("series") == series else None
    try:
        with os.scandir(path.parent) as entries:
            listed = [e for e in islice(entries, _FILES_LISTED) if e.name.endswith(SUFFIX)]
        listed.sort(key=lambda entry: entry.stat().st_mtime_ns, reverse=True)
        for other in map(Path, listed[:_RECORDS_OPENED]):
            with other.open("rb", buffering=0) as file:
                if series.encode() in file.read(100):
                    return read_record(other)
    except OSError:
        return None
    return None
