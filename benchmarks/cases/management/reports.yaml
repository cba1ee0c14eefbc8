# Model-written SQL for the placeholders that lean on their surroundings, in the order in which their
# words recur. {name} stands for a term.
superstore:
  data: data
  template: monthly.md
  period: 2018-11
  terms:
    sales: SUM(Sales) FROM Orders WHERE strftime("Order Date", '%Y-%m')
    margin: 100 * SUM(Profit) / SUM(Sales) FROM Orders WHERE strftime("Order Date", '%Y-%m')
    west_budget: SUM(Budget) FROM budget WHERE Month = '2018-11-01' AND Region = 'West'
  answers:
    sales:
      - SELECT {sales} = '2018-11'
      - SELECT {sales} = '2018-11' AND Region = 'West'
    up or down:
      - SELECT IF((SELECT {sales} = '2018-11') > (SELECT {sales} = '2017-11'), 'up', 'down')
    change on last year:
      - SELECT 100 * ((SELECT {sales} = '2018-11') / (SELECT {sales} = '2017-11') - 1)
    same period last year:
      - SELECT {sales} BETWEEN '2017-01' AND '2017-11'
    value:
      - SELECT {sales} = '2018-11'
      - SELECT {sales} = '2018-10'
      - SELECT {sales} = '2017-11'
      - SELECT 100 * ((SELECT {sales} = '2018-11') / (SELECT {sales} = '2017-11') - 1)
      - SELECT {sales} BETWEEN '2018-01' AND '2018-11'
      - SELECT {margin} = '2018-11'
      - SELECT {margin} = '2018-10'
      - SELECT {margin} = '2017-11'
      - SELECT (SELECT {margin} = '2018-11') - (SELECT {margin} = '2017-11')
      - SELECT {margin} BETWEEN '2018-01' AND '2018-11'
      - SELECT {west_budget}
      - SELECT (SELECT {sales} = '2018-11' AND Region = 'West') - (SELECT {west_budget})
subscriptions:
  data: subscriptions.csv
  template: board.md
  period: 2019-Q3
  terms:
    now: SELECT SUM(monthly_amount) FROM subscriptions WHERE start_date <= '2019-09-30' AND end_date > '2019-09-30'
    then: SELECT SUM(monthly_amount) FROM subscriptions WHERE start_date <= '2019-06-30' AND end_date > '2019-06-30'
  answers:
    direction:
      - SELECT IF(({now}) > ({then}), 'up', 'down')
    change on previous quarter:
      - SELECT 100 * (({now}) / ({then}) - 1)
