"""Tables, lists and charts whose rows are the first of a ranking."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile

from ttgraph.analysis.finished.claims import Claim, Ranking
from ttgraph.analysis.finished.rankings import (
    Row,
    attribute_of,
    follow,
    follow_attribute,
    follow_totals,
    groups_of,
    holds,
    pick_in,
    ranked_by,
)
from ttgraph.analysis.finished.report import Report, passages_of
from ttgraph.analysis.finished.search import Search
from ttgraph.analysis.finished.sentences import Sentence, is_a, only, superlatives, tagged
from ttgraph.analysis.finished.spots import Amount, Name
from ttgraph.analysis.finished.words import found_in
from ttgraph.documents import Passage, Sheet
from ttgraph.reading import Item

_FEWEST_UNANNOUNCED = 3
"""Fewer rows may be in order by chance, so they follow a ranking only if words say so."""


def rows_of(sheet: Sheet, report: Report) -> list[Row]:
    cells = ([passage for cell in row for passage in cell] for row in report.body(sheet))
    return [Row(only(Name, report.words(each)), report.figures_in(each)) for each in cells]


def rank_listings(search: Search) -> None:
    report = search.report
    for sheet in report.finished.sheets:
        if ranked := _rank(rows_of(sheet, report), _about(sheet, report), search):
            _mark_remarks(report.body(sheet)[:ranked], report)
    flowing = [p for p in report.finished.passages if p not in report.cells]
    for _, group in groupby(flowing, lambda p: _is_an_item(p, report) and (p.lead, p.headings)):
        if _is_an_item((items := list(group))[0], report):
            rows = [Row(only(Name, report.words([p])), report.figures_in([p])) for p in items]
            first = items[0]
            _rank(rows, [*filter(None, [first.lead or first.before]), *first.headings[-1:]], search)


def mark_unread_rankings(report: Report) -> None:
    """Ranked rows whose labels are no stored names cannot move, and must not keep their order."""
    for sheet in (sheet for sheet in report.finished.sheets if sheet.chart is None):
        rows, body = rows_of(sheet, report), report.body(sheet)
        run = _in_order(rows, _announces_a_ranking(_about(sheet, report), report))
        stuck = [at for at in run if not any(name.claim for name in rows[at].names)]
        if all(rows[at].names for at in stuck):
            continue
        for at in stuck:
            for spot in (*rows[at].names, *rows[at].figures):
                spot.status = "unplaced"
        _mark_remarks([body[at] for at in run], report)


def _in_order(rows: list[Row], is_announced: bool) -> range:
    """The rows whose figures show them to be values of one dimension, from the highest down."""
    picks = [{p for f in row.figures if f.claim for p in f.claim.picks} for row in rows]
    shared = set.intersection(*picks) if picks else set()
    keys = [{pick.key for pick in own - shared if pick.group} for own in picks]
    counts = Counter(key for own in keys for key in own).most_common(1)
    if not counts or counts[0][1] < 2 - is_announced:
        return range(0)
    placed = [at for at, own in enumerate(keys) if counts[0][0] in own]
    # A total, or the rest, is placed as something else. A row that is not placed may be ranked.
    others = [
        at
        for at, row in enumerate(rows)
        if counts[0][0] not in keys[at] and (not row.figures or any(f.claim for f in row.figures))
    ]
    start = max((at + 1 for at in others if at < placed[0]), default=0)
    end = min((at for at in others if at > placed[-1]), default=len(rows))
    longest = range(0)
    for column in zip(*(row.figures for row in rows[start:end]), strict=False):
        values = [f.number.scaleb(f.power) * (f.sign or 1) for f in column]
        falling = 1 + len(list(takewhile(lambda pair: pair[0] >= pair[1], pairwise(values))))
        if start + falling > placed[-1] and values[0] > values[falling - 1]:
            longest = max(longest, range(start, start + falling), key=len)
    return longest if len(longest) >= (2 if is_announced else _FEWEST_UNANNOUNCED) else range(0)


def _about(sheet: Sheet, report: Report) -> list[Passage]:
    """Its captions, its header and the heading over it."""
    every = list(passages_of(sheet))
    heads = [p for row in sheet.rows[: report.depths[sheet]] for cell in row for p in cell]
    return [*sheet.captions, *heads, *(every[0].headings[-1:] if every else ())]


def _announces_a_ranking(about: list[Passage], report: Report) -> bool:
    words = report.words(about)
    is_said = any(found_in(passage.text, "first") for passage in about)
    return bool(is_said or superlatives(words) or tagged(words, "sort"))


def _is_an_item(passage: Passage, report: Report) -> bool:
    """Whether it is one sentence that starts with a name."""
    words = [
        w for w in report.words([passage]) if not (isinstance(w, Amount) and w.status == "fixed")
    ]
    words = [word for word in words if any(map(str.isalnum, word.text))]
    is_short = len(report.sentences[passage]) == 1 and not passage.is_heading
    return is_short and bool(words) and isinstance(words[0], Name) and not superlatives(words)


def _rank(rows: list[Row], about: list[Passage], search: Search) -> int:
    """How many of the rows now follow a ranking."""
    report, every = search.report, [figure for row in rows for figure in row.figures]
    rows = list(takewhile(lambda row: row.names, rows))
    words, is_announced = report.words(about), _announces_a_ranking(about, report)
    if len(rows) < (2 if is_announced else _FEWEST_UNANNOUNCED):
        return 0
    for at in range(min(len(row.names) for row in rows)):
        names = [row.names[at] for row in rows]
        texts = [name.text for name in names]
        if len(set(texts)) < len(texts) or not (is_announced or _may_move(texts, rows)):
            continue
        for ranking in _rankings(rows, at, is_announced, about, search):
            if all(holds(name, ranking, n, search.cubes) for n, name in enumerate(names)):
                _follow(rows, names, ranking, every, search)
                if any(map(_is_torn, (figure for row in rows for figure in row.figures))):
                    _give_up(names, every)
                return len(rows)
    if any(item.kind in ("top", "bottom") for item in superlatives(words)):
        for row in rows:
            row.names[0].status = "unplaced"
    return 0


def _is_torn(figure: Amount) -> bool:
    """Whether its readings disagree on which column its row's name is of."""
    return len({frozenset(pick.key for pick in claim.picks) for claim in figure.claims}) > 1


def _give_up(names: list[Name], figures: list[Amount]) -> None:
    for spot in (*names, *figures):
        if spot.claim and spot.claim.picks:
            spot.status = "unplaced"


def _may_move(names: list[str], rows: list[Row]) -> bool:
    """Rows in the order of the alphabet are fixed."""
    return names != sorted(names) and bool(rows[0].figures)


def _rankings(
    rows: list[Row], at: int, is_announced: bool, about: list[Passage], search: Search
) -> Iterator[Ranking]:
    first = rows[0]
    own = [pick for name in first.names for _, pick in name.picks]
    columns = zip(*(row.figures for row in rows), strict=False)
    claims: list[Claim] = []
    for column in columns:
        known = [(row, f.claim) for row, f in zip(rows, column, strict=True) if f.claim]
        for row, claim in known[:1]:
            claims.append(ranked_by(claim, (p for name in row.names for _, p in name.picks)))
    if is_announced:
        words = search.report.words(about)
        said = [b.measure for a, b in pairwise(words) if is_a(a, "by") and isinstance(b, Item)]
        wide = tuple(pick for pick in claims[0].picks if pick not in own) if claims else ()
        main = search.measures.main()
        claims = [
            *(Claim(m, wide) for m in said if m),
            *claims,
            *([Claim(main, wide)] if main else ()),
        ]
    for group in groups_of(first.names[at], first.figures)[:2]:
        for descending in (True, False)[: 1 + is_announced]:
            yield from (Ranking(group, claim, descending) for claim in dict.fromkeys(claims))


def _follow(
    rows: list[Row], names: list[Name], ranking: Ranking, every: list[Amount], search: Search
) -> None:
    picks = []
    for position, (row, name) in enumerate(zip(rows, names, strict=True)):
        picks.append(pick := follow(name, ranking, position, row.figures))
        for other in (other for other in row.names if other is not name):
            if own := attribute_of(other, pick, ranking.by, search.cubes):
                follow_attribute(other, own, name, row.figures)
            else:
                other.status = "unplaced"
        for figure in row.figures:
            # A figure that was found without its row's name would stay behind when the row moves.
            if figure.claim and pick not in figure.claim.picks and pick_in(name, ranking.of):
                figure.status = "unplaced"
    follow_totals(picks, every)


def _mark_remarks(rows: list[list[list[Passage]]], report: Report) -> None:
    """Text that is about one row of a ranking cannot follow it."""
    for column in zip(*rows, strict=True):
        if len({tuple(passage.text for passage in cell) for cell in column}) > 1:
            for passage in (passage for cell in column for passage in cell):
                if any(map(str.isalpha, passage.text)) and not report.spots([passage]):
                    end = len(passage.text)
                    remark = Name(passage, 0, end, picks=[])
                    report.sentences[passage] = [Sentence(passage, 0, end, [remark])]
