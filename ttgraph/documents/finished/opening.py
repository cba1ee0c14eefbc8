"""Opening a finished report."""

from pathlib import Path

from ttgraph.documents.finished.passages import Finished
from ttgraph.documents.marks import printable
from ttgraph.documents.template import DECK_SUFFIXES, TEMPLATE_SUFFIXES, WORD_SUFFIXES
from ttgraph.errors import InputError
from ttgraph.settings import DocumentSettings
from ttgraph.storage import read_text


def open_finished(path: Path, settings: DocumentSettings) -> Finished:
    suffix = path.suffix.lower()
    if not path.is_file():
        raise InputError(f"The report {path} does not exist.", "Check the path.")
    if suffix not in TEMPLATE_SUFFIXES:
        raise InputError(
            f"The report {path} is not a Markdown, Word or PowerPoint file.",
            "Save it as .md, .docx or .pptx.",
        )
    if suffix in (*WORD_SUFFIXES, *DECK_SUFFIXES):
        return _open_office(path, settings)
    from ttgraph.documents.finished.markdown import FinishedMarkdown

    text = read_text(path, "report", max_bytes=settings.max_markdown_bytes)
    return FinishedMarkdown(printable(text).lstrip("\ufeff"))


def _open_office(path: Path, settings: DocumentSettings) -> Finished:
    from lxml import etree

    from ttgraph.documents.finished.slides import FinishedDeck
    from ttgraph.documents.finished.word import FinishedWord
    from ttgraph.documents.slides.package import Deck
    from ttgraph.documents.word.package import Package

    kind = Deck if path.suffix.lower() in DECK_SUFFIXES else Package
    try:
        package = kind.read(path, settings)
        if not package.is_usual:
            raise kind.refusal(path, f"is not a usual {kind.PROGRAM} {kind.NOUN}")
        return FinishedDeck(package) if isinstance(package, Deck) else FinishedWord(package)
    except etree.XMLSyntaxError:
        raise kind.refusal(path, "is damaged") from None
