"""What the form of a message shows: that it is a question, and what kind of answer it wants."""

from collections.abc import Sequence

from ttgraph.plans import walk
from ttgraph.reading.conditions import same_column
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar.clauses import asks_whether, of_kind
from ttgraph.reading.linking.items import UNPLACED, Item
from ttgraph.reading.measures import metrics_in
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref, Schema, word_class

ASKING = ("ask", "list", "which", "who", "when", "many", "much", "how_long", "how_full")
LONGEST_REMARK = 7
"""Words, or Chinese characters."""
_NARROWING = (
    *("value", "cond", "period", "number", "not", "no", "drop", "pointer", "only", "by", "all"),
    *("max", "min", "top", "bottom", "cmp", "one", "row", "this", "each"),
)


def is_a_question(words: Sequence[Item]) -> bool:
    asking = [item for item in of_kind(words, *ASKING) if not item.text.lower().endswith("about")]
    in_chinese = any(word in item.text for item in words for word in word_class("asking"))
    asking += [item for item in words[:1] if item.text.lower().startswith(("how far", "how m"))]
    return bool(asking) or asks_whether(words) or in_chinese


def without_remarks(words: Sequence[Item]) -> list[Item]:
    """Less an opening that picks no rows, such as "OK, orders:", and a closing "List them"."""
    marks = [at for at, item in enumerate(words) if item.kind in ("stop", "comma")]
    start = 0
    for at in (at for at in marks if words[at].text not in "-/()"):
        head, rest = words[start:at], words[at + 1 :]
        if len(head) > LONGEST_REMARK or of_kind(head, *_NARROWING, "many", "much", "which"):
            break
        # A word that is unknown, or about other rows, may limit the question: "For Atlantis, …".
        asked = {table for item in rest for table in item.tables}
        if of_kind(head, *UNPLACED, "soft") or any(set(item.tables) - asked for item in head):
            break
        if is_a_question(rest) and any(item.tables or item.kind == "deed" for item in rest):
            start = at + 1
    spoken = [item for item in words[start:] if item.kind != "stop"]
    if len(spoken) > 1 and spoken[-1].args == ("listing",):
        return list(words[start : words.index(spoken[-1])])
    return list(words[start:])


def check_answers(said: Fragment, whole: Fragment, schema: Schema) -> None:
    """Raises `Unclear` if an edit asks for names, a date or a column that `whole` lacks."""
    refs = [group for group in whole.groups if isinstance(group, Ref)]
    dates = [
        ref
        for ref in refs
        if ref.grain or ((column := schema.plain(ref)) and schema.times.form(*column))
    ]
    for item in said.words[:2]:
        asks_who = item.kind == "who" or item.text.lower() == "whose"
        is_new = any(ref not in dates for ref in refs) and (said.groups or said.order)
        if (asks_who and not is_new) or (item.kind == "when" and not dates):
            raise Unclear("left_over", item.text)
    parts = (whole.measures, whole.groups, whole.conditions, whole.time, whole.figure.part)
    held = [
        part for part in walk((*parts, *(sort.by for sort in whole.order))) if isinstance(part, Ref)
    ]
    read = {column for metric in metrics_in(schema, whole.measures) for column in metric.columns}
    named = [item for item in of_kind(said.words, "column") if not said.dropped]
    if said.function == "count" and not whole.measures:
        raise Unclear("count_what")
    for item in named:
        column = schema.plain(item.ref)
        is_held = any(
            same_column(schema, item.ref, ref) or (column and ref == Ref(table=column[0]))
            for ref in held
        )
        is_idle = column and (schema.times.form(*column) or schema.is_quantity(item.ref))
        if is_idle and not (is_held or column in read or item.ref in [r.since for r in held]):
            raise Unclear("left_over", item.text)
