definitions:
  metrics:
    sales: {sql: SUM(Orders.Sales), format: currency}
    profit: {sql: SUM(Orders.Profit), format: currency}
    orders: {sql: 'COUNT(DISTINCT Orders."Order ID")'}
    customers: {sql: 'COUNT(DISTINCT Orders."Customer ID")'}
    margin: {ratio: [profit, sales], format: percent}
    budget: {sql: SUM(budget.Budget), target_of: sales}
    orders shipped: {formula: orders, time: Orders.Ship Date}
    returned orders: {formula: orders FILTER (WHERE has(Returns))}
  dimensions:
    region: {sql: [Orders.Region, budget.Region]}
    category: {sql: Orders.Category}
    customer: {sql: Orders.Customer Name}
    product: {sql: Orders.Product Name}
  tables:
    Orders: {time: Order Date}
    budget: {time: Month}
  relationships:
    - Orders.Order ID = Returns.Order ID
    - Orders.Region = People.Region
queries:
  sales: SELECT sales FROM metrics
  budget: SELECT budget FROM metrics
  profit: SELECT profit FROM metrics
  margin: SELECT margin FROM metrics
  sales year to date: SELECT ytd(sales) FROM metrics
  sales vs budget in percent: SELECT growth(sales, budget) FROM metrics
  sales above budget: SELECT sales > budget FROM metrics
  sales, budget and variance by region: SELECT region, sales, budget, sales - budget FROM metrics
  monthly sales vs budget this year: >-
    SELECT month, sales, budget FROM metrics WHERE month = 'year to date'
  cumulative sales by month this year: >-
    SELECT month, SUM(sales) OVER (ORDER BY month) FROM metrics WHERE month = 'year to date'
  top 3 products by sales in each category: >-
    SELECT category, product, sales FROM metrics
    QUALIFY RANK() OVER (PARTITION BY category ORDER BY sales DESC) <= 3
  sales by category and region with totals: >-
    SELECT category, region, sales FROM metrics GROUP BY CUBE (category, region)
  sub-categories that lost money: SELECT "Sub-Category", profit FROM metrics HAVING profit < 0
  sales and growth on last year by category: >-
    SELECT category, sales, last_year(sales), growth(sales, last_year(sales)) FROM metrics
  sales as bars and margin as a line for the last 12 months: >-
    SELECT month, sales, margin FROM metrics WHERE month = 'last 12 months'
  number of customers: SELECT customers FROM metrics
  number of new customers: SELECT customers FILTER (WHERE is_new(customer_id, sales)) FROM metrics
  number of returning customers: >-
    SELECT customers FILTER (WHERE is_returning(customer_id, sales)) FROM metrics
  median order value: SELECT MEDIAN(sales) FROM (SELECT Orders.order_id, sales FROM metrics)
  largest order value: SELECT MAX(per(sales, Orders.order_id)) FROM metrics
  share of sales from the top 10 customers: >-
    SELECT 100 * sales FILTER (WHERE in_top(customer, 10, sales)) / sales FROM metrics
  top 5 customers by sales: SELECT customer, sales FROM metrics ORDER BY sales DESC LIMIT 5
  average days from order to shipment: SELECT AVG(elapsed(order_date, ship_date)) FROM metrics
  number of returned orders: SELECT returned_orders FROM metrics
  return rate: SELECT 100 * returned_orders / orders FROM metrics
  average discount: SELECT AVG(discount) FROM metrics
  number of orders shipped: SELECT orders_shipped FROM metrics
  sales by regional manager: SELECT People.Person, sales FROM metrics
  profit by region: SELECT region, profit FROM metrics
  sales and YTD sales by category: SELECT category, sales, ytd(sales) FROM metrics
  sales and sales last year by region: SELECT region, sales, last_year(sales) FROM metrics
  sales this month: SELECT mtd(sales) FROM metrics
  sales this quarter: SELECT qtd(sales) FROM metrics
  sales as a percentage of budget: SELECT 100 * sales / budget FROM metrics
  sales minus budget: SELECT sales - budget FROM metrics
  sales YTD last year: SELECT last_year(ytd(sales)) FROM metrics
  number of customers with more than 1 order: >-
    SELECT COUNT(*) FROM (SELECT customer_id, orders FROM metrics HAVING orders > 1)
