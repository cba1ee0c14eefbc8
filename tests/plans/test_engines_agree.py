"""What the random plans leave out gives the same rows, in the same order, on every engine."""

import pytest

from ttgraph.errors import QueryError

QUERIES = [
    "SELECT top(country, 1, revenue), channel, revenue, share(revenue) FROM metrics",
    "SELECT top(customers, 3, revenue), buyers FROM metrics GROUP BY ROLLUP (1)",
    "SELECT country, category, order_value FROM metrics GROUP BY CUBE (country, category)",
    "SELECT weekday, month_of_year, orders FROM metrics",
    "SELECT cohort(customers, 'quarter'), cohort_age(customers, 'quarter'), buyers FROM metrics",
    "SELECT QUANTILE_CONT(lines.price, 0.9), QUANTILE_DISC(lines.price, 0.1) FROM metrics",
    "SELECT day, mtd(units), earlier(units, 1, 'month'), MRR FROM metrics WHERE month = '2024-05'",
    "SELECT label(quarter), fytd(revenue), budget, opening(MRR) FROM metrics",
    "SELECT year, revenue, previous(revenue), stock FROM metrics WHERE day = 'all time'",
    "SELECT week, month, rolling(buyers, 10, 'day'), last_year(orders) FROM metrics",
    "SELECT country, SUM(units) OVER (ORDER BY revenue - budget) FROM metrics",
    "SELECT country, RANK() OVER (ORDER BY budget), units FROM metrics",
    "SELECT month, opening(MRR) FILTER (WHERE NOT seen(customers, MRR)) FROM metrics",
    "SELECT customers, revenue FROM metrics ORDER BY revenue DESC LIMIT 2 OFFSET 1",
    "SELECT revenue FROM metrics WHERE in_top(customers, 3, units) OR passes(tag, units < 50)",
    "SELECT AVG(elapsed(orders.order_date, orders.ship_date, 'month')) FROM metrics",
    "SELECT ROUND(mean_price, 1), GREATEST(units, orders), revenue > budget FROM metrics",
    "SELECT channel, direction(revenue, last_year(revenue)) FROM metrics",
    "SELECT COUNT(*) FROM (SELECT customers, orders FROM metrics HAVING orders > 1)",
    "SELECT lines.price > 20 AS dear, units FROM metrics WHERE products.name LIKE 'Product _'",
]


@pytest.mark.parametrize("fiscal_year_start", [1, 5])
def test_each_engine_answers_as_sqlite_does(on_each_engine, business, fiscal_year_start):
    for sql in QUERIES if fiscal_year_start == 1 else [q for q in QUERIES if "quarter" in q]:
        expected = business.ask(sql, "2024", fiscal_year_start=fiscal_year_start)
        try:
            rows = on_each_engine.ask(sql, "2024", fiscal_year_start=fiscal_year_start)
        except QueryError as error:
            pytest.fail(f"{sql}: {error}")
        assert rows == expected != [], sql
