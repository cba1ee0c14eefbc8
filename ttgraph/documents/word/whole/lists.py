"""Numbered lists that start again in each repetition of a block."""

from itertools import takewhile

from ttgraph.documents.word.package import Draft
from ttgraph.documents.word.styles import Styles
from ttgraph.documents.word.whole.copies import Copy
from ttgraph.documents.word.xml import (
    ROW,
    Element,
    P,
    W,
    as_text,
    attribute,
    fragment,
    is_blank,
    number,
    parse,
    restyle,
    value,
)


def restarting(opening: Element, closing: Element, styles: Styles) -> list[str]:
    """The lists that belong to one repetition, such as the steps under a repeated heading.

    Numbers run on if they count the repetitions themselves, or began before the block.
    """
    inside = list(takewhile(lambda element: element is not closing, opening.itersiblings()))
    paragraphs = [p for element in inside for p in element.iter(P)]
    items = [(p, styles.numbered_list(p)) for p in paragraphs]
    names = [name for p, name in items if name and not styles.heading_level(p)]
    if not names:
        return []
    leading = next(name for p, name in items if name or not is_blank(p))
    earlier = takewhile(lambda p: p is not paragraphs[0], opening.getroottree().iter(P))
    running = {leading, *map(styles.numbered_list, earlier)}
    running |= {name for p, name in items if styles.heading_level(p)}
    # A row's one number is the row's own, in whichever cell it stands.
    fewest = 2 if any(element.tag == ROW for element in inside) else 1
    return [n for n in dict.fromkeys(names) if n not in running and names.count(n) >= fewest]


def restart(copies: list[Copy], draft: Draft) -> None:
    part, styles = draft.package.related("numbering"), draft.package.styles
    if not part or not any(copy.lists for copy in copies):
        return
    numbering = _Numbering(draft.tree(part))
    names = {p: styles.numbered_list(p) for copy in copies for p in copy.paragraphs}
    begun, uses = set[str](), dict[Element, str]()
    for copy in copies:
        for name in copy.lists:
            items = [p for p in copy.paragraphs if names[p] == name]
            if items and name in begun:
                uses |= dict.fromkeys(items, numbering.afresh(name))
            elif items:
                begun.add(name)
                uses |= dict.fromkeys(items, name)
    for paragraph, use in uses.items():
        if use != names[paragraph]:
            level = f'<w:ilvl w:val="{styles.list_depth(paragraph)}"/>'
            restyle(paragraph, f'<w:numPr>{level}<w:numId w:val="{use}"/></w:numPr>')


class _Numbering:
    def __init__(self, root: Element) -> None:
        self.uses = {use.get(W + "numId"): use for use in root.findall(W + "num")}
        self.designs = {d.get(W + "abstractNumId"): d for d in root.findall(W + "abstractNum")}
        self.last = root.findall(W + "num")[-1]
        self.highest = max(map(number, self.uses))

    def afresh(self, name: str) -> str:
        """A new list that looks like `name`, and counts from its start."""
        use = parse(as_text(self.uses[name]))
        self.highest += 1
        use.attrib.clear()
        use.set(W + "numId", str(self.highest))
        overrides = {o.get(W + "ilvl"): o for o in use.findall(W + "lvlOverride")}
        for level in self.designs[value(use, "abstractNumId")].findall(W + "lvl"):
            depth = level.get(W + "ilvl", "0")
            if depth not in overrides:
                use.extend(fragment(f'<w:lvlOverride w:ilvl="{attribute(depth)}"/>'))
            override = overrides.get(depth, use[-1])
            if value(override, "startOverride") is None:
                start = number(value(override, "lvl/start") or value(level, "start"), 1)
                override.insert(0, fragment(f'<w:startOverride w:val="{start}"/>')[0])
        self.last.addnext(use)
        self.last = use
        return str(self.highest)
