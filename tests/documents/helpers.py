"""Filling a template with given answers, with no database."""

from datetime import date
from pathlib import Path

from ttgraph.charts.choose import choose_chart
from ttgraph.charts.fields import infer_fields
from ttgraph.documents.fill import Filled, write_report
from ttgraph.documents.template import load_template
from ttgraph.language.formats import Formatter
from ttgraph.language.periods import Period
from ttgraph.plans.query import Occasion, Query
from ttgraph.settings.documents import DocumentSettings
from ttgraph.sources.result import Result

JUNE = Period(date(2024, 6, 1), date(2024, 7, 1), "month")
MARKETS = Result(["country", "revenue"], [["USA", 1200.5], ["Canada", 300], ["Chile", 45.25]])
NOTHING = Result(["country", "revenue"], [])


def template_of(text, name="template.md", **settings):
    """`text` is Markdown, or the path of a template that exists."""
    path = text if isinstance(text, Path) else Path(name)
    if not isinstance(text, Path):
        path.write_text(text, encoding="utf-8")
    return load_template(path, DocumentSettings(**settings))


def answer(request, given, formatter):
    """`given` is a value, a Result, an exception, or a dict of Filled's fields."""
    if isinstance(given, Exception):
        return Filled(request.key, "failed", error=str(given))
    parts = dict(given) if isinstance(given, dict) else {"result": given}
    if not isinstance(parts["result"], Result):
        parts["result"] = Result(["value"], [[parts["result"]]])
    result = parts["result"]
    parts.setdefault("query", Query(f"SELECT -- {request.text}", "planner"))
    parts.setdefault("fields", parts["query"].fields or infer_fields(result))
    if request.kind == "chart" and result.rows:
        parts["chart"] = choose_chart(request.text, result, parts["fields"], formatter)
    return Filled(request.key, "filled", **parts)


def fill(text, answers, *outs, params=None, period=JUNE, as_of=date(2024, 7, 5), **settings):
    """Write `outs`, answering each request by its text."""
    template = template_of(text, **settings)
    occasion = Occasion(as_of, period, params or {})
    formatter = Formatter(template.language)
    filled = {r.key: answer(r, answers[r.text], formatter) for r in template.resolve(occasion)}
    paths = [Path(out) for out in outs]
    return write_report(template, filled, occasion, paths, formatter, template.settings)


def markdown(text, answers, **options):
    fill(text, answers, "out.md", **options)
    return Path("out.md").read_text(encoding="utf-8")
