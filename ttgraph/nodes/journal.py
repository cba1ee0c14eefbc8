"""The model's replies in a report that is not finished, so that a rerun repeats no call."""

import hashlib
import shutil
from pathlib import Path

from ttgraph.nodes.state import Job
from ttgraph.storage import write_atomically


class ReplyJournal:
    """One file for each reply. Queries are never kept, so a rerun's numbers are fresh."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @classmethod
    def of(cls, job: Job, home: Path) -> "ReplyJournal | None":
        if job.template is None:
            return None
        occasion = job.occasion
        about = (occasion.period, occasion.params, *occasion.within.items())
        report = repr((Path(job.template).absolute(), *about))
        digest = hashlib.sha256(report.encode(errors="replace")).hexdigest()
        return cls(home / "unfinished" / digest[:32])

    def get(self, key: str) -> str | None:
        try:
            return (self._folder / key).read_text(encoding="utf-8")
        except OSError:
            return None

    def put(self, key: str, value: str) -> None:
        write_atomically(self._folder / key, value)

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
