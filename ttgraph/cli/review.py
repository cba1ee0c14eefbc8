"""`ttgraph review`."""

import json as json_format
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ttgraph.cli import options
from ttgraph.cli.display import note, printable, progress_bar, say_which_model
from ttgraph.errors import InputError, QueryError, TTGraphError
from ttgraph.login import login_name

if TYPE_CHECKING:
    from ttgraph.graph import PlaceholderResult, Review
    from ttgraph.semantics import Meaning

Record = Callable[..., None]
"""Approves the placeholders whose keys it is given."""

_ROWS_SHOWN = 10
_MAX_SQL_BYTES = 1_000_000


def _repeatable(name: str, metavar: str, help: str) -> object:
    return typer.Option(name, metavar=metavar, help=f"{help} Repeatable.", show_default=False)


def review(
    template: options.Template,
    data: options.Data = None,
    semantics: options.Semantics = None,
    model: options.Model = None,
    period: options.Period = None,
    as_of: options.AsOf = None,
    param: options.Params = None,
    each: options.Each = None,
    approve: Annotated[
        list[str] | None, _repeatable("--approve", "WHICH", "Approve one, by its number or words.")
    ] = None,
    approve_all: Annotated[
        bool, typer.Option("--approve-all", "--yes", "-y", help="Approve every query that ran.")
    ] = False,
    sql: Annotated[
        list[str] | None,
        _repeatable("--sql", "WHICH=SQL", "Run and approve your own SQL, or that in @FILE."),
    ] = None,
    everywhere: Annotated[
        bool,
        typer.Option("--everywhere", help="Let your own SQL answer the same words anywhere."),
    ] = False,
    forget: Annotated[
        list[str] | None, _repeatable("--forget", "WHICH", "Drop a query and its approval.")
    ] = None,
    withdraw: Annotated[
        list[str] | None, _repeatable("--withdraw", "WHICH", "Take back an approval.")
    ] = None,
    define: Annotated[
        list[str] | None,
        _repeatable("--define", "WHICH=N", "Write its Nth meaning into the definitions."),
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Who approves. Unset, --user or your login name."),
    ] = None,
    retry: Annotated[
        bool, typer.Option("--retry", help="Ask the model again where it failed before.")
    ] = False,
    only_list: Annotated[bool, typer.Option("--list", help="Show, and ask nothing.")] = False,
    source: options.Source = None,
    user: options.User = None,
    home: options.Home = None,
    config: options.Config = None,
    json: options.Json = False,
    log: options.Log = None,
) -> None:
    """Show each placeholder's reading, SQL and result, to approve it or give your own SQL."""
    given = options.settings_given(data, semantics, model, home, config, beside=template)
    with options.open_agent(given | ({"sql": {"retry_failed": True}} if retry else {})) as agent:
        with progress_bar(template.name) as progress:
            params = options.read_params(param)
            opened = agent.review(
                template,
                period,
                params,
                as_of=as_of,
                each=each or (),
                user=user,
                source=source,
                on_progress=progress,
            )
        say_which_model(agent)
        record = partial(opened.approve, by=by or user or login_name(), everywhere=everywhere)
        if approve or approve_all or sql or forget or withdraw or define or only_list or json:
            for meaning in [_meaning(opened.placeholders, pair) for pair in define or ()]:
                opened.define(meaning)
            for key in [_key(opened.placeholders, which) for which in withdraw or ()]:
                opened.withdraw(key)
            _apply(opened, record, approve or [], approve_all, sql or [], forget or [])
            _show_all(opened.placeholders, json)
        else:
            _converse(opened, record)
        found = opened.placeholders
    note(_summary(found))
    raise typer.Exit(1 if not forget and any(one.status == "failed" for one in found) else 0)


def _apply(
    opened: "Review",
    record: Record,
    approve: Sequence[str],
    approve_all: bool,
    pairs: Sequence[str],
    forget: Sequence[str],
) -> None:
    # Every name is looked up, and all given SQL is run, before anything is stored.
    found = opened.placeholders
    keys = [_key(found, which) for which in approve]
    dropped = [_key(found, which) for which in forget]
    own = dict(_own_sql(found, pair) for pair in pairs)
    for key, text in own.items():
        try:
            tried = opened.try_sql(key, text)
        except QueryError as error:
            raise InputError(error.cause, error.fix) from None
        if tried.status == "failed":
            raise InputError(f"Your SQL for {tried.question!r} did not run. {tried.error}")
    for key in dropped:
        opened.forget(key)
    # In the template's order, for an entry records the SQL of those that it refers to.
    for each in opened.placeholders:
        if each.key in (*keys, *own):
            record(each.key)
        elif approve_all and _awaits(each) and each.status == "answered":
            try:
                record(each.key)
            except InputError as error:
                note(f"Not approved: {error}")


def _key(found: Sequence["PlaceholderResult"], which: str) -> str:
    """The key of the placeholder that a number or some words name."""
    wanted = " ".join(which.split()).casefold()
    named = {
        number: each.key
        for number, each in enumerate(found, 1)
        if wanted in (str(number), each.key.casefold(), " ".join(each.question.split()).casefold())
    }
    if len(named) > 1:
        raise InputError(
            f"Several placeholders read {which!r}.", f"Name one of {', '.join(map(str, named))}."
        )
    if not named:
        raise InputError(
            f"There is no placeholder {which!r}.",
            f"Give its words, or its number (1 to {len(found)}) as --list shows it.",
        )
    return next(iter(named.values()))


def _own_sql(found: Sequence["PlaceholderResult"], pair: str) -> tuple[str, str]:
    which, equals, text = pair.partition("=")
    if not equals or not text.strip():
        raise InputError(f"--sql {pair!r} cannot be read.", "Write --sql '3=SELECT …'.")
    return _key(found, which), _read_sql(text)


def _meaning(found: Sequence["PlaceholderResult"], pair: str) -> "Meaning":
    which, _, number = pair.rpartition("=")
    if not which:
        raise InputError(f"--define {pair!r} cannot be read.", "Write --define 3=1.")
    key = _key(found, which)
    return _numbered(next(each for each in found if each.key == key), number)


def _numbered(each: "PlaceholderResult", number: str) -> "Meaning":
    offered = {str(place): meaning for place, meaning in enumerate(each.meanings, 1)}
    if number.strip() not in offered:
        raise InputError(
            f"{each.question!r} has no meaning {number!r} to choose.",
            f"Give a number from 1 to {len(offered)}." if offered else "Reword it, or give SQL.",
        )
    return offered[number.strip()]


def _read_sql(text: str) -> str:
    from ttgraph.storage import read_text

    if text.strip().startswith("@"):
        text = read_text(Path(text.strip()[1:]).expanduser(), "SQL file", max_bytes=_MAX_SQL_BYTES)
    return text.strip()


def _awaits(each: "PlaceholderResult") -> bool:
    """Whether it is open to review. SQL that stands in the template is its author's already."""
    return not each.approved_by and each.source != "explicit"


def _converse(opened: "Review", record: Record) -> None:
    asking = True
    for place in range(len(opened.placeholders)):
        each = opened.placeholders[place]
        print(_described(place + 1, each), flush=True)
        if asking and (_awaits(each) or each.warnings):
            asking = _decide(opened, place + 1, each, record)


def _decide(opened: "Review", number: int, each: "PlaceholderResult", record: Record) -> bool:
    """Ask about one placeholder until that is settled. False means that no more is to be asked."""
    while True:
        offer = "[a]pprove, " * (each.status == "answered")
        offer += "a meaning's number to keep it, " * bool(each.meanings)
        choice = _ask(f"{offer}[e]nter your own SQL, [s]kip, [q]uit? ")
        if choice is None or choice.lower() in ("q", "quit"):
            return False
        try:
            if choice.lower() in ("a", "approve", "y", "yes"):
                record(each.key)
                return True
            if choice.isdigit() and each.meanings:
                opened.define(_numbered(each, choice))
                each = opened.placeholders[number - 1]
                print(_described(number, each), flush=True)
            elif choice.lower() in ("e", "enter", "edit") and (text := _ask_for_sql()):
                each = opened.try_sql(each.key, _read_sql(text))
                print(_described(number, each), flush=True)
            elif choice.lower() in ("", "s", "skip", "n", "no"):
                return True
        except TTGraphError as error:
            note(str(error))


def _ask(prompt: str) -> str | None:
    print(prompt, end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    if not line or not sys.stdin.isatty():
        print(file=sys.stderr)
    return line.strip() if line else None


def _ask_for_sql() -> str:
    note("Type the SQL and end it with `;` or an empty line, or name a file as @FILE.")
    lines: list[str] = []
    while line := sys.stdin.readline().rstrip():
        lines.append(line)
        if line.endswith(";") or lines[0].startswith("@"):
            break
    return "\n".join(lines)


def _show_all(found: Sequence["PlaceholderResult"], as_json: bool) -> None:
    from ttgraph.graph import public_data

    if as_json:
        print(json_format.dumps(public_data(found), ensure_ascii=False, indent=2))
    else:
        print("\n".join(_described(number, each) for number, each in enumerate(found, 1)))


def _described(number: int, each: "PlaceholderResult") -> str:
    from ttgraph.context import table_text

    standing = f"approved by {each.approved_by}" if each.approved_by else ""
    standing = standing or ("written by a model, unreviewed" if each.unreviewed else "")
    rows = table_text(each.columns, each.rows, _ROWS_SHOWN) if each.status == "answered" else ""
    parts = {
        "Source": ", ".join(filter(None, [each.source, standing])),
        "Reading": each.reading,
        "Query": each.query,
        "Takes": "; ".join(each.borrowed),
        "SQL": each.sql,
        "Values": ", ".join(f"{name} = {value}" for name, value in each.params.items()),
        "Changed": each.changed,
        "Before": each.approved_sql,
        "Result": rows + "\n(cut at the row limit)" * each.truncated,
        "Warning": "\n".join(each.warnings),
        "Failed": each.error,
        "Means": "\n".join(
            f"{place}. " + f"{meaning.word}: " * bool(meaning.word) + meaning.label
            for place, meaning in enumerate(each.meanings, 1)
        ),
    }
    lines = [f"{number}. {' '.join(each.question.split())}"]
    for title, text in parts.items():
        if text:
            lines.append(f"   {title + ':':<9}" + text.replace("\n", "\n" + " " * 12))
    return printable("\n".join(lines) + "\n")


def _summary(found: Sequence["PlaceholderResult"]) -> str:
    approved = sum(bool(each.approved_by) for each in found)
    failed = sum(each.status == "failed" for each in found)
    waiting = sum(_awaits(each) and each.status == "answered" for each in found)
    return f"Approved: {approved}. Not yet approved: {waiting}. Without a working query: {failed}."
