import asyncio
from pathlib import Path
from types import SimpleNamespace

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


def test_each_user_has_a_path_of_their_own_and_a_long_one_is_no_runaway(store):
    async def calls(adapter):
        own = [await adapter.generate_sql("SELECT 1", user_id="ana") for _ in range(45)]
        return own[-1], await adapter.generate_sql("SELECT 1", user_id="ben")

    with StageAdapter(**store) as adapter:
        found = [(c["status"], c["turn"], c["depth"]) for c in asyncio.run(calls(adapter))]
    assert found == [("answered", 45, 45), ("answered", 46, 1)]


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


@pytest.mark.parametrize(
    "data",
    [
        [("East", 12), ("West", 3)],
        {"ok": True, "data": [("East", 12), ("West", 3)]},
        {"title": "Sales", "labels": ["East", "West"], "values": [12, 3]},
        {"region": ["East", "West"], "sales": [12, 3]},
        {"by region": [{"region": "East", "sales": 12}, {"region": "West", "sales": 3}]},
        SimpleNamespace(columns=["region", "sales"], rows=[["East", 12], ["West", 3]]),
    ],
)
def test_placeholders_and_data_are_taken_in_their_usual_shapes(store, data):
    with StageAdapter(**store) as adapter:
        drawn = asyncio.run(adapter.generate_chart({"text": "{{ chart: sales by region }}"}, data))
        written = asyncio.run(adapter.generate_document({"text": "Sales"}, {"sales": drawn}))
    spec = drawn["chart"]["spec"]
    assert (spec["title"], spec["categories"]) == ("Sales by region", ["East", "West"])
    assert "East was the highest at 12" in written["text"]


def test_a_failed_call_fails_the_calls_that_take_its_result(store):
    with StageAdapter(**store) as adapter:
        found = asyncio.run(adapter.generate_sql({"name": "m", "description": "gross margin"}))
        written = asyncio.run(adapter.generate_document("Margins", {"margin": found}))
    assert (written["status"], written["text"]) == ("failed", None)
    assert "margin" in written["error"]
