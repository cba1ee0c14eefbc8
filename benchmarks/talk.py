"""Conversations as cases for the state detector: (history, text, whether the subject changes)."""

import json
import random
from itertools import cycle, islice
from pathlib import Path

CASES = Path(__file__).parent / "cases"

# What people put before a new request, and before a follow-up as well.
OPENERS = {
    "en": [
        "Thanks. ",
        "Great. ",
        "OK. ",
        "Got it, ",
        "Also, ",
        "Anyway, ",
        "One more thing: ",
        "Now ",
    ],
    "zh": ["好的，", "谢谢。", "明白了，", "行，", "对了，", "还有，", "不过", "先这样，", "嗯，"],
}


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines() if line]


def segments(name):
    """Each line of a file in cases/, as (subject, turns); a turn is a list of alternatives."""
    found = []
    for line in (CASES / name).read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            subject, _, turns = line.partition(": ")
            found.append((subject, [turn.split(" / ") for turn in turns.split(" | ")]))
    return found


def labelled(dialogues, roles=("user", "assistant")):
    """Every turn but the first of TIAGE or CrossWOZ dialogues, with the turns before it."""
    for dialogue in dialogues:
        texts = [turn["text"] for turn in dialogue["turns"]]
        for index, turn in enumerate(dialogue["turns"]):
            if index and turn["role"] in roles:
                yield texts[:index], turn["text"], turn["shift"]


def assistant_talk(lines, language, seed=0, changes=6):
    """The users' follow-ups in `lines`, and each opening after talk on other subjects."""
    chance = random.Random(seed)

    def opened(text, share):
        return chance.choice(OPENERS[language]) + text if chance.random() < share else text

    for subject, turns in lines:
        for index in range(1, len(turns)):
            history = [turn[0] for turn in turns[:index]]
            for text in turns[index]:
                yield history, opened(text, 0.1 if index % 2 == 0 else 0), False
        others = [other for name, other in lines if name != subject and len(other) > 1]
        count = changes if len(turns) > 1 else 3 * len(turns[0])
        for opening in islice(cycle(turns[0]), count if subject != "hello" else 0):
            other = chance.choice(others)
            length = chance.choice([2, 2, 4])
            yield [turn[0] for turn in other[:length]], opened(opening, 0.25), True


def joined_tasks(lines, count, seed=0):
    """Dialogues of several service tasks in a row, in the form that `labelled` reads."""
    chance = random.Random(seed)
    for _ in range(count):
        turns, last = [], None
        for subject, task in chance.sample(lines, 4):
            if subject == last:
                continue
            last = subject
            # People often go on to the next task with no goodbye.
            length = len(task) - (2 if chance.random() < 0.35 else 0)
            for index, choices in enumerate(task[:length]):
                role = "assistant" if index % 2 else "user"
                turns.append({"role": role, "text": chance.choice(choices), "shift": index == 0})
        yield {"turns": turns}


def f1(truths, guesses):
    hits = sum(truth and guess for truth, guess in zip(truths, guesses, strict=True))
    return 2 * hits / max(sum(truths) + sum(guesses), 1)


def crosswoz_parts(folder):
    """The dialogues that the weights are fitted on, and those that they are not."""
    dialogues = read_lines(folder / "dev.jsonl")
    cut = len(dialogues) * 7 // 10
    return dialogues[:cut], dialogues[cut:]
