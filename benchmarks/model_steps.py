"""What each of a model's steps adds, on requests that the reader declines.

    python benchmarks/model_steps.py --model smollm3 --replies replies.jsonl

A step that --steps leaves out gets a refusal. With --replies, each reply and its time are kept by
the exact prompt, so that a run can be resumed, or repeated with no model.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from replies import NotKept, Replies
from scoring import is_right

from ttgraph import Agent
from ttgraph.example import write_example
from ttgraph.models import Reply, open_model
from ttgraph.queries.model.prompt import texts
from ttgraph.queries.model.reply import REFUSAL
from ttgraph.settings.llm import LlmSettings

CASES = Path(__file__).parent / "cases" / "model_steps.txt"
STEPS = ("choose", "metrics", "sql")
AS_OF = "2025-07-01"


def step_of(prompt: str) -> str:
    starts = {"choose": texts()["choosing"], "metrics": texts()["over_metrics"]}
    return next((step for step, text in starts.items() if prompt.startswith(text[:40])), "sql")


def recording(model, replies: Replies, steps: list[str], calls: list[tuple[str, str, float]]):
    """Make `model` note each call's step, reply and time in `calls`."""
    kept_call = replies.serve(model).call

    def call(messages, **options):
        step, before = step_of(messages[0].text), replies.model_seconds
        if step not in steps:
            return Reply(REFUSAL)
        reply = kept_call(messages, **options)
        calls.append((step, " ".join(reply.text.split()), replies.model_seconds - before))
        return reply

    model.call = call
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm3")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--skip", type=int, default=0, help="leave out the first cases")
    parser.add_argument("--replies", type=Path, help="a file that keeps the model's replies")
    parser.add_argument("--only-kept", action="store_true", help="skip what --replies lacks")
    arguments = parser.parse_args()
    lines = [line for line in CASES.read_text("utf-8").splitlines() if not line.startswith("#")]
    verdicts, seconds, calls = Counter(), defaultdict(list), []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_example(folder)
        model = open_model(arguments.model, LlmSettings(timeout=1800, reply_tokens=256), folder)
        replies = Replies(arguments.replies, only_kept=arguments.only_kept)
        model = recording(model, replies, arguments.steps, calls)
        shop = {"data": folder / "shop.sqlite", "semantics": folder / "semantics.yaml"}
        shop |= {"home": folder / "home"}
        with Agent(model=None, **shop) as alone, Agent(model=model, **shop) as agent:
            for number, line in enumerate(lines[arguments.skip :]):
                request, _, gold = (part.strip() for part in line.partition("|"))
                golds = [alone.ask(sql, as_of=AS_OF).rows for sql in gold.split(";;") if sql]
                template = folder / f"{number}.md"
                template.write_text(f"{{{{ {request} }}}}", "utf-8")
                calls.clear()
                try:
                    [found] = agent.review(template, as_of=AS_OF).placeholders
                except NotKept:
                    continue
                verdict = "gap" if golds else "rightly a gap"
                if found.status == "answered":
                    verdict = "right" if is_right(found.rows, golds) else "wrong"
                verdicts[calls[-1][0] if calls else "no call", verdict] += 1
                for step, _, time in calls:
                    seconds[step].append(time)
                print(
                    f"{verdict}: {request}",
                    *(f"  {step}: {text}" for step, text, _ in calls),
                    sep="\n",
                    flush=True,
                )
    for (step, verdict), count in sorted(verdicts.items()):
        print(f"ended at {step}: {count} {verdict}")
    for step, times in seconds.items():
        print(f"{step}: {len(times)} calls, {sum(times) / len(times):.0f} s each")


if __name__ == "__main__":
    main()
