"""What a new report may not replace: a template, or a report that is better than it."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ttgraph.documents.filling import Filling
from ttgraph.documents.record import Record, make_record, read_record, record_path
from ttgraph.documents.template import load_template
from ttgraph.errors import InputError
from ttgraph.settings import DocumentSettings


def check_no_template(outs: Sequence[Path], settings: DocumentSettings) -> None:
    """Raise InputError if one of `outs` is somebody's template."""
    there = [
        out for out in outs if out.suffix.lower() in (".md", ".docx", ".pptx") and out.exists()
    ]
    # A value from the data may look like a placeholder, so a report's record speaks for it.
    made = _earlier(outs).get("outputs", ()) if there else ()
    for out in there:
        is_template = out.with_name(f"{out.name}.lock").exists()
        if not is_template and out.name not in made:
            with suppress(InputError):
                is_template = bool(load_template(out, settings).placeholders)
        if is_template:
            raise InputError(f"The output {out} is a template.", "Give it another name.")


def is_worse(filling: Filling, outs: Sequence[Path]) -> bool:
    """Whether a breakdown has cost this report a figure that the one at `outs` has.

    A gap for data that cannot be trusted is no such loss: the old figure is then in doubt too.
    """
    broken = [each for each in filling.filled.values() if each.breakdown]
    if not broken or not any(out.exists() for out in outs):
        return False
    earlier, now = _earlier(outs), make_record(filling, outs)
    same = all(earlier.get(key) == now[key] for key in ("series", "period"))
    entries = earlier.get("placeholders", ()) if same else ()
    worked = {entry.get("sql") for entry in entries if entry.get("status") == "filled"}
    failed = {entry.get("sql") for entry in entries} - worked
    for each in broken:
        sql = each.query and each.query.sql
        if sql in worked or (each.breakdown == "outage" and sql not in failed):
            return True
    return False


def _earlier(outs: Sequence[Path]) -> Record:
    with suppress(InputError):
        return read_record(record_path(outs[0])) or {}
    return {}
