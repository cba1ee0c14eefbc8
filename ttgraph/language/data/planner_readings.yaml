# How the planner names a result's columns and reads a plan back. {} stands for a part.
en:
  list: ", "
  comma: ", "
  and: " and "
  or: " or "
  day: day
  week: week
  month: month
  quarter: quarter
  year: year
  owned: "{} {}"
  qualified: "{} ({})"
  in_unit: "{} in {}"
  elapsed: "{} from {} to {}"
  sum: total {}
  sum_of: sum of {}
  avg: average {}
  min: lowest {}
  max: highest {}
  count: number of {}
  distinct: number of different values of {}
  per: "{} per {}"
  divided: "{} divided by {}"
  percent_of: "{} as a percentage of {}"
  none_where: it has none where {}
  the_one: the one where {}
  overall: the overall {}
  share: Share
  previous: "{} before"
  change: Change
  change_percent: Change in percent
  direction: Direction
  listing: list of {}
  different: each different {}
  by: by {}
  dated: for {} dated {}
  with_date: with {} {}
  span_in: "{} to {}"
  span_since: "{} or later"
  span_until: "{} or earlier"
  span_before: before {}
  span_after: after {}
  where: where {}
  of_each: the {}'s {}
  "=": "{} is {}"
  "not =": "{} is not {}"
  "<": "{} is under {}"
  "not <": "{} is at least {}"
  "<=": "{} is at most {}"
  "not <=": "{} is over {}"
  ">": "{} is over {}"
  "not >": "{} is at most {}"
  ">=": "{} is at least {}"
  "not >=": "{} is under {}"
  between: "{} is from {} to {}"
  not between: "{} is outside {} to {}"
  contains: "{} contains {}"
  not contains: "{} does not contain {}"
  starts: "{} starts with {}"
  not starts: "{} does not start with {}"
  ends: "{} ends with {}"
  not ends: "{} does not end with {}"
  "null": "{} is missing"
  not null: "{} is present"
  during: "{} is {}"
  not during: "{} is not {}"
  defined: it is {}
  not defined: it is not {}
  exists: there is at least one {}
  not exists: there is no {}
  any: ({})
  not any: not ({})
  top: "{} is among the top {} by {}"
  bottom: "{} is among the bottom {} by {}"
  share_where: as the percentage where {}
  share_of_total: with each one's percentage of the total
  year_before: a year earlier
  one_before: the one before
  compare_all: against {}
  compare_previous: moved back to {}
  compare_amount: as the change from {}
  compare_percent: as the change in percent from {}
  compare_direction: as the direction of the change from {}
  descending: highest {} first
  ascending: lowest {} first
  limit: the first {}
  weekday: weekday
  month_of_year: month of the year
  hour: hour
  cohort: first {}
  age: "{}s since the first"
  unit_day: day
  unit_week: week
  unit_month: month
  unit_quarter: quarter
  unit_year: year
  unit_fiscal_year: fiscal year
  unit_previous: period
  median: median {}
  percentile: percentile {1} of {0}
  nearest_rank: percentile {1} of {0}
  span_ever: at any time
  ilike: "{} is like {}, in any case"
  not ilike: "{} is not like {}, in any case"
  sign +: "{} plus {}"
  sign -: "{} minus {}"
  sign *: "{} times {}"
  sign /: "{} divided by {}"
  attainment: "% of {}"
  variance: Variance
  variance_percent: Variance in percent
  result: result
  all: overall {}
  rank: rank
  lag: "{} ({} earlier)"
  lead: "{} ({} later)"
  cumulative: cumulative {}
  running: running {}
  moving: moving {} over {}
  last_year: "{} last year"
  earlier: "{}, {} {}s earlier"
  later: "{}, {} {}s later"
  to_date: "{} {} to date"
  trailing: "{} in the last {} {}s"
  first_day: "{} on the first day of the {}"
  opening: opening {}
  until_then: "{} before the period"
  top_few: top {}
  bottom_few: bottom {}
  new: new
  returning: returning
  lost: lost
  other_than: not {}
  by_date: "{} by {}"
  of_window: "{} ({})"
  within_each: "{} within each {}"
  in_order: "{} by {}"
  for_each: "{} for each {}"
  if_then: "{1} if {0}, else {2}"
  nothing: nothing
  whether: whether {}
  change_amount: the change in {} from {}
  change_in_percent: the change in percent in {} from {}
  change_direction: the direction of the change in {} from {}
  the_rest: the top {1} of {0} by {2}, and the rest as one
  the_rest_rising: the bottom {1} of {0} by {2}, and the rest as one
  seen: "the {} is in {}"
  not seen: "the {} is not in {}"
  "<>": "{} is not {}"
  "not <>": "{} is {}"
  like: "{} is like {}"
  not like: "{} is not like {}"
  balance_last: on the last day of {} with rows
  balance_first: on the first day of {} with rows
  balance_average: averaged over the days of {} with rows
  balance_active: for rows that are active on {}
  each_bucket: each bucket's last day
  always: counting only {} where {}
  totals: with totals
  offset: after the first {}
zh:
  list: 、
  comma: ，
  and: 且
  or: 或
  day: 日期
  week: 周
  month: 月份
  quarter: 季度
  year: 年份
  owned: "{}{}"
  qualified: "{}（{}）"
  in_unit: "{}（{}）"
  elapsed: "从{1}到{2}的时间（{0}）"
  sum: "{}合计"
  sum_of: "{}合计"
  avg: 平均{}
  min: 最小{}
  max: 最大{}
  count: "{}数"
  distinct: 不同{}数
  per: "每{1}{0}"
  divided: "{}除以{}"
  percent_of: "{}占{}的百分比"
  none_where: 没有{}的记录
  the_one: "{}的那一位"
  overall: 总体的{}
  share: 占比
  previous: 基期{}
  change: 变化
  change_percent: 变化率
  direction: 变化方向
  listing: 列出{}
  different: 列出不同的{}
  by: 按{}分组
  dated: "{}日期为{}"
  with_date: "{}为{}"
  span_in: "{}至{}"
  span_since: "{}及以后"
  span_until: "{}及以前"
  span_before: "{}之前"
  span_after: "{}之后"
  where: 其中{}
  of_each: "{}的{}"
  "=": "{}为{}"
  "not =": "{}不为{}"
  "<": "{}小于{}"
  "not <": "{}不小于{}"
  "<=": "{}不大于{}"
  "not <=": "{}大于{}"
  ">": "{}大于{}"
  "not >": "{}不大于{}"
  ">=": "{}不小于{}"
  "not >=": "{}小于{}"
  between: "{}在{}至{}之间"
  not between: "{}不在{}至{}之间"
  contains: "{}包含{}"
  not contains: "{}不包含{}"
  starts: "{}以{}开头"
  not starts: "{}不以{}开头"
  ends: "{}以{}结尾"
  not ends: "{}不以{}结尾"
  "null": "{}为空"
  not null: "{}不为空"
  during: "{}为{}"
  not during: "{}不为{}"
  defined: 属于{}
  not defined: 不属于{}
  exists: 至少有一条{}记录
  not exists: 没有{}记录
  any: （{}）
  not any: 不满足（{}）
  top: "{0}按{2}排在前{1}名"
  bottom: "{0}按{2}排在后{1}名"
  share_where: 求{}的部分所占百分比
  share_of_total: 及各自占总数的百分比
  year_before: 上年同期
  one_before: 上一期
  compare_all: 与{}对比
  compare_previous: 改取{}
  compare_amount: 求相对{}的变化量
  compare_percent: 求相对{}的变化百分比
  compare_direction: 求相对{}的变化方向
  descending: 按{}从高到低
  ascending: 按{}从低到高
  limit: 取前{}条
  weekday: 星期
  month_of_year: 月
  hour: 小时
  cohort: 首次所在{}
  age: 距首次的{}数
  unit_day: 日
  unit_week: 周
  unit_month: 月
  unit_quarter: 季度
  unit_year: 年
  unit_fiscal_year: 财年
  unit_previous: 期
  median: "{}中位数"
  percentile: "{}的第{}百分位数"
  sign +: "{}加{}"
  sign -: "{}减{}"
  sign *: "{}乘以{}"
  sign /: "{}除以{}"
  attainment: "{}完成率"
  variance: 差异
  variance_percent: 差异率
  result: 结果
  all: 总体{}
  rank: 排名
  lag: "{}（前{}行）"
  lead: "{}（后{}行）"
  cumulative: 累计{}
  running: 逐期{}
  moving: "{1}期移动{0}"
  last_year: 上年同期{}
  earlier: "{1}{2}前的{0}"
  later: "{1}{2}后的{0}"
  to_date: 本{1}累计{0}
  trailing: 近{1}{2}{0}
  first_day: "{1}初当日的{0}"
  opening: 期初{}
  until_then: 本期之前的{}
  top_few: 前{}名
  bottom_few: 后{}名
  new: 新增
  returning: 回头
  lost: 流失
  other_than: 非{}
  by_date: "{}（按{}）"
  of_window: "{}（{}）"
  within_each: 每个{1}内的{0}
  in_order: "{}（按{}）"
  for_each: 每个{1}的{0}
  if_then: 若{}则为{}，否则为{}
  nothing: 空
  whether: 是否{}
  change_amount: "{}相对{}的变化量"
  change_in_percent: "{}相对{}的变化百分比"
  change_direction: "{}相对{}的变化方向"
  the_rest: 按{2}排在前{1}名的{0}及其他
  the_rest_rising: 按{2}排在后{1}名的{0}及其他
  seen: 该{}出现在{}中
  not seen: 该{}未出现在{}中
  "<>": "{}不为{}"
  "not <>": "{}为{}"
  like: "{}形如{}"
  not like: "{}不形如{}"
  balance_last: 取{}中有数据的最后一天
  balance_first: 取{}中有数据的第一天
  balance_average: 按{}中有数据的各天取平均
  balance_active: 取在{}有效的记录
  each_bucket: 各期最后一天
  always: "{}仅计入满足{}的记录"
  totals: 含合计
  offset: 跳过前{}条
  nearest_rank: "{}的第{}百分位数"
  span_ever: 全部时间
  ilike: "{}形如{}（不分大小写）"
  not ilike: "{}不形如{}（不分大小写）"
