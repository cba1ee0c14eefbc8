"""The execution log: writing tool calls to it, and reading, exporting and pruning it."""

import csv
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from ttgraph.logs import ExecutionLog, read_records
from ttgraph.storage import as_csv_text, check_version, locked, writing
from ttgraph.tools.journal import FILE_NAME, CallJournal
from ttgraph.tools.secrets import without_secrets
from ttgraph.tools.tool import Call, Caller, Data, Result, as_text

LOGGED_CHARACTERS = 2000
COLUMNS = (
    *("at", "trace_id", "event", "user", "conversation", "intent", "status", "stage", "turn"),
    *("depth", "tokens", "reply_tokens", "tool", "args", "tries", "seconds", "result", "error"),
    *("memory", "text"),
)
"""The fields that a CSV export has."""


def log_call(log: ExecutionLog, call: Call, result: Result, caller: Caller, **more: Any) -> None:
    text = result.text
    with suppress(ValueError, RecursionError):
        text = as_text(without_secrets(json.loads(text)))
    log.write(
        "tool_call",
        caller.trace_id,
        user=caller.user,
        conversation=caller.conversation,
        tool=call.name,
        provider=call.provider,
        args=without_secrets(call.args),
        origins={name: asdict(origin) for name, origin in call.origins.items()},
        approved=call.approved,
        tries=result.tries,
        seconds=result.seconds,
        characters=len(result.text),
        **{"result" if result.ok else "error": text[:LOGGED_CHARACTERS]},
        **{"status": "ok" if result.ok else "failed"} | more,
    )


@dataclass(frozen=True)
class Selection:
    """Which events are wanted. What is left unset does not narrow them."""

    trace: str | None = None
    """A trace id, or its beginning."""
    user: str | None = None
    conversation: str | None = None
    event: str | None = None
    tool: str | None = None
    since: datetime | None = None
    failed: bool = False


def events_of(home: Path, trace_id: str) -> list[Data]:
    """The events of one request, oldest first."""
    return list(read_events(home, Selection(trace=trace_id)))


def read_events(home: Path, wanted: Selection) -> Iterator[Data]:
    """The events that `wanted` selects, oldest first."""
    path = ExecutionLog(home).path
    traces = _traces(path, user=wanted.user, conversation=wanted.conversation)
    for record in read_records(path):
        check_version(path, record.get("version", 1), ExecutionLog.FORMAT_VERSION)
        trace = str(record.get("trace_id"))
        if (
            trace.startswith(wanted.trace or "")
            and (traces is None or trace in traces)
            and wanted.event in (None, record.get("event"))
            and wanted.tool in (None, record.get("tool"))
            and (wanted.since is None or _time_of(record) >= wanted.since)
            and (not wanted.failed or record.get("status") == "failed" or record.get("error"))
        ):
            yield record


def write_json_lines(events: Iterable[Data], file: IO[str]) -> None:
    for event in events:
        file.write(json.dumps(event, ensure_ascii=False) + "\n")


def write_csv(events: Iterable[Data], file: IO[str]) -> None:
    writer = csv.writer(file)
    writer.writerow(COLUMNS)
    for event in events:
        writer.writerow(_cell(event.get(name)) for name in COLUMNS)


def prune(home: Path, before: datetime, user: str | None = None) -> int:
    """Delete the events and detections up to `before`, or only a user's. Gives how many."""
    path = ExecutionLog(home).path
    if (home / FILE_NAME).exists():
        with closing(CallJournal(home)) as journal:
            journal.erase(before, user)
    if not path.parent.is_dir():
        return 0
    with locked(path.with_name(".prune.lock")):
        traces = _traces(path, user=user)

        def goes(record: Data) -> bool:
            is_theirs = traces is None or str(record.get("trace_id")) in traces
            return is_theirs and _time_of(record) <= before

        # The execution log goes last: it alone tells whose the detections are.
        return _rewrite(path.with_name("detections.jsonl"), goes) + _rewrite(path, goes)


def _traces(path: Path, **fields: str | None) -> set[str] | None:
    """The traces with such an event. A model call names no user, but its run does."""
    given = {name: value for name, value in fields.items() if value is not None}
    if not given:
        return None
    matching = (r for r in read_records(path) if all(r.get(k) == v for k, v in given.items()))
    return {str(record.get("trace_id")) for record in matching}


def _time_of(record: Data) -> datetime:
    try:
        return datetime.fromisoformat(record.get("at") or record["time"]).astimezone(UTC)
    except (KeyError, TypeError, ValueError):
        return datetime.min.replace(tzinfo=UTC)


def _rewrite(path: Path, goes: Callable[[Data], bool]) -> int:
    if not path.exists():
        return 0
    draft, gone = path.with_name(f".{path.name}.part"), 0
    with writing(path):
        try:
            with path.open("rb") as old, draft.open("wb") as new:
                draft.chmod(path.stat().st_mode)
                for line in old:
                    try:
                        record = json.loads(line)
                    except ValueError:
                        continue
                    if not isinstance(record, dict) or goes(record):
                        gone += 1
                    else:
                        new.write(line)
                new.flush()
                os.fsync(new.fileno())
                read = old.tell()
            _swap(draft, path, read)
        finally:
            draft.unlink(missing_ok=True)
    return gone


def _swap(draft: Path, path: Path, read: int) -> None:
    # Writers take no lock, so what they added meanwhile is carried over.
    with path.open("rb") as old, draft.open("ab") as new:
        old.seek(read)
        new.write(old.read())
    draft.replace(path)


def _cell(value: Any) -> Any:
    if value is None or isinstance(value, int | float):
        return value
    return as_csv_text(as_text(value))
