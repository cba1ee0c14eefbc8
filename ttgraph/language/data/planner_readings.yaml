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
  quoted: '"{}"'
  tied: The last place is tied at {1} with {0} more. Show them all, or cut the list by name?
  did_you_mean: ' Did you mean "{}"?'
  unplaced: >-
    Nothing in the data or the definitions matches {}.{} Reword it, or add it to the definitions
    as a metric, a dimension, a filter or an alias.
  several_readings: >-
    It can be read in several ways. Name the table or the column, or add a dimension to the
    definitions.
zh:
  quoted: “{}”
  tied: 还有{}项与最后一名并列（{}）。全部列出，还是按名称截取？
  did_you_mean: 是否指“{}”？
  unplaced: 数据和定义中都没有{}。{}请换一种说法，或在定义文件中把它加为指标、维度、筛选条件或别名。
  several_readings: 这句话有几种理解。请指明表或列，或在定义文件中添加维度。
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
