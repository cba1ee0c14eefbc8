"""What a stage is: a host's own, or one that comes with ttgraph."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from ttgraph.context import Scope
from ttgraph.documents import Filled, Mistake, read_tag
from ttgraph.errors import InputError, QueryError
from ttgraph.nodes.rows import Row, Rows
from ttgraph.nodes.state import Data, Descent, Item, Job, State, items_of
from ttgraph.plans import Occasion
from ttgraph.semantics import Refusal

if TYPE_CHECKING:
    from ttgraph.nodes.services import Services
    from ttgraph.queries import Sections
    from ttgraph.reading import Links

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
    rows: Rows | None = None
    """Inside a section, the rows that it is asked for. A built-in stage answers for all at once."""
    row: Row | None = None
    """The one of them that a host's stage is called for."""

    @property
    def sections(self) -> "Sections":
        """What those rows stand for. Raises `Refusal` if that is not known."""
        known = [
            (item.request, item.query or item.declined) for item in items_of(self.state).values()
        ]
        return self.services.ladder_of(self.state).sections(self.item.request, known)

    @cached_property
    def place(self) -> tuple[tuple[Data, ...], Occasion]:
        """`Request.rows` and the occasion, for the questions that the stage asks."""
        if self.row is None:
            return self.item.request.rows, self.job.occasion
        try:
            return self.sections.of_one(self.job.occasion, self.row.value)
        except Refusal as refusal:
            raise QueryError(refusal.reason) from None


Perform = Callable[[Call], Filled]
"""Does a stage's work. A `TTGraphError` that it raises becomes the request's failure."""


class Descend(Protocol):
    """Runs the whole graph for a task, below a frame of the run that has this state."""

    def __call__(
        self, scope: Scope, state: State, text: str, given: Descent, more: State | None = None
    ) -> State: ...


@dataclass(frozen=True)
class BuiltIn:
    """A stage that starts from a query. The ladder reads its request, with its name as the hint."""

    name: str
    labels: tuple[str, ...]
    """What may stand before the colon, in every language and in lower case."""
    is_named_in: Callable[[str], object]
    """Whether the words of a placeholder that has no label ask for it."""
    is_asked: Callable[["Links"], bool]
    """Whether a message does, by what its words name."""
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
