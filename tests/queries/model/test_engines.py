"""One reply, in no engine's own dialect, gives the same rows on each."""

import pytest

from tests.queries.bookshop import Bookshop, answer
from tests.sources.engines import ENGINES, copied
from ttgraph.queries.ladder import Ladder
from ttgraph.semantics.definitions_file import load_definitions
from ttgraph.settings.source import SourceSettings
from ttgraph.settings.sql import SqlSettings
from ttgraph.sources import open_source

MONTHLY = """WITH months AS (
  SELECT {month} AS m, SUM(Revenue) AS amount FROM Orders
  WHERE YEAR(Order_Date) = 2024 AND country = 'usa' GROUP BY 1)
SELECT m, amount FROM months ORDER BY m"""


@pytest.mark.parametrize("engine", ENGINES)
def test_a_reply_is_mended_and_checked_on_every_engine(engine, request, tmp_path):
    Bookshop(tmp_path).ladder()
    (tmp_path / "copy").mkdir()
    with (
        copied(tmp_path / "books.sqlite", engine, request, tmp_path / "copy") as data,
        open_source(data, SourceSettings(), tmp_path / "cache") as source,
    ):
        definitions = load_definitions(tmp_path / "semantics.yaml", source.catalog, source.dialect)
        ladder = Ladder(source, definitions, SqlSettings())
        for month in ("strftime('%Y-%m', order_date)", "DATE_FORMAT(order_date, '%Y-%m')"):
            rows = answer(
                ladder, "zorblat revenue in America", MONTHLY.format(month=month), period="2024"
            )
            assert rows == [["2024-05", 40], ["2024-06", 25], ["2024-12", 100]]
        ratio = "SELECT SUM(quantity) / COUNT(*) FROM order_lines"
        assert answer(ladder, "zorblat", ratio) == [[3.125]]
        repeated = "SELECT SUM(total) FROM orders JOIN order_lines USING (order_id) WHERE price > 0"
        assert answer(ladder, "zorblat", repeated.replace("SUM", "AVG")).count("repeats rows")
        assert "no sound query" in answer(ladder, "zorblat", "SELECT FROB(pages) FROM books")
