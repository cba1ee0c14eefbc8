"""Our count of a prompt beside Ollama's own, and beside the estimates that need no tokenizer."""

import argparse

from langchain_core.messages import HumanMessage, SystemMessage
from langchain_core.messages.utils import count_tokens_approximately
from langchain_ollama import ChatOllama

from ttgraph.models.chat import open_model
from ttgraph.models.tokens import estimate_messages

TEXTS = {
    "English": "The northern shops didn't reach last year's sales, although tea did well. " * 8,
    "Chinese": "华东地区六月的销售额比去年同期增长，請說明主要原因和下個月的計劃。" * 4,
    "SQL": "SELECT c.name, SUM(o.total) AS spent\nFROM orders o JOIN customers c ON c.id = o.cid;\n"
    * 6,
    "digits": " ".join(f"{number**5:,} {number / 7:.4f}" for number in range(40, 55)),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-135m")
    name = parser.parse_args().model
    model = open_model(name)
    server = ChatOllama(model=name, num_ctx=model.window, num_predict=1)
    print(f"{'':8} {'Ollama':>8} {'ours':>8} {'estimate':>9} {'LangChain':>10}")
    for kind, text in TEXTS.items():
        messages = [SystemMessage("Be brief."), HumanMessage(text)]
        actual = server.invoke(messages).usage_metadata["input_tokens"]
        guesses = f"{estimate_messages(messages):9} {count_tokens_approximately(messages):10}"
        print(f"{kind:8} {actual:8} {model.count(messages):8} {guesses}")


if __name__ == "__main__":
    main()
