"""What a stage is: a host's own, or one that comes with ttgraph."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ttgraph.context import Scope
from ttgraph.documents import Filled, Mistake, read_tag
from ttgraph.errors import InputError
from ttgraph.nodes.state import Descent, Item, Job, State

if TYPE_CHECKING:
    from ttgraph.nodes.services import Services

_NAME = re.compile(r"[^\W\d]\w{0,39}")
_ROUTES = ("report", "question", "chart", "tool", "remember", "chat", "overview")


@dataclass(frozen=True)
class Stage:
    """A step of your own, which placeholders and messages reach by its name."""

    name: str
    """One word, as in `{{ forecast: revenue }}`. It names the stage's node too."""
    function: Callable[[Any], Any]
    """Takes a `Work`, and gives text, an `Answer`, or `(columns, rows)`. It may be async."""
    examples: Sequence[str] = ()
    """Messages that are meant for it."""

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not _NAME.fullmatch(self.name):
            raise InputError(f"A stage is named {self.name!r}.", 'Give one word, as "forecast".')
        if self.name.casefold() in _ROUTES or not _is_free_in_templates(self.name):
            raise InputError(f"ttgraph uses the name {self.name!r}.", "Rename the stage.")
        if not callable(self.function):
            raise InputError(f"The stage {self.name} has no function.", "Give it after the name.")
        examples = (self.examples,) if isinstance(self.examples, str) else tuple(self.examples)
        if not all(isinstance(example, str) and example.strip() for example in examples):
            raise InputError(f"An example of {self.name} is not text.", "Give whole messages.")
        object.__setattr__(self, "examples", examples)


@dataclass(frozen=True)
class Call:
    """One request in the hands of a stage."""

    item: Item
    job: Job
    scope: Scope
    """The stage's frame."""
    state: State
    services: "Services"


Perform = Callable[[Call], Filled]
"""Does a stage's work. A `TTGraphError` that it raises becomes the request's failure."""

Descend = Callable[[Scope, State, str, Descent], State]
"""Runs the whole graph for a task, below a frame of the run that has this state."""


@dataclass(frozen=True)
class BuiltIn:
    """A stage that starts from a query. The ladder reads its request like any other."""

    name: str
    labels: tuple[str, ...]
    """What may stand before the colon, in every language and in lower case."""
    subject: Callable[[str], str | None]
    """For a message that is meant for it, the words that name its query. None for any other."""
    perform: Callable[[Call, Descend], Filled]


def checked(stages: Iterable[Stage] | None) -> dict[str, Stage]:
    found: dict[str, Stage] = {}
    for stage in [stages] if isinstance(stages, Stage) else stages or ():
        if not isinstance(stage, Stage):
            raise InputError(
                f"A {type(stage).__name__} was given as a stage.", "Write Stage(name, function)."
            )
        if stage.name.casefold() in map(str.casefold, found):
            raise InputError(f"Two stages are named {stage.name}.", "Rename one.")
        found[stage.name] = stage
    return found


def _is_free_in_templates(name: str) -> bool:
    try:
        tag = read_tag(f"{name}: words")
    except Mistake:
        return False
    return tag.role == "fill" and not tag.kind and not tag.parameter
