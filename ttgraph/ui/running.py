"""A call to the agent that the page can watch."""

import sys
import threading
import traceback
from collections.abc import Callable, Iterator

from ttgraph.errors import TTGraphError
from ttgraph.graph import Progress
from ttgraph.logs import redact

_SECONDS_BETWEEN_UPDATES = 0.1
_STAGES = {"sql": "Querying", "chart": "Drawing", "document": "Writing"}


class Running:
    """Runs `work` in a thread, which goes on if the browser leaves."""

    def __init__(self, work: Callable[[Callable[[Progress], None]], None]) -> None:
        self.stage = "Working"
        self.done, self.total = 0, 0
        self.steps: list[str] = []
        """What the tool loop has done."""
        self.text = ""
        """The reply so far."""
        self.error = ""
        self._steps_taken = 0
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    @property
    def is_under_way(self) -> bool:
        return self._thread.is_alive()

    def updates(self) -> Iterator[None]:
        """Yields at the start and whenever there is more to show, until the work has ended."""
        shown = None
        while self.is_under_way:
            if shown != self._steps_taken:
                shown = self._steps_taken
                yield
            self._thread.join(_SECONDS_BETWEEN_UPDATES)

    def _run(self, work: Callable[[Callable[[Progress], None]], None]) -> None:
        try:
            work(self._advance)
        except TTGraphError as error:
            self.error = str(error)
        except Exception as error:
            print(redact(traceback.format_exc()), file=sys.stderr)
            self.error = f"That failed with {type(error).__name__}. See the page's terminal."

    def _advance(self, step: Progress) -> None:
        if step.stage == "token":
            self.text += step.text
        elif step.stage == "tool":
            self.steps.append(step.text)
        elif step.stage == "placeholder":
            self.done += 1
        elif step.total is not None:
            self.done, self.total = step.done or 0, step.total
        self.stage = _STAGES.get(step.stage, self.stage)
        self._steps_taken += 1
