"""What the page holds in memory: for a user, and for one of their browser's tabs.

All that must last is on the user's desk.
"""

import secrets
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar
from urllib.parse import urlencode

from ttgraph.conversation import Welcome
from ttgraph.graph import Desk, Examined, Form, OpenReport, Order, Trace
from ttgraph.ui.labels import Labels
from ttgraph.ui.running import Running

MAX_RUNS = 50
MAX_WORKS = 20
ANSWERS_AT_ONCE = 50
PARAMETER = "param."
"""What a parameter's name follows, in the form and in the address."""

_Value = TypeVar("_Value")


class Latest(Generic[_Value]):
    """Values by key, of which those used longest ago make room."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, threading.Lock()
        self._values: OrderedDict[object, _Value] = OrderedDict()

    def get(self, key: object, make: Callable[[], _Value]) -> _Value:
        with self._lock:
            if key not in self._values:
                self._values[key] = make()
            self._values.move_to_end(key)
            if len(self._values) > self._most:
                self._values.popitem(last=False)
            return self._values[key]


@dataclass
class Work:
    """What the Reports tab shows. It stays while the next run is under way, or if that fails."""

    shown: OpenReport | Examined | None = None
    running: Running | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def opened(self) -> OpenReport | None:
        return self.shown if isinstance(self.shown, OpenReport) else None


@dataclass(frozen=True)
class Inspectable:
    title: str
    trace: Trace
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class Visit:
    """One user's, whatever the browser."""

    def __init__(self, desk: Desk, name: str) -> None:
        self.desk = desk
        self.name = name
        """Who approves."""
        self.asking: dict[str, list[Running]] = {}
        """By conversation: the messages that are being answered, or that wait."""
        self.starting = threading.Lock()
        """Held while a run is started, so that two clicks are seen in turn."""
        self.works = Latest[Work](MAX_WORKS)
        self.runs: deque[Inspectable] = deque(maxlen=MAX_RUNS)


class View:
    """One tab of a browser. Its address holds where it is, so a reload or a restart keeps that."""

    def __init__(self, visit: Visit, labels: Labels, address: Mapping[str, str]) -> None:
        self.visit, self.desk, self.labels = visit, visit.desk, labels
        self.drawing = threading.Lock()
        self.tab = address.get("tab", "chat")
        self.has_tabs = False
        self.events_heard = 0
        """Drawn in the header, so that the browser can tell when an answer is missing."""
        self.conversation = address.get("chat") or self.desk.conversations.new_name()
        self.answers_shown = ANSWERS_AT_ONCE
        self.unsent = ""
        """A message that failed, which goes back into the box."""
        self.order = Order(
            address.get("template", ""),
            address.get("period", ""),
            {k.removeprefix(PARAMETER): v for k, v in address.items() if k.startswith(PARAMETER)},
            tuple(address.get("formats", "").split()),
        )
        self.form_edition = 0
        """Raised when the form is to show `order`, whatever was typed in it."""
        self.forms = Latest[Form](1)
        """That of the chosen template, which takes the planner and the data to work out."""
        self.work = Work()
        if name := address.get("work"):
            self.work = visit.works.get(name, lambda: Work(id=name))
        self.selected = ""
        """The key of the placeholder that was clicked in the preview."""
        self.report_to_reopen = address.get("report", "")
        self.memory_words = ""
        self.inspected: Trace | None = None
        self.problem, self.news = "", ""
        """What the last action has to say."""

    def inspect(self, title: str, trace: Trace) -> None:
        """Have the Inspector tab show a run."""
        self.inspected = trace
        if all(run.trace != trace for run in list(self.visit.runs)):
            self.visit.runs.append(Inspectable(" ".join(title.split())[:80], trace))

    @cached_property
    def welcome(self) -> Welcome | None:
        return self.desk.welcome(self.labels.language)

    @property
    def address(self) -> str:
        order, opened = self.order, self.work.opened
        place = {
            "tab": self.tab,
            "chat": self.conversation,
            "template": order.template,
            "period": order.period,
            **{PARAMETER + name: value for name, value in order.params.items()},
            "formats": " ".join(order.formats),
            "work": self.work.id if self.work.shown or self.work.running else "",
            "report": opened.kept.id if opened and opened.kept else "",
        }
        return urlencode({name: value for name, value in place.items() if value})
