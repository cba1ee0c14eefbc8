"""`ttgraph ask`."""

from typing import Annotated

import typer

from ttgraph.cli import options
from ttgraph.cli.display import as_json, note, progress_bar, say_which_model, show_markdown
from ttgraph.errors import InputError


def ask(
    question: Annotated[str, typer.Argument(help="Plain words, or SQL.", show_default=False)],
    data: options.Data = None,
    semantics: options.Semantics = None,
    model: options.Model = None,
    as_of: options.AsOf = None,
    thread: options.Thread = None,
    source: options.Source = None,
    user: options.User = None,
    home: options.Home = None,
    config: options.Config = None,
    json: options.Json = False,
    explain: options.Explain = False,
    log: options.Log = None,
) -> None:
    """Answer one question. Exits with 1 if it could not be answered."""
    with options.open_agent(options.settings_given(data, semantics, model, home, config)) as agent:
        with progress_bar("Working") as progress:
            answer = agent.ask(question, thread, user, as_of, source=source, on_progress=progress)
        if explain:
            queries = {"Query": answer.query, "SQL": answer.sql}.items()
            shown = "".join(f"\n{title}\n{text}\n" for title, text in queries if text)
            note(f"{answer.trace.explain()}\n{shown}")
        say_which_model(agent)
        parts = agent.parts
        if answer.status == "failed" and not (parts.has_data(source) or parts.has_tools):
            raise InputError(answer.text if agent.model_name else "No data was given. Give --data.")
    if json:
        print(as_json(answer))
    elif answer.status == "failed":
        note(answer.text)
    else:
        show_markdown(answer.text)
    raise typer.Exit(0 if answer.status == "answered" else 1)
