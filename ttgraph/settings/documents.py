"""Settings: templates and outputs."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from ttgraph.settings.section import Section


class DocumentSettings(Section):
    """Templates and outputs."""

    max_markdown_bytes: int = Field(default=2_000_000, gt=0)
    """The largest Markdown template."""
    max_template_bytes: int = Field(default=100_000_000, gt=0)
    """The largest Word or PowerPoint template, with its pictures."""
    max_unpacked_bytes: int = Field(default=300_000_000, gt=0)
    """The most that a Word or PowerPoint template may unpack to."""
    max_text_bytes: int = Field(default=20_000_000, gt=0)
    """The most XML that the pages or slides of a template may have."""
    max_placeholders: int = Field(default=5_000, gt=0)
    """The most placeholders in one template."""
    max_table_rows: int = Field(default=1_000, gt=0)
    """The most rows that a table or an `each` block shows. Excel gets every row fetched."""
    untrusted: Path | None = None
    """A folder of strangers' templates. They get no picture from disk, nor PDF from Office."""
    png_charts: bool = False
    """Whether charts are PNG pictures, in place of native charts and SVG."""
    word_comments: bool = False
    """Whether each figure in a Word output gets a comment with its source."""
    slide_sources: bool = True
    """Whether a slide's notes give the source of each of its figures, SQL included."""
    html_sources: bool = True
    """Whether a click on a figure in an HTML output shows its source, SQL included."""
    warnings_in_document: bool = True
    """Whether warnings about the data are printed at the end of the document."""
    record: bool = True
    """Whether the JSON record of sources is written beside the output."""
    paper: Literal["a4", "letter"] = "a4"
    """The page size of Word and PDF outputs made from a Markdown template."""
    libreoffice: Path | None = None
    """The `soffice` program, which makes PDF from Word and slides. Unset, it is looked for."""
    libreoffice_seconds: float = Field(default=180, gt=0)
    """How long LibreOffice may take over one document."""
