"""The graph's state, and the records inside it.

The state holds plain data alone, so that any checkpointer can store it and Studio can show it.
`plain_data` turns a record into that form and back.
"""

import operator
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Any, Literal, NotRequired

from langchain_core.messages import AnyMessage
from langgraph.graph.message import add_messages
from typing_extensions import TypedDict

from ttgraph.context import Frame, PromptRecord, Spent
from ttgraph.conversation import Detection
from ttgraph.documents import Filled
from ttgraph.nodes.plain_data import Data as Data
from ttgraph.nodes.plain_data import plain as plain
from ttgraph.nodes.plain_data import shaped_as
from ttgraph.nodes.plain_data import typed as typed
from ttgraph.plans import Declined, Occasion, Query
from ttgraph.queries import Attempt
from ttgraph.reading import Request, Surroundings
from ttgraph.semantics import Meaning

Status = Literal["answered", "clarify", "failed"]


class ReportInput(TypedDict, total=False):
    """A report to fill. Only `template` is needed."""

    template: str
    out: str
    period: str
    params: dict[str, Any]
    as_of: str
    each: list[str]
    locked: bool
    review: bool


class Input(TypedDict):
    """A message to answer, or a report to fill."""

    messages: NotRequired[Annotated[list[AnyMessage], add_messages]]
    report: NotRequired[ReportInput | None]


@dataclass(frozen=True)
class Pending:
    """A question that waits for the user's reply."""

    kind: Literal["reading", "meaning", "tool"]
    options: tuple[str, ...] = ()
    """What the user may choose from."""
    data: Data = field(default_factory=dict)
    """JSON data that the node which asked needs in order to go on."""


@dataclass(frozen=True)
class Descent:
    """What a frame hands to a run that it starts below itself."""

    task: str = ""
    frame: Frame | None = None
    spent: Spent = field(default_factory=Spent)
    results: dict[str, str] = field(default_factory=dict)
    """The folded results of the frame and of its ancestors."""
    values: Data = field(default_factory=dict)
    """What the caller added to the shared context."""
    occasion: Occasion | None = None
    surroundings: Surroundings | None = None
    locked: bool = False
    request: Request | None = None
    """The task as a placeholder, which needs no routing."""
    query: Query | None = None
    """That of `request`, if it has one already."""
    rows_only: bool = False
    """Whether the run ends with its rows, and makes no chart or text of them."""
    goes_on: bool = False
    """Whether the history is of the same subject, whatever the detector would say."""
    task_type: str = ""
    section: str | None = None
    """The key of the `each` whose requests the run answers. It starts with them planned."""
    rows: tuple[Data, ...] = ()
    """For a stage inside a section: its row, as in `Request.rows`."""


@dataclass(frozen=True)
class Run:
    """One user message or one report, or a frame's smaller task: the top of a tree of frames."""

    trace_id: str
    text: str
    language: str
    as_of: date
    user: str
    """Whose memories it may see."""
    conversation: str
    source: str | None = None
    """The name of a source other than the default one."""
    intent: str = "chat"
    intent_confidence: float = 1.0
    resumes: Pending | None = None
    """The question that this message answers."""
    otherwise: str | None = None
    """The intent that takes over from `tool` if the model wants no tool."""
    stage: str = ""
    """The stage that the message is for, if it is for one."""
    within: Data = field(default_factory=dict)
    """The rows that every query is limited to."""
    above: Descent | None = None


@dataclass(frozen=True)
class Memories:
    facts: Data = field(default_factory=dict)
    """Standing instructions, such as other names for terms."""
    text: str = ""
    """What a prompt gets."""
    recalled: tuple[Data, ...] = ()
    """Each memory behind `text`, with its score and the score's parts."""
    budget: int | None = None
    """The tokens that `text` was given."""


@dataclass(frozen=True)
class Job:
    """What a question or a report is asked for."""

    occasion: Occasion
    language: str
    template: str | None = None
    """None for a question."""
    outs: tuple[str, ...] = ()
    review: bool = False
    locked: bool = False
    notes: tuple[str, ...] = ()
    """Things to tell the user, such as which standing instructions were used."""
    offers: tuple[Meaning, ...] = ()
    """What the user is asked whether to keep, under the answer."""
    whole: str = ""
    """If the last table is wanted whole: `show_all`, or the format of a file for it."""


@dataclass(frozen=True)
class Item:
    """One request on its way from words to rows."""

    request: Request
    query: Query | None = None
    declined: Declined | None = None
    """Why there is no query yet."""
    waits_for: tuple[str, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    """The model's failed tries. They are dropped when the item is done."""
    frame: str | None = None
    """The id of its latest frame."""
    filled: Filled | None = None
    """Set when the SQL stage is done with it, for better or worse."""
    snapshot: str = ""
    """The state of the data that its rows are from."""
    follows: bool = False
    """Whether its words only change an earlier question, and so make no title."""
    given: bool = False
    """Whether a reviewer gave the query."""
    replaces: str | None = None
    """The SQL that a reviewer saw before it, which tells their change from someone else's."""
    baseline: Data | None = None
    """For a paragraph: the `Result` of the same query in the period before, or one for
    each path of `Filled.by_row`."""
    stage: str = ""
    """The stage that answers it in place of `sql`."""
    said: str = ""
    """For a built-in stage: the whole wording, of which the request keeps the subject."""

    def is_ready(self, items: Mapping[str, "Item"], section: str | None) -> bool:
        """Whether the run that answers `section`, or None for the top, can take it up now."""
        is_open = not self.filled and self.request.inside == section
        return is_open and all(items[key].filled for key in self.waits_for)

    @property
    def failed(self) -> bool:
        return self.filled is not None and self.filled.status == "failed"


@dataclass(frozen=True)
class Outcome:
    """How the run ends."""

    status: Status
    text: str
    pending: Pending | None = None
    files: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    tool_calls: tuple[Data, ...] = ()
    """Each has `name`, `args` and `result`."""
    message_id: str | None = None
    """That of a reply which the model streamed, so that a host does not get it twice."""
    at_a_limit: bool = False
    """Whether a limit ended it, which also ends the frames above it."""
    found: Data = field(default_factory=dict)
    """What was found in a finished report."""


def _appended(old: list[Data], new: list[Data]) -> list[Data]:
    """A list that comes back whole, as from an edit in Studio, is not added to itself."""
    return new if new[: len(old)] == old else old + new


class State(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], add_messages]
    report: ReportInput | None
    turn: int
    """The stage calls so far. Only nodes that run alone write it, so it needs no reducer."""
    depth: int
    """That of the latest frame."""
    frames: Annotated[list[Annotated[Data, shaped_as(Frame)]], _appended]
    prompts: Annotated[list[Annotated[Data, shaped_as(PromptRecord)]], _appended]
    """What each prompt of this run kept and cut."""
    run: Annotated[Data, shaped_as(Run)]
    carried: Data
    """The last reply's `Carried`."""
    detection: Annotated[Data, shaped_as(Detection)] | None
    memories: Annotated[Data, shaped_as(Memories)]
    job: Annotated[Data, shaped_as(Job)] | None
    """For a question about data, or a report."""
    placeholders: Annotated[dict[str, Annotated[Data, shaped_as(Item)]], operator.or_]
    """One for each request of the job, by key, in reading order."""
    wave: list[Annotated[Data, shaped_as(Frame)]]
    """The frames of the `sql` branches that run next."""
    loop: Data | None
    """The tool loop's progress."""
    outcome: Annotated[Data, shaped_as(Outcome)] | None
    """Once it is set, the run only has to end."""


def items_of(state: State) -> dict[str, Item]:
    return {key: typed(Item, item) for key, item in state["placeholders"].items()}


def updates(*items: Item) -> dict[str, Data]:
    """The write to `placeholders` that stores `items`."""
    return {item.request.key: plain(item) for item in items}


def ending(status: Status, text: str, **more: Any) -> State:
    """The update that ends the run with `text`."""
    return {"outcome": plain(Outcome(status, text, **more))}
