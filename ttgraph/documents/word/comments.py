"""Word comments that give each figure's source."""

from datetime import UTC, datetime

from ttgraph.documents.office.draft import Draft
from ttgraph.documents.word.package import OFFICE
from ttgraph.documents.word.xml import (
    XMLNS,
    Element,
    P,
    W,
    above,
    fragment,
    number,
    remove,
    run_xml,
)


def can_hold_a_comment(element: Element) -> bool:
    """Word has no comments in headers, footers or text boxes."""
    return above(element, W + "body") is not None and above(element, W + "txbxContent") is None


class Comments:
    """Adds comments to a draft, beside any that its author left."""

    def __init__(self, draft: Draft) -> None:
        package = draft.package
        name = package.related("comments")
        if name is None:
            empty = f"<w:comments {XMLNS}/>".encode()
            free = draft.is_free("word/comments.xml")
            pattern = "word/comments.xml" if free else "word/comments{}.xml"
            name = draft.add(pattern, empty, f"{OFFICE}.wordprocessingml.comments+xml")
            draft.relate(package.main, "comments", name)
        self.root = draft.tree(name)
        self.last_id = max((number(comment.get(W + "id")) for comment in self.root), default=0)

    def add(self, run: Element, lines: list[tuple[str, str]]) -> None:
        if not can_hold_a_comment(run):
            return
        self.last_id += 1
        id_, now = f'w:id="{self.last_id}"', datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        text = "".join(
            f"<w:p>{run_xml(f'{label}: ', '<w:rPr><w:b/></w:rPr>')}{run_xml(line)}</w:p>"
            for label, line in lines
        )
        comment, start, end, reference = fragment(
            f'<w:comment {id_} w:author="ttgraph" w:initials="tt" w:date="{now}">{text}</w:comment>'
            f"<w:commentRangeStart {id_}/><w:commentRangeEnd {id_}/>"
            f"<w:r><w:commentReference {id_}/></w:r>"
        )
        self.root.append(comment)
        # A content control may hold only text.
        while run.getparent().tag != P and above(run, P) is not None:
            run = run.getparent()
        holder = above(run, W + "sdt")
        if holder is not None and holder.find(f"{W}sdtPr/{W}text") is not None:
            # The control is around the whole paragraph, so there is no outside within it.
            remove(holder.find(f"{W}sdtPr/{W}text"))
        run.addprevious(start)
        run.addnext(reference)
        run.addnext(end)
