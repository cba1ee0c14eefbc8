"""Which writer makes each output, and whether it can be written at all."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ttgraph.documents.filling import Filling
from ttgraph.documents.outline import Block
from ttgraph.documents.template import Template
from ttgraph.errors import InputError

if TYPE_CHECKING:
    from ttgraph.documents.slides.package import Deck
    from ttgraph.documents.word.package import Package

FORMATS = (".md", ".html", ".docx", ".pptx", ".pdf", ".xlsx")
_OTHER_SPELLINGS = {".markdown": ".md", ".txt": ".md", ".htm": ".html"}


def format_of(out: Path) -> str:
    return _OTHER_SPELLINGS.get(out.suffix.lower(), out.suffix.lower())


def check_outputs(template: Template, outs: Sequence[Path]) -> None:
    """Refuse, before any query runs, outputs that could not or must not be written."""
    for out in outs:
        try:
            _check_place(template, out)
        except (OSError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot write {out}: {cause}.", "Choose another path.") from None
        if (package := template.package) and format_of(out) == ".pdf":
            from ttgraph.documents.office.libreoffice import find_libreoffice

            if not template.is_trusted:
                # LibreOffice would follow the document's links to files.
                raise InputError(
                    f"An uploaded {package.PROGRAM} template cannot be made into a PDF here.",
                    f"Write {package.SUFFIX}, and save that as PDF in {package.PROGRAM}.",
                )
            find_libreoffice(template.settings)


def _check_place(template: Template, out: Path) -> None:
    if out.is_dir():
        raise InputError(f"The output {out} is a folder.", "Name a file, such as report.docx.")
    if format_of(out) not in FORMATS:
        raise InputError(
            f"The output {out} has no known format.", f"End its name in {', '.join(FORMATS)}."
        )
    if out.exists() and template.path.exists() and out.samefile(template.path):
        raise InputError(f"The output {out} is the template itself.", "Give it another name.")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(
            f"Cannot write {out}: {folder} is not a folder that can be written to.",
            "Choose another path.",
        )


class Outputs:
    """The files of one filled template. Each writer is imported when it is first needed."""

    def __init__(self, filling: Filling) -> None:
        self.filling = filling
        package = filling.template.package
        self.own_format = package.SUFFIX if package else ".md"

    def files(self, out: Path) -> dict[Path, bytes]:
        """The content of `out`, after that of any file which it refers to."""
        match format_of(out):
            case ".md":
                return self._markdown(out)
            case ".docx":
                return {out: self._word()}
            case ".pptx":
                return {out: self._deck()}
            case ".pdf":
                return {out: self._pdf()}
            case ".html":
                from ttgraph.documents.html import write_html

                return {out: write_html(self.filling, self._pages)}
        from ttgraph.documents.excel import write_excel

        return {out: write_excel(self.filling, self._outline)}

    @cached_property
    def _outline(self) -> list[Block]:
        template, stories = self.filling.template, self.filling.stories
        if self.own_format == ".pptx":
            from ttgraph.documents.slides.read import read_flow

            return read_flow(cast("Deck", template.package), stories)
        if self.own_format == ".docx":
            from ttgraph.documents.word.read import read_filled

            return read_filled(cast("Package", template.package), stories)
        from ttgraph.documents.markdown.read import read_markdown

        folder = template.path.parent if template.is_trusted else None
        return read_markdown(stories[""], folder)

    @property
    def _pages(self) -> list[Block]:
        """The outline, for the writers that lay out pages of their own."""
        from ttgraph.documents.captions import captioned

        return captioned(self._outline, self.filling)

    def _markdown(self, out: Path) -> dict[Path, bytes]:
        from ttgraph.documents.markdown.write import write_markdown

        if self.own_format == ".md":
            return write_markdown(self.filling, self.filling.stories[""], out)
        from ttgraph.documents.markdown.compose import compose_markdown

        source, pictures = compose_markdown(self._outline, out)
        return pictures | write_markdown(self.filling, source, out)

    def _word(self, *, for_pdf: bool = False) -> bytes:
        from ttgraph.documents.word.package import Package
        from ttgraph.documents.word.write import write_word

        package, stories = self.filling.template.package, self.filling.stories
        if not isinstance(package, Package):
            from ttgraph.documents.word.compose import compose_word

            package, stories = compose_word(self.filling, self._pages)
        return write_word(self.filling, package, stories, for_pdf=for_pdf)

    def _deck(self) -> bytes:
        from ttgraph.documents.slides.package import Deck
        from ttgraph.documents.slides.write import write_deck

        deck, stories = self.filling.template.package, self.filling.stories
        if not isinstance(deck, Deck):
            from ttgraph.documents.slides.compose import compose_deck

            deck, stories = compose_deck(self.filling, self._outline)
        return write_deck(self.filling, deck, stories)

    def _pdf(self) -> bytes:
        if self.own_format != ".md":
            from ttgraph.documents.office.libreoffice import convert_to_pdf

            content = self._deck() if self.own_format == ".pptx" else self._word(for_pdf=True)
            return convert_to_pdf(content, self.own_format, self.filling.settings)
        from ttgraph.documents.pdf import write_pdf

        return write_pdf(self.filling, self._pages)
