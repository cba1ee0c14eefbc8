"""The stage that says why a figure changed."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ttgraph.context import Scope
from ttgraph.documents import Filled, paragraph_of
from ttgraph.errors import QueryError
from ttgraph.language import listed
from ttgraph.nodes.sql import execution_of, try_once
from ttgraph.nodes.stages import BuiltIn, Call, Descend
from ttgraph.nodes.state import Descent, items_of
from ttgraph.plans import Query
from ttgraph.reading import Presentation, Request, read_presentation
from ttgraph.semantics import Refusal

if TYPE_CHECKING:
    from ttgraph.analysis import Explanation


def _explain(call: Call, descend: Descend) -> Filled:
    """Run the request's own query, which the lock file keeps, and walk down from its plan."""
    from ttgraph.analysis import Asker, explain_change

    item, job, ladder = call.item, call.job, call.services.ladder_of(call.state)
    before = [items_of(call.state)[key].filled for key in item.waits_for]
    answers = {each.key: each.result for each in before if each and each.result}
    filled = try_once(item, job, ladder, None, answers=answers).filled
    assert filled
    if filled.status == "failed" or not filled.query:
        return filled

    def run_below(scope: Scope, query: Query, label: str) -> Filled:
        request = Request(item.request.key, label)
        given = Descent(occasion=job.occasion, request=request, query=query, rows_only=True)
        [below] = items_of(descend(scope, call.state, label, given)).values()
        assert below.filled
        return below.filled

    schema, execution = ladder.planner.schema, execution_of(ladder)
    asker = Asker(
        schema, ladder.source, execution, job.occasion, job.language, call.scope, run_below, answers
    )
    try:
        [found] = explain_change(filled, asker, call.services.formatter(job.language)).values()
    except Refusal as refusal:
        raise QueryError(refusal.reason) from None
    return _shown(found, filled, call)


def _shown(found: "Explanation", filled: Filled, call: Call) -> Filled:
    """The paragraph, or for a table or a chart the steps from the base to the figure."""
    job, request, settings = call.job, call.item.request, call.services.settings
    formatter, asked = call.services.formatter(job.language), read_presentation(call.item.said)
    filled = replace(filled, drivers=found.drivers, figures=found.figures)
    if request.kind in ("table", "chart") or asked.drawn:
        filled = replace(filled, result=found.result, fields=found.fields)
    if (request.kind == "chart" or asked.drawn) and len(found.result.rows) > 2:
        from ttgraph.charts import choose_chart

        drawn = Presentation(drawn=True, chart="waterfall", title=asked.title or found.title)
        chart = choose_chart(drawn, found.result, found.fields, formatter, settings.charts)
        filled = replace(filled, chart=chart)
    if job.template and (filled.chart or request.kind == "table"):
        return filled
    # A review writes no document, and a locked run must print only what can be foreseen.
    may_reword = not job.locked and (job.outs or not job.template)
    scope = call.scope if may_reword else None
    return replace(filled, text=paragraph_of(found.facts, formatter, scope, settings.prose).text)


WHY = BuiltIn("why", tuple(listed("labels", "why")), lambda _: None, _explain)
