"""`ttgraph threads`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ttgraph.cli import options
from ttgraph.cli.display import printable

if TYPE_CHECKING:
    from ttgraph.graph import Threads

app = typer.Typer(help="List and prune conversations.", no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_threads(
    user: options.User = None, home: options.Home = None, config: options.Config = None
) -> None:
    """List a user's conversations, newest first."""
    from ttgraph.graph import DEFAULT_USER

    with _threads(home, config) as threads:
        for thread in threads.of_user(user or DEFAULT_USER):
            print(f"{thread.updated_at}\t{thread.messages} messages\t{printable(thread.name)}")


@app.command()
def prune(
    days: Annotated[
        int, typer.Option("--older-than", metavar="DAYS", min=0, max=36_500, help="Days idle.")
    ],
    home: options.Home = None,
    config: options.Config = None,
) -> None:
    """Delete every user's conversations that have been idle so long. Memories stay."""
    with _threads(home, config) as threads:
        count = threads.prune(datetime.now(UTC) - timedelta(days))
    print(f"Deleted {count} conversation{'' if count == 1 else 's'}.")


@contextmanager
def _threads(home: Path | None, config: Path | None) -> Iterator["Threads"]:
    from ttgraph.graph import Threads
    from ttgraph.settings import Settings

    settings = Settings(**options.settings_given(home=home, config=config))
    with closing(Threads(settings.home.expanduser(), settings.threads)) as threads:
        yield threads
