"""`ttgraph memory`: look into and change what is remembered."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ttgraph.cli.options import Config, Home, Json, User, settings_given
from ttgraph.errors import InputError

if TYPE_CHECKING:
    from ttgraph.memory import Memory, Recalled

app = typer.Typer(help="Look into and change what is remembered.", no_args_is_help=True)

Id = Annotated[str, typer.Argument(help="A memory's id, as `list` shows it.")]
Now = Annotated[str | None, typer.Option(help="The time that ages count from, in ISO form.")]
Speaker = Annotated[str | None, typer.Option(help="Who speaks.")]
Listener = Annotated[str | None, typer.Option(help="Who is spoken to.")]
Where = Annotated[list[str] | None, typer.Option(help="NAME=VALUE that a memory must have.")]

_FORMULA = ("relevance", "recency", "importance", "layer", "diversity")
_FACTORS = ("kind_boost", "flag_boost", "gate")


@app.command()
def preview(
    query: Annotated[str, typer.Argument(help="What to recall.")],
    limit: Annotated[int, typer.Option(min=1, help="The most memories to show.")] = 8,
    max_tokens: Annotated[int | None, typer.Option(min=0, help="The budget.")] = None,
    source: Annotated[str, typer.Option(help="memories, knowledge or both.")] = "both",
    prompt: Annotated[bool, typer.Option("--prompt", help="Show what a prompt would get.")] = False,
    speaker: Speaker = None,
    listener: Listener = None,
    where: Where = None,
    now: Now = None,
    as_json: Json = False,
    home: Home = None,
    user: User = None,
    config: Config = None,
) -> None:
    """Show what a query recalls, with the parts of each score."""
    options: dict[str, Any] = {"now": now, "where": _pairs(where)}
    with _open(home, user, config, searching=True) as memory:
        if prompt:
            budget = {} if max_tokens is None else {"max_tokens": max_tokens}
            typer.echo(memory.get_context_for_prompt(query, **budget, **options))
            return
        options |= {"source": source, "speaker": speaker, "listener": listener}
        found = memory.recall(query, limit, max_tokens, **options)
    if as_json:
        rows = [{"id": item.id, "text": item.text, **vars(item)} for item in found]
        _print_json([{k: v for k, v in row.items() if k != "record"} for row in rows])
    elif found:
        typer.echo("\n".join([f"Scene: {found[0].scene}", *map(_explained, found)]))
    else:
        typer.echo("No memories.", err=True)


@app.command()
def add(
    text: Annotated[str, typer.Argument(help="What to remember.")],
    id: Annotated[str | None, typer.Option(help="Its id. One in use is overwritten.")] = None,
    kind: Annotated[str | None, typer.Option(help="Such as knowledge or emotion.")] = None,
    importance: Annotated[float | None, typer.Option(help="From 0 to 1.")] = None,
    at: Annotated[str | None, typer.Option(help="When it happened, in ISO form.")] = None,
    pinned: Annotated[bool, typer.Option("--pin", "--pinned", help="Pin it.")] = False,
    meta: Annotated[list[str] | None, typer.Option(help="NAME=VALUE to keep with it.")] = None,
    replaces: Annotated[str | None, typer.Option(help="The id of the memory it corrects.")] = None,
    speaker: Speaker = None,
    listener: Listener = None,
    home: Home = None,
    user: User = None,
    config: Config = None,
) -> None:
    """Store a memory, and print its id."""
    about = (speaker, at, kind, importance, pinned, _pairs(meta))
    with _open(home, user, config) as memory:
        typer.echo(memory.add(text, id, *about, listener=listener, replaces=replaces))


@app.command("list")
def list_(
    where: Where = None,
    as_json: Json = False,
    home: Home = None,
    user: User = None,
    config: Config = None,
) -> None:
    """List a user's memories, oldest first."""
    from ttgraph.memory import supersessions, to_json

    with _open(home, user, config) as memory:
        successors = supersessions(memory.records())
        records = memory.records(_pairs(where))
    if as_json:
        _print_json(
            [
                {**json.loads(to_json(r, whole=True)), "superseded_by": successors.get(r.id)}
                for r in records
            ]
        )
        return
    for record in records:
        marks = [flag for flag in ("pinned", "edited") if getattr(record, flag)]
        marks += [f"superseded by {successors[record.id]}"] if record.id in successors else []
        about = ", ".join([record.kind, *marks])
        typer.echo(_one_line(f"{record.id}  {record.at:%Y-%m-%d %H:%M}  [{about}]  {record.line}"))
    if not records:
        typer.echo("No memories.", err=True)


@app.command()
def edit(
    id: Id,
    text: Annotated[str, typer.Argument(help="Its new text.")],
    home: Home = None,
    user: User = None,
    config: Config = None,
) -> None:
    """Replace a memory's text."""
    with _open(home, user, config) as memory:
        memory.edit(id, text)
    typer.echo(f"Edited {id}.")


@app.command()
def pin(
    id: Id,
    off: Annotated[bool, typer.Option("--off", help="Unpin it.")] = False,
    home: Home = None,
    user: User = None,
    config: Config = None,
) -> None:
    """Boost a memory, and keep it from ageing."""
    with _open(home, user, config) as memory:
        memory.pin(id, not off)
    typer.echo(f"{'Unpinned' if off else 'Pinned'} {id}.")


@app.command()
def mark(
    id: Id,
    query: Annotated[str, typer.Argument(help="The query that recalled it.")],
    useful: Annotated[bool, typer.Option("--useful/--useless", help="How it served.")] = True,
    home: Home = None,
    user: User = None,
    config: Config = None,
) -> None:
    """Mark a recalled memory useful or not, and print the user's weights."""
    with _open(home, user, config, searching=True) as memory:
        memory.get(id)
        found = [item for item in memory.recall(query, limit=100) if item.id == id]
        if not found:
            raise InputError(f"That query does not recall {id}.", "Give the one that did.")
        weights = memory.feedback(found[0], useful)
    typer.echo("  ".join(f"{name} {weight:.3f}" for name, weight in weights.items()))


@app.command()
def forget(
    ids: Annotated[list[str] | None, typer.Argument(help="The memories' ids.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="All of this user's.")] = False,
    home: Home = None,
    user: User = None,
    config: Config = None,
) -> None:
    """Erase memories from the disk."""
    if bool(ids) == everything:
        raise InputError("It is not clear what to forget.", "Give either ids or --all.")
    with _open(home, user, config) as memory:
        if ids:
            memory.forget(*ids)
        typer.echo(f"Forgot {_count(len(set(ids)) if ids else memory.forget_all())}.")


@app.command()
def consolidate(
    now: Now = None, home: Home = None, user: User = None, config: Config = None
) -> None:
    """Cluster old, related memories into event summaries, and print those."""
    with _open(home, user, config) as memory:
        for summary in memory.consolidate(now):
            typer.echo(_one_line(f"{summary.id}  {summary.text}"))


@app.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="Left out, standard output.")] = None,
    home: Home = None,
    user: User = None,
    config: Config = None,
) -> None:
    """Write a user's memories as JSON Lines."""
    from ttgraph.memory import as_lines

    with _open(home, user, config) as memory:
        if file:
            typer.echo(f"Exported {_count(memory.export(file))} to {file}.")
        else:
            typer.echo(as_lines(memory.records()).encode(), nl=False)


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A JSON Lines file, as `export` writes it.")],
    home: Home = None,
    user: User = None,
    config: Config = None,
) -> None:
    """Add the memories in a file to a user's."""
    with _open(home, user, config) as memory:
        typer.echo(f"Imported {_count(memory.import_(file))}.")


@app.command()
def rebuild(home: Home = None, user: User = None, config: Config = None) -> None:
    """Make the index of every user's memories again, with the embedder in the settings."""
    _open(home, user, config, searching=True, rebuild=True).close()
    typer.echo("Rebuilt the index.")


def _open(
    home: Path | None,
    user: str | None,
    config: Path | None,
    *,
    searching: bool = False,
    rebuild: bool = False,
) -> Memory:
    from ttgraph.memory import Memory
    from ttgraph.settings import Settings

    settings = Settings(**settings_given(home=home, config=config))
    from ttgraph.models import embedder_of

    # Only a search needs vectors, so the records stay within reach whatever the embedder is.
    embedder = embedder_of(settings) if searching else None
    return Memory(settings.home / "memory", user, settings.memory, embedder, rebuild=rebuild)


def _pairs(pairs: list[str] | None) -> dict[str, Any]:
    found = {}
    for pair in pairs or ():
        name, sign, text = pair.partition("=")
        if not sign or not name:
            raise InputError(f"{pair!r} is not NAME=VALUE.", "Write it as project=atlas.")
        try:
            value = json.loads(text)
        except ValueError:
            value = text
        # "1.50" and "1e5" would come back changed, so they stay text.
        found[name] = value if json.dumps(value, ensure_ascii=False) == text else text
    return found


def _explained(item: Recalled) -> str:
    parts = dict(item.parts)
    marks = [item.record.kind, item.layer, *([] if item.related else ["unrelated"])]
    marks += [f"superseded by {item.superseded_by}"] if item.superseded_by else []
    rows = [
        {name: parts.pop(name) for name in _FORMULA},
        {name: parts.pop(name) for name in (*_FACTORS, "similarity", "confidence")},
        {name: value for name, value in parts.items() if round(value, 2)},
    ]
    lines = [_one_line(f"{item.score:.3f}  {item.id}  [{', '.join(marks)}]  {item.record.line}")]
    lines += [
        "  ".join(f"{name} {value:.2f}" for name, value in row.items()) for row in rows if row
    ]
    return "\n       ".join(lines)


def _one_line(text: str) -> str:
    """Stored text cannot break the listing, or send the terminal a command."""
    return "".join(character if character.isprintable() else " " for character in text)


def _count(number: int) -> str:
    return "1 memory" if number == 1 else f"{number:,} memories"


def _print_json(value: object) -> None:
    typer.echo(json.dumps(value, ensure_ascii=False, indent=2))
