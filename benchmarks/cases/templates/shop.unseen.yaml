# As shop.yaml, but written apart and first run only after the rules were settled.
period: 2024-09
periods: {now: [2024-09-01, 2024-10-01], previous: [2024-08-01, 2024-09-01], last_year: [2023-09-01, 2023-10-01]}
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
  TOP_CHANNEL: (SELECT channel FROM now GROUP BY 1 ORDER BY SUM(amount) DESC LIMIT 1)
  TOP_CATEGORY: (SELECT category FROM now GROUP BY 1 ORDER BY SUM(amount) DESC LIMIT 1)
  LOW_CATEGORY: (SELECT category FROM now GROUP BY 1 ORDER BY SUM(amount) LIMIT 1)
templates:
  - text: |
      # Trading update for {{ period }}

      ## Headlines

      - Net sales: {{ total sales }} (previous month: {{ previous month }}; {{ month-on-month change }}%)
      - Orders placed: {{ order count }}, versus {{ same month last year }} twelve months ago, a {{ increase or decrease }} of {{ difference }}.
      - Shoppers bought {{ units sold }} items. That is {{ up or down }} {{ % change }}% on last month.

      ## Ranges

      {{ leading category by sales }} came first, generating {{ sales of that category }} on {{ units for this category }} units; this is {{ its percentage of total sales }}% of all sales. The weakest was {{ category with the lowest revenue }}, at only {{ its revenue }}.

      Footwear had a fine month, with {{ units }} pairs sold and takings of {{ revenue }}, {{ direction of change }} from {{ last month }}.

      ## Marketplace channel

      Sales through the channel were {{ sales }}, which is {{ its share }}% of the total. The top product there was {{ top product by revenue }}.

      ## By segment

      | Segment | Sales | Prior month | Change (%) | Number of orders |
      |---|---|---|---|---|
      | Club | {{ value }} | {{ value }} | {{ value }} | {{ value }} |
      | Business | {{ value }} | {{ value }} | {{ value }} | {{ value }} |

      {{ table: revenue by channel }}
    answers:
      - R FROM now
      - R FROM previous
      - 100 * ((SELECT R FROM now) / R - 1) FROM previous
      - N FROM now
      - N FROM last_year
      - IIF((SELECT N FROM now) > N, 'up', 'down') FROM last_year
      - (SELECT N FROM now) - N FROM last_year
      - U FROM now
      - IIF((SELECT U FROM now) > U, 'up', 'down') FROM previous
      - 100 * (1.0 * (SELECT U FROM now) / U - 1) FROM previous
      - TOP_CATEGORY
      - R FROM now WHERE category = TOP_CATEGORY
      - U FROM now WHERE category = TOP_CATEGORY
      - 100 * R / (SELECT R FROM now) FROM now WHERE category = TOP_CATEGORY
      - LOW_CATEGORY
      - R FROM now WHERE category = LOW_CATEGORY
      - U FROM now WHERE category = 'Footwear'
      - R FROM now WHERE category = 'Footwear'
      - IIF((SELECT R FROM now WHERE category = 'Footwear') > R, 'up', 'down') FROM previous WHERE category = 'Footwear'
      - R FROM previous WHERE category = 'Footwear'
      - R FROM now WHERE channel = 'Marketplace'
      - 100 * R / (SELECT R FROM now) FROM now WHERE channel = 'Marketplace'
      - product FROM now WHERE channel = 'Marketplace' GROUP BY 1 ORDER BY R DESC LIMIT 1
      - R FROM now WHERE segment = 'Club'
      - R FROM previous WHERE segment = 'Club'
      - 100 * ((SELECT R FROM now WHERE segment = 'Club') / R - 1) FROM previous WHERE segment = 'Club'
      - N FROM now WHERE segment = 'Club'
      - R FROM now WHERE segment = 'Business'
      - R FROM previous WHERE segment = 'Business'
      - 100 * ((SELECT R FROM now WHERE segment = 'Business') / R - 1) FROM previous WHERE segment = 'Business'
      - N FROM now WHERE segment = 'Business'
      - channel, R FROM now GROUP BY 1
  - text: |
      # 月度销售简报

      销售概况：本月共成交订单{{统计:订单总数}}笔，上月为{{统计:上月订单数}}笔，较上月{{统计:环比变化方向}}{{统计:环比变化百分比}}%。销售收入{{统计:总销售额}}元，比去年同期{{统计:增减方向}}{{统计:增减金额}}元。

      渠道方面：{{top_channel: 销售额最高的渠道}}表现最好，实现收入{{sum: 该渠道的销售额}}元，订单{{count: 该渠道订单数量}}笔，占全部收入的{{percentage: 该渠道销售额占比}}%。

      产品方面：排名第一的是{{统计:销售额排名第一的商品}}，销量{{统计:该商品的销量}}件，占比{{统计:所占比例}}%。

      法国市场本月销售额为{{统计:销售额}}元，英国为{{统计:销售额}}元。

      | 指标 | 本月 | 上月 | 环比 |
      |---|---|---|---|
      | 销量 | {{统计:值}} | {{统计:值}} | {{统计:值}} |

      {{图表:各品类销售额柱状图}}
    answers:
      - N FROM now
      - N FROM previous
      - IIF((SELECT N FROM now) > N, 'up', 'down') FROM previous
      - 100 * (1.0 * (SELECT N FROM now) / N - 1) FROM previous
      - R FROM now
      - IIF((SELECT R FROM now) > R, 'up', 'down') FROM last_year
      - (SELECT R FROM now) - R FROM last_year
      - TOP_CHANNEL
      - R FROM now WHERE channel = TOP_CHANNEL
      - N FROM now WHERE channel = TOP_CHANNEL
      - 100 * R / (SELECT R FROM now) FROM now WHERE channel = TOP_CHANNEL
      - TOP_PRODUCT
      - U FROM now WHERE product = TOP_PRODUCT
      - 100.0 * U / (SELECT U FROM now) FROM now WHERE product = TOP_PRODUCT
      - R FROM now WHERE country = 'France'
      - R FROM now WHERE country = 'United Kingdom'
      - U FROM now
      - U FROM previous
      - 100 * (1.0 * (SELECT U FROM now) / U - 1) FROM previous
      - category, R FROM now GROUP BY 1
