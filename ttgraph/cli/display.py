"""How results look in a terminal and in JSON."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ttgraph.graph import Agent, Answer, Checked, Learned, Progress, Report

# A value from the data must not move the cursor or change the terminal's title.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def note(text: str) -> None:
    """Tell the user something that is not the result."""
    print(printable(text), file=sys.stderr)


def show_markdown(text: str) -> None:
    if not sys.stdout.isatty():
        print(printable(text))
        return
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(printable(text), hyperlinks=False))


def say_which_model(agent: "Agent") -> None:
    """Name a model that no one chose, once it has been used or missed."""
    if agent.settings.model is None and agent.parts.has_looked_for_model:
        if agent.model_name:
            note(f"Model: {agent.model_name}, found in the local Ollama. Choose with --model.")
        else:
            note("Model: none, as no local Ollama has one.")


def as_json(result: "Answer | Report | Learned | Checked") -> str:
    from ttgraph.graph import public_data

    return json.dumps(public_data(result), ensure_ascii=False, indent=2)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[["Progress"], None] | None]:
    """A bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)

        def advance(step: "Progress") -> None:
            if step.total is not None:
                bar.update(task, completed=step.done, total=step.total)
            elif step.stage == "placeholder":
                bar.advance(task)
            elif step.stage != "token":
                bar.update(task, description=f"{title}: {step.stage}")

        yield advance
