"""Making names, and the figures beside them, follow their places in a ranking."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ttgraph.analysis.finished.claims import Claim, Pick, Ranking
from ttgraph.analysis.finished.cubes import Cubes
from ttgraph.analysis.finished.spots import Amount, Name
from ttgraph.plans import Group, In, Not
from ttgraph.semantics import Ref


@dataclass
class Row:
    """A table's row, a list's item or a chart's category."""

    names: list[Name]
    figures: list[Amount]


def pick_in(name: Name, group: Group) -> Pick | None:
    return next((pick for _, pick in name.picks if pick.group == group), None)


def groups_of(name: Name, figures: Iterable[Amount]) -> list[Group]:
    """What it may be a value of. That by which its figures were found comes first."""
    used = {pick.unranked for figure in figures if figure.claim for pick in figure.claim.picks}
    ordered = sorted(name.picks, key=lambda pair: (pair[1] not in used, pair[0]))
    return list(dict.fromkeys(pick.group for _, pick in ordered if pick.group))


def holds(name: Name, ranking: Ranking, position: int, cubes: Cubes) -> bool:
    """Whether the name has that place, alone or in a tie."""
    pick, rows = pick_in(name, ranking.of), cubes.ranked(ranking)
    if pick is None or position >= len(rows):
        return False
    tied = (value for value, figure in rows if math.isclose(figure, rows[position][1]))
    return pick.value in tied and (len(rows) < 3 or rows[0][1] != rows[-1][1])


def ranked_by(claim: Claim, row: Iterable[Pick]) -> Claim:
    """A row's claim as that by which all rows are ordered."""
    row = set(row)
    picks = tuple(pick for pick in claim.picks if pick.unranked not in row)
    own = claim.level if claim.view.drops and not claim.view.change else claim
    own = own.seen_as(divided="", drops=(), factor=0) if own.view.drops else own.seen_as(factor=0)
    return replace(own, picks=picks, is_negated=False)


def follow(name: Name, ranking: Ranking, position: int, figures: Iterable[Amount]) -> Pick:
    old = pick_in(name, ranking.of)
    assert old
    new = replace(old, ranking=ranking, position=position)
    name.status = "confirmed"
    name.claims = [replace(ranking.by, picks=(*ranking.by.picks, new), shows=ranking.of)]
    for figure in figures:
        figure.claims = [claim.repicked(old, new) for claim in figure.claims]
    return new


def attribute_of(name: Name, pick: Pick, by: Claim, cubes: Cubes) -> Pick | None:
    """The pick of `name`, if all of the rows of `pick` have it, as a product has its category."""
    own = replace(by.level, picks=(*by.picks, pick.unranked)).term
    for _, other in name.picks:
        if other.group and other.group != pick.group:
            rest = tuple(each for each in own.picks if each != other)
            whole, part = (cubes.term(replace(own, picks=p)) for p in (rest, (*rest, other)))
            if whole and part and math.isclose(whole, part):
                return other
    return None


def follow_attribute(name: Name, own: Pick, of: Name, figures: Iterable[Amount]) -> None:
    name.status, name.claims = "confirmed", [replace(of.claims[0], shows=own.group)]
    for figure in figures:
        figure.claims = [claim.repicked(own, None) for claim in figure.claims]


def follow_totals(ranked: Sequence[Pick], figures: Iterable[Amount]) -> None:
    """The total of the ranked rows, and that of all the others, follow them."""
    ranking = ranked[0].ranking
    if ranking is None or not isinstance(ranking.of, Ref) or ranking.of.grain:
        return
    listed, first = In(ranking.of, tuple(pick.value for pick in ranked)), ranking.first(len(ranked))
    for figure in figures:
        for old, new in ((listed, first), (Not(listed), Not(first))):
            picks = Pick(condition=old), Pick(condition=new)
            figure.claims = [
                _with_drops(claim.repicked(*picks), old, new) for claim in figure.claims
            ]


def _with_drops(claim: Claim, old: object, new: object) -> Claim:
    return claim.seen_as(drops=tuple(new if key == old else key for key in claim.view.drops))
