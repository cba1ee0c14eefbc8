"""Fit the state detector's last layer and write its weights into the package.

    python benchmarks/fit_states.py CROSSWOZ_FOLDER TIAGE_FOLDER

It fits on the talk in cases/ (model-written), the first 70% of CrossWOZ's dev dialogues and a
part of TIAGE's training set. states.py measures on the rest.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from talk import assistant_talk, crosswoz_parts, joined_tasks, labelled, read_lines, segments

from ttgraph.conversation import shift
from ttgraph.conversation.cues import Cues
from ttgraph.conversation.features import WINDOW, parse
from ttgraph.conversation.meaning import Meaning
from ttgraph.models.embedder import DEFAULT
from ttgraph.settings.conversation import ConversationSettings

LEAST_CASES = 3
LEAST_WEIGHT = 0.05
CREDIT = (
    "Fitted by benchmarks/fit_states.py on model-written talk, CrossWOZ (Zhu et al., 2020, "
    "Apache-2.0) and TIAGE (Xie et al., 2021, MIT)."
)


def kinds_of_talk(crosswoz, tiage):
    """Each kind's cases with their weight. Open chat is a poor guide to talk with an assistant."""
    yield assistant_talk(segments("talk.en.txt"), "en"), 1.0
    yield assistant_talk(segments("talk.zh.txt"), "zh"), 1.0
    yield labelled(joined_tasks(segments("tasks.en.txt"), 60)), 0.4
    yield labelled(crosswoz_parts(crosswoz)[0], ["user"]), 0.5
    yield labelled(read_lines(tiage / "train.jsonl")[:100]), 0.1


def examples(kinds, meaning):
    cues = Cues(ConversationSettings())
    for cases, weight in kinds:
        for history, text, changes in cases:
            history = history[-WINDOW:]
            message, earlier = parse(text), [parse(said) for said in history]
            cue = bool(cues.soft(message.text) or cues.strong(message.text))
            closeness = meaning.closeness(text, history)
            yield shift.evidence(message, earlier, closeness, cue), changes, weight
            if closeness:
                yield shift.evidence(message, earlier, None, cue), changes, weight / 2


def fit(rows):
    inputs, truths, weights = zip(*rows, strict=True)
    counts = Counter(name for row in inputs for name in row)
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(
        {name: value for name, value in row.items() if counts[name] >= LEAST_CASES}
        for row in inputs
    )
    model = LogisticRegression(max_iter=1000).fit(matrix, truths, sample_weight=weights)
    found = {"bias": round(model.intercept_[0], 3)}
    for name, weight in zip(vectoriser.feature_names_, model.coef_[0], strict=True):
        if abs(weight) >= LEAST_WEIGHT or not name.startswith("gram:"):
            found[name] = round(weight, 3)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("crosswoz", type=Path)
    parser.add_argument("tiage", type=Path)
    arguments = parser.parse_args()
    meaning = Meaning(DEFAULT)
    if meaning.embedder is None:
        parser.error("the default embedder is needed")
    weights = fit(examples(kinds_of_talk(arguments.crosswoz, arguments.tiage), meaning))
    content = {"credit": CREDIT, "weights": weights}
    shift.WEIGHTS.write_text(json.dumps(content, ensure_ascii=False, indent=0) + "\n", "utf-8")
    print(f"{len(weights)} weights in {shift.WEIGHTS}")


if __name__ == "__main__":
    main()
