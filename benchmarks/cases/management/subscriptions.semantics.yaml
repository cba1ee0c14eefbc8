version: 1
metrics:
  MRR:
    sql: SUM(subscriptions.monthly_amount)
    active: [subscriptions.start_date, subscriptions.end_date]
    format: currency
  active subscriptions:
    sql: COUNT(subscriptions.subscription_id)
    active: [subscriptions.start_date, subscriptions.end_date]
  customers:
    sql: COUNT(DISTINCT subscriptions.customer_id)
    active: [subscriptions.start_date, subscriptions.end_date]
tables:
  subscriptions: {time: start_date}
