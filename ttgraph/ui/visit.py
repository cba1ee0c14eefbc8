"""What the page keeps for one browser."""

import re
import secrets
import shutil
import threading
from collections import deque
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ttgraph.documents import TEMPLATE_SUFFIXES
from ttgraph.errors import InputError
from ttgraph.graph import Answer, Report, Review, Trace
from ttgraph.storage import write_atomically
from ttgraph.ui.running import Running

MAX_RUNS = 50
MAX_UPLOADS = 20


@dataclass
class Exchange:
    question: str
    answer: Answer
    approved_by: str | None
    replied: threading.Lock = field(default_factory=threading.Lock)
    """Taken for good when one of the answer's options is chosen."""


@dataclass
class OpenReview:
    title: str
    review: Review
    own: set[str] = field(default_factory=set)
    """The keys of the placeholders that were given SQL here."""
    edition: str = field(default_factory=lambda: secrets.token_hex(8))
    """It changes with the SQL, so that a tab that is out of date approves nothing."""


class Visit:
    def __init__(self, user: str | None, name: str, folder: Path) -> None:
        self.user = user
        """Whose memories are used."""
        self.name = name
        """Who approves."""
        self.folder = folder
        self.uploads: dict[str, Path] = {}
        self.runs: deque[tuple[str, Trace]] = deque(maxlen=MAX_RUNS)
        """The latest turns and reports, each with a title."""
        self.inspected: str | None = None
        """The id of the run that the Inspector tab shows."""
        self.work: OpenReview | Report | None = None
        """What the Reports tab shows."""
        self.filling: Running | None = None
        """The latest review or report to be started."""
        self.working = threading.Lock()
        """Held while `work` is made or changed."""
        self.outputs: dict[str, Path] = {}
        """The only files that this browser may fetch, by the key in their address."""
        self.start_conversation()

    def start_conversation(self) -> None:
        self.thread = f"page-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(6)}"
        self.exchanges: deque[Exchange] = deque(maxlen=MAX_RUNS)
        self.asking: tuple[str, Running] | None = None
        """The latest message to be sent."""

    def record(self, title: str, trace: Trace, files: tuple[Path, ...] = ()) -> None:
        """Open a run to the inspector, and its files to this browser."""
        self.runs.append((f"{datetime.now():%H:%M:%S}  {' '.join(title.split())[:80]}", trace))
        self.inspected = trace.id
        self.outputs |= {f"{trace.id}-{number}": path for number, path in enumerate(files)}

    def upload(self, name: str, content: bytes) -> None:
        """Keep a template. One of the same name is replaced, and keeps its lock file."""
        given = Path(name.replace("\\", "/").rpartition("/")[2])
        if given.suffix.lower() not in TEMPLATE_SUFFIXES:
            raise InputError(
                f"{given} is not a Markdown, Word or PowerPoint file.",
                "Save it as .md, .docx or .pptx.",
            )
        stem = re.sub(r"[^\w.]+", "-", given.stem).strip("-.")[:50] or "template"
        path = self.folder / "uploads" / (stem + given.suffix.lower())
        if path.name not in self.uploads and len(self.uploads) >= MAX_UPLOADS:
            raise InputError(
                f"A browser may upload {MAX_UPLOADS} templates.",
                "Put more in the project's folder of templates.",
            )
        write_atomically(path, content)
        self.uploads.pop(path.name, None)
        self.uploads[path.name] = path

    def delete_files(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
