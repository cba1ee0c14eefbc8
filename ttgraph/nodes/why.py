"""The stage that says why a figure changed."""

from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

from ttgraph.context import Scope
from ttgraph.documents import Filled, paragraph_of
from ttgraph.errors import QueryError
from ttgraph.language import Period, listed, load, pattern
from ttgraph.nodes.rows import Row, gathered
from ttgraph.nodes.sql import execution_of, run_again
from ttgraph.nodes.stages import BuiltIn, Call, Descend
from ttgraph.nodes.state import Descent, items_of
from ttgraph.plans import Occasion, Plan, Query
from ttgraph.queries import among, scoped_plan
from ttgraph.reading import WHY, Presentation, Request, read_presentation
from ttgraph.semantics import Ref, Refusal

if TYPE_CHECKING:
    from ttgraph.analysis import Asker, Explanation


def _explain(call: Call, descend: Descend) -> Filled:
    """Run the request's own query, which the lock file keeps, and walk down from its plan."""
    from ttgraph.analysis import Asker, explain_change
    from ttgraph.reading import presumed_in

    item, job, ladder = call.item, call.job, call.services.ladder_of(call.state)
    items = items_of(call.state)
    filled = run_again(item, items, call.state, call.services).filled
    assert filled
    if filled.result is None or filled.query is None:
        return filled

    def run_below(scope: Scope, query: Query, label: str, occasion: Occasion) -> Filled:
        request = Request(item.request.key, label)
        given = Descent(occasion=occasion, request=request, query=query, rows_only=True)
        [below] = items_of(descend(scope, call.state, label, given)).values()
        assert below.filled
        return below.filled

    before = [items[key].filled for key in item.waits_for]
    answers = {each.key: each.result for each in before if each and each.result}
    schema, execution = ladder.planner.schema, execution_of(ladder)
    asker = Asker(
        schema, ladder.source, execution, job.occasion, job.language, call.scope, run_below, answers
    )
    plan = scoped_plan(filled.query, item.request, job.occasion, ladder.planner)
    formatter, presumed = call.services.formatter(job.language), presumed_in(item.said)
    try:
        if plan and filled.by_row is not None:
            return _for_each_row(plan, filled, asker, call)
        [found] = explain_change(plan, filled.result, asker, formatter, presumed=presumed).values()
    except Refusal as refusal:
        raise QueryError(refusal.reason) from None
    return _shown(found, filled, call)


def _for_each_row(plan: Plan, filled: Filled, asker: "Asker", call: Call) -> Filled:
    """One walk for all the rows of a section, or for each of its rows that is a period."""
    from ttgraph.analysis import explain_change, key_of

    assert call.rows
    job, free = call.job, call.sections.freed(plan, with_buckets=False)
    by_period: dict[Period | None, dict[str, Row]] = defaultdict(dict)
    for path, row in call.rows.by_path.items():
        if not row.is_total:
            by_period[filled.of_row(path).period][path] = row
    if free.parts:
        raise Refusal(load("why")[job.language]["errors"]["one_figure"])
    shown: dict[str, Filled] = {}
    for period, rows in by_period.items():
        keys = {path: key_of([*map(row.value, free.ties.values())]) for path, row in rows.items()}
        tests = tuple(
            among(group, (row.value(to) for row in rows.values()))
            for group, to in free.ties.items()
            if isinstance(group, Ref)
        )
        occasion = replace(job.occasion, period=period or job.occasion.period)
        own = replace(asker, occasion=occasion, per=tuple(free.ties), among=tests)
        formatter = call.services.formatter(job.language)
        found = explain_change(free.plan, None, own, formatter, dict.fromkeys(keys.values()))
        shown |= {path: _shown(found[k], filled.of_row(path), call) for path, k in keys.items()}
    return gathered(filled, call.rows, shown, job.language)


def _shown(found: "Explanation", filled: Filled, call: Call) -> Filled:
    """The paragraph, or for a table or a chart the steps from the base to the figure."""
    job, request, settings = call.job, call.item.request, call.services.settings
    formatter, asked = call.services.formatter(job.language), read_presentation(call.item.said)
    filled = replace(filled, drivers=found.drivers, figures=found.figures)
    has_data = any(row[-1] is not None for row in found.result.rows)
    if has_data and (request.kind in ("table", "chart") or asked.drawn):
        filled = replace(filled, result=found.result, fields=found.fields)
    if (request.kind == "chart" or asked.drawn) and len(found.result.rows) > 2:
        from ttgraph.charts import choose_chart

        drawn = Presentation(drawn=True, chart="waterfall", title=asked.title or found.title)
        chart = choose_chart(drawn, found.result, found.fields, formatter, settings.charts)
        filled = replace(filled, chart=chart)
    if job.template and (filled.chart or request.kind == "table"):
        return filled
    # A review writes no document, and a locked run must print only what can be foreseen.
    may_reword = not (job.locked or call.rows) and (job.outs or not job.template)
    scope = call.scope if may_reword else None
    return replace(filled, text=paragraph_of(found.facts, formatter, scope, settings.prose).text)


WHY_STAGE = BuiltIn(
    WHY,
    tuple(listed("labels", "why")),
    pattern("questions", "why").search,
    lambda links: links.asks_why,
    _explain,
)
