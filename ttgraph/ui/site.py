"""What all browsers share: the agent, and the way to each one's user and tab."""

from typing import Any

from ttgraph.graph import Agent
from ttgraph.language import read_date
from ttgraph.login import login_name
from ttgraph.ui.labels import labels_for
from ttgraph.ui.visit import Latest, View, Visit

MAX_VISITS = 200
MAX_VIEWS = 500


class Site:
    def __init__(
        self,
        agent: Agent,
        *,
        user: str | None = None,
        source: str | None = None,
        as_of: str | None = None,
    ) -> None:
        self.agent, self.source, self.as_of, self._user = agent, source, read_date(as_of), user
        self._visits, self._views = Latest[Visit](MAX_VISITS), Latest[View](MAX_VIEWS)

    def visit(self, request: Any) -> Visit:
        """That of the user whom a request came from, once it has passed the `Gate`."""
        user = request.state.name or self._user

        def arrive() -> Visit:
            desk = self.agent.desk(user, source=self.source, as_of=self.as_of)
            return Visit(desk, user or login_name())

        return self._visits.get(user, arrive)

    def view(self, request: Any) -> View:
        """That of the tab which an event came from."""
        visit, labels = self.visit(request), labels_for(request.headers.get("accept-language", ""))
        key = (request.state.browser, visit, request.session_hash)
        return self._views.get(key, lambda: View(visit, labels, dict(request.query_params)))
