"""`ttgraph chat`."""

import sys
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING

from ttgraph.cli import options
from ttgraph.cli.display import note, printable, show_markdown
from ttgraph.errors import TTGraphError
from ttgraph.login import login_name

if TYPE_CHECKING:
    from ttgraph.graph import Agent, Answer, Progress

_HELP = "/sql shows the last query, /explain its frames and prompts, /approve keeps it, /quit ends."
_RECAP_MESSAGES = 4


def chat(
    data: options.Data = None,
    semantics: options.Semantics = None,
    model: options.Model = None,
    thread: options.Thread = None,
    as_of: options.AsOf = None,
    source: options.Source = None,
    user: options.User = None,
    home: options.Home = None,
    config: options.Config = None,
    explain: options.Explain = False,
    log: options.Log = None,
) -> None:
    """Ask questions and follow-ups. Name an earlier --thread to go on with it."""
    with options.open_agent(options.settings_given(data, semantics, model, home, config)) as agent:
        thread = thread or f"chat-{datetime.now():%Y%m%d-%H%M%S}"
        _greet(agent, thread, user)
        answer = None
        while (line := _next_line()) not in (None, "/quit", "/exit"):
            try:
                if line and line.startswith("/"):
                    _command(line, answer, agent, user)
                elif line:
                    stream = _Stream()
                    answer = agent.ask(line, thread, user, as_of, source=source, on_progress=stream)
                    stream.finish(answer.text)
                    if explain:
                        note(answer.trace.explain())
            except TTGraphError as error:
                note(f"Error: {error}")


class _Stream:
    """Prints a reply's tokens and a tool loop's steps as they come."""

    def __init__(self) -> None:
        self._shown = ""

    def __call__(self, step: "Progress") -> None:
        if step.stage == "token":
            self._shown += step.text
            print(printable(step.text), end="", flush=True)
        elif step.stage == "tool":
            note(f"… {step.text}")

    def finish(self, text: str) -> None:
        if self._shown:
            print()
        if self._shown.strip() != text.strip():
            show_markdown(text)
        print(flush=True)


def _greet(agent: "Agent", thread: str, user: str | None) -> None:
    note(f"Model: {agent.model_name or 'none'}. Resume with `ttgraph chat --thread {thread}`.")
    note(_HELP)
    for message in agent.history(thread, user)[-_RECAP_MESSAGES:]:
        note(f"> {message.text}" if message.type == "human" else f"{message.text}\n")


def _next_line() -> str | None:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` editing and history)
    try:
        return input("> " if sys.stdin.isatty() else "").strip()
    except EOFError:
        return None


def _command(line: str, answer: "Answer | None", agent: "Agent", user: str | None) -> None:
    if line not in ("/sql", "/explain", "/approve"):
        note(_HELP)
    elif answer is None:
        note("Ask something first.")
    elif line == "/sql":
        queries = "\n\n".join(filter(None, [answer.query, answer.sql]))
        print(printable(queries or "The last answer had no query."))
    elif line == "/explain":
        print(printable(answer.trace.explain()))
    else:
        agent.approve(answer, by=user or login_name())
        note("Approved.")
