# Business definitions for a wholesale food trader. Everything else comes from the schema.
version: 1
metrics:
  revenue:
    sql: SUM(OrderDetails.UnitPrice * OrderDetails.Quantity * (1 - OrderDetails.Discount))
    aliases: [sales, net sales, spend, 销售额, 收入]
    format: currency
  units:
    sql: SUM(OrderDetails.Quantity)
    aliases: [units sold, 销量]
  active customers:
    sql: COUNT(DISTINCT Orders.CustomerID)
dimensions:
  country:
    sql: Orders.ShipCountry
    aliases: [market, 国家, 市场]
    values: {Germany: [德国], France: [法国], USA: [美国]}
  category:
    sql: Categories.CategoryName
    aliases: [品类, 类别]
    values: {Beverages: [饮料], Seafood: [海鲜]}
tables:
  Orders: {time: OrderDate, aliases: [订单]}
  Customers: {aliases: [客户]}
  Products: {aliases: [产品]}
  Suppliers: {aliases: [供应商]}
  Shippers: {aliases: [carrier, 承运商]}
  Employees: {aliases: [sales rep, 员工]}
columns:
  Orders.Freight: {aliases: [shipping cost, 运费]}
  Products.UnitPrice: {aliases: [list price], description: "List price, not the price paid."}
