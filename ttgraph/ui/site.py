"""What all browsers share: the agent, and the way to each one's visit."""

import secrets
import threading
from collections import OrderedDict
from pathlib import Path
from typing import Any

from ttgraph.graph import Agent
from ttgraph.language import read_date
from ttgraph.login import login_name
from ttgraph.ui.visit import Visit

MAX_VISITS = 200


class Site:
    """`folder` takes the browsers' files, and must be the agent's `documents.untrusted`."""

    def __init__(
        self,
        agent: Agent,
        folder: Path,
        *,
        user: str | None = None,
        source: str | None = None,
        as_of: str | None = None,
    ) -> None:
        self.agent, self.source, self.as_of = agent, source, read_date(as_of)
        self._folder, self._user = folder, user
        self._visits: OrderedDict[tuple[str, str | None], Visit] = OrderedDict()
        self._guard = threading.Lock()

    def visit(self, request: Any) -> Visit:
        """The visit of the browser that a request came from, once it has passed the `Gate`."""
        _, name = key = (request.state.browser, request.state.name)
        with self._guard:
            if key not in self._visits:
                user, folder = name or self._user, self._folder / secrets.token_hex(8)
                self._visits[key] = Visit(user, user or login_name(), folder)
            self._visits.move_to_end(key)
            if len(self._visits) > MAX_VISITS:
                self._visits.popitem(last=False)[1].delete_files()
            return self._visits[key]
