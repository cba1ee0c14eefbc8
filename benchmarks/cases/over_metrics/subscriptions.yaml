definitions:
  metrics:
    MRR: {sql: SUM(monthly_amount), active: [start_date, end_date]}
    active subscriptions: {sql: COUNT(subscription_id), active: [start_date, end_date]}
    customers: {sql: COUNT(DISTINCT customer_id), active: [start_date, end_date]}
    started: {sql: COUNT(subscription_id)}
    ended: {sql: COUNT(subscription_id), time: end_date}
    churned customers:
      formula: opening(customers) FILTER (WHERE NOT seen(customer_id, customers))
  tables:
    subscriptions: {time: start_date}
queries:
  MRR at the end of the quarter: SELECT MRR FROM metrics
  closing MRR: SELECT closing(MRR) FROM metrics
  opening MRR: SELECT opening(MRR) FROM metrics
  number of active subscriptions: SELECT active_subscriptions FROM metrics
  number of customers at quarter end: SELECT customers FROM metrics
  MRR times 12: SELECT 12 * MRR FROM metrics
  MRR as of 30 September 2019: SELECT MRR FROM metrics WHERE day = '2019-09-30'
  number of subscriptions started: SELECT started FROM metrics
  number of subscriptions ended: SELECT ended FROM metrics
  number of new customers: >-
    SELECT COUNT(DISTINCT customer_id) FROM metrics WHERE is_new(customer_id, started)
  new MRR: SELECT SUM(monthly_amount) FROM metrics
  number of churned customers: SELECT churned_customers FROM metrics
  churn rate: SELECT 100 * churned_customers / opening(customers) FROM metrics
  net revenue retention: >-
    SELECT 100 * MRR FILTER (WHERE seen(customer_id, opening(MRR))) / opening(MRR) FROM metrics
  median monthly amount: SELECT MEDIAN(monthly_amount) FROM metrics
  average subscription length in months: >-
    SELECT AVG(elapsed(start_date, end_date, 'month')) FROM metrics
  MRR by month for the last 12 months: >-
    SELECT month, MRR FROM metrics WHERE month = 'last 12 months'
  customer retention by start month cohort: >-
    SELECT cohort(customer_id), 100 * customers / cumulative(COUNT(DISTINCT customer_id))
    FROM metrics
  number of subscriptions by monthly amount: SELECT monthly_amount, started FROM metrics
