"""The one place that keeps a Word document whole when its blocks are repeated or dropped.

A block is expanded as text, which knows nothing of ids, references or parts. So `label` notes in
the template what that would lose, and `Keeper` uses the labels to put each output right.
"""

from collections.abc import Iterable, Mapping

from ttgraph.documents.word.package import Draft
from ttgraph.documents.word.styles import Styles
from ttgraph.documents.word.whole import (
    contents,
    copies,
    fields,
    footnotes,
    ids,
    lists,
    ranges,
    sections,
    structure,
)
from ttgraph.documents.word.xml import Element, W


def label(root: Element, repeats: Iterable[tuple[Element, Element]], styles: Styles) -> None:
    """Prepare a story that has blocks. `repeats` has the two edges of each `each` block."""
    for name, (opening, closing) in enumerate(repeats):
        copies.fence(name, opening, closing, lists.restarting(opening, closing, styles))
    structure.label_merges(root)
    if (body := root.find(W + "body")) is not None:
        sections.label(body)


class Keeper:
    """Mends the stories of one output: once before their marks are filled, and once after."""

    def __init__(self, draft: Draft, roots: Mapping[str, Element], *, has_blocks: bool) -> None:
        self.draft, self.has_blocks = draft, has_blocks
        self.roots = dict(roots)
        """By part: the stories to fill. The notes join them, if the body carried any."""
        self.body = roots[draft.package.main].find(W + "body")
        self.bookmarks = ranges.Bookmarks()
        self.lost: list[fields.Field] = []

    def before_filling(self) -> None:
        draft = self.draft
        if self.has_blocks:
            sections.mend(self.body, draft)
            for root in self.roots.values():
                structure.mend_merges(root)
                structure.part_tables(root)
                ranges.pair(root)
            found = [copies.find(root) for root in self.roots.values()]
            lists.restart([copy for each in found for copy in each.copies], draft)
            self.lost = self.bookmarks.rename(list(self.roots.values()), found, draft.package)
            ranges.drop_unused_comments(self.roots.values(), draft)
        self.roots |= footnotes.put_back(self.body, draft, has_blocks=self.has_blocks)
        if self.has_blocks:
            for part, root in self.roots.items():
                draft.unshare(part, root)

    def after_filling(self, language: str, *, for_pdf: bool) -> list[str]:
        """Returns warnings."""
        draft, roots = self.draft, list(self.roots.values())
        warnings = [fields.mark_lost(field, language) for field in self.lost]
        if self.has_blocks:
            fields.renumber(self.body, roots, draft.package.styles)
        contents.renew(self.body, self.bookmarks.copies, changed=self.has_blocks, for_pdf=for_pdf)
        for root in roots:
            structure.mend(root)
        ids.make_unique(roots)
        return warnings

    def drop_unshown_parts(self) -> None:
        for part, root in self.roots.items():
            self.draft.drop_unshown(part, root, self.draft.package.shown[part])
