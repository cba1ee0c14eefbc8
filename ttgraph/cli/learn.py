"""`ttgraph learn` and `ttgraph check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ttgraph.cli import options
from ttgraph.cli.display import as_json, note, printable, progress_bar

if TYPE_CHECKING:
    from ttgraph.graph import Learned

Finished = Annotated[
    Path,
    typer.Argument(help="A finished report: Markdown, Word or PowerPoint.", show_default=False),
]
Period = Annotated[
    str, options.option("--period", metavar="PERIOD", help="The period that it reports on.")
]


def learn(
    report: Finished,
    period: Period,
    out: Annotated[
        Path, options.option("--out", "-o", metavar="FILE", help="The template to write.")
    ],
    data: options.Data = None,
    semantics: options.Semantics = None,
    earlier: Annotated[
        Path | None,
        options.option(
            "--earlier", metavar="FILE", help="An earlier edition, which settles most doubts."
        ),
    ] = None,
    earlier_period: Annotated[
        str | None,
        options.option(
            "--earlier-period", metavar="PERIOD", help="Its period, if not the one just before."
        ),
    ] = None,
    replace: Annotated[
        bool, options.option("--replace", help="Replace the template if it is there.")
    ] = False,
    as_of: options.AsOf = None,
    model: options.Model = None,
    source: options.Source = None,
    user: options.User = None,
    home: options.Home = None,
    config: options.Config = None,
    json: options.Json = False,
    explain: options.Explain = False,
    log: options.Log = None,
) -> None:
    """Make a template of a finished report, by finding each of its figures in the data."""
    given = options.settings_given(data, semantics, model, home, config, beside=report)
    more: dict[str, Any] = {"earlier": earlier, "earlier_period": earlier_period}
    more |= {"as_of": as_of, "user": user, "source": source}
    with options.open_agent(given, check_model=False) as agent:
        with progress_bar(report.name) as progress:
            learned = agent.learn(
                report, out, period, replace=replace, on_progress=progress, **more
            )
        if sys.stdin.isatty() and sys.stderr.isatty() and not json and (chosen := _asked(learned)):
            learned = agent.learn(report, out, period, choices=chosen, replace=True, **more)
    if explain:
        note(learned.trace.explain())
    note(learned.text)
    print(as_json(learned) if json else learned.template)


def _asked(learned: "Learned") -> dict[str, int]:
    chosen = {}
    for figure in (figure for figure in learned.figures if figure.choices):
        note(f"\n{figure.place}: {figure.sentence}\nWhich is {figure.written}?")
        for number, choice in enumerate(figure.choices, 1):
            note(f"  {number}. {choice}")
        reply = typer.prompt("Its number, or Enter to leave it", "", show_default=False, err=True)
        if reply.strip() in map(str, range(1, len(figure.choices) + 1)):
            chosen[figure.key] = int(reply) - 1
    return chosen


def check(
    report: Finished,
    period: Period,
    data: options.Data = None,
    semantics: options.Semantics = None,
    out: Annotated[
        Path | None,
        options.option("--out", "-o", metavar="FILE", help="Write a copy with comments."),
    ] = None,
    as_of: options.AsOf = None,
    model: options.Model = None,
    source: options.Source = None,
    user: options.User = None,
    home: options.Home = None,
    config: options.Config = None,
    json: options.Json = False,
    explain: options.Explain = False,
    log: options.Log = None,
) -> None:
    """Check a finished report against the data. Exits with 1 if they contradict a figure."""
    given = options.settings_given(data, semantics, model, home, config, beside=report)
    with options.open_agent(given, check_model=False) as agent, progress_bar(report.name) as bar:
        checked = agent.check(
            report, period, out, as_of=as_of, user=user, source=source, on_progress=bar
        )
    if explain:
        note(checked.trace.explain())
    print(as_json(checked) if json else printable(checked.text))
    raise typer.Exit(0 if checked.status == "answered" else 1)
