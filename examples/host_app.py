"""A help desk that hands questions about the data to ttgraph: `python examples/host_app.py`."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from ttgraph import build_graph


def open_ticket(state: MessagesState) -> dict:
    return {"messages": [("ai", f"Ticket opened: {state['messages'][-1].text}")]}


def choose_desk(state: MessagesState) -> str:
    return "tickets" if "broken" in state["messages"][-1].text else "reports"


def help_desk(project: Path):
    # Pass the host's own chat model as `model` to let it write what the planner cannot.
    reports = build_graph(config=project / "ttgraph.yaml", model=None)
    host = StateGraph(MessagesState)
    host.add_node("reports", reports)
    host.add_node("tickets", open_ticket)
    host.add_conditional_edges(START, choose_desk, ["reports", "tickets"])
    return host.compile(checkpointer=InMemorySaver())


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        subprocess.run(
            [sys.executable, "-m", "ttgraph", "init", folder], capture_output=True, check=True
        )
        desk = help_desk(Path(folder))
        config = {"configurable": {"thread_id": "1", "user_id": "ana"}}
        for text in ("Revenue by country in 2024", "only the top 3", "My printer is broken"):
            result = desk.invoke({"messages": [("user", text)]}, config)
            print(f"> {text}\n\n{result['messages'][-1].text}\n")
