"""The share of a LoCoMo question's evidence turns that are in the prompt, word for word."""

from collections import defaultdict
from statistics import mean

from context_policies import counter_for, locomo_arguments, policies, read_locomo, turns
from langchain_core.messages import HumanMessage


def main():
    arguments = locomo_arguments(__doc__)
    counter = counter_for(arguments.tokenizer)
    shares, sizes = defaultdict(list), defaultdict(list)
    for messages, questions in read_locomo(arguments.locomo):
        fitters = policies(arguments.budget, counter)
        for history in turns(messages):
            fitters["SummarizationMiddleware"](history)
        for name, fit in fitters.items():
            found = []
            for question, evidence in questions:
                prompt = fit([*messages, HumanMessage(question)])
                text = "\n".join(message.text for message in prompt)
                found.append(mean(turn in text for turn in evidence))
                sizes[name].append(counter(prompt))
            shares[name].append(found)
    for name, chats in shares.items():
        pooled = [share for chat in chats for share in chat]
        each = " ".join(f"{mean(chat):.2f}" for chat in chats)
        print(f"{name:24} {mean(pooled):.3f} of the evidence, {len(pooled)} questions")
        print(f"  by chat {each}; prompts of {mean(sizes[name]):.0f}, at most {max(sizes[name])}")


if __name__ == "__main__":
    main()
