"""Write the reference pages from the program: `python docs/generate.py`."""

import json
import textwrap
from pathlib import Path

import typer.main
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from ttgraph import Settings
from ttgraph.cli.app import app

REPOSITORY = Path(__file__).parent.parent

SETTINGS_INTRODUCTION = """\
# Settings

A setting comes from an argument, else a `TTGRAPH_*` variable, else `ttgraph.yaml` in the current
folder. A command that is given a template but no data also looks for that file beside the template.
A name that does not exist is an error. The file's format is version 1.

| where | how `source.max_rows` is written |
|---|---|
| argument | `Agent(source={"max_rows": 500})`, or `Agent(settings=Settings(...))` |
| variable | `TTGRAPH_SOURCE__MAX_ROWS=500` |
| file | `source: {max_rows: 500}` |

Keep a URL that holds a password in a variable, such as `TTGRAPH_DATA`, and out of the file.
[configs/](../configs) has ready files. This page is written by `docs/generate.py`.
"""

COMMANDS_INTRODUCTION = """\
# Commands

Results go to standard output; progress, summaries and logs go to standard error.

| exit code | means |
|---|---|
| 0 | all was done |
| 1 | something failed; a report is still written, with a mark at each gap |
| 2 | bad usage or input |
| 130 | stopped by Ctrl-C |

This page is written by `docs/generate.py`.
"""


def _entries(model, prefix=""):
    """Each setting's dotted name, default and description."""
    for name, field in model.model_fields.items():
        default = field.get_default(call_default_factory=True)
        if isinstance(default, BaseModel) and not field.description:
            yield from _entries(type(default), f"{prefix}{name}.")
        else:
            value = json.dumps(to_jsonable_python(default), ensure_ascii=False)
            yield prefix + name, value, " ".join((field.description or "").split())


def _cell(text):
    return text.replace("|", "\\|")


def settings_page():
    lines, group = [SETTINGS_INTRODUCTION.rstrip()], None
    for name, default, description in _entries(Settings):
        if group != (group := name.split(".")[0] if "." in name else "General"):
            lines += ["", f"## {group}", "", "| setting | default | meaning |", "|---|---|---|"]
        shown = (
            "see [defaults.yaml](../configs/defaults.yaml)" if len(default) > 60 else f"`{default}`"
        )
        lines.append(f"| `{name}` | {_cell(shown)} | {_cell(description)} |")
    return "\n".join(lines) + "\n"


def defaults_file():
    lines = ["# Every setting with its default. Copy the ones you change into ttgraph.yaml."]
    path = []
    for name, default, description in _entries(Settings):
        *groups, last = name.split(".")
        for depth, group in enumerate(groups):
            if path[: depth + 1] != groups[: depth + 1]:
                lines += [""] * (not depth) + [f"{'  ' * depth}{group}:"]
        path, indent = groups, "  " * len(groups)
        lines += textwrap.wrap(
            description, 100, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# "
        )
        # `model: null` would mean no model, so what is unset stays a comment.
        lines.append(f"{indent}# {last}:" if default == "null" else f"{indent}{last}: {default}")
    return "\n".join(lines) + "\n"


def _command_sections(command, name):
    if name != "ttgraph":
        arguments = [p.name.upper() for p in command.params if p.param_type_name == "argument"]
        yield from ("", f"## `{' '.join([name, *arguments])}`", "", " ".join(command.help.split()))
        options = [p for p in command.params if p.param_type_name == "option" and not p.hidden]
        if options:
            yield from ("", "| option | meaning |", "|---|---|")
        for option in options:
            usage = " ".join([", ".join(option.opts), option.metavar or ""]).strip()
            yield f"| `{_cell(usage)}` | {_cell(option.help or '')} |"
    for inner_name, inner in getattr(command, "commands", {}).items():
        yield from _command_sections(inner, f"{name} {inner_name}")


def commands_page():
    sections = _command_sections(typer.main.get_command(app), "ttgraph")
    return COMMANDS_INTRODUCTION + "\n".join(sections) + "\n"


def generated():
    return {
        REPOSITORY / "docs" / "settings.md": settings_page(),
        REPOSITORY / "docs" / "commands.md": commands_page(),
        REPOSITORY / "configs" / "defaults.yaml": defaults_file(),
    }


if __name__ == "__main__":
    for file, text in generated().items():
        file.write_text(text, encoding="utf-8")
