"""A small model on the Chinook questions: the plain prompt, the model rung alone, and the ladder.

    python benchmarks/model_rung.py CHINOOK_FOLDER --model smollm2-1.7b --replies replies.jsonl

A pass over 60 questions takes up to an hour on a CPU. With --replies, each reply
and its time are kept by the exact request, so that a run can be resumed or repeated with no model.
Times are the model's recorded time plus this run's own.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from datetime import date
from pathlib import Path

import plain_prompt
from replies import NotKept, Replies
from report_case import PLACEHOLDERS
from scoring import gold_rows, is_right

from ttgraph import Agent
from ttgraph.context import Scope
from ttgraph.errors import QueryError
from ttgraph.models.chat import open_model
from ttgraph.plans.binding import bind
from ttgraph.plans.query import Declined, Occasion
from ttgraph.queries.ladder import Ladder
from ttgraph.queries.model.attempt import Attempt
from ttgraph.reading.request import Request
from ttgraph.semantics.definitions_file import load_definitions
from ttgraph.settings.llm import LlmSettings
from ttgraph.settings.source import SourceSettings
from ttgraph.settings.sql import SqlSettings
from ttgraph.sources import open_source

OCCASION = Occasion(date(2026, 1, 15))
PARTS = ("plain", "planner", "ladder", "rung", "first-run")


class Bench:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.arguments, self.scratch = arguments, scratch
        self.database = arguments.chinook / "chinook.sqlite"
        self.semantics = arguments.chinook / "semantics.yaml"
        self.source = open_source(str(self.database), SourceSettings(), scratch)
        definitions = load_definitions(self.semantics, self.source.catalog, "sqlite")
        self.settings = {"repairs": {"medium": arguments.repairs}}
        self.ladder = Ladder(self.source, definitions, SqlSettings(**self.settings))
        self.replies = Replies(arguments.replies, only_kept=arguments.only_kept)
        # A loaded machine may take minutes over the first prompt.
        llm = LlmSettings(timeout=900, reply_tokens=256)
        self.model = self.replies.serve(open_model(arguments.model, llm, scratch))
        self.instructions = plain_prompt.instructions(self.database, self.semantics)

    def plain(self, question: str):
        sql = plain_prompt.write_sql(
            self.arguments.model, self.instructions, question, self.replies
        )
        return Declined("It declined.") if sql is None else (sql, {})

    def planner(self, question: str):
        return self._bound(self.ladder.resolve([Request("q", question)], OCCASION)["q"])

    def whole(self, question: str):
        planned = self.planner(question)
        open_to_model = isinstance(planned, Declined) and not planned.final
        return self.rung(question) if open_to_model else planned

    def rung(self, question: str):
        attempts, scope = [], Scope.root(self.model)
        while True:
            scope = scope.child("sql")
            outcome = self.ladder.ask_model(Request("q", question), [], OCCASION, scope, attempts)
            if not isinstance(outcome, Attempt):
                return self._bound(outcome)
            attempts.append(outcome)

    def _bound(self, outcome):
        if isinstance(outcome, Declined):
            return outcome
        return outcome.sql, bind(outcome, OCCASION, {})

    def score(self, name: str, answer, rows: list[dict]) -> None:
        tally, start, calls = Counter(), self._clock(), self.replies.calls
        for row in rows:
            try:
                verdict, detail = self._judge(answer(row["question"]), row)
            except NotKept:
                continue
            tally[verdict] += 1
            tally["answerable" if row["gold"] else f"unanswerable {verdict}"] += 1
            tally["asked"] += 1
            if self.arguments.verbose:
                print(f"{verdict} {row['id']} {row['question']}\n  {detail}", flush=True)
        given = tally["right"] + tally["wrong"]
        print(
            f"{name}: {tally['right']} of {tally['answerable']} answerable right "
            f"({tally['right'] / max(tally['answerable'], 1):.0%}), {tally['wrong']} wrong "
            f"(precision {tally['right'] / max(given, 1):.0%}); "
            f"{tally['unanswerable wrong']} of {tally['asked'] - tally['answerable']} unanswerable "
            f"answered; {self.replies.calls - calls} model calls, {self._clock() - start:.0f} s",
            flush=True,
        )

    def _judge(self, outcome, row: dict) -> tuple[str, str]:
        if isinstance(outcome, Declined):
            return "gap", outcome.reason
        try:
            rows = self.source.run(*outcome).rows
        except QueryError as error:
            return "gap", str(error)
        right = is_right(rows, gold_rows(self.database, row["gold"]))
        return "right" if right else "wrong", " ".join(outcome[0].split())

    def first_run(self, name: str, wordings: list[str], period: str | None = None) -> None:
        """A report of plain-word placeholders with no lock file, beside as many plain prompts."""
        lines = [f"{{{{ {words} }}}}" for words in wordings]
        template = self.scratch / f"{name}.md"
        template.write_text("\n\n".join(["# Sales review", *lines]), "utf-8")
        start = self._clock()
        with Agent(
            data=self.database,
            semantics=self.semantics,
            model=self.model,
            home=self.scratch / name,
            sql=self.settings,
        ) as agent:
            report = agent.report(template, self.scratch / "first.html", period)
        ours, start = self._clock() - start, self._clock()
        asked = wordings[:: self.arguments.every]
        for words in asked:
            self.plain(f"{words} in {period}" if period else words)
        theirs = (self._clock() - start) * len(wordings) / len(asked)
        sources = Counter(each.source or "gap" for each in report.placeholders)
        print(
            f"{name}: {ours:.1f} s ({dict(sources)}, {report.model_calls} model calls); plain "
            f"prompt: {theirs:.0f} s ({len(asked)} of them timed); {theirs / ours:.1f} times faster"
        )

    def _clock(self) -> float:
        return time.perf_counter() - self.replies.waited_seconds + self.replies.model_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chinook", type=Path)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repairs", type=int, default=SqlSettings().repairs.medium)
    parser.add_argument("--every", type=int, default=1, help="take every nth question")
    parser.add_argument("--skip", type=int, default=0, help="leave out the first questions")
    parser.add_argument("--replies", type=Path, help="a file that keeps the model's replies")
    parser.add_argument("--only-kept", action="store_true", help="skip what --replies lacks")
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    lines = (arguments.chinook / "questions.jsonl").read_text("utf-8").splitlines()
    every = list(map(json.loads, lines))
    rows = every[arguments.skip :: arguments.every]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments, Path(scratch))
        ways = {
            "plain": bench.plain,
            "planner": bench.planner,
            "ladder": bench.whole,
            "rung": bench.rung,
        }
        for part in arguments.parts:
            if part in ways:
                bench.score(part, ways[part], rows)
            else:
                bench.first_run("30 questions", [row["question"] for row in every[:30]])
                bench.first_run("the report", [words for _, words, _ in PLACEHOLDERS], "2024")


if __name__ == "__main__":
    main()
