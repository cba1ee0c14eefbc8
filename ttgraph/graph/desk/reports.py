"""The reports that a user has written, each with its files and what stands behind its figures."""

import json
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from ttgraph.documents import default_name
from ttgraph.errors import InputError, StoreError
from ttgraph.graph.desk.cards import Card
from ttgraph.graph.desk.seat import Seat
from ttgraph.graph.results import Trace
from ttgraph.nodes import plain, typed
from ttgraph.storage import check_version, write_atomically, writing

FORMAT_VERSION = 1
MAX_REPORTS = 1000

_ID = re.compile(r"[0-9a-f]{24}")
_Record = TypeVar("_Record")


@dataclass(frozen=True)
class Order:
    """A report to make."""

    template: str
    """Its name among the user's `Templates`."""
    period: str = ""
    params: dict[str, str] = field(default_factory=dict)
    formats: tuple[str, ...] = ()
    """Suffixes of the files to write besides HTML."""

    @property
    def title(self) -> str:
        parts = [Path(self.template).name, self.period, *self.params.values()]
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class Kept:
    """A report that was written."""

    id: str
    order: Order
    period: str
    """Its name, which stays true when the order's "last month" no longer is."""
    as_of: str
    written_at: str
    suffixes: tuple[str, ...]
    gaps: int

    def file_name(self, suffix: str) -> str:
        order = self.order
        period = order.period if order.period[:1].isdigit() else self.period
        stem = Path(default_name(Path(order.template), period, *order.params.values())).stem
        return stem + suffix


@dataclass(frozen=True)
class Contents:
    """What stands behind a review or a report."""

    cards: list[Card]
    warnings: tuple[str, ...]
    trace: Trace


class Reports:
    """They share a folder, so that a run finds the last one's record and says what has moved."""

    def __init__(self, seat: Seat) -> None:
        self._folder = seat.folder / "reports"

    def all(self) -> list[Kept]:
        """Newest first. One that cannot be read hides no other."""
        found = []
        for path in self._folder.glob("*.kept.json"):
            with suppress(InputError, StoreError):
                found.append(_read(Kept, path))
        return sorted(found, key=lambda kept: kept.written_at, reverse=True)

    def get(self, report: str) -> Kept:
        return _read(Kept, self.path(report, ".kept.json"))

    def contents(self, report: str) -> Contents:
        return _read(Contents, self.path(report, ".contents.json"))

    def path(self, report: str, suffix: str) -> Path:
        if not _ID.fullmatch(report):
            raise _gone()
        return self._folder / (report + suffix)

    def new_id(self) -> str:
        if len(list(self._folder.glob("*.kept.json"))) >= MAX_REPORTS:
            raise InputError(
                f"You have {MAX_REPORTS:,} reports, the most that are kept.", "Delete some."
            )
        return secrets.token_hex(12)

    def keep(self, kept: Kept, contents: Contents) -> None:
        # A report is listed only once all of it is there.
        for record, suffix in ((contents, ".contents.json"), (kept, ".kept.json")):
            text = json.dumps({"version": FORMAT_VERSION} | plain(record))
            write_atomically(self.path(kept.id, suffix), text)

    def delete(self, report: str) -> None:
        with writing(listed := self.path(report, ".kept.json")):
            for path in (listed, *self._folder.glob(f"{report}.*")):
                path.unlink(missing_ok=True)


def now() -> str:
    return datetime.now(UTC).isoformat()


def _gone() -> InputError:
    return InputError("That report is no longer kept.", "Write it again.")


def _read(kind: type[_Record], path: Path) -> _Record:
    try:
        data = json.loads(path.read_bytes())
        check_version(path, data["version"], FORMAT_VERSION)
        return typed(kind, data)
    except FileNotFoundError:
        raise _gone() from None
    except (OSError, ValueError, LookupError, TypeError) as error:
        if isinstance(error, InputError):
            raise
        raise StoreError(f"The kept report {path.name} is damaged.", "Write it again.") from None
