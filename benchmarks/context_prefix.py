"""Tokens a turn that a prefix cache cannot reuse, on LoCoMo's chats once the window is full."""

from collections import defaultdict
from itertools import takewhile
from statistics import mean

from context_policies import SYSTEM, counter_for, locomo_arguments, policies, read_locomo, turns


def fresh_tokens(before, prompt, counter):
    """The tokens of `prompt` from the first message that differs from the prompt before it."""
    pairs = zip(before, prompt, strict=False)
    same = takewhile(
        lambda pair: (pair[0].type, pair[0].text) == (pair[1].type, pair[1].text), pairs
    )
    return counter(prompt[len(list(same)) :])


def main():
    arguments = locomo_arguments(__doc__)
    counter = counter_for(arguments.tokenizer)
    fresh, sizes = defaultdict(list), defaultdict(list)
    for messages, _ in read_locomo(arguments.locomo):
        for name, fit in policies(arguments.budget, counter).items():
            before, full = [], False
            for history in turns(messages):
                prompt = fit(history)
                full = full or counter([SYSTEM, *history]) > arguments.budget
                if full:
                    fresh[name].append(fresh_tokens(before, prompt, counter))
                    sizes[name].append(counter(prompt))
                before = prompt
    peer = mean(fresh["trim_messages"])
    for name, tokens in fresh.items():
        print(
            f"{name:24} {mean(tokens):5.0f} of {mean(sizes[name]):.0f} tokens a turn, "
            f"{peer / mean(tokens):.1f} times fewer than trim_messages ({len(tokens)} turns)"
        )


if __name__ == "__main__":
    main()
