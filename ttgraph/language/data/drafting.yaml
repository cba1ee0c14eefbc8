# What `ttgraph init --data` goes by, and writes. Words are those of a name as the schema reads it:
# singular, and in English. See also the classes in planner_names.yaml.
words:
  # A name of these alone says nothing of what is added up.
  bare: amount total value sum grand line net
  selling: order sale invoice
  # An amount in one of these is not money, even if it is "spent".
  units: second minute hour day week time kg gram ton tonne litre liter km mile kwh point 时长 工时 天数 积分
  currencies: usd eur gbp cny rmb jpy chf cad aud inr hkd dollar euro yuan
  cents: cent pence penny fen 分
  more_money: tax tip commission refund bonus discount mrr arr turnover
  costs: cost expense spend spending refund loss cog
  recurring: monthly annual yearly weekly recurring mrr arr rent salary fee price
  snapshots: snapshot daily history inventory stock balance
  subscribing: subscription subscriber membership plan contract
  reading: as of report reporting count counted closing end week quarter
  series: snapshot daily weekly monthly history
  # With one of these, money is a price and no amount.
  each: unit per list
  dates: date datetime timestamp
  starts: start begin from hire hired
  ends: end until termination terminated leave left cancelled canceled cancellation expiry churn
  not_things: zip postal post phone mobile row line status type api token 手机 电话 邮编 序号
  states: status state
void_values: [cancelled, canceled, void, voided, deleted, test, failed, 已取消, 取消, 作废, 已作废]
id_ending: (编号|编码|代码|号码|号|ID|id)$
en:
  header: |
    # A draft, guessed from names and values. Each "check" marks a doubt. Use your own words as names.
    # Tables, columns and stored values need no entry. Any entry may have `aliases: [other, names]`.
  check: "check: {doubt}"
  names:
    revenue: revenue
    units: units
    amount: "{row} {column}"
    value: "{row} value"
    things: "{things}"
    rows: "{row} count"
    active: active {things}
    profit: profit
    margin: profit margin
    average: average order value
    target: "{of} {column}"
  doubts:
    revenue: taken to be your revenue
    discount: "{column} is not taken off"
    discounted: "{column} is taken off, as a share of the price"
    cents: taken to be in cents
    target: taken to be the target of {of}
    no_actual: "a target? Add `target_of:` with its metric"
    snapshot: taken to be a balance, read on the last day with rows
    undated: this is the balance today, whatever the period
    active: a row counts until the day before its {end}
    with_rows: those with {rows} in the period
    profit: taken to be {revenue} less {cost}
    by_report: chosen because it gives the figures of the report that was learned from.
    other_dates: or by {dates}
    void: "to leave some rows out, add `where: {condition}`"
    shared: "{count} of the values in {table} are not in {other}"
    no_metric: "no column is named like an amount, so no metric is drafted. Add yours under `metrics:`, as `total: {{sql: SUM(table.column)}}`"
    unread_date: "{column} holds dates in no known form, such as {value!r}, so no period applies to it. Store them as 2024-06-30"
    inferred: not declared, but the names and values match
  template:
    title: Report
    line: "{name}: "
    count: number of {rows}
    by_month: "{measure} by month"
    by: "{measure} by {name}"
    against: "{measure} vs {target} by {name}"
zh:
  header: |
    # 这是根据名称和数据推测的草稿，标有“请核对”的地方存疑。名称请改成你们自己的说法。
    # 表、字段和数据中的值不必列出。每一项都可以加上 `aliases: [别名]`。
  check: 请核对：{doubt}
  names:
    revenue: 销售额
    units: 销量
    amount: "{row}{column}"
    value: "{row}金额"
    things: "{things}数"
    rows: "{row}数"
    active: 活跃{things}数
    profit: 利润
    margin: 利润率
    average: 客单价
    target: "{of}{column}"
  doubts:
    revenue: 推测这是销售额
    discount: 没有扣除{column}
    discounted: 已按比例扣除{column}
    cents: 推测单位是分
    target: 推测这是{of}的目标
    no_actual: 如果这是目标，请用 `target_of:` 写明对应的指标
    snapshot: 推测这是余额，取有数据的最后一天
    undated: 这是当前余额，与期间无关
    active: 每一行计到{end}的前一天
    with_rows: 指期间内有{rows}的
    profit: 推测为{revenue}减去{cost}
    by_report: 按此设置才能得到所学报告中的数字。
    other_dates: 也可能按{dates}
    void: "如需排除部分记录，请加上 `where: {condition}`"
    shared: "{table}中有 {count} 个值不在{other}中"
    no_metric: "没有像金额或数量的字段，因此没有起草指标。请在 `metrics:` 下添加，如 `合计: {{sql: SUM(表.字段)}}`"
    unread_date: "{column} 的日期格式无法识别（如 {value!r}），因此期间对它不起作用。请存为 2024-06-30 的形式"
    inferred: 数据库未声明，但名称和值相符
  template:
    title: 报告
    line: "{name}："
    count: "{rows}数量"
    by_month: 每月的{measure}
    by: 各{name}的{measure}
    against: 各{name}的{measure}和{target}
