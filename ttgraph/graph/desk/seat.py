"""Who works at a desk, and with what."""

import hashlib
import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from ttgraph.graph.threads import Threads
from ttgraph.nodes import Services, occasion_of
from ttgraph.plans import Occasion
from ttgraph.queries import Ladder

if TYPE_CHECKING:
    from ttgraph.graph.agent import Agent


@dataclass(frozen=True)
class Seat:
    agent: "Agent"
    services: Services
    threads: Threads
    user: str
    source: str | None
    as_of: date | None

    def __post_init__(self) -> None:
        self.notice_edits()

    def notice_edits(self) -> None:
        """The definitions may be edited while the page is open."""
        self.services.notice_edits(self.source)

    @property
    def folder(self) -> Path:
        """The user's own. The digest tells apart names that a file system would not."""
        digest = hashlib.sha256(self.user.encode(errors="replace")).hexdigest()[:12]
        return self.services.home / "desks" / f"{safe_name(self.user)[:30]}-{digest}"

    def ladder(self, template: Path | None = None) -> Ladder:
        facts = self.services.memory(self.user).facts()
        return self.services.ladder(self.source, facts, {}, template)

    @property
    def occasion(self) -> Occasion:
        facts = self.services.memory(self.user).facts()
        return occasion_of(self.as_of or date.today(), facts, self.services)


def safe_name(text: str) -> str:
    """`text` as a part of a file's name."""
    return re.sub(r"[^\w.]+", "-", text).strip("-.")[:50]
