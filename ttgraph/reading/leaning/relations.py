"""What a change is measured against, and how it is shown."""

from collections.abc import Sequence
from datetime import date

from ttgraph.plans.plan import Comparison, Plan, Shown, Span
from ttgraph.reading.leaning.edits import period_of
from ttgraph.reading.leaning.findings import Neighbour, Unclear
from ttgraph.reading.leaning.place import Place
from ttgraph.reading.leaning.prose import wide_clause
from ttgraph.reading.leaning.reader import PLACEHOLDER, form, shown_in, tidy, words


class Change:
    """Completes a comparison from the sentence and from the figures given before it."""

    def __init__(self, place: Place, neighbours: Sequence[Neighbour]) -> None:
        self._request, self._around = place.request, place.around
        self._neighbours, self._reader, self._gathered = neighbours, place.reader, place.gathered

    def complete(self, plan: Plan, comparison: Comparison, *, own_period: bool) -> Plan:
        """`plan` with all that its comparison left unsaid."""
        if comparison.show == "all" and not plan.groups and self._request.kind in (None, "value"):
            comparison = comparison.but(show=self._shown())
            self._gathered.add(f"as {comparison.show}")
        alike = self._alike(plan)
        periods = self._periods(alike)
        if periods and not own_period:
            # After "revenue" and "revenue last month", a change is that of the later one.
            plan = plan.but(period=periods[0])
        elif not own_period and plan.period and len(self._periods_given()) > 1:
            raise Unclear(
                "It is not clear which period's change is meant. Name it in the placeholder."
            )
        if not comparison.shift and not comparison.base:
            comparison = self._with_base(comparison, alike, periods)
        return plan.but(comparison=comparison)

    def _with_base(
        self, comparison: Comparison, alike: Sequence[Neighbour], periods: Sequence[Span | None]
    ) -> Comparison:
        around = self._around
        shift = self._reader.shift_in(wide_clause(around.before, around.after))
        made = alike[0].plan.comparison if alike and alike[0].plan else None
        in_clause = form("clause_end").split(around.after)[0].count(PLACEHOLDER)
        later = around.following if not (made or periods) else around.following[:in_clause]
        if not shift and (named := self._base_in(later)):
            return named.but(show=comparison.show)
        if not shift and made:
            self._gathered.lean_on(alike[0])
            return made.but(show=comparison.show)
        if not shift and periods:
            return comparison.but(base=periods[1] or Span())
        for text in (around.before, around.after, *reversed(around.headings)):
            shift = shift or self._reader.shift_in(tidy(text))
        if not shift:
            raise Unclear(
                "Nothing says what the change is measured against. "
                "Add “year on year” or “on the previous period” to the placeholder."
            )
        self._gathered.add(f"against the {'year' if shift == 'year' else 'period'} before")
        return comparison.but(shift=shift)

    def _base_in(self, texts: Sequence[str]) -> Comparison | None:
        """The base that comes afterwards: "up {{ change }} from {{ previous month }}"."""
        for text in texts:
            said = self._reader.read(tidy(text)).plan
            found = said.comparison if said.comparison and said.comparison.shift else None
            if said.period and not found and not said.groups:
                last_year = said.period == Span(phrase="last year")
                found = Comparison(shift="year") if last_year else Comparison(base=said.period)
            if found:
                self._gathered.add(f"against {text}")
                return found
        return None

    def _shown(self) -> Shown:
        request, around = self._request, self._around
        before, after = tidy(around.before), tidy(around.after)
        if form("percent_sign").match(after):
            return "percent"
        for text in (request.hint.replace("_", " "), around.column_label, around.row_label):
            # The 率 of 毛利率 says what is measured, and nothing of how its change is shown.
            if (show := shown_in(tidy(text))) != "all" and not self._reader.read(
                tidy(text)
            ).plan.measures:
                return show
        said = tidy(f"{request.text} {around.column_label} {around.row_label}")
        is_rate = words("year_on_year").search(said) or words("period_on_period").search(said)
        has_unit = before.endswith(tuple("$€£¥")) or words("neutral_labels").match(after)
        return "percent" if is_rate and not has_unit else "amount"

    def _alike(self, plan: Plan) -> list[Neighbour]:
        """The neighbours that give the same figure, for whatever period; the nearest first."""
        figure = (plan.measures, set(plan.filters))
        return [
            neighbour
            for neighbour in reversed(self._neighbours)
            if (other := neighbour.plan) and (other.measures, set(other.filters)) == figure
        ]

    def _periods(self, alike: Sequence[Neighbour]) -> list[Span | None]:
        """The two periods for which the figure was last given, the later one first."""
        plain = [(n, n.plan.period) for n in alike if n.plan and not n.plan.comparison][:2]
        if len(plain) < 2 or plain[0][1] == plain[1][1]:
            return []
        for neighbour, _ in plain:
            self._gathered.lean_on(neighbour)
        return sorted((span for _, span in plain), key=self._start, reverse=True)

    def _periods_given(self) -> set[Span | None]:
        return {neighbour.plan.period for neighbour in self._neighbours if neighbour.plan}

    def _start(self, span: Span | None) -> date:
        period = period_of(span, self._reader.occasion)
        return period.start if period else date.min
