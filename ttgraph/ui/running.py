"""A call to the agent that the page can watch and stop."""

import sys
import threading
import traceback
from collections.abc import Callable, Iterator

from ttgraph.errors import TTGraphError
from ttgraph.graph import OnProgress, Progress
from ttgraph.logs import redact
from ttgraph.stopping import Stop, Stopped, raise_if_stopped
from ttgraph.ui.labels import Labels

_SECONDS_BETWEEN_UPDATES = 0.1
_STAGES = ("sql", "chart", "document", "search")

Task = Callable[[OnProgress], object]


class Running:
    """Runs `task` in a thread, which goes on if the browser leaves. It waits for `after`."""

    def __init__(
        self, task: Task, labels: Labels, title: str = "", after: "Running | None" = None
    ) -> None:
        self.title = title
        self.stage = "working"
        """The name of its label."""
        self.done, self.total = 0, 0
        self.steps: list[str] = []
        """What the tool loop has done."""
        self.text = ""
        """The reply so far."""
        self.error = ""
        self.after = after
        self._labels, self._stop, self._steps_taken = labels, Stop(), 0
        self._thread = threading.Thread(target=self._run, args=[task], daemon=True)
        self._thread.start()

    @property
    def is_under_way(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stop.set()

    def updates(self) -> Iterator[None]:
        """Yields at the start and whenever there is more to show, until the work has ended."""
        shown = None
        while self.is_under_way:
            if shown != self._steps_taken:
                shown = self._steps_taken
                yield
            self._thread.join(_SECONDS_BETWEEN_UPDATES)

    def _run(self, task: Task) -> None:
        try:
            if self.after:
                self.after._thread.join()
                self.after, self._steps_taken = None, 1
            with self._stop.watching():
                raise_if_stopped()
                task(self._advance)
        except Stopped:
            self.error = self._labels("stopped")
        except Exception as error:
            self.error = explained(error, self._labels)

    def _advance(self, step: Progress) -> None:
        if step.stage == "token":
            self.text += step.text
        elif step.stage == "tool":
            self.steps.append(step.text)
        elif step.stage == "placeholder":
            self.done += 1
        elif step.total is not None:
            self.done, self.total = step.done or 0, step.total
        self.stage = f"stage_{step.stage}" if step.stage in _STAGES else self.stage
        self._steps_taken += 1


def explained(error: Exception, labels: Labels) -> str:
    """What the page says of an error. Only the terminal gets an unexpected one's details."""
    if isinstance(error, TTGraphError):
        return redact(str(error))
    print(redact("".join(traceback.format_exception(error))), file=sys.stderr)
    return str(labels("failed_with", error=type(error).__name__))
