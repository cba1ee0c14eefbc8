"""The options that several commands share, and the `Agent` that they describe."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ttgraph.errors import InputError, ModelUnavailable

if TYPE_CHECKING:
    from ttgraph.graph import Agent


def option(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, show_default=False, **more)


def _start_logs(level: str | None) -> None:
    if level is None:
        return
    if level.upper() not in ("DEBUG", "INFO", "WARNING"):
        raise typer.BadParameter("Use debug, info or warning.")
    logger = logging.getLogger("ttgraph")
    logger.addHandler(logging.StreamHandler(sys.stderr))
    logger.setLevel(level.upper())


Template = Annotated[
    Path, typer.Argument(help="A Markdown, Word or PowerPoint template.", show_default=False)
]
Data = Annotated[
    list[str] | None,
    option(
        "--data",
        metavar="DATA",
        help="A database URL, a data file or a folder. Repeat it for files beside a database.",
    ),
]
Semantics = Annotated[Path | None, option("--semantics", metavar="FILE", help="The definitions.")]
Source = Annotated[
    str | None, option("--source", metavar="NAME", help="One of the settings' named sources.")
]
Model = Annotated[
    str | None, option("--model", metavar="NAME", help="An Ollama model, provider:name, or none.")
]
Home = Annotated[
    Path | None,
    option("--home", metavar="FOLDER", help="Where memory, threads and logs are kept."),
]
Config = Annotated[Path | None, option("--config", metavar="FILE", help="The settings file.")]
User = Annotated[str | None, option("--user", metavar="NAME", help="Whose memories to use.")]
Thread = Annotated[str | None, option("--thread", metavar="NAME", help="The conversation.")]
Period = Annotated[
    str | None,
    option("--period", metavar="PERIOD", help="Such as 2024-06, 2024-Q3 or last-month."),
]
AsOf = Annotated[
    str | None, option("--as-of", metavar="DATE", help="The day that counts as today.")
]
Params = Annotated[
    list[str] | None, option("--param", metavar="NAME=VALUE", help="A parameter. Repeatable.")
]
Each = Annotated[
    list[str] | None,
    option("--each", metavar="NAME", help="A parameter that every query must take, as in a batch."),
]
Locked = Annotated[bool, option("--locked", help="Refuse any query that is not in the lock file.")]
Json = Annotated[bool, option("--json", help="Print the result as JSON.")]
Explain = Annotated[bool, option("--explain", help="Show the tree of frames and every prompt.")]
Log = Annotated[
    str | None,
    typer.Option(
        "--log",
        metavar="LEVEL",
        envvar="TTGRAPH_LOG",
        callback=_start_logs,
        help="Write JSON logs to standard error: debug, info or warning.",
    ),
]


def settings_given(
    data: list[str] | None = None,
    semantics: Path | None = None,
    model: str | None = None,
    home: Path | None = None,
    config: Path | None = None,
    beside: Path | None = None,
) -> dict[str, Any]:
    """The options that were given, as settings.

    With no data named and no settings file here, the one `beside` a template is used.
    """
    from ttgraph.settings import FILE_NAME

    if beside and not (data or config or Path(FILE_NAME).exists()):
        config = own if (own := beside.parent / FILE_NAME).is_file() else None
    data = data or None
    given = {"data": data, "semantics": semantics, "model": model, "home": home, "config": config}
    return {name: value for name, value in given.items() if value is not None}


def open_agent(given: dict[str, Any], *, check_model: bool = True) -> "Agent":
    """The agent for `settings_given`. A model that was named on the command line is checked."""
    from ttgraph.graph import Agent

    agent = Agent(**given)
    if check_model and "model" in given and (model := agent.parts.model):
        try:
            model.check()
        except ModelUnavailable as error:
            agent.close()
            raise InputError(error.cause, error.fix) from None
    return agent


def read_params(pairs: Sequence[str] | None) -> dict[str, str]:
    params = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals or not name.strip():
            raise InputError(f"The parameter {pair!r} cannot be read.", "Write --param NAME=VALUE.")
        params[name.strip()] = value
    return params
