from datetime import date
from itertools import pairwise

import pytest

from ttgraph.batch.subjects import periods_in
from ttgraph.language import PERIOD_GRAINS
from ttgraph.language.periods import parse_period


@pytest.mark.parametrize("grain", PERIOD_GRAINS)
@pytest.mark.parametrize(("span", "fiscal"), [("2024", 1), ("FY2025", 4), ("2024", 4)])
def test_the_parts_of_a_span_cover_it_once(span, fiscal, grain):
    today = date(2026, 1, 1)
    whole = parse_period(span, today, fiscal)
    parts = [parse_period(code, today, fiscal) for code in periods_in(whole, grain, fiscal)]
    assert {part.grain for part in parts} == {grain}
    assert parts[0].start <= whole.start and parts[-1].start < whole.end <= parts[-1].end
    assert all(one.end == following.start for one, following in pairwise(parts))
