"""Reading a request for a report, given as input or in words."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ttgraph.documents import (
    Template,
    check_no_template,
    check_outputs,
    default_name,
    load_template,
)
from ttgraph.errors import InputError, TemplateError
from ttgraph.language import parse_period, read_date
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Job, ReportInput
from ttgraph.plans import Occasion


def report_job(
    report: Mapping[str, Any], occasion: Occasion, trace_id: str, services: Services
) -> tuple[Job, Template]:
    """The job for a `report` input. Every mistake is raised here, before any query runs."""
    if unknown := sorted(set(report) - set(ReportInput.__annotations__)):
        raise InputError(
            f"A report has no option {', '.join(unknown)}.",
            f"It takes {', '.join(ReportInput.__annotations__)}.",
        )
    path = Path(report["template"]).expanduser()
    if not path.exists() and (services.settings.templates / path).exists():
        path = services.settings.templates / path
    template = load_template(path, services.settings.documents)
    occasion = read_occasion(report, occasion)
    occasion = replace(occasion, each=tuple(report.get("each") or ()))
    if lacking := [name for name in occasion.each if name not in occasion.params]:
        raise InputError(f"The report has no {lacking[0]}.", f"Give --param {lacking[0]}=VALUE.")
    if problems := template.problems(occasion):
        raise TemplateError(f"The template {path} cannot be filled yet:", problems=problems)
    out = report.get("out")
    if out is None or out == "":
        label = occasion.period.label() if occasion.period else ""
        out = services.home / "reports" / default_name(path, label, trace_id[:6])
    outs = [Path(each).expanduser() for each in (out if isinstance(out, list | tuple) else [out])]
    check_outputs(template, outs)
    check_no_template(outs, services.settings.documents)
    for each in outs:
        services.settings.check_output(each)
    job = Job(
        occasion,
        template.language,
        template=str(path),
        outs=tuple(map(str, outs)),
        review=bool(report.get("review")),
        locked=bool(report.get("locked")),
    )
    return job, template


def read_occasion(report: Mapping[str, Any], occasion: Occasion) -> Occasion:
    """`occasion` with the `as_of`, `period` and `params` that `report` gives."""
    as_of = read_date(report.get("as_of")) or occasion.as_of
    params = report.get("params") or {}
    if not isinstance(params, Mapping):
        raise InputError("A report's params are not a mapping.", 'Write {"region": "East"}.')
    named = str(report.get("period") or "").strip()
    period = parse_period(named, as_of, occasion.fiscal_year_start) if named else None
    return replace(occasion, as_of=as_of, period=period, params=dict(params))
