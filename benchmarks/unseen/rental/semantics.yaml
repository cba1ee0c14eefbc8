# Business definitions for an equipment rental chain. Everything else comes from the schema.
version: 1
metrics:
  revenue:
    sql: SUM(payment.amount)
    aliases: [takings, income, spend, 收入, 营收]
    format: currency
  rental days:
    sql: SUM(rental.days_booked)
    aliases: [days on hire, 租赁天数]
  renters:
    sql: COUNT(DISTINCT rental.customer_id)
dimensions:
  region:
    sql: store.region
    aliases: [区域, 地区]
    values: {North: [北区], South: [南区], West: [西区]}
  equipment type:
    sql: equipment_type.name
    aliases: [category, 设备类型]
    values: {Excavators: [挖掘机], Generators: [发电机]}
tables:
  rental: {time: rented_at, aliases: [hire, 租赁单, 租单]}
  payment: {time: paid_at, aliases: [付款]}
  store: {aliases: [branch, 门店]}
  customer: {aliases: [客户]}
  staff: {aliases: [employee, 员工]}
  repair: {aliases: [维修]}
columns:
  rental.late_fee: {aliases: [滞纳金]}
  repair.cost: {aliases: [维修费用]}
  payment.method: {aliases: [支付方式]}
