"""A question about one period, as a placeholder that follows each report's."""

import re
from collections.abc import Iterator

from ttgraph.language import find_periods, stop_words
from ttgraph.plans import Occasion, Plan, Span, metrics_sql_of, walk
from ttgraph.reading import Planner, Request
from ttgraph.semantics import Ref

_WORD_BEFORE = re.compile(r"[A-Za-z]+\s*$|.$")


def undated(plan: Plan) -> Plan | None:
    """None unless its one date says what it is about. A trend or a comparison needs its dates."""
    fixed = [part for part in walk(plan) if isinstance(part, Span) and part.start]
    is_trend = any(isinstance(group, Ref) and group.grain for group in plan.groups)
    if is_trend or fixed != [plan.period] or fixed[0].bound != "in" or fixed[0].shift:
        return None
    return plan.but(period=None)


def undated_words(words: str, planner: Planner, occasion: Occasion) -> str | None:
    """`words` without their date, if the planner reads all the rest as it did with it."""

    def plan_of(text: str) -> Plan | None:
        found = planner.whole(Request("", text), occasion)
        return Plan.from_json(found[1].plan) if isinstance(found, tuple) and found[1].plan else None

    shorter = list(_cuts(words, occasion))
    wanted = shorter and (dated := plan_of(words)) and undated(dated)
    return next((text for text in shorter if plan_of(text) == wanted), None) if wanted else None


def undated_sql(plan: Plan, planner: Planner) -> str | None:
    bare, schema = undated(plan), planner.schema
    return metrics_sql_of(bare, schema.definitions, schema.catalog) if bare else None


def _cuts(words: str, occasion: Occasion) -> Iterator[str]:
    """The date goes with the stop word that ties it in, such as "in" before it or 的 after it."""
    for found in find_periods(words, occasion.as_of, occasion.fiscal_year_start):
        before, after = words[: found.start], words[found.end :]
        if (tie := _WORD_BEFORE.search(before)) and tie[0].strip().lower() in stop_words():
            before = before[: tie.start()]
        if after[:1] in stop_words():
            after = after[1:]
        yield " ".join((before + after).split()).strip(" ,，")
