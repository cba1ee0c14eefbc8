"""Changing a template's file: other words for a placeholder, or one more placeholder at its end.

A changed copy is read back first, and replaces the file only if no other placeholder differs.
"""

import codecs
import io
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ttgraph.documents.grammar import Mistake, read_tag
from ttgraph.documents.markdown.text import escape
from ttgraph.documents.marks import Found, find_placeholders, has_braces, printable
from ttgraph.documents.outline import Paragraph, walk
from ttgraph.documents.template import WORD_SUFFIXES, Template, load_template
from ttgraph.errors import InputError, TemplateError
from ttgraph.storage import read_text, write_atomically


def reword(template: Template, keys: Collection[str], words: str, *, as_text: bool = False) -> None:
    """Put other `words` between these placeholders' braces or, `as_text`, in their whole place."""
    _check_type(template)
    if as_text:
        words = " ".join(printable(words).split())
        if has_braces(words):
            raise InputError("Plain text cannot hold double braces.", "Leave them out.")
        new, words = [], words if template.package else escape(words)
    else:
        new = [_placeholder(words)]
        words = new[0][2:-2].strip()
    # From the end, as a placeholder that goes gives the later ones other numbers.
    for number in reversed([n for n, mark in enumerate(template.marks) if mark.key in keys]):
        written = template.tags.written
        before, old, after = written[:number], _plain(written[number]), written[number + 1 :]
        copies = _reworded(template, old, [*map(_plain, before)].count(old), words, as_text)
        _save(template, copies, [*before, *new, *after])
        template = load_template(template.path, template.settings)


def append(template: Template, heading: str, words: str) -> None:
    """Add a section. Its own heading keeps it from being read with the one before."""
    _check_type(template)
    heading, new = " ".join(printable(heading).split()), _placeholder(words)
    if not heading or has_braces(heading):
        raise InputError("The new section needs a heading.", "Give one, in plain words.")
    if template.package is None:
        text = _markdown(template).rstrip("\n")
        title = f"{'#' * _section_level(template)} {escape(heading)}"
        content = _as_saved(template, f"{text}\n\n{title}\n\n{new}\n")
    elif template.path.suffix.lower() in WORD_SUFFIXES:
        content = _with_paragraphs(template, heading, new)
    else:
        content = _with_a_slide(template, heading, new)
    _save(template, [content], [*template.tags.written, new], in_order=False)


def _check_type(template: Template) -> None:
    if (package := template.package) and template.path.suffix.lower() != package.SUFFIX:
        raise InputError(
            f"{template.path.name} cannot be changed from here.", f"Save it as {package.SUFFIX}."
        )


def _placeholder(words: str) -> str:
    words = printable(words).replace("\r\n", "\n").strip()
    found = list(find_placeholders(words))
    if len(found) == 1 and found[0].body and (found[0].start, found[0].end) == (0, len(words)):
        words = found[0].body.strip()
    written = f"{{{{ {words} }}}}"
    if list(find_placeholders(written)) != [Found(0, len(written), written[2:-2])]:
        raise InputError("The words hold braces of their own.", "Give one placeholder's words.")
    try:
        read_tag(words)
    except Mistake as mistake:
        raise InputError(str(mistake)) from None
    return written


def _plain(written: str) -> str:
    return " ".join(written[2:-2].split())


def _save(
    template: Template, contents: Iterable[bytes], expected: list[str], *, in_order: bool = True
) -> None:
    """Keep the first of `contents` whose placeholders are the `expected` ones."""
    arranged = list if in_order else sorted
    for content in contents:
        with TemporaryDirectory() as folder:
            (copy := Path(folder, template.path.name)).write_bytes(content)
            try:
                found = load_template(copy, template.settings).tags.written
            except TemplateError as error:
                cause = error.cause.replace(str(copy), copy.name)
                raise TemplateError(
                    f"Nothing was changed. {cause}", error.fix, error.problems
                ) from None
        if arranged(map(_plain, found)) == arranged(map(_plain, expected)):
            return write_atomically(template.path, content)
    raise InputError(
        f"That place in {template.path.name} cannot be changed from here.", "Edit the file itself."
    )


def _reworded(
    template: Template, old: str, earlier: int, words: str, as_text: bool
) -> Iterator[bytes]:
    """The file with one `old` changed, for each of them. A file's order is not always ours."""

    def places(text: str) -> list[Found]:
        found = find_placeholders(text)
        return [each for each in found if each.body and each.body.split() == old.split()]

    def likeliest_first(candidates: list[Any]) -> list[Any]:
        return candidates[earlier:] + candidates[:earlier]

    def span(found: Found) -> tuple[int, int]:
        """New words take the look of the old ones, and not that of the braces."""
        body = found.body or ""
        inside = found.end - 2 - len(body.lstrip()), found.start + 2 + len(body.rstrip())
        return (found.start, found.end) if as_text else inside

    def changed(text: str, found: Found) -> str:
        start, end = span(found)
        return text[:start] + words + text[end:]

    if template.package is None:
        text = _markdown(template)
        for found in likeliest_first(places(text)):
            yield _as_saved(template, changed(text, found))
        return

    from ttgraph.documents.office.charts import ALT
    from ttgraph.documents.office.draft import Draft
    from ttgraph.documents.office.splicing import splice_across, text_across
    from ttgraph.documents.office.xml import parse

    def described(root: Any) -> list[tuple[Any, str]]:
        return [(each, name) for each in root.iter("{*}docPr", "{*}cNvPr") for name in ALT]

    package, candidates = template.package, list[tuple[str, int | None, Found]]()
    charts = [name for name in package.files if "/charts/chart" in name and name.endswith(".xml")]
    for part in (*package.text_parts, *charts):
        root = parse(package.files[part])
        candidates += [(part, None, found) for found in places(text_across(root))]
        for at, (element, name) in enumerate(described(root)):
            candidates += [(part, at, found) for found in places(element.get(name, ""))]
    for part, alt_text, found in likeliest_first(candidates):
        draft = Draft(package)
        if alt_text is None:
            splice_across(draft.tree(part), *span(found), words)
        else:
            element, name = described(draft.tree(part))[alt_text]
            element.set(name, changed(element.get(name), found))
        yield draft.packed()


def _markdown(template: Template) -> str:
    return read_text(template.path, "template", max_bytes=template.settings.max_markdown_bytes)


def _as_saved(template: Template, text: str) -> bytes:
    """As UTF-8, with the line ends and the byte order mark that the file had."""
    old = template.path.read_bytes()
    text = text.replace("\n", "\r\n") if b"\r\n" in old else text
    return text.encode("utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8")


def _section_level(template: Template) -> int:
    """That of the top sections: below the title, if the first heading is the only one so high."""
    blocks = walk(template.outlines[0])
    levels = [block.heading for block in blocks if isinstance(block, Paragraph) and block.heading]
    return min(levels[1:], default=min(levels[0] + 1, 6) if levels else 2)


def _with_paragraphs(template: Template, heading: str, written: str) -> bytes:
    from ttgraph.documents.office.draft import Draft
    from ttgraph.documents.office.xml import attribute
    from ttgraph.documents.word.package import Package
    from ttgraph.documents.word.xml import P, W, fragment, run_xml, value

    package = template.package
    assert isinstance(package, Package)
    draft, styles = Draft(package), package.styles
    body = draft.tree(package.main).find(W + "body")
    headings = [p for p in body.iter(P) if styles.heading_level(p) or styles.name(p) == "title"]
    model = min(headings[1:], key=lambda p: styles.heading_level(p) or 9, default=None)
    if style := value(model, "pPr/pStyle"):
        title = f'<w:pPr><w:pStyle w:val="{attribute(style)}"/></w:pPr>{run_xml(heading)}'
    else:
        level = styles.heading_level(model) - 1 if model is not None else min(len(headings), 1)
        look = f'<w:pPr><w:keepNext/><w:outlineLvl w:val="{level}"/></w:pPr>'
        title = look + run_xml(heading, "<w:rPr><w:b/></w:rPr>")
    page = body.findall(W + "sectPr")
    body.extend([*fragment(f"<w:p>{title}</w:p><w:p>{run_xml(written)}</w:p>"), *page])
    return draft.packed()


def _with_a_slide(template: Template, heading: str, written: str) -> bytes:
    from pptx import Presentation
    from pptx.enum.shapes import PP_PLACEHOLDER

    deck: Any = Presentation(str(template.path))
    wanted = [PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.OBJECT]
    for layout in deck.slide_layouts:
        kinds = [shape.placeholder_format.type for shape in layout.iter_cloneable_placeholders()]
        if kinds in (wanted, [PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.BODY]):
            title, content = deck.slides.add_slide(layout).placeholders
            title.text, content.text = heading, written.replace("\n", "\v")
            deck.save(buffer := io.BytesIO())
            return buffer.getvalue()
    raise InputError(
        f"{template.path.name} has no layout with a title and one content area.",
        "Add the slide in PowerPoint.",
    )
