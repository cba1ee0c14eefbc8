"""`ttgraph report`."""

import re
from collections import Counter
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ttgraph.cli import options
from ttgraph.cli.display import as_json, note, progress_bar, say_which_model

if TYPE_CHECKING:
    from ttgraph.graph import Agent, Report

_SOURCES = {
    "explicit": "your SQL",
    "locked": "the lock file",
    "verified": "approved queries",
    "planner": "the planner",
    "model": "the model",
}


def report(
    template: options.Template,
    data: options.Data = None,
    semantics: options.Semantics = None,
    model: options.Model = None,
    period: options.Period = None,
    as_of: options.AsOf = None,
    param: options.Params = None,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            "--out",
            "-o",
            metavar="FILE",
            help="The output: .docx, .pptx, .html, .md, .pdf or .xlsx. Repeatable.",
            show_default=False,
        ),
    ] = None,
    locked: options.Locked = False,
    each: options.Each = None,
    source: options.Source = None,
    user: options.User = None,
    home: options.Home = None,
    config: options.Config = None,
    json: options.Json = False,
    explain: options.Explain = False,
    log: options.Log = None,
) -> None:
    """Fill a template from the data. Exits with 1 if a placeholder could not be filled."""
    params = options.read_params(param)
    given = options.settings_given(data, semantics, model, home, config, beside=template)
    with options.open_agent(given, check_model=not locked) as agent:
        with progress_bar(template.name) as progress:
            filled = agent.report(
                template,
                out or _default_out(template, period, params, as_of, agent),
                period,
                params,
                locked,
                as_of=as_of,
                each=each or (),
                user=user,
                source=source,
                on_progress=progress,
            )
        if explain:
            note(filled.trace.explain())
        say_which_model(agent)
    note(summary(filled, template))
    print(as_json(filled) if json else "\n".join(map(str, filled.files)))
    raise typer.Exit(0 if filled.status == "answered" else 1)


def summary(filled: "Report", template: Path) -> str:
    """What was filled, from which source, and what needs a look."""
    answered = [each for each in filled.placeholders if each.status == "answered"]
    sources = Counter(_SOURCES[each.source] for each in answered if each.source)
    origins = ", ".join(f"{count} from {source}" for source, count in sources.most_common())
    lines = [
        f"Filled {len(answered)} of {len(filled.placeholders)} placeholders"
        f"{': ' if origins else ''}{origins}. Model calls: {filled.model_calls}."
    ]
    by_error: dict[str, list[str]] = {}
    for each in filled.placeholders:
        if each.status == "failed":
            by_error.setdefault(each.error, []).append(" ".join(each.question.split())[:120])
    lines += [f"Not filled: {'; '.join(names)}\n  {error}" for error, names in by_error.items()]
    if borrowing := [each for each in answered if each.borrowed]:
        lines.append("Read with words from outside their braces:")
        lines += [f"  {' '.join(p.question.split())}: {'; '.join(p.borrowed)}" for p in borrowing]
    if unreviewed := sum(each.unreviewed for each in answered):
        lines.append(
            f"Unreviewed: a model wrote {unreviewed} of the queries. "
            f"Check them with `ttgraph review {template}`."
        )
    return "\n".join([*lines, *(f"Note: {warning}" for warning in filled.warnings)])


def _default_out(
    template: Path, period: str | None, params: dict[str, str], as_of: str | None, agent: "Agent"
) -> Path:
    from ttgraph.documents import default_name
    from ttgraph.language import parse_period, read_date

    # A file named for "last-month" would be written over every month.
    if period and not re.search(r"\d{4}", period):
        today = read_date(as_of) or date.today()
        period = parse_period(period, today, agent.settings.fiscal_year_start).label()
    return Path(default_name(template, period or "report", *params.values()))
