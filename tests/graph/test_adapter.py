import asyncio
from pathlib import Path

import pytest

from tests.helpers import HARD, HARD_SQL, Scripted
from ttgraph import InputError, StageAdapter


def test_calls_chain_until_a_reset(store):
    async def pipeline(adapter):
        found = await adapter.generate_sql(
            "{{ table: revenue by region }}", context={"period": "2024"}
        )
        drawn = await adapter.generate_chart("bar chart", found["data"])
        written = await adapter.generate_document("Regions", {"by region": found["data"]})
        deep = await adapter.generate_sql("revenue")
        adapter.reset()
        return found, drawn, written, deep, await adapter.generate_sql("revenue")

    with StageAdapter(**store) as adapter:
        found, drawn, written, deep, fresh = calls = asyncio.run(pipeline(adapter))
    assert [(c["turn"], c["depth"]) for c in calls] == [(1, 1), (2, 2), (3, 3), (4, 4), (5, 1)]
    assert {row["Region"]: row["Revenue"] for row in found["data"]} == {"East": 5, "West": 10}
    assert Path(drawn["chart"]["path"]).read_bytes().startswith(b"\x89PNG")
    assert "West" in written["text"]
    assert (deep["data"], fresh["data"]) == ([{"Revenue": 15}], [{"Revenue": 635.5}])


def test_overlapping_calls_are_siblings_with_turns_of_their_own(store):
    async def together(adapter):
        return await asyncio.gather(*(adapter.generate_sql(f"SELECT {n}") for n in range(8)))

    with StageAdapter(**store) as adapter:
        calls = asyncio.run(together(adapter))
    assert [(c["turn"], c["depth"]) for c in calls] == [(n, 1) for n in range(1, 9)]


def test_hints_and_repairs_reach_the_prompts(store):
    model = Scripted(replies=["SELECT price FROM sales", HARD_SQL])
    context = {"team": "Falcons", "tt": {"priority_hints": {"history": "high"}}}
    with StageAdapter(**store | {"model": model}) as adapter:
        asyncio.run(adapter.generate_sql("revenue", context=context))
        found = asyncio.run(adapter.generate_sql(HARD))
        after = asyncio.run(adapter.generate_sql("revenue"))
    assert [(p["turn"], p["depth"]) for p in found["prompts"]] == [(2, 2), (3, 3)]
    assert (found["turn"], after["turn"], after["depth"]) == (3, 4, 3)
    assert {c["name"]: c["priority"] for c in found["prompts"][0]["components"]}[
        "history"
    ] == "HIGH"
    assert "Falcons" in model.prompts[0]


def test_a_failure_has_no_data_and_says_why(store):
    with StageAdapter(**store) as adapter:
        found = asyncio.run(adapter.generate_sql("gross margin"))
        with pytest.raises(InputError, match="not a priority"):
            asyncio.run(
                adapter.generate_sql("revenue", context={"tt": {"priority_hints": {"a": "b"}}})
            )
    assert (found["status"], found["data"]) == ("failed", None)
    assert "margin" in found["error"]


def test_columns_of_one_name_are_all_kept(store):
    with StageAdapter(**store) as adapter:
        found = asyncio.run(adapter.generate_sql("SELECT 1 AS n, 2 AS n"))
    assert list(found["data"][0].values()) == [1, 2]
