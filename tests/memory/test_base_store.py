import asyncio

import pytest
from langgraph.graph import MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore

from ttgraph.errors import InputError
from ttgraph.memory import Memory

ITEMS = [
    (("memories", "ana"), "a", {"content": "Likes green tea", "rank": 1}),
    (("memories", "ana", "work"), "a", {"content": "Runs the audit", "rank": 2, "in": {"x": 1}}),
    (("bob", "memories"), "b", {"content": "Likes black tea", "rank": 3}),
    (("docs",), "c", {"tags": ["refund", "policy"], "rank": 4}),
    (("docs", "old"), "c", {"rank": 5}),
    (("docs2",), "d", {"rank": 6}),
]


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path, "ana", embedder=None) as opened:
        yield opened


def filled(store):
    for item in ITEMS:
        store.put(*item)
    return store


def listed(items):
    return sorted((item.namespace, item.key, str(item.value)) for item in items)


@pytest.mark.parametrize("prefix", [(), ("memories",), ("memories", "ana"), ("bob",), ("docs",)])
@pytest.mark.parametrize("where", [None, {"rank": {"$gte": 2, "$ne": 4}}, {"in": {"x": 1}}])
def test_it_finds_what_langgraphs_own_store_finds(memory, prefix, where):
    ours, theirs = filled(memory.as_store()), filled(InMemoryStore())
    assert listed(ours.search(prefix, filter=where)) == listed(theirs.search(prefix, filter=where))
    for options in (
        {"prefix": prefix},
        {"suffix": ("*", "memories")},
        {"max_depth": 1, "offset": 1},
    ):
        assert ours.list_namespaces(**options) == theirs.list_namespaces(**options)


def test_an_item_is_replaced_and_deleted_and_leaves_nothing_on_the_disk(memory, tmp_path):
    store = filled(memory.as_store())
    first = store.get(("docs",), "c")
    store.put(("docs",), "c", {"text": "zebra4471"})
    second = store.get(("docs",), "c")
    assert second.value == {"text": "zebra4471"}
    assert first.created_at == second.created_at < second.updated_at
    store.delete(("docs",), "c")
    store.delete(("docs",), "never there")
    assert store.get(("docs",), "c") is None
    assert not any(b"zebra4471" in path.read_bytes() for path in tmp_path.glob("records*"))


def test_a_users_namespace_is_that_users_memory(memory):
    store = filled(memory.as_store())
    note = memory.add("Cycles to work")
    assert memory.recall("tea")[0].text.startswith("Likes green tea")
    assert "black" not in memory.get_context_for_prompt("tea refund")
    best = store.search(("memories", "ana"), query="cycling", limit=1)
    assert [(item.key, item.value) for item in best] == [(note, {"content": "Cycles to work"})]
    memory.edit("a", "Likes coffee")
    assert store.get(("memories", "ana"), "a").value == {"content": "Likes coffee"}


def test_only_indexed_fields_are_searched(memory):
    store = memory.as_store()
    store.put(("docs",), "a", {"title": "Tea", "body": "Refunds"}, index=["title"])
    store.put(("docs",), "b", {"body": "Refunds"}, index=False)
    store.put(("docs", "new"), "c", {"body": "Refunds"})
    found = store.search(("docs",), query="refund")
    assert [item.key for item in found] == ["c", "a", "b"]
    assert found[0].score > found[1].score == 0 and found[2].score is None


def test_a_value_that_is_not_data_is_refused(memory):
    with pytest.raises(InputError, match="not plain data"):
        memory.as_store().put(("docs",), "a", {"x": object()})


@pytest.mark.parametrize("asynchronous", [False, True])
def test_langmems_tools_keep_find_and_delete_a_memory(memory, asynchronous):
    langmem = pytest.importorskip("langmem")
    from langchain_core.messages import AIMessage
    from langgraph.prebuilt import ToolNode

    space = ("memories", "{user}")
    tools = [langmem.create_manage_memory_tool(space), langmem.create_search_memory_tool(space)]
    graph = StateGraph(MessagesState).add_node("tools", ToolNode(tools)).set_entry_point("tools")
    graph = graph.compile(store=memory.as_store())

    def use(name, user="ana", **args):
        given = {"messages": [AIMessage("", tool_calls=[{"name": name, "args": args, "id": "c"}])]}
        config = {"configurable": {"user": user}}
        run = (
            asyncio.run(graph.ainvoke(given, config))
            if asynchronous
            else graph.invoke(given, config)
        )
        return run["messages"][-1].text

    use("manage_memory", content="Owns a bicycle")
    id = use("manage_memory", content="Prefers oolong").split()[-1]
    assert "oolong" in use("search_memory", query="oolong", limit=1)
    assert "oolong" not in use("search_memory", "bob", query="oolong")
    assert "Prefers oolong" in memory.get_context_for_prompt("oolong")
    use("manage_memory", action="delete", id=id)
    assert [record.text for record in memory.records()] == ["Owns a bicycle"]
