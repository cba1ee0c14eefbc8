"""Prompts down a tree of frames, with the depth rules on and off.

A thread of questions to the example shop gives the history. Then a stage calls itself, and at each
level builds one prompt, with or without first asking the data a question of its own. No prompt
is sent, and tokens are ttgraph's estimate. "Off" moves `shallow_depth` below the tree.
"""

import argparse
from itertools import cycle, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

from langchain_core.language_models import FakeListChatModel

from ttgraph import Agent, Stage
from ttgraph.context import Component
from ttgraph.example import write_example

QUESTIONS = [
    f"{metric} by {group} in 2024"
    for metric, group in product(
        ["revenue", "units", "gross profit", "order count"],
        ["country", "category", "channel", "quarter"],
    )
]


def task(level):
    return f"In one sentence, say what stands out at level {level} of this review."


def reviewing(depth, gathers):
    def review(work):
        level = int(work.request)
        if gathers:
            work.ask(QUESTIONS[-level % len(QUESTIONS)].replace("2024", "2025"))
        work.scope.assemble(
            [Component.instructions("You review a shop's figures."), Component.task(task(level))]
        )
        return work.ask(f"probe: {level + 1}") if level < depth else "Done."

    return Stage("probe", review)


def prompts(folder, arguments, gathers, **rules):
    with (
        TemporaryDirectory() as home,
        Agent(
            config=Path(folder, "ttgraph.yaml"),
            model=FakeListChatModel(responses=[""]),
            home=home,
            stages=[reviewing(arguments.depth, gathers)],
            llm={"window": arguments.window},
            memory={"embedder": "none"},
            context=rules,
        ) as agent,
    ):
        for question in islice(cycle(QUESTIONS), arguments.messages // 2):
            assert agent.ask(question, "t").source == "planner"
        return agent.ask("probe: 1", "t").trace.prompts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=8)
    parser.add_argument("--messages", type=int, default=30)
    parser.add_argument("--window", type=int, default=2048)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        write_example(Path(folder))
        for gathers in (True, False):
            on = prompts(folder, arguments, gathers)
            off = prompts(folder, arguments, gathers, shallow_depth=arguments.depth)
            good = sum(p["tokens"] <= p["budget"] and task(p["depth"]) in p["prompt"] for p in on)
            sizes = [[prompt["tokens"] for prompt in run] for run in (on, off)]
            print("With a result at each level:" if gathers else "With history alone:")
            print(f"  {good} of {arguments.depth} prompts fit and hold their task")
            print(f"  on  {sizes[0]}\n  off {sizes[1]}")
            whole, deep = (sum(sizes[0][start:]) / sum(sizes[1][start:]) for start in (0, 3))
            print(f"  tokens, on over off: {whole:.2f} in all, {deep:.2f} below depth 3")


if __name__ == "__main__":
    main()
