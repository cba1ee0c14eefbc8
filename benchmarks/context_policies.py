"""What the context benchmarks share: LoCoMo as chats, and the three ways to fit a history."""

import argparse
import json
import re
from itertools import count
from pathlib import Path

from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, trim_messages
from langchain_core.messages.utils import count_tokens_approximately

from ttgraph.context import fit_messages
from ttgraph.models.chat import open_model

SYSTEM = SystemMessage("You are a helpful assistant. Answer from the conversation.")


def locomo_arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("locomo", help="the folder with LoCoMo's conversations.json")
    parser.add_argument("--budget", type=int, default=2000)
    parser.add_argument("--tokenizer", help="an Ollama model; unset, characters divided by 4")
    return parser.parse_args()


def read_locomo(folder):
    """Each chat as (messages, questions); a question is its text and its evidence turns' texts."""
    chats = []
    for sample in json.loads((Path(folder) / "conversations.json").read_text()):
        talk, messages, texts = sample["conversation"], [], {}
        for name in (name for name in talk if re.fullmatch(r"session_\d+", name)):
            for turn in talk[name]:
                caption = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
                text = texts[turn["dia_id"]] = f"{turn['speaker']}: {turn['text']}{caption}"
                kind = HumanMessage if turn["speaker"] == talk["speaker_a"] else AIMessage
                messages.append(kind(text))
        questions = []
        for item in sample["qa"]:
            ids = re.findall(r"D\d+:\d+", " ".join(item["evidence"]))
            if item["category"] <= 4 and (evidence := [texts[i] for i in ids if i in texts]):
                questions.append((item["question"], evidence))
        chats.append((messages, questions))
    return chats


def counter_for(model):
    """Counts with an Ollama model's tokenizer, or with LangChain's approximation for None."""
    if model is None:
        return count_tokens_approximately
    opened = open_model(model)
    return lambda messages: sum(map(opened.count_message, messages))


def policies(budget, counter, summariser=None):
    """Fresh functions by name, each from a growing history to the prompt for its last message."""
    return {
        "fit_messages": lambda history: fit_messages([SYSTEM, *history], budget, counter),
        "trim_messages": lambda history: trim_messages(
            [SYSTEM, *history],
            max_tokens=budget,
            token_counter=counter,
            include_system=True,
            start_on="human",
        ),
        "SummarizationMiddleware": Summarising(budget, counter, summariser),
    }


class Summarising:
    """The middleware as an agent runs it: its summary replaces the old messages for good.

    With no model, each summary is 100 stand-in words, so its own prompts cost nothing here.
    """

    def __init__(self, budget, counter, model):
        stand_in = (f"Summary {number}:" + " word" * 100 for number in count())
        self._middleware = SummarizationMiddleware(
            model or GenericFakeChatModel(messages=stand_in),
            trigger=("tokens", budget - counter([SYSTEM])),
            token_counter=counter,
        )
        self._kept, self._seen = [], 0

    def __call__(self, history):
        self._kept += [message.model_copy() for message in history[self._seen : -1]]
        self._seen = len(history) - 1
        messages = [*self._kept, history[-1].model_copy()]
        if update := self._middleware.before_model({"messages": messages}, None):
            messages = update["messages"][1:]
        self._kept = messages[:-1]
        return [SYSTEM, *messages]


def turns(messages):
    """The history as it stands at each of the user's messages."""
    return [messages[: i + 1] for i, m in enumerate(messages) if isinstance(m, HumanMessage)]
