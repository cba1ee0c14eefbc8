version: 1
metrics:
  sales: {sql: SUM(Orders.Sales), format: currency, aliases: [revenue]}
  profit: {sql: SUM(Orders.Profit), format: currency}
  units: {sql: SUM(Orders.Quantity)}
  orders: {sql: 'COUNT(DISTINCT Orders."Order ID")'}
  customers: {sql: 'COUNT(DISTINCT Orders."Customer ID")'}
  margin: {ratio: [profit, sales], format: percent, aliases: [profit margin]}
  average order value: {ratio: [sales, orders], format: currency}
  budget: {sql: SUM(budget.Budget), format: currency, target_of: sales}
dimensions:
  region: {sql: [Orders.Region, budget.Region]}
  category: {sql: [Orders.Category, budget.Category]}
  regional manager: {sql: People.Person}
tables:
  Orders: {time: Order Date}
  budget: {time: Month}
relationships:
  - Orders.Region = People.Region
  - Returns."Order ID" = Orders."Order ID"
