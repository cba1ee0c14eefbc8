"""Structured logs that leave a host's logging alone, and JSON Lines records."""

import json
import logging
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

_ROOT = "ttgraph"
# A password may hold a / or an @. Digits and then a / are a port, but for a database's schemes.
_URL_PASSWORD = re.compile(
    r"(?i)((?:(?:postgres|postgresql|mysql|mariadb|rediss?|amqps?)(?:\+\w+)?://[^\s:/@]*:"
    r"(?!\d+/[^\s@]*\?))|://[^\s:/@\[]*:(?!\d+[/?#]))\S{1,500}(@)"
)
_NAMED_SECRET = re.compile(
    r"(?i)((?<![a-z])(?:password|passwd|pwd|secret|api[_-]?key|access[_-]?token)\s?=\s?)[^\s&;'\"]+"
)

logging.getLogger(_ROOT).addHandler(logging.NullHandler())


def redact(text: str) -> str:
    """`text` without the passwords of URLs and connection strings."""
    return _NAMED_SECRET.sub(r"\1***", _URL_PASSWORD.sub(r"\1***\2", text))


def _to_json(record: Mapping[str, Any]) -> str:
    return json.dumps(_redacted(record), ensure_ascii=False, default=lambda v: redact(str(v)))


def _redacted(value: Any) -> Any:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, Mapping):
        return {key: _redacted(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted(item) for item in value]
    return value


class _Logger:
    """Each event reaches the standard logger of the same name as one line of JSON."""

    def __init__(self, name: str) -> None:
        self._logger = logging.getLogger(name)

    def __getattr__(self, method: str) -> Any:
        level = logging.getLevelNamesMapping().get(method.upper())
        if level and not self._logger.isEnabledFor(level):
            return lambda *_, **__: None
        import structlog  # slow to load, so a run that logs nothing does without

        # Its own chain, so that structlog's global set-up is never touched.
        chain: list[Any] = [
            structlog.contextvars.merge_contextvars,
            structlog.stdlib.add_log_level,
            structlog.processors.TimeStamper("iso"),
            lambda _logger, _method, event: _to_json(event),
        ]
        bound = structlog.wrap_logger(self._logger, chain, structlog.stdlib.BoundLogger)
        return getattr(bound, method)


def get_logger(name: str) -> Any:
    return _Logger(name)


def append_record(path: Path, record: Mapping[str, Any]) -> None:
    """Add one line to a JSON Lines log. A log that cannot be written never stops the work."""
    line = _to_json(record).encode(errors="replace") + b"\n"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b", buffering=0) as file:
            if file.tell():
                # A killed writer may have left half a line, which must not swallow this one.
                file.seek(-1, 2)
                line = line if file.read(1) == b"\n" else b"\n" + line
            file.write(line)
    except OSError as error:
        get_logger(__name__).warning("log_not_written", path=path, cause=error.strerror)


def read_records(path: Path) -> Iterator[dict[str, Any]]:
    """The whole lines of a JSON Lines log, oldest first."""
    if not path.exists():
        return
    with path.open("rb") as file:
        for line in file:
            try:
                record = json.loads(line)
            except ValueError:
                continue
            if isinstance(record, dict):
                yield record


class ExecutionLog:
    """What each run did, one event a line. A trace id links the events of one run."""

    FORMAT_VERSION = 1

    def __init__(self, home: Path) -> None:
        self.path = home / "logs" / "execution.jsonl"

    def write(self, event: str, trace_id: str, **fields: Any) -> None:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        head = {"version": self.FORMAT_VERSION, "at": now, "event": event, "trace_id": trace_id}
        append_record(self.path, head | fields)
