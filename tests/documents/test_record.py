import json
import shutil
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from tests.documents.helpers import JUNE, fill
from ttgraph.documents.result_warnings import cautions
from ttgraph.language.periods import Period
from ttgraph.plans.query import Binding, Query
from ttgraph.sources.result import Field, Result

SAMPLE = Path(__file__).parent / "version-1.sources.json"
SQL = "SELECT SUM(total) FROM orders WHERE day >= :period_start AND day < :period_end"
BINDINGS = {"period_start": Binding("period"), "period_end": Binding("period", edge="end")}
IN_JUNE = {"period_start": JUNE.start, "period_end": JUNE.end}
JULY = Period(date(2024, 7, 1), date(2024, 8, 1), "month")


def revenue(result, params=IN_JUNE, fields=()):
    query = Query(SQL, "locked", BINDINGS, fields=fields, approved_by="Ana")
    given = {"result": result, "query": query, "params": params, "reading": "Revenue in June"}
    return {"revenue": given | {"ran_at": "2024-07-05T09:00:00+00:00"}}


def warnings_of(answers, out="june.md", **options):
    return fill("{{ revenue }}", answers, out, **options).warnings


def test_the_record_is_written_in_its_stored_format():
    written = fill("{{ revenue }}", revenue(Decimal("1200.50")), "june.md")
    record, sample = (json.loads(path.read_text()) for path in (written.record, SAMPLE))
    assert written.record == Path("june.sources.json")
    assert record["placeholders"][0].pop("query") is None  # older records lack this key
    assert record | {"written_at": ""} == sample | {"written_at": ""}


def test_a_past_figure_that_moved_since_a_stored_record_gets_a_warning():
    shutil.copy(SAMPLE, "june.sources.json")
    [warning] = warnings_of(revenue(1300))
    assert "July 5, 2024" in warning and "was 1,200.5 and is now 1,300" in warning
    assert warnings_of(revenue(1300 + 1e-10)) == []


def test_a_figure_of_an_unfinished_period_may_move():
    warnings_of(revenue(5), as_of=date(2024, 6, 20))
    assert warnings_of(revenue(9)) == []


def test_another_period_or_region_is_not_a_move():
    warnings_of(revenue(5))
    in_july = {"period_start": JULY.start, "period_end": JULY.end}
    assert warnings_of(revenue(9, in_july), period=JULY) == []
    warnings_of(revenue(5), "east.md", params={"region": "East"})
    assert warnings_of(revenue(9), "west.md", params={"region": "West"}) == []


def test_a_month_that_last_months_report_also_showed_is_compared():
    fields = (Field("Month", "time", grain="month"), Field("Revenue", "measure", additive=True))

    def series(start, end, rows):
        window = {"period_start": date(2024, start, 1), "period_end": date(2024, end, 1)}
        return revenue(Result(["month", "revenue"], rows), window, fields)

    warnings_of(series(5, 7, [["2024-05", 5], ["2024-06", 6]]))
    july = series(6, 8, [["2024-06", 8], ["2024-07", 7]])
    [warning] = warnings_of(july, "july.md", period=JULY, as_of=date(2024, 8, 2))
    assert "“revenue (2024-06)” was 6 and is now 8" in warning


@pytest.mark.parametrize("content", ["{", "[]", '{"version": 1, "placeholders": [3]}'])
def test_a_damaged_record_is_replaced(content):
    Path("june.sources.json").write_text(content)
    assert warnings_of(revenue(5)) == []
    assert json.loads(Path("june.sources.json").read_text())["placeholders"][0]["rows"] == [[5]]


def test_a_record_of_a_later_version_is_left_alone():
    Path("june.sources.json").write_text('{"version": 2}')
    assert "Upgrade ttgraph" in warnings_of(revenue(5))[0]
    assert Path("june.sources.json").read_text() == '{"version": 2}' and Path("june.md").exists()


def test_data_that_stop_before_the_period_ends_get_a_warning():
    query, result, last = Query(SQL, "explicit", BINDINGS), Result(["a"], [[2]]), [date(2024, 6, 6)]
    assert cautions(query, IN_JUNE, result, "en", last) == [
        "The data stop on June 6, 2024, before the period ends on June 30, 2024."
    ]
    assert cautions(query, IN_JUNE, result, "zh", last)[0].startswith("数据截至2024年6月6日")
    assert cautions(query, {"period_end": date(2024, 6, 7)}, result, "en", last) == []


def test_growth_with_no_base_gets_a_warning():
    query = Query("SELECT 1", "planner", fields=(Field("Change", "change", "percent"),))
    assert "Growth cannot" in cautions(query, {}, Result(["a"], [[None]]), "en")[0]
    assert cautions(query, {}, Result(["a"], [[0]]), "en") == []
