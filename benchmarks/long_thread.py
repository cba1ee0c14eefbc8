"""A thread's storage and time per turn as it grows, beside LangGraph's default message state.

python benchmarks/long_thread.py [--turns 2000]

The peer is the same graph on a checkpointer, which keeps every message in its state. Its cost is
quadratic, so it stops at --peer-turns.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from langgraph.checkpoint.memory import InMemorySaver

from ttgraph import Agent, build_graph
from ttgraph.example import write_example

QUESTIONS = (
    "revenue in June 2024",
    "by channel",
    "and July 2024?",
    "How many employees are there?",
)


def talk(ask, size, turns, marks):
    seconds = []
    for turn in range(1, turns + 1):
        started = time.process_time()
        ask(QUESTIONS[(turn - 1) % len(QUESTIONS)])
        seconds.append(time.process_time() - started)
        if turn in marks:
            # The window of history moves every 64 turns, so that many make a fair sample.
            each = statistics.mean(seconds[-64:]) * 1000
            print(f"  {turn:>5} turns: {size() / 1e6:7.2f} MB, {each:5.1f} ms of CPU a turn")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=2000)
    parser.add_argument("--peer-turns", type=int, default=200)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_example(folder)
        project = {"config": folder / "ttgraph.yaml", "model": None}
        home = folder / "home"

        def on_disk():
            return sum(path.stat().st_size for path in home.rglob("*") if path.is_file())

        print("Agent (threads, memory and logs together)")
        with Agent(**project, home=home) as agent:
            talk(lambda text: agent.ask(text, "t"), on_disk, given.turns, (200, given.turns))

        print("The graph on a checkpointer (its message channel alone)")
        saver = InMemorySaver()
        graph, config = (
            build_graph(**project, checkpointer=saver),
            {"configurable": {"thread_id": "t"}},
        )
        talk(
            lambda text: graph.invoke({"messages": [("user", text)]}, config),
            lambda: sum(len(blob[1]) for key, blob in saver.blobs.items() if key[2] == "messages"),
            given.peer_turns,
            (given.peer_turns // 2, given.peer_turns),
        )


if __name__ == "__main__":
    main()
