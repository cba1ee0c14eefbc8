"""A claim as the text of a placeholder: plain words, or SQL over `metrics`."""

from collections.abc import Iterator

from ttgraph.analysis.finished.claims import LAST_YEAR, NOW, PREVIOUS, TO_DATE, Claim, When
from ttgraph.analysis.finished.words import own
from ttgraph.errors import RunError
from ttgraph.language import has_chinese
from ttgraph.plans import (
    Aggregate,
    Compare,
    In,
    Labels,
    Metric,
    Occasion,
    Plan,
    Span,
    ToDate,
    compile_plan,
    metrics_sql_of,
    rewrite,
)
from ttgraph.semantics import Refusal, Schema

_WHENS: dict[When | None, str] = {PREVIOUS: "previous", LAST_YEAR: "year", TO_DATE: "to_date"}
_UNSAFE = frozenset("{}|｜｛｝:：")


def sql_of(plan: Plan, schema: Schema) -> str:
    sql = metrics_sql_of(plan, schema.definitions, schema.catalog)
    if sql is None:
        raise RunError("A figure's plan has no measure.")
    return sql


def plain_words(claim: Claim, schema: Schema, language: str, *, is_labelled: bool) -> list[str]:
    """Words that may read as the claim. In a table, its labels may name its rows."""
    phrases, labels, view = own(language, "wording"), Labels(schema, language), claim.view
    pick = claim.ranked
    if view.factor or claim.is_negated or view.other or view.target or view.divided == "per":
        return []
    if not isinstance(claim.measure, Metric | Aggregate) or any(p.condition for p in claim.picks):
        return []
    if (claim.when != NOW and claim.when not in _WHENS) or (view.change and view.divided):
        return []

    def worded(subject: str) -> Iterator[str]:
        text = phrases[_WHENS[claim.when]].format(subject) if claim.when != NOW else subject
        if claim.shows and pick and pick.ranking:
            if claim.shows == pick.group and not pick.position and not view.change:
                way = "first" if pick.ranking.descending else "last"
                yield phrases[way].format(text, labels.group(claim.shows))
        elif view.change and view.back in (PREVIOUS, LAST_YEAR):
            yield phrases[f"{view.change} {_WHENS[view.back]}"].format(text)
        elif not view.change:
            yield phrases["share"].format(text) if view.divided else text

    if pick and not claim.shows:
        return []
    name = labels.measure(claim.measure)
    values = [str(each.value) for each in claim.picks if each is not pick]
    subjects = [name, phrases["for"].format(name, phrases["and"].join(values))][: 1 + bool(values)]
    found = [text for subject in subjects[:: 1 if is_labelled else -1] for text in worded(subject)]
    return [t for t in found if _UNSAFE.isdisjoint(t) and has_chinese(t) == (language == "zh")]


def is_same(one: Plan, other: Plan, schema: Schema, occasion: Occasion) -> bool:
    """Whether two plans come to the same SQL, with the same parameters."""
    try:
        a, b = (compile_plan(schema, _bare(plan), occasion, "en") for plan in (one, other))
    except Refusal:
        return False
    return (a.sql, a.bindings) == (b.sql, b.bindings)


def _bare(plan: Plan) -> Plan:
    def plain(part: object) -> object:
        is_equal = isinstance(part, Compare) and part.op == "=" and isinstance(part.right, str)
        return In(part.left, (part.right,)) if is_equal else part  # type: ignore[attr-defined]

    plan = rewrite(plan, plain)
    if plan.period == Span("year to date"):
        plan = plan.but(measures=tuple(map(ToDate, plan.measures)), period=None)
    # Within a sentence, the one row of a ranking is shown as its name.
    return plan.but(where=tuple(sorted(plan.where, key=repr)), headings=())
