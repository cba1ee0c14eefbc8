"""Whether a figure that no claim gives is wrong, or only something that the data do not hold."""

from collections.abc import Container
from decimal import Decimal

from ttgraph.analysis.finished import weights as w
from ttgraph.analysis.finished.claims import Claim
from ttgraph.analysis.finished.cubes import Cubes
from ttgraph.analysis.finished.proposals import Proposals
from ttgraph.analysis.finished.sentences import NOUNS, superlatives, tagged
from ttgraph.analysis.finished.spots import Amount
from ttgraph.analysis.finished.words import found_in


def meant(proposals: Proposals, cubes: Cubes, known: Container[object]) -> Claim | None:
    """What the figure should have been. `known` are the measures that are defined or proven."""
    figure = proposals.figure
    if figure.may_be_fixed or figure.is_loose or figure.is_rounded:
        return None
    if figure.unit == "points" and any(
        _is_next(figure, cubes.value(c)) for _, c in proposals.stated
    ):
        return None
    if figure.looks_chosen and not (proposals.is_understood or proposals.vicinity.cell):
        # The words that are not understood may make it a rule.
        return None
    taken = {claim for _, claim in proposals.vicinity.mates}
    for _, claim in proposals.within(min(figure.evidence - w.SLIP, w.AGAINST)):
        if (value := cubes.value(claim)) and _is_slip(figure, value):
            return claim
    stated = [pair for pair in proposals.stated if pair[1] not in taken]
    if not stated or stated[0][0] > w.PLAIN:
        return None
    gaps = {claim: _gap(figure, cubes.value(claim) or 0) for _, claim in stated}
    claim = min(gaps, key=gaps.__getitem__)
    sentence = proposals.vicinity.sentence
    if not claim.picks and (superlatives(sentence.words) or found_in(sentence.text, "first")):
        # It may be the figure of a winner whose name was not recognised.
        return None
    if gaps[claim] < w.CLOSE:
        return claim if proposals.is_understood or not proposals.vicinity.is_qualified else None
    # A change has no usual size, and a figure that is said in so many words may be far off too.
    is_near = gaps[claim] < w.FAR_OFF or (claim.view.change and stated[0][0] <= w.NEAR)
    is_named = bool(tagged(proposals.vicinity.own, *NOUNS))
    is_said = is_named and stated[0][0] == w.SAID and figure.unit != "percent"
    is_sure = proposals.is_understood and claim.measure in known
    return claim if is_sure and (is_near or is_said) else None


def _is_next(figure: Amount, value: float | None) -> bool:
    """Whether it is off by one in its last digit, as the difference of two rounded rates may be."""
    return abs(figure.as_written(value or 0) - figure.number) <= Decimal(1).scaleb(-figure.decimals)


def _gap(figure: Amount, value: float) -> float:
    """By how much of the smaller the two differ."""
    low, high = sorted((figure.number, figure.as_written(value)))
    return float((high - low) / (low or Decimal(1).scaleb(-figure.decimals)))


def _is_slip(figure: Amount, value: float) -> bool:
    """Whether one digit is wrong, missing or extra, two are swapped, or the sign is wrong."""
    written, right = (f"{n:f}".replace(".", "") for n in (figure.number, figure.as_written(value)))
    if len(written) == len(right):
        wrong = [at for at, (a, b) in enumerate(zip(written, right, strict=True)) if a != b]
        is_swap = len(wrong) == 2 and wrong[1] == wrong[0] + 1 and sorted(written) == sorted(right)
        return len(wrong) <= 1 or is_swap
    short, long = sorted((written, right), key=len)
    return any(long[:at] + long[at + 1 :] == short for at in range(len(long)))
