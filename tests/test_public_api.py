"""A release must keep all that is listed in `public_api.txt`. New lines may be added to it."""

import dataclasses
import importlib
import inspect
from pathlib import Path

import pytest
import typer.main
from pydantic import BaseModel

from ttgraph import Settings
from ttgraph.cli.app import app

PINNED = Path(__file__).with_name("public_api.txt")
PACKAGES = ("ttgraph", "ttgraph.context", "ttgraph.conversation", "ttgraph.memory")


def parameters(name, function):
    """One line for each parameter. A positional one is pinned to its place."""
    yield name
    found = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(found):
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            position = f"{place}: " if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else ""
            optional = "" if parameter.default is parameter.empty else "="
            yield f"{name}({position}{parameter.name}{optional})"


def members(name, thing):
    if not inspect.isclass(thing):
        yield from parameters(name, thing)
        return
    yield name
    if issubclass(thing, BaseModel):
        return
    if dataclasses.is_dataclass(thing):
        yield from (f"{name}.{f.name}" for f in dataclasses.fields(thing) if f.name[0] != "_")
    elif "__init__" in vars(thing):
        yield from parameters(name, thing.__init__)
    for member in (member for member in vars(thing) if member[0] != "_"):
        value = getattr(thing, member)
        if inspect.isroutine(value):
            yield from parameters(f"{name}.{member}", value)
        else:
            yield f"{name}.{member}"


def settings(model, prefix="setting "):
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from settings(field.annotation, f"{prefix}{name}.")
        else:
            yield prefix + name


def commands(command, name="ttgraph"):
    yield from (f"{name} {option}" for parameter in command.params for option in parameter.opts)
    for inner_name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {inner_name}")


def offered():
    lines = {*settings(Settings), *commands(typer.main.get_command(app))}
    for package in map(importlib.import_module, PACKAGES):
        for name in package.__all__:
            lines.update(members(f"{package.__name__}.{name}", getattr(package, name)))
    return lines


def test_everything_that_was_offered_still_is():
    pytest.importorskip("langchain")
    pinned, now = set(PINNED.read_text().splitlines()), offered()
    assert sorted(pinned - now) == [], "Programs that use these would break."
    assert sorted(now - pinned) == [], "If these are meant to be public for good, pin them."


if __name__ == "__main__":
    print(*sorted(offered()), sep="\n")
