"""Random plans mean the same on every engine, in Python, as JSON and as SQL over `metrics`."""

import json
import os
from collections import Counter
from functools import cache

from tests.plans import reference
from tests.plans.conftest import plain
from tests.plans.random_plans import random_plan
from ttgraph.errors import QueryError
from ttgraph.plans import Plan
from ttgraph.semantics import Refusal

SEEDS = range(int(os.environ.get("TEST_PLANS", "60")))


@cache
def expected(seed):
    return Counter(tuple(map(plain, row)) for row in reference.answer(random_plan(seed)))


def test_each_engine_agrees_with_plain_python(on_each_engine):
    wrong = []
    for seed in SEEDS:
        try:
            query, rows = on_each_engine.run(random_plan(seed))
        except (Refusal, QueryError) as error:
            wrong.append(f"{seed}: {error}")
            continue
        ours, right = Counter(map(tuple, rows)), expected(seed)
        if ours != right:
            differences = [*ours - right][:2], [*right - ours][:2]
            wrong.append(f"{seed}: {query.over_metrics} {differences}")
    assert not wrong, "\n".join(wrong)


def test_the_random_plans_have_figures():
    figures = [any(row[len(random_plan(seed).groups)] for row in expected(seed)) for seed in SEEDS]
    assert sum(figures) > 0.7 * len(SEEDS)


def test_a_printed_plan_reads_back_to_the_same_rows(business):
    for seed in SEEDS:
        query, rows = business.run(random_plan(seed))
        assert business.ask(query.over_metrics) == rows, query.over_metrics


def test_a_stored_plan_reads_back_whole():
    for plan in map(random_plan, SEEDS):
        assert Plan.from_json(json.loads(json.dumps(plan.to_json()))) == plan
