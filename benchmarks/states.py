"""The state detector: how often it is right, its topic-shift F1, and its speed beside a model.

    python benchmarks/states.py DATA_FOLDER [--embedder none] [--model smollm2-1.7b]

DATA_FOLDER holds states/, crosswoz/ and tiage/. The peer is cue words with a fixed threshold on
word overlap; for speed it is the chat model, asked the same question.
"""

import argparse
import statistics
import time
from pathlib import Path

from talk import crosswoz_parts, f1, joined_tasks, labelled, read_lines, segments

from ttgraph.conversation import StateDetector
from ttgraph.conversation.cues import Cues
from ttgraph.conversation.features import overlap, parse
from ttgraph.models.embedder import DEFAULT
from ttgraph.settings.conversation import ConversationSettings

CUES = Cues(ConversationSettings())
TIMED_CASES = 10


def by_cues_and_overlap(text, history):
    message = parse(text)
    apart = overlap(message, [parse(said) for said in history[-2:]]) < 0.1
    return "topic_change" if CUES.strong(message.text) or apart else "continuation"


def report_states(cases, detectors):
    for name, detect in detectors.items():
        right = sum(detect(case["text"], case["history"]) == case["state"] for case in cases)
        print(f"states, {name}: {right} of {len(cases)} right ({right / len(cases):.1%})")


def report_shifts(title, cases, detectors):
    cases = list(cases)
    truths = [changes for _, _, changes in cases]
    for name, detect in detectors.items():
        guesses = [detect(text, history) != "continuation" for history, text, _ in cases]
        print(f"{title}, {name}: F1 {f1(truths, guesses):.3f} on {len(cases)} turns")


def report_speed(cases, embedder, model):
    from langchain_ollama import ChatOllama

    from ttgraph.conversation.judge import PROMPT

    chat = ChatOllama(model=model, temperature=0, num_predict=4)
    detector = StateDetector(embedder=embedder)
    chat.invoke("Hello")
    for text in ("Is the pool heated?", "游泳池几点开门"):
        detector.detect(text, ["What a day."])
    ours, theirs = [], []
    for case in cases[:: len(cases) // TIMED_CASES]:
        parse.cache_clear()
        started = time.perf_counter()
        detector.detect(case["text"], case["history"])
        between = time.perf_counter()
        talk = "\n".join([*case["history"], f"New message: {case['text']}"])
        chat.invoke([("system", PROMPT.read_text("utf-8")), ("user", talk)])
        ours.append(between - started)
        theirs.append(time.perf_counter() - between)
    mine, peer = statistics.fmean(ours), statistics.fmean(theirs)
    print(f"one detection: {mine * 1000:.1f} ms; {model}: {peer * 1000:.0f} ms; {peer / mine:.0f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--embedder", default=DEFAULT)
    parser.add_argument("--model", help="an Ollama model: only time the detector beside it")
    arguments = parser.parse_args()
    cases = read_lines(arguments.data / "states" / "cases.jsonl")
    if arguments.model:
        report_speed(cases, arguments.embedder, arguments.model)
        return
    detector = StateDetector(embedder=arguments.embedder)
    detectors = {
        "ttgraph": lambda text, history: detector.detect(text, history).state,
        "cues and overlap": by_cues_and_overlap,
    }
    report_states(cases, detectors)
    unseen = crosswoz_parts(arguments.data / "crosswoz")[1]
    report_shifts("CrossWOZ, not fitted on", labelled(unseen, ["user"]), detectors)
    tasks = joined_tasks(segments("tasks.unseen.en.txt"), 40)
    report_shifts("English tasks, not fitted on", labelled(tasks), detectors)
    report_shifts("TIAGE dev", labelled(read_lines(arguments.data / "tiage/dev.jsonl")), detectors)


if __name__ == "__main__":
    main()
