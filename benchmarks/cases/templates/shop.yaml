# Model-written templates on the example shop, each with one query for each placeholder that gives
# a figure or a name. The views `now`, `previous` and `last_year` hold the period's order lines.
period: 2024-Q2
periods: {now: [2024-04-01, 2024-07-01], previous: [2024-01-01, 2024-04-01], last_year: [2023-04-01, 2023-07-01]}
lines: >-
  SELECT o.order_date AS day, o.order_id, o.channel, c.name AS customer, c.country, c.segment, k.name AS category,
  p.name AS product, i.quantity AS units, i.quantity * i.unit_price AS amount
  FROM order_items i JOIN orders o USING (order_id) JOIN customers c USING (customer_id)
  JOIN products p USING (product_id) JOIN categories k USING (category_id)
terms:
  R: SUM(amount)
  U: SUM(units)
  N: COUNT(DISTINCT order_id)
  TOP_PRODUCT: (SELECT product FROM now GROUP BY 1 ORDER BY SUM(amount) DESC LIMIT 1)
  TOP_COUNTRY: (SELECT country FROM now GROUP BY 1 ORDER BY SUM(amount) DESC LIMIT 1)
  TOP_CATEGORY: (SELECT category FROM now GROUP BY 1 ORDER BY SUM(units) DESC LIMIT 1)
  TOP_CUSTOMER: (SELECT customer FROM now GROUP BY 1 ORDER BY SUM(amount) DESC LIMIT 1)
templates:
  - text: |
      # Quarterly business review

      We booked {{ revenue }} this quarter, compared with {{ previous quarter }} in the one before, a change of {{ change }} ({{ percentage change }}).

      Units sold came to {{ units }}, {{ direction }} {{ change }}% year on year.

      Our best seller was {{ best product by revenue }}: we shipped {{ that product's units }} of it, worth {{ its revenue }} or {{ its share of revenue }}% of sales. A year ago it brought in {{ its revenue in the same period last year }}.

      The biggest customer, {{ top customer by revenue }}, spent {{ revenue }} over {{ number of orders }} orders, out of a total of {{ revenue }}.
    answers:
      - R FROM now
      - R FROM previous
      - (SELECT R FROM now) - R FROM previous
      - 100 * ((SELECT R FROM now) / R - 1) FROM previous
      - U FROM now
      - IIF((SELECT U FROM now) > U, 'up', 'down') FROM last_year
      - 100 * (1.0 * (SELECT U FROM now) / U - 1) FROM last_year
      - TOP_PRODUCT
      - U FROM now WHERE product = TOP_PRODUCT
      - R FROM now WHERE product = TOP_PRODUCT
      - 100 * R / (SELECT R FROM now) FROM now WHERE product = TOP_PRODUCT
      - R FROM last_year WHERE product = TOP_PRODUCT
      - TOP_CUSTOMER
      - R FROM now WHERE customer = TOP_CUSTOMER
      - N FROM now WHERE customer = TOP_CUSTOMER
      - R FROM now
  - text: |
      # Markets

      In Germany, revenue reached {{ revenue }} from {{ number of orders }} orders, while France brought in {{ revenue }}.

      {{ units }} units were sold in Japan. Despite a slow start in Canada, sales reached {{ revenue }}.

      Revenue was {{ revenue }}, led by the USA. Excluding the USA, it was {{ revenue }}.

      ## Spotlight: Tents

      The category sold {{ units }} units for {{ revenue }}, against {{ revenue }} a year earlier. It makes up {{ share of revenue }}% of the shop's takings.

      ### Germany

      Here we took {{ revenue }}; across all markets and categories, the figure was {{ overall revenue }}.

      ## Outlook

      We start from {{ number of orders }} orders.
    answers:
      - R FROM now WHERE country = 'Germany'
      - N FROM now WHERE country = 'Germany'
      - R FROM now WHERE country = 'France'
      - U FROM now WHERE country = 'Japan'
      - R FROM now
      - R FROM now
      - R FROM now WHERE country <> 'USA'
      - U FROM now WHERE category = 'Tents'
      - R FROM now WHERE category = 'Tents'
      - R FROM last_year WHERE category = 'Tents'
      - 100 * R / (SELECT R FROM now) FROM now WHERE category = 'Tents'
      - R FROM now WHERE category = 'Tents' AND country = 'Germany'
      - R FROM now
      - N FROM now
  - text: |
      # Scorecard

      | Metric | This quarter | Last quarter | Change % | Same period last year | YoY |
      |---|---|---|---|---|---|
      | Revenue | {{ value }} | {{ value }} | {{ value }} | {{ value }} | {{ value }} |
      | Orders | {{ value }} | {{ value }} | {{ value }} | {{ value }} | {{ value }} |

      | Market | Revenue ($) | Share | Units |
      |---|---|---|---|
      | US | {{ value }} | {{ value }} | {{ value }} |
      | UK | {{ value }} | {{ value }} | {{ value }} |
      | Total | {{ value }} | {{ value }} | {{ value }} |
      | All markets | {{ value }} | | {{ units }} |

      ## Revenue

      | | Germany | Japan |
      |---|---|---|
      | Tents | {{ value }} | {{ value }} |
      | May 2024 | {{ value }} | {{ value }} |
    answers:
      - R FROM now
      - R FROM previous
      - 100 * ((SELECT R FROM now) / R - 1) FROM previous
      - R FROM last_year
      - 100 * ((SELECT R FROM now) / R - 1) FROM last_year
      - N FROM now
      - N FROM previous
      - 100 * (1.0 * (SELECT N FROM now) / N - 1) FROM previous
      - N FROM last_year
      - 100 * (1.0 * (SELECT N FROM now) / N - 1) FROM last_year
      - R FROM now WHERE country = 'USA'
      - 100 * R / (SELECT R FROM now) FROM now WHERE country = 'USA'
      - U FROM now WHERE country = 'USA'
      - R FROM now WHERE country = 'United Kingdom'
      - 100 * R / (SELECT R FROM now) FROM now WHERE country = 'United Kingdom'
      - U FROM now WHERE country = 'United Kingdom'
      - R FROM now WHERE country IN ('USA', 'United Kingdom')
      - 100 * R / (SELECT R FROM now) FROM now WHERE country IN ('USA', 'United Kingdom')
      - U FROM now WHERE country IN ('USA', 'United Kingdom')
      - R FROM now
      - U FROM now
      - R FROM now WHERE country = 'Germany' AND category = 'Tents'
      - R FROM now WHERE country = 'Japan' AND category = 'Tents'
      - R FROM now WHERE country = 'Germany' AND day LIKE '2024-05%'
      - R FROM now WHERE country = 'Japan' AND day LIKE '2024-05%'
  - text: |
      # Notes for the board

      By revenue the leading market was {{ top country }} with {{ value }}, followed by {{ second largest country by revenue }}.

      The category that moved the most units was {{ top_category: category with the most units }} ({{ sum: its units }} units, {{ percentage: share }}%).

      Sales of {{ revenue }} compare with {{ revenue in the previous quarter }}: {{ direction of change }} by {{ change in percent }}%. We handled {{ count }} orders.

      The strongest month was {{ best month by revenue }}, when we took {{ that month's revenue }}.

      | | Revenue | Units |
      |---|---|---|
      | Current period | {{ value }} | {{ value }} |
      | Prior year | {{ value }} | {{ value }} |
      | Growth | {{ value }} | {{ value }} |
    answers:
      - TOP_COUNTRY
      - R FROM now WHERE country = TOP_COUNTRY
      - country FROM now GROUP BY 1 ORDER BY R DESC LIMIT 1 OFFSET 1
      - TOP_CATEGORY
      - U FROM now WHERE category = TOP_CATEGORY
      - 100.0 * U / (SELECT U FROM now) FROM now WHERE category = TOP_CATEGORY
      - R FROM now
      - R FROM previous
      - IIF((SELECT R FROM now) > R, 'up', 'down') FROM previous
      - 100 * ((SELECT R FROM now) / R - 1) FROM previous
      - N FROM now
      - substr(day, 1, 7) FROM now GROUP BY 1 ORDER BY R DESC LIMIT 1
      - R FROM now GROUP BY substr(day, 1, 7) ORDER BY 1 DESC LIMIT 1
      - R FROM now
      - U FROM now
      - R FROM last_year
      - U FROM last_year
      - 100 * ((SELECT R FROM now) / R - 1) FROM last_year
      - 100 * (1.0 * (SELECT U FROM now) / U - 1) FROM last_year
  - text: |
      # 季度经营分析

      ## 一、总体情况

      本季度实现销售额{{统计：销售额}}美元，上季度为{{统计：上季度销售额}}美元，环比{{统计：变化方向}}{{统计：变化百分比}}%；共售出{{统计：销量}}件，去年同期{{统计：去年同期}}件，同比增长{{统计：同比增长率}}%。

      最畅销的产品是{{统计：销售额最高的产品}}，售出{{统计：该产品销量}}件，其销售额为{{统计：其销售额}}美元，占总销售额的{{统计：占比}}%。

      销量最高的品类为{{top_category: 销量最高的品类}}，共{{sum: 销量}}件。

      ## 二、德國市場

      訂單{{統計：訂單數}}筆，銷售額{{統計：銷售額}}美元，其中帳篷貢獻{{統計：銷售額}}美元。

      ## 三、重点国家

      | 国家 | 销售额（美元） | 占比 | 同比 |
      |---|---|---|---|
      | 美国 | {{统计：数值}} | {{统计：数值}} | {{统计：数值}} |
      | 日本 | {{统计：数值}} | {{统计：数值}} | {{统计：数值}} |
      | 合计 | {{统计：数值}} | | |
    answers:
      - R FROM now
      - R FROM previous
      - IIF((SELECT R FROM now) > R, 'up', 'down') FROM previous
      - 100 * ((SELECT R FROM now) / R - 1) FROM previous
      - U FROM now
      - U FROM last_year
      - 100 * (1.0 * (SELECT U FROM now) / U - 1) FROM last_year
      - TOP_PRODUCT
      - U FROM now WHERE product = TOP_PRODUCT
      - R FROM now WHERE product = TOP_PRODUCT
      - 100 * R / (SELECT R FROM now) FROM now WHERE product = TOP_PRODUCT
      - TOP_CATEGORY
      - U FROM now WHERE category = TOP_CATEGORY
      - N FROM now WHERE country = 'Germany'
      - R FROM now WHERE country = 'Germany'
      - R FROM now WHERE country = 'Germany' AND category = 'Tents'
      - R FROM now WHERE country = 'USA'
      - 100 * R / (SELECT R FROM now) FROM now WHERE country = 'USA'
      - 100 * ((SELECT R FROM now WHERE country = 'USA') / R - 1) FROM last_year WHERE country = 'USA'
      - R FROM now WHERE country = 'Japan'
      - 100 * R / (SELECT R FROM now) FROM now WHERE country = 'Japan'
      - 100 * ((SELECT R FROM now WHERE country = 'Japan') / R - 1) FROM last_year WHERE country = 'Japan'
      - R FROM now WHERE country IN ('USA', 'Japan')
