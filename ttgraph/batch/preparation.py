"""From what was asked for to a list of jobs whose queries are all in the lock file."""

import hashlib
import secrets
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from ttgraph.batch.job import Job
from ttgraph.batch.names import file_names
from ttgraph.batch.subjects import code_of, periods_in, rows_of, values_of
from ttgraph.documents import Template, check_outputs, default_name, load_template
from ttgraph.errors import InputError, TemplateError
from ttgraph.execution import CheckedOnce
from ttgraph.graph import DEFAULT_USER, Agent, PlaceholderResult
from ttgraph.language import Period, parse_period, read_date
from ttgraph.places import would_change
from ttgraph.plans import Occasion
from ttgraph.queries import Ladder
from ttgraph.settings import SourceSettings
from ttgraph.sources import guard

PERIOD = "period"
# A query may fail on one subject's data alone, so planning tries a few before it goes on.
_PLANNING_TRIES = 3
_SHAPING: dict[str, Any] = {
    **dict.fromkeys(("locale", "currency", "fiscal_year_start", "time_zone"), True),
    **dict.fromkeys(("documents", "charts", "prose"), True),
    "source": set(SourceSettings.model_fields) - {"timeout", "connect_timeout"},
}
"""The settings that change what a report says, or how it looks."""


@dataclass(frozen=True)
class Order:
    """The options of `ttgraph batch`."""

    template: Path
    each: Sequence[str] = ()
    rows: Path | None = None
    every: str | None = None
    period: str | None = None
    params: Mapping[str, str] = field(default_factory=dict)
    as_of: str | None = None
    outs: Sequence[str] = ()
    locked: bool = False
    user: str | None = None
    source: str | None = None


def prepare(agent: Agent, order: Order) -> tuple[list[Job], list[PlaceholderResult]]:
    """The jobs, and the placeholders as planning filled them. Nothing but the lock is written."""
    template = load_template(order.template, agent.settings.documents)
    user = order.user or DEFAULT_USER
    ladder = agent.parts.ladder(order.source, user, template.path)
    occasion = agent.parts.occasion(read_date(order.as_of) or date.today(), user)
    subjects, each = _subjects(order, template, ladder, occasion, agent)
    jobs, shown = [], []
    for subject in subjects:
        params = to_jsonable_python(subject, fallback=str)
        named = params.pop(PERIOD, None) or order.period
        period = _period(named, occasion)
        shown.append(
            {k: str(v) for k, v in params.items()} | ({PERIOD: code_of(period)} if period else {})
        )
        jobs.append(
            Job(
                str(template.path),
                [],
                str(named) if named else None,
                {**order.params, **params},
                occasion.as_of.isoformat(),
                each,
                order.user,
                order.source,
                ladder.source.label,
            )
        )
    fields = [name for name in shown[0] if name in each or name == PERIOD]
    patterns = order.outs or ["reports"]
    names = [file_names(_pattern(out, template.path, fields), shown) for out in patterns]
    check_outputs(template, [path for paths in names for path in paths])
    for path in (path for paths in names for path in paths):
        agent.settings.check_output(path)
        if order.rows and would_change(order.rows, path):
            raise InputError(f"The output {path} is the file of rows.", "Give it another name.")
    setup = _digest(agent.settings.model_dump_json(include=_SHAPING), ladder.definitions)
    with (checked := CheckedOnce()).entered():
        placeholders = _plan_once(agent, jobs, order.locked)
    batch, carried = secrets.token_hex(8), checked.carried()
    common = hashlib.sha256(template.path.read_bytes())
    common.update(repr([(p.sql, p.approved_by) for p in placeholders]).encode(errors="replace"))
    return [
        replace(
            job,
            batch=batch,
            checked=carried,
            outs=[str(path.absolute()) for path in paths],
            setup=_digest(setup, [path.name for path in paths]),
            fingerprint=_digest(
                common.hexdigest(), job.data, job.params, about.get(PERIOD, job.as_of)
            ),
        )
        for job, about, *paths in zip(jobs, shown, *names, strict=True)
    ], placeholders


def _subjects(
    order: Order, template: Template, ladder: Ladder, occasion: Occasion, agent: Agent
) -> tuple[list[dict[str, Any]], list[str]]:
    """Each report's own parameters and period, and the parameters that every query must take."""
    most, each = agent.settings.batch.max_reports, list(order.each)
    factors: list[list[dict[str, Any]]] = []
    if order.rows:
        rows = _rows(order.rows, agent)
        each = each or [
            n for n in rows[0] if n != PERIOD and _selects(n, template, ladder, occasion)
        ]
        _require_values(rows, [*each, *([PERIOD] if PERIOD in rows[0] else [])], order.rows)
        factors.append(rows)
    else:
        factors += [[{n: v} for v in values_of(n, ladder, occasion, most)] for n in each]
    if order.every:
        whole = _period(order.period, occasion)
        if whole is None:
            raise InputError("--every needs the span to divide.", "Add, say, --period 2024.")
        factors.append(
            [{PERIOD: p} for p in periods_in(whole, order.every, occasion.fiscal_year_start)]
        )
    if not factors:
        raise InputError(
            "The batch has no subjects.", "Give --each NAME, --rows FILE or --every month."
        )
    count = prod(map(len, factors))
    if not 0 < count <= most:
        raise InputError(
            f"That is {count:,} reports.", f"A batch takes 1 to {most:,} (batch.max_reports)."
        )
    return [dict(ChainMap(*parts)) for parts in product(*factors)], each


def _period(named: object, occasion: Occasion) -> Period | None:
    text = str(named or "").strip()
    return parse_period(text, occasion.as_of, occasion.fiscal_year_start) if text else None


def _rows(file: Path, agent: Agent) -> list[dict[str, Any]]:
    rows = rows_of(file, agent.parts)
    if not rows:
        raise InputError(f"{file} has no rows.", "Put one row under its header for each report.")
    return [
        {PERIOD if k.casefold() == PERIOD else k: "" if v is None else v for k, v in row.items()}
        for row in rows
    ]


def _require_values(rows: list[dict[str, Any]], names: Sequence[str], file: Path) -> None:
    if not names:
        raise InputError(
            f"No column of {file} is a dimension, a column of the data or `period`.",
            "Rename the one that says whom each report is for.",
        )
    for number, row in enumerate(rows, 1):
        if lacking := [name for name in names if row.get(name, "") == ""]:
            raise InputError(f"Row {number} of {file} has no {lacking[0]}.", "Fill it in.")


def _selects(name: str, template: Template, ladder: Ladder, occasion: Occasion) -> bool:
    """Whether a column of the file picks rows of the data, or is only text to print."""
    for placeholder in template.placeholders:
        if placeholder.tag.is_sql:
            taken = guard.parameters(placeholder.tag.text, ladder.source.dialect)
            if name.casefold() in map(str.casefold, taken):
                return True
    links = ladder.planner.link(name, occasion)
    return bool(links.tables) and not links.unplaced


def _pattern(out: str, template: Path, fields: Sequence[str]) -> str:
    """`out` itself if it names files, or else names for the folder that it is."""
    if "{" in out or (Path(out).suffix and not Path(out).is_dir()):
        return out
    name = Path(default_name(template))
    return str(Path(out, "-".join([name.stem, *(f"{{{f}}}" for f in fields)]) + name.suffix))


def _plan_once(agent: Agent, jobs: Sequence[Job], locked: bool) -> list[PlaceholderResult]:
    for job in jobs[:_PLANNING_TRIES]:
        placeholders = agent.review(
            job.template,
            job.period,
            job.params,
            locked=locked,
            as_of=job.as_of,
            each=job.each,
            user=job.user,
            source=job.source,
        ).placeholders
        if lacking := [p for p in placeholders if p.sql is None]:
            raise TemplateError(
                "No report was made, because these placeholders have no query:",
                problems=[f"{p.question}: {p.error}" for p in lacking],
            )
        if all(p.status == "answered" for p in placeholders):
            break
    return placeholders


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()
