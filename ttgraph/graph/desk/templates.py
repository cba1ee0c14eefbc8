"""The templates that a user can fill: the project's, and their own uploads."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from ttgraph.documents import (
    TEMPLATE_SUFFIXES,
    UPLOADS,
    Template,
    append,
    check_outputs,
    definitions_beside,
    load_template,
    parameters_of,
    templates_in,
)
from ttgraph.errors import InputError
from ttgraph.graph.desk.seat import Seat, safe_name
from ttgraph.language import Period
from ttgraph.queries import LockFile
from ttgraph.storage import locked, write_atomically, writing

MAX_UPLOADS = 100
MOST_CHOICES = 1000
OWN = "uploaded/"
"""What the name of a user's own template starts with. No file's name does."""
FORMATS = (".docx", ".pptx", ".pdf", ".xlsx")
"""What can be written besides HTML."""

_ANY_TIME = Period(date(1950, 1, 1), date(2150, 1, 1))


@dataclass(frozen=True)
class Listed:
    name: str
    file_name: str
    is_upload: bool
    changed_at: str


@dataclass(frozen=True)
class Form:
    """What a template asks of the person who fills it."""

    parameters: dict[str, list[str]] = field(default_factory=dict)
    """Each with its stored values, unless they are too many or unknown."""
    formats: dict[str, bool] = field(default_factory=dict)
    """Whether each of `FORMATS` can be written from it."""
    is_finished: bool = False
    """Whether it has no placeholder, and so is a report to learn from."""


class Templates:
    def __init__(self, seat: Seat) -> None:
        self._seat, self._settings = seat, seat.services.settings
        self.folder = seat.folder / UPLOADS

    def all(self) -> list[Listed]:
        """The user's own first, newest first."""
        found = []
        for name, path in self._paths().items():
            changed = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat()
            found.append(Listed(name, path.name, name.startswith(OWN), changed))
        return sorted(found, key=lambda each: each.changed_at * each.is_upload, reverse=True)

    def path(self, name: str) -> Path:
        if path := self._paths().get(name):
            return path
        raise InputError("No template is chosen.", "Pick one from the list, or upload one.")

    def uploaded(self, file_name: str) -> Path | None:
        return self._paths().get(OWN + file_name)

    def commented(self, file_name: str) -> Path:
        """Where the copy of a checked report goes."""
        return self._seat.folder / "commented" / Path(file_name).name

    def load(self, name: str) -> Template:
        return load_template(self.path(name), self._settings.documents)

    def upload(self, file_name: str, content: bytes) -> str:
        """Keep a file that can be read, and give its name. One that it replaces leaves it its
        approvals."""
        given = Path(file_name.replace("\\", "/").rpartition("/")[2])
        if given.suffix.lower() not in TEMPLATE_SUFFIXES:
            raise InputError(
                f"{given} is not a Markdown, Word or PowerPoint file.",
                "Save it as .md, .docx or .pptx.",
            )
        path = self.free_place((safe_name(given.stem) or "template") + given.suffix.lower())
        with TemporaryDirectory() as folder:
            write_atomically(trial := Path(folder, path.name), content)
            try:
                load_template(trial, self._settings.documents)
            except InputError as error:
                raise InputError(str(error).replace(str(trial), path.name)) from None
        write_atomically(path, content)
        return OWN + path.name

    def free_place(self, file_name: str) -> Path:
        """Where an upload of this name goes, if there is room for it."""
        path = self.folder / file_name
        if not path.exists() and len(self._uploads()) >= MAX_UPLOADS:
            raise InputError(
                f"You have {MAX_UPLOADS} uploads, the most that are kept.",
                "Delete some, or put more in the project's folder of templates.",
            )
        return path

    def delete(self, name: str) -> None:
        """One of the user's own, with its approvals. Reports made from it stay."""
        path = self.path(name)
        if not name.startswith(OWN):
            raise InputError(f"{name} is the project's.", "Delete it from the project's folder.")
        with writing(path):
            path.unlink()
            for its in (LockFile.beside(path).path, definitions_beside(path), self.commented(name)):
                its.unlink(missing_ok=True)

    def add(self, name: str, heading: str, words: str) -> None:
        """Add a section with one placeholder to the end of a template."""
        with self.editing():
            template = self.load(name)
            if not template.marks:
                # One placeholder would make it a template whose other figures never change.
                raise InputError(
                    f"{template.path.name} has no placeholder, so it is a finished report.",
                    "Learn a template from it under Reports, and add to that.",
                )
            append(template, heading, words)

    def editing(self) -> AbstractContextManager[None]:
        """Held while a template's file is changed, so that no one's change is written over."""
        return locked(self._seat.services.home / "desks" / ".editing.lock")

    def form(self, name: str) -> Form:
        template = self.load(name)
        if not template.marks:
            return Form(is_finished=True)
        return Form(self._parameters(template), self.formats(name))

    def usual_format(self, name: str) -> str:
        package = self.load(name).package
        return package.SUFFIX if package else ".docx"

    def formats(self, name: str) -> dict[str, bool]:
        """Whether each of `FORMATS` can be written from a template."""
        return {suffix: self._can_write(self.load(name), suffix) for suffix in FORMATS}

    def _can_write(self, template: Template, suffix: str) -> bool:
        try:
            check_outputs(template, [self._seat.folder / f"report{suffix}"])
        except InputError:
            return False
        return True

    def _parameters(self, template: Template) -> dict[str, list[str]]:
        names = [name for mark in template.marks for name in parameters_of(mark.tag)]
        if not self._seat.services.has_data(self._seat.source):
            return {name: [] for name in names}
        ladder = self._seat.ladder(template.path)
        occasion = replace(self._seat.occasion, period=_ANY_TIME, params=dict.fromkeys(names, ""))
        requests = template.resolve(occasion)
        outcomes = ladder.resolve(requests, occasion, LockFile.beside(template.path))
        names += [request.text for request in ladder.lacking(requests, outcomes, occasion)]
        # A reviewer's SQL may have parameters that the template does not mention.
        bindings = [b for each in outcomes.values() for b in getattr(each, "bindings", {}).values()]
        names += [binding.name for binding in bindings if binding.kind == "param"]
        once = {name.casefold(): name for name in names}.values()
        return {n: ladder.choices(n, outcomes.values(), occasion, MOST_CHOICES) for n in once}

    def _uploads(self) -> list[Path]:
        found = self.folder.iterdir() if self.folder.is_dir() else ()
        return [path for path in found if path.suffix in TEMPLATE_SUFFIXES]

    def _paths(self) -> dict[str, Path]:
        own = {OWN + path.name: path for path in self._uploads()}
        return own | templates_in(self._settings.templates)
