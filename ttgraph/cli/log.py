"""`ttgraph log`."""

import io
import sys
from collections import deque
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from ttgraph.cli import options
from ttgraph.cli.display import note, printable
from ttgraph.cli.options import option
from ttgraph.errors import InputError

app = typer.Typer(rich_markup_mode=None)

_LINE_CHARACTERS = 100


@app.callback(invoke_without_command=True)
def log(
    context: typer.Context,
    trace: Annotated[
        str | None, option("--trace", metavar="ID", help="One request: its id, or how that starts.")
    ] = None,
    user: Annotated[str | None, option("--user", metavar="NAME", help="One user's.")] = None,
    thread: options.Thread = None,
    event: Annotated[
        str | None,
        option("--event", metavar="KIND", help="run, model_call, tool_call or memory_write."),
    ] = None,
    tool: Annotated[str | None, option("--tool", metavar="NAME", help="One tool's calls.")] = None,
    since: Annotated[
        str | None, option("--since", metavar="TIME", help="As 2025-02-10 or 2025-02-10T09:00.")
    ] = None,
    failed: Annotated[bool, option("--failed", help="Only what failed.")] = False,
    last: Annotated[
        int | None,
        option("--last", "-n", metavar="N", min=1, help="The last N; as text, 50 unless given."),
    ] = None,
    json: Annotated[bool, option("--json", help="Print whole events, as JSON Lines.")] = False,
    out: Annotated[
        Path | None, option("--out", "-o", metavar="FILE", help="Export to a .jsonl or .csv file.")
    ] = None,
    home: options.Home = None,
    config: options.Config = None,
) -> None:
    """Show, export or prune the log of runs, model calls, tool calls and memory writes."""
    if context.invoked_subcommand:
        if any(value for name, value in context.params.items() if name != "context"):
            raise InputError("An option stands before `prune`.", "Write it after.")
        return
    from ttgraph.tools import Selection, read_events, write_json_lines

    folder = _home(home, config)
    wanted = Selection(trace, user, thread, event, tool, _time(since), failed)
    events: Iterable[dict[str, Any]] = read_events(folder, wanted)
    if most := last or (None if json or out or trace else 50):
        events = deque(events, min(most, sys.maxsize))
    if out:
        _export(events, out, folder)
    elif json:
        write_json_lines(events, sys.stdout)
    elif lines := [_line(each) for each in events]:
        print(printable("\n".join(lines)))
    else:
        note(f"No events found in {folder / 'logs'}.")


@app.command()
def prune(
    days: Annotated[
        int, typer.Option("--older-than", metavar="DAYS", min=0, max=36_500, help="0 is all.")
    ],
    user: Annotated[str | None, option("--user", metavar="NAME", help="Only this user's.")] = None,
    home: options.Home = None,
    config: options.Config = None,
) -> None:
    """Delete old events, detections and kept tool results. Memories and conversations stay."""
    from ttgraph.tools import events

    count = events.prune(_home(home, config), datetime.now(UTC) - timedelta(days), user)
    print(f"Deleted {count} event{'' if count == 1 else 's'}.")


def _home(home: Path | None, config: Path | None) -> Path:
    from ttgraph.settings import Settings

    return Settings(**options.settings_given(home=home, config=config)).home.expanduser()


def _time(text: str | None) -> datetime | None:
    try:
        return None if text is None else datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError):
        raise InputError(f"The time {text!r} cannot be read.", "Write it as 2025-02-10.") from None


def _export(events: Iterable[dict[str, Any]], out: Path, home: Path) -> None:
    from ttgraph.storage import check_replaceable, write_atomically
    from ttgraph.tools import write_csv, write_json_lines

    # The mark makes a spreadsheet read the file as UTF-8.
    formats = {".jsonl": (write_json_lines, "utf-8"), ".csv": (write_csv, "utf-8-sig")}
    if out.suffix.lower() not in formats:
        raise InputError(f"The export {out} has no known format.", "End it in .jsonl or .csv.")
    if out.resolve().is_relative_to((home / "logs").resolve()):
        raise InputError(f"{out} is inside the log's own folder.", "Name another place.")
    (write, encoding), text = formats[out.suffix.lower()], io.StringIO()
    write(events, text)
    is_table = out.suffix.lower() == ".csv"
    start = text.getvalue().partition("\r")[0] if is_table else '{"version": '
    check_replaceable(out, "an export of the log", start)
    write_atomically(out, text.getvalue().encode(encoding, errors="replace"))
    note(f"Wrote {out}.")


def _line(event: Mapping[str, Any]) -> str:
    fields = {
        "run": ("user", "intent", "status", "text"),
        "model_call": ("stage", "depth", "tokens", "reply_tokens", "error"),
        "prompt": ("stage", "depth", "tokens", "error"),
        "tool_call": ("tool", "status", "seconds", "args", "result", "error"),
        "memory_write": ("user", "memory"),
    }.get(str(event.get("event")), ())
    told = "  ".join(f"{name}={_short(event[name])}" for name in fields if event.get(name))
    return f"{event.get('at')}  {str(event.get('trace_id'))[:8]}  {event.get('event')!s:12}  {told}"


def _short(value: object) -> str:
    line = " ".join(str(value).split())
    return line if len(line) <= _LINE_CHARACTERS else line[:_LINE_CHARACTERS] + "…"
