"""The time that Ollama spends reading prompts, over 30 turns of a chat once the window is full.

Each policy has the server's prefix cache to itself for its run, so nothing else may use the model.
"""

import argparse
from statistics import mean

from context_policies import SYSTEM, counter_for, policies, read_locomo, turns
from langchain_core.callbacks import BaseCallbackHandler
from langchain_ollama import ChatOllama


class Reading(BaseCallbackHandler):
    """Adds up the server's own figure for the time it took to read each prompt."""

    seconds = 0.0

    def on_llm_end(self, response, **_):
        self.seconds += response.generations[0][0].generation_info["prompt_eval_duration"] / 1e9


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", help="the folder with LoCoMo's conversations.json")
    parser.add_argument("--model", default="smollm2-135m")
    parser.add_argument("--budget", type=int, default=2000)
    parser.add_argument("--turns", type=int, default=30)
    parser.add_argument("--chat", type=int, default=0, help="which of the conversations")
    arguments = parser.parse_args()
    reading, counter = Reading(), counter_for(arguments.model)
    options = {"model": arguments.model, "num_ctx": 4096, "temperature": 0, "callbacks": [reading]}
    answerer, summariser = (ChatOllama(**options, num_predict=size) for size in (1, 100))
    histories = turns(read_locomo(arguments.locomo)[arguments.chat][0])
    full = next(i for i, h in enumerate(histories) if counter([SYSTEM, *h]) > arguments.budget)
    seconds = {}
    for name, fit in policies(arguments.budget, counter, summariser).items():
        answerer.invoke(fit(histories[full - 1]))
        reading.seconds, sizes = 0.0, []
        for history in histories[full : full + arguments.turns]:
            sizes.append(answerer.invoke(fit(history)).usage_metadata["input_tokens"])
        seconds[name] = reading.seconds
        print(
            f"{name:24} {reading.seconds:6.1f} s, prompts of {mean(sizes):.0f} tokens", flush=True
        )
    print(f"{seconds['trim_messages'] / seconds['fit_messages']:.1f} times less than trim_messages")


if __name__ == "__main__":
    main()
