# What the words in a column's name say about it, when nothing else does.
id: [id, key, code, zip, postcode, sku, phone, rank, ranking, 编号, 编码, 代码, 序号, 排名, 名次]
# As the last word: "invoice no", but not "no of invoices".
id_ending: ["no", number, nr, 号]
year: [year, yr, fy, 年, 年份, 年度]
month: [month, 月, 月份]
week: [week, wk, 周]
# Numbers that group rows, when they are the whole name.
ordinal: [month, quarter, qtr, week, day, hour, weekday, dow, day of week, age, rating, stars, level,
  tier, month number, week number, 月, 月份, 季度, 周, 日, 小时, 星期, 年龄, 等级]
percent: [percent, percentage, pct, "%", 百分比]
share: [share, proportion, 占比, 份额, 比重, 比例]
change: [change, growth, delta, diff, difference, variance, yoy, mom, qoq, 同比, 环比, 增长, 变化, 增幅, 增速, 增减, 差异]
previous: [previous, prev, prior, last year, last month, last quarter, 上年, 去年, 上期, 上月, 同期]
target: [budget, target, quota, 预算, 目标]
points: [pp, ppt, 百分点]
grains: {day: [day, 日, 天], week: [week, 周], month: [month, 月, 月份], quarter: [quarter, 季度, 季], year: [year, 年, 年份, 年度]}
money: [revenue, sales, amount, price, cost, costs, profit, spend, spent, spending, income, salary, fee, fees,
  turnover, expense, expenses, gmv, aov, order value, balance, budget, 销售额, 金额, 收入, 营收, 利润, 成本, 价格,
  单价, 费用, 支出, 营业额, 工资, 余额, 预算]
count: [count, cnt, n, num, number, qty, quantity, units, orders, invoices, transactions, 数量, 销量, 次数,
  笔数, 件数, 订单数]
additive: [sum, total, revenue, sales, amount, cost, costs, profit, spend, spent, spending, turnover, expense,
  expenses, gmv, count, cnt, qty, quantity, units, orders, invoices, transactions, 总, 合计, 销售额, 金额, 收入,
  营收, 利润, 成本, 费用, 支出, 营业额, 数量, 销量, 次数, 笔数, 件数, 订单数]
not_additive: [avg, average, mean, median, min, max, minimum, maximum, highest, lowest, rate, ratio, per, price,
  distinct, unique, active, cumulative, running, rolling, ytd, balance, stock, margin, score, index, unit, 平均,
  均, 中位, 最大, 最小, 最高, 最低, 率, 单价, 价格, 累计, 余额, 库存, 活跃, 去重]
running: [cumulative, running total, ytd, to date, 累计]
# A row with such a label sums the other rows.
total_rows: [total, totals, grand total, all, overall, sum, 合计, 总计, 总和, 全部, 合計, 總計]
name_part: [first, last, given, family, surname, forename, firstname, lastname]
