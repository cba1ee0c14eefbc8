"""Reading a template, once: its placeholders, their surroundings and its mistakes."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ttgraph.documents.grammar import Tag
from ttgraph.documents.marks import MARK
from ttgraph.documents.outline import Block, text_of
from ttgraph.documents.parameters import missing, parameter_name, wording
from ttgraph.documents.surroundings import survey
from ttgraph.documents.tags import Tags
from ttgraph.errors import InputError, TemplateError
from ttgraph.language import language_of
from ttgraph.plans import Occasion
from ttgraph.reading import Request, Surroundings
from ttgraph.settings import DocumentSettings
from ttgraph.storage import read_text

if TYPE_CHECKING:
    from ttgraph.documents.office.package import Package

MARKDOWN_SUFFIXES = (".md", ".markdown", ".txt")
WORD_SUFFIXES = (".docx", ".dotx")
DECK_SUFFIXES = (".pptx", ".potx")
TEMPLATE_SUFFIXES = MARKDOWN_SUFFIXES + WORD_SUFFIXES + DECK_SUFFIXES
UPLOADS = "uploaded-templates"
"""The name of a folder whose templates came through the page, and so are never trusted."""

_JINJA = re.compile(r"\{%.{1,200}?%\}")


@dataclass(frozen=True)
class Placeholder:
    key: str
    """Unique in its template, and the same as its request's."""
    written: str
    """As the author typed it, braces included."""
    place: str
    """Where to find it, such as `line 12` or `footer, paragraph 1`."""
    tag: Tag
    surroundings: Surroundings
    paragraph: str
    """The text of its paragraph, in which placeholders are written `{{}}`."""
    inside: str | None = None
    """The key of the innermost `each` around it."""
    encloses: bool = False
    """Whether it is an `each` with requests inside it."""

    @property
    def format(self) -> str | None:
        return self.tag.format

    @property
    def parameter(self) -> str | None:
        """Its name, if it can only be a parameter. A bare name is one when the run gives it."""
        return self.tag.parameter

    @property
    def request(self) -> Request | None:
        tag = self.tag
        if not tag.text:
            return None
        return Request(
            self.key,
            tag.text,
            tag.kind,
            tag.hint,
            tag.limit,
            self.surroundings,
            company_wide=tag.company_wide,
            totals=tag.totals,
            inside=self.inside,
            encloses=self.encloses,
        )

    @property
    def question(self) -> str:
        """A short name for it, to show to a reader."""
        text = " ".join((self.tag.text or self.written[2:-2]).split())
        return text if len(text) <= 80 else text[:79].rstrip() + "…"


@dataclass(frozen=True, eq=False)
class Template:
    """A template that has been read. It is never changed, so runs and threads share it."""

    path: Path
    language: str
    placeholders: list[Placeholder]
    """The requests and parameters, in reading order."""
    marks: list[Placeholder]
    """Every `{{ … }}`, by the number of its mark."""
    tags: Tags
    stories: dict[str, str]
    """The Markdown text, or the XML of each Office part that is filled, with marks in it."""
    package: "Package | None"
    """The files inside a Word or PowerPoint template."""
    warnings: tuple[str, ...]
    settings: DocumentSettings
    outlines: list[list[Block]]
    _requests: dict[object, list[Request]] = field(default_factory=dict)

    @property
    def is_trusted(self) -> bool:
        """Whether it may bring this machine's files into an output."""
        folder = self.settings.untrusted
        is_inside = folder and self.path.resolve().is_relative_to(folder.resolve())
        return not is_inside and self.path.parent.name != UPLOADS

    def resolve(self, occasion: Occasion) -> list[Request]:
        """What must be answered from the data. Around it, a parameter reads as `{name}`."""
        names = {
            number: f"{{{name}}}"
            for number, tag in enumerate(self.tags.tags)
            if (name := parameter_name(tag, occasion))
        }
        if (key := tuple(names.items())) not in self._requests:
            marks, order = _marks(self.tags, self.outlines, names)
            asked = (marks[number].request for number in order if number not in names)
            self._requests[key] = [request for request in asked if request]
        return list(self._requests[key])

    def problems(self, occasion: Occasion) -> list[str]:
        """Each place that needs a period or a parameter which `occasion` lacks."""
        return [
            self.tags.describe(number, problem)
            for number, placeholder in enumerate(self.marks)
            if (problem := missing(placeholder.tag, occasion))
        ]


def load_template(path: Path, settings: DocumentSettings) -> Template:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"The template {path} does not exist.", "Check the path.") from None
    except OSError as error:
        raise InputError(
            f"Cannot read the template {path}: {error.strerror}.", "Check the path and its rights."
        ) from None
    if not path.is_file() or path.suffix.lower() not in TEMPLATE_SUFFIXES:
        raise TemplateError(
            f"The template {path} is not a Markdown, Word or PowerPoint file.",
            "Save it as .md, .docx or .pptx.",
        )
    version = (path.resolve(), status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    return _load(path, version, settings)


@lru_cache(maxsize=8)
def _load(path: Path, _version: object, settings: DocumentSettings) -> Template:
    tags = Tags(path, settings.max_placeholders)
    package: Package | None = None
    if path.suffix.lower() in WORD_SUFFIXES:
        from ttgraph.documents.word.source import read_word_template

        package, stories, outlines = read_word_template(path, tags, settings)
    elif path.suffix.lower() in DECK_SUFFIXES:
        from ttgraph.documents.slides.source import read_deck_template

        package, stories, outlines = read_deck_template(path, tags, settings)
    else:
        stories, outlines = _read_markdown_template(path, tags, settings)
    tags.raise_mistakes()
    marks, order = _marks(tags, outlines, {})
    prose = "\n".join(text_of(outline) for outline in outlines)
    asked = [tag.text for tag in tags.tags if not tag.is_sql]
    return Template(
        path=path.absolute(),
        language=language_of(" ".join([MARK.sub("", prose[:20_000]), *asked[:500]])),
        placeholders=[marks[n] for n in order if marks[n].tag.text or marks[n].parameter],
        marks=marks,
        tags=tags,
        stories=stories,
        package=package,
        warnings=_warnings(prose, tags),
        settings=settings,
        outlines=outlines,
    )


def _read_markdown_template(
    path: Path, tags: Tags, settings: DocumentSettings
) -> tuple[dict[str, str], list[list[Block]]]:
    from ttgraph.documents.markdown.read import read_markdown
    from ttgraph.documents.markdown.source import mask, set_blocks

    masked = mask(read_text(path, "template", max_bytes=settings.max_markdown_bytes), tags)
    return {"": set_blocks(masked, tags)}, [read_markdown(masked, None, keep_wrapping=True)]


def _marks(
    tags: Tags, outlines: list[list[Block]], names: dict[int, str]
) -> tuple[list[Placeholder], list[int]]:
    """The placeholders by number, and their numbers in reading order."""
    silent = {number for number, tag in enumerate(tags.tags) if tag.role != "fill"}
    wordings = {n: wording(tag) for n, tag in enumerate(tags.tags) if tag.parameter}
    reads_as = wordings | names | dict.fromkeys(silent, "")
    asked = {n: tag.text for n, tag in enumerate(tags.tags) if tag.text and n not in reads_as}
    found = survey(outlines, reads_as, asked)
    order = _in_order(list(found), len(tags.tags))
    for number in order:
        found.setdefault(number, (Surroundings(paragraph=-1 - number), ""))
    marks = []
    enclosing = {at for n, at in tags.inside.items() if tags.tags[n].text and n not in names}
    for number, tag in enumerate(tags.tags):
        around, paragraph = found[number]
        if number in silent:
            # The words beside a block's tag are what it shows, and no part of what it asks.
            around = Surroundings(headings=around.headings, paragraph=-1 - number)
        written, place = tags.written[number], tags.places[number]
        key, inside = (
            f"p{number + 1}",
            f"p{tags.inside[number] + 1}" if number in tags.inside else None,
        )
        marks.append(
            Placeholder(key, written, place, tag, around, paragraph, inside, number in enclosing)
        )
    return marks, order


def _in_order(seen: list[int], count: int) -> list[int]:
    """A tag that is in no text, as that of a whole slide, comes before the next one that is."""
    known, order = set(seen), list[int]()
    for number in (*seen, count):
        first = number
        while first and first - 1 not in known:
            first -= 1
        order += range(first, min(number + 1, count))
    return order


def _warnings(prose: str, tags: Tags) -> tuple[str, ...]:
    warnings = []
    if not tags.tags:
        warnings.append(
            f"{tags.path.name} has no placeholders. Write one as {{{{ revenue }}}}. If it is a "
            "finished report, `ttgraph learn` makes a template of it."
        )
    if jinja := _JINJA.search(prose):
        warnings.append(
            f"{tags.path.name} has Jinja tags such as {MARK.sub('…', jinja[0])}, which stay as "
            "text. Use {{ each: … }} or {{ if: … }}, closed by {{ end }}."
        )
    return tuple(warnings)
