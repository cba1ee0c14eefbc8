"""The rows that share a first place, so that a report makes up no sole winner."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ttgraph.documents import MAX_LISTED
from ttgraph.execution import Execution
from ttgraph.plans import Query
from ttgraph.sources import Result

_FIRST_ROW = re.compile(r"\bLIMIT 1\s*\Z")


def with_ties(
    query: Query, params: Mapping[str, Any], result: Result, execution: Execution
) -> Result:
    """`result`, and if it is the top row of a ranking, the others that have its figure."""
    plan = query.plan or {}
    columns, order = [*plan.get("groups", ()), *plan.get("measures", ())], plan.get("order", ())
    if len(order) != 1 or order[0].get("by") not in columns or len(result.rows) != 1:
        return result
    longer, found = _FIRST_ROW.subn(f"LIMIT {MAX_LISTED + 1}", query.sql)
    if not found or len(columns) != len(result.columns):
        return result
    column, [first] = columns.index(order[0]["by"]), result.rows
    rows = execution.scan(replace(query, sql=longer), params, MAX_LISTED + 1)[1].rows
    tied = [row for row in rows if row[column] == first[column] is not None and row != first]
    return replace(result, rows=[first, *tied], row_count=None) if tied else result
