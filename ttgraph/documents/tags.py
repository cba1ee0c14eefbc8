"""The placeholders of one template as they are read, how its blocks nest, and its mistakes."""

from dataclasses import dataclass, field
from pathlib import Path

from ttgraph.documents.grammar import Mistake, Tag, read_tag
from ttgraph.documents.marks import Found, mark
from ttgraph.errors import TemplateError

MAX_DEPTH = 20
MAX_MISTAKES = 200


@dataclass
class Section:
    """An `each` or `if` block, by the numbers of its tags."""

    opening: int
    end: int = -1
    otherwise: int | None = None
    inline: bool = True
    """Whether it lies within a sentence."""
    between: str = ""
    """The markup that parts one repetition from the next."""
    frame: tuple[str, str] = ("", "")
    """The markup around a remark in the block's place: a paragraph, or a table row."""

    @property
    def numbers(self) -> list[int]:
        return [n for n in (self.opening, self.otherwise, self.end) if n is not None]


@dataclass
class Tags:
    """Collects a template's tags. A tag's number is its index in each list."""

    path: Path
    limit: int
    tags: list[Tag] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    sections: dict[int, Section] = field(default_factory=dict)
    """By the number of the opening tag."""
    inside: dict[int, int] = field(default_factory=dict)
    """For each tag in an `each`, the number of the innermost one."""
    mistakes: list[tuple[int, str]] = field(default_factory=list)
    _open: list[Section] = field(default_factory=list)

    def take(self, found: Found, place: str) -> str:
        """Note what was found, and return the text that stands in for it."""
        if found.body is None:
            if found.mistake:
                self._note(len(self.tags), f"{place}: {found.mistake}")
            return ""
        number = len(self.tags)
        if number >= self.limit:
            raise TemplateError(
                f"The template {self.path} has over {self.limit:,} placeholders.",
                "Split it, or raise documents.max_placeholders.",
            )
        self.written.append("{{" + found.body + "}}")
        self.places.append(place)
        self.tags.append(Tag())
        try:
            self.tags[number] = read_tag(found.body)
        except Mistake as mistake:
            self.blame(number, str(mistake))
            if role := mistake.role:
                self.tags[number] = Tag(role)
        self._nest(number)
        return mark(number)

    def close_story(self) -> None:
        """A block cannot reach from the body into a header, or from one footer into another."""
        while self._open:
            self.blame(self._open.pop().opening, "The block is never closed. Add {{ end }}.")

    def describe(self, number: int, problem: str) -> str:
        written = " ".join(self.written[number].split())
        short = written if len(written) <= 60 else f"{written[:56]}… }}}}"
        return f"{self.places[number]}, {short}: {problem}"

    def blame(self, number: int, problem: str) -> None:
        self._note(number, self.describe(number, problem))

    def raise_mistakes(self) -> None:
        if count := len(self.mistakes):
            amount = "a mistake" if count == 1 else f"{count} mistakes"
            amount = f"at least {amount}" if count >= MAX_MISTAKES else amount
            problems = [text for _, text in sorted(self.mistakes, key=lambda m: m[0])]
            raise TemplateError(f"The template {self.path} has {amount}:", problems=problems)

    def _note(self, number: int, text: str) -> None:
        self.mistakes.append((number, text))
        if len(self.mistakes) >= MAX_MISTAKES:
            self.raise_mistakes()

    def _nest(self, number: int) -> None:
        tag = self.tags[number]
        if (repeating := self._enclosing()) is not None:
            self.inside[number] = repeating
        elif tag.column is not None:
            self.blame(number, "There is no row here. Put it between {{ each: … }} and {{ end }}.")
        if tag.role in ("each", "if"):
            if len(self._open) >= MAX_DEPTH:
                self.blame(number, f"Blocks nest at most {MAX_DEPTH} deep. Flatten them.")
                self.raise_mistakes()
            self._open.append(Section(number))
        elif tag.role != "fill" and not self._open:
            self.blame(number, "No block is open here. Delete it, or add {{ if: … }} before it.")
        elif tag.role == "else":
            if self._open[-1].otherwise is not None:
                self.blame(number, "The block has an {{ else }} already. Keep one.")
            self._open[-1].otherwise = number
        elif tag.role == "end":
            section = self._open.pop()
            section.end = number
            self.sections[section.opening] = section

    def _enclosing(self) -> int | None:
        """The innermost `each` whose rows are being repeated here. Its `else` has no row."""
        repeating = (s.opening for s in reversed(self._open) if s.otherwise is None)
        return next((number for number in repeating if self.tags[number].role == "each"), None)
