"""The CPU time to fit a history of 10,000 messages, against one of 1,000."""

import argparse
import random
import time
from statistics import median

from context_policies import counter_for, policies
from langchain_core.messages import AIMessage, HumanMessage

WORDS = [
    f"{a}{b}{c}n" for a in "bdfgklmprst" for b in ("ar", "el", "im", "ot", "ub") for c in "aeiou"
]


def chat(size, seed):
    chance = random.Random(seed)
    kinds = (HumanMessage, AIMessage)
    return [
        kinds[i % 2](" ".join(chance.choices(WORDS, k=25 if i < size else 4)))
        for i in range(size + 1)
    ]


def seconds(fit, history):
    start = time.process_time()
    fit(history)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--budget", type=int, default=2000)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    counter = counter_for(None)
    for name in policies(arguments.budget, counter):
        policies(arguments.budget, counter)[name](chat(200, "warm"))
        times = {}
        for repeat in range(arguments.repeats):
            for size in (1000, 10_000):
                history = chat(size, f"{name} {size} {repeat}")
                for call in ("first sight", "seen before"):
                    fit = policies(arguments.budget, counter)[name]
                    times.setdefault((call, size), []).append(seconds(fit, history))
        for call in ("first sight", "seen before"):
            small, large = median(times[call, 1000]), median(times[call, 10_000])
            took = f"{small * 1000:.1f} ms, {large * 1000:.1f} ms"
            print(f"{name:24} {call}: {took}, {large / small:.1f} times")


if __name__ == "__main__":
    main()
