"""What an agent works with, for the programs that show it, check it or plan work for it."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ttgraph.graph.threads import DEFAULT_USER
from ttgraph.nodes import Services, occasion_of
from ttgraph.plans import Occasion
from ttgraph.queries import Ladder
from ttgraph.settings import Settings
from ttgraph.sources import Source

if TYPE_CHECKING:
    from ttgraph.memory import Memory
    from ttgraph.models import ChatModel


class Parts:
    """What `Agent.parts` returns. Each part opens when it is first asked for."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self.settings: Settings = services.settings
        self.home: Path = services.home

    @classmethod
    def unchecked(cls, settings: Settings) -> Self:
        """The parts with no agent, so that one which is broken does not hide the others."""
        return cls(Services(settings))

    @property
    def model(self) -> "ChatModel | None":
        """If none was named, reading this looks for one."""
        return self._services.model

    @property
    def has_looked_for_model(self) -> bool:
        return self._services.has_looked_for_model

    @property
    def has_tools(self) -> bool:
        return self._services.has_tools

    def has_data(self, source: str | None = None) -> bool:
        return self._services.has_data(source)

    def source(self, name: str | None = None) -> Source:
        return self._services.source(name)

    def memory(self, user: str = DEFAULT_USER) -> "Memory":
        return self._services.memory(user)

    def ladder(
        self, source: str | None = None, user: str | None = None, template: Path | None = None
    ) -> Ladder:
        """The way from words to SQL on a source, with the names that `user` has taught it."""
        facts = self.memory(user).facts() if user else {}
        return self._services.ladder(source, facts, {}, template)

    def occasion(self, as_of: date, user: str) -> Occasion:
        """A day, with the fiscal year that `user` goes by."""
        return occasion_of(as_of, self.memory(user).facts(), self._services)

    def close(self) -> None:
        self._services.close()
