# Model-written conversations on the example shop: each turn's words, then a query for its answer.
# `sales` holds the order lines. A turn with no query cannot be answered.
as_of: 2025-03-10
lines: >-
  SELECT o.order_date AS day, substr(o.order_date, 1, 4) + 0 AS year, substr(o.order_date, 6, 2) + 0 AS month, o.order_id,
  o.channel, c.name AS customer, c.country, c.city, c.segment, k.name AS category, p.name AS product,
  i.quantity AS units, i.quantity * i.unit_price AS amount
  FROM order_items i JOIN orders o USING (order_id) JOIN customers c USING (customer_id)
  JOIN products p USING (product_id) JOIN categories k USING (category_id)
terms:
  R: SUM(amount)
  U: SUM(units)
  N: COUNT(DISTINCT order_id)
  TOP3: (SELECT product FROM sales WHERE year = 2024 GROUP BY 1 ORDER BY SUM(amount) DESC LIMIT 3)
  TOP1: (SELECT product FROM sales WHERE year = 2024 GROUP BY 1 ORDER BY SUM(amount) DESC LIMIT 1)
  SECOND: (SELECT country FROM sales WHERE year = 2023 GROUP BY 1 ORDER BY SUM(amount) DESC LIMIT 1 OFFSET 1)
  BEST: (SELECT category FROM sales WHERE year = 2024 GROUP BY 1 ORDER BY SUM(units) DESC LIMIT 1)
dialogues:
  - Revenue in Germany in March 2024: R FROM sales WHERE country = 'Germany' AND year = 2024 AND month = 3
    and April?: R FROM sales WHERE country = 'Germany' AND year = 2024 AND month = 4
    the month before: R FROM sales WHERE country = 'Germany' AND year = 2024 AND month = 3
    Same for Japan please: R FROM sales WHERE country = 'Japan' AND year = 2024 AND month = 3
    Now all of 2023: R FROM sales WHERE country = 'Japan' AND year = 2023
    Break it down by channel: channel, R FROM sales WHERE country = 'Japan' AND year = 2023 GROUP BY 1
    by category instead: category, R FROM sales WHERE country = 'Japan' AND year = 2023 GROUP BY 1
    as a share: category, 100 * R / SUM(R) OVER () FROM sales WHERE country = 'Japan' AND year = 2023 GROUP BY 1
  - Revenue by product in 2024: product, R FROM sales WHERE year = 2024 GROUP BY 1
    only the top 3: product, R FROM sales WHERE year = 2024 AND product IN TOP3 GROUP BY 1
    and their units?: product, U FROM sales WHERE year = 2024 AND product IN TOP3 GROUP BY 1
    How many employees are there?: COUNT(*) FROM employees
    list them: name FROM employees
  - Which product had the highest revenue in 2024?: TOP1
    How many units did it sell?: U FROM sales WHERE year = 2024 AND product = TOP1
    by quarter: U FROM sales WHERE year = 2024 AND product = TOP1 GROUP BY (month + 2) / 3
    just the Web channel: U FROM sales WHERE year = 2024 AND product = TOP1 AND channel = 'Web' GROUP BY (month + 2) / 3
    remove the channel filter: U FROM sales WHERE year = 2024 AND product = TOP1 GROUP BY (month + 2) / 3
    by loyalty tier: null
  - Top 4 countries by revenue in 2023: country FROM sales WHERE year = 2023 GROUP BY 1 ORDER BY R DESC LIMIT 4
    What about the second one, by month?: R FROM sales WHERE year = 2023 AND country = SECOND GROUP BY month
    number of orders rather than revenue: N FROM sales WHERE year = 2023 AND country = SECOND GROUP BY month
    By the way, how many products do we have?: COUNT(*) FROM products
    how many of them are Tents?: COUNT(*) FROM products WHERE category_id = 1
    What's their average list price?: AVG(list_price) FROM products WHERE category_id = 1
    and the maximum?: MAX(list_price) FROM products WHERE category_id = 1
  - How many orders came from France in Q2 2024?: N FROM sales WHERE country = 'France' AND year = 2024 AND month IN (4, 5, 6)
    Q3?: N FROM sales WHERE country = 'France' AND year = 2024 AND month IN (7, 8, 9)
    How does that compare with the same quarter last year?: N FROM sales WHERE country = 'France' AND year = 2023 AND month IN (7, 8, 9)
    "New topic: how many customers are in the Club segment?": COUNT(*) FROM customers WHERE segment = 'Club'
    And Business?: COUNT(*) FROM customers WHERE segment = 'Business'
    What percentage of all customers is that?: 100.0 * SUM(segment = 'Business') / COUNT(*) FROM customers
    Back to the French orders, what about Canada?: N FROM sales WHERE country = 'Canada' AND year = 2024 AND month IN (7, 8, 9)
  - Units by country in 2024: country, U FROM sales WHERE year = 2024 GROUP BY 1
    excluding the USA: country, U FROM sales WHERE year = 2024 AND country <> 'USA' GROUP BY 1
    add revenue as well: country, U, R FROM sales WHERE year = 2024 AND country <> 'USA' GROUP BY 1
    bottom two: country, U FROM sales WHERE year = 2024 GROUP BY 1 ORDER BY 2 LIMIT 2
    What was the revenue from Jackets in 2023?: R FROM sales WHERE year = 2023 AND category = 'Jackets'
    and for all categories?: R FROM sales WHERE year = 2023
    How much did that grow the following year?: 100 * ((SELECT R FROM sales WHERE year = 2024) / R - 1) FROM sales WHERE year = 2023
  - Revenue for Germany and France in 2024, by country: country, R FROM sales WHERE year = 2024 AND country IN ('Germany', 'France') GROUP BY 1
    include Japan too: country, R FROM sales WHERE year = 2024 AND country IN ('Germany', 'France', 'Japan') GROUP BY 1
    drop France: country, R FROM sales WHERE year = 2024 AND country IN ('Germany', 'Japan') GROUP BY 1
    Which one was higher?: "'Germany'"
    Which category sold the most units in 2024?: BEST
    what about in Brazil?: category FROM sales WHERE year = 2024 AND country = 'Brazil' GROUP BY 1 ORDER BY U DESC LIMIT 1
    And the fewest?: category FROM sales WHERE year = 2024 AND country = 'Brazil' GROUP BY 1 ORDER BY U LIMIT 1
  - 2024年德国的销售额是多少: R FROM sales WHERE year = 2024 AND country = 'Germany'
    那日本呢: R FROM sales WHERE year = 2024 AND country = 'Japan'
    按品类拆开看看: category, R FROM sales WHERE year = 2024 AND country = 'Japan' GROUP BY 1
    只要前两名: category, R FROM sales WHERE year = 2024 AND country = 'Japan' GROUP BY 1 ORDER BY 2 DESC LIMIT 2
    去掉国家条件: category, R FROM sales WHERE year = 2024 GROUP BY 1 ORDER BY 2 DESC LIMIT 2
    改成看销量: category, U FROM sales WHERE year = 2024 GROUP BY 1 ORDER BY 2 DESC LIMIT 2
    第一个按月画出来: U FROM sales WHERE year = 2024 AND category = BEST GROUP BY month
  - 2024年第二季度帳篷的銷量: U FROM sales WHERE year = 2024 AND month IN (4, 5, 6) AND category = 'Tents'
    第三季度呢？: U FROM sales WHERE year = 2024 AND month IN (7, 8, 9) AND category = 'Tents'
    同比增長了多少百分比: 100 * (1.0 * SUM(units * (year = 2024)) / SUM(units * (year = 2023)) - 1) FROM sales WHERE month IN (7, 8, 9) AND category = 'Tents'
    換個話題，我們有多少客戶？: COUNT(*) FROM customers
    其中美國的有幾個: COUNT(*) FROM customers WHERE country = 'USA'
    佔比是多少: 100.0 * SUM(country = 'USA') / COUNT(*) FROM customers
