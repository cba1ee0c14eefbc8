"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

from typing import Annotated

import typer

from ttgraph.cli import (
    ask,
    batch,
    chat,
    detect,
    doctor,
    init,
    learn,
    log,
    mcp,
    memory,
    report,
    review,
    threads,
    ui,
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ttgraph {version('ttgraph')}")
        raise typer.Exit


@app.callback()
def _ttgraph(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Fill report templates from your database. Start with `ttgraph init demo`."""


app.command()(init.init)
app.command()(learn.learn)
app.command()(report.report)
app.command()(learn.check)
app.command()(review.review)
app.command()(ask.ask)
app.command()(chat.chat)
app.command()(ui.ui)
app.command()(batch.batch)
app.command()(batch.worker)
app.command()(detect.detect)
app.command()(doctor.doctor)
app.command()(mcp.mcp)
app.add_typer(log.app, name="log")
app.add_typer(threads.app, name="threads")
app.add_typer(memory.app, name="memory")
