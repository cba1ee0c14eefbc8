"""The files inside a Word document."""

from collections.abc import Iterable
from functools import cached_property

from ttgraph.documents.office import draft, package
from ttgraph.documents.office.package import OFFICE as OFFICE
from ttgraph.documents.office.xml import links_in, parse
from ttgraph.documents.word.styles import Styles
from ttgraph.documents.word.xml import W

_STORIES = ("header", "footer", "footnotes", "endnotes")


class Package(package.Package):
    PROGRAM, NOUN, SUFFIX = "Word", "document", ".docx"

    @cached_property
    def stories(self) -> dict[str, str]:
        """The kind of each file that holds text, by its name: the body first."""
        others = [r for r in self.relations(self.main).values() if r.target in self.files]
        ordered = (r for kind in _STORIES for r in others if r.kind == kind)
        return {self.main: "body"} | {r.target: r.kind for r in ordered}

    @property
    def text_parts(self) -> Iterable[str]:
        return self.stories

    @property
    def is_usual(self) -> bool:
        roots = [parse(self.files[name]) for name in self.stories]
        has_body = roots[0].find(W + "body") is not None
        return has_body and not any(root.getroottree().docinfo.doctype for root in roots)

    @cached_property
    def styles(self) -> Styles:
        return Styles(self.root("styles"), self.root("numbering"), self.root("settings"))

    @cached_property
    def shown(self) -> dict[str, set[str]]:
        """By story: the ids of the relations that its text names, such as its pictures'."""
        links = {name: links_in(parse(self.files[name])) for name in self.stories}
        return {name: {element.get(key) for element, key in links[name]} for name in links}

    @cached_property
    def bookmarks(self) -> list[str]:
        return [b.get(W + "name") for b in parse(self.files[self.main]).iter(W + "bookmarkStart")]


class Draft(draft.Draft):
    package: Package
