# The computed sentences. English verbs are in the past tense, so they suit a plural measure too.
# Words of a request that do not narrow its subject.
generic: [by, per, each, every, the, a, an, of, and, for, in, over, time, across, this, total, overall, period,
  analysis, analyse, analyze, summary, summarise, summarize, describe, overview, breakdown, trend, trends,
  commentary, paragraph, vs, versus, against, number, 对比, 与,
  daily, weekly, monthly, quarterly, yearly, annual, 各, 按, 每, 的, 分析, 情况, 趋势, 走势,
  分布, 总, 概况, 总结, 本期, 统计, 月, 度, 年, 季, 日, 周]
# A request with one of these is a question or a claim, not a heading.
not_a_heading: [why, how, what, which, who, explain, write, tell, please, "?", "？", 为什么, 如何, 什么, 哪, 请, 原因]
en:
  space: " "
  list: ", "
  and: " and "
  heading: "{subject}: {text}"
  rows: rows
  entries: entries
  entry: name
  the_total: The total
  times: {day: day, week: week, month: month, quarter: quarter, year: year}
  points: "{value} percentage points"
  previous: the previous period
  earlier: the earlier period
  no_data: No data were found.
  listed: "The result has {count} rows, among them {names}."
  listed_all: "The result lists {names}."
  named_value: "{measure}: {value}."
  level: "{measure} came to {value}{change}."
  level_of: "{measure} for {name} came to {value}{change}."
  total: "{measure} totalled {value} across {count} {things}{change}."
  total_named: "{measure} came to {value} across {count} {things}{change}."
  total_listed: "{measure} for the {count} {things} listed came to {value}."
  changed: ", {direction} {size} from {previous} in {when}"
  unchanged: ", unchanged from {when}"
  moved: "{measure}: {direction} {size}."
  spread: "{measure} ranged from {low} to {high} across {count} {things}."
  same: "{measure} came to {value} for each of the {count} {things}."
  each_same: "Each came to {value}."
  first: "{name} was the highest{among} at {value}{share}{followers}."
  first_tied: "{names} were the highest{among}, at {value} each."
  many_tied: "{count} {things} shared the highest value{among}, {value}."
  among: " of these"
  share: ", or {share} of the total"
  followers: ", followed by {names}"
  follower: "{name} ({value})"
  last: "{name} was the lowest{among} at {value}."
  concentration: "The top three together made up {share} of the total."
  driver_up: "The largest increase came from {name}, up {size}{counter}."
  driver_down: "The largest decrease came from {name}, down {size}{counter}."
  counter: ", while {name} was {direction} {size}"
  outlier: "{name} stands out, at {times} times the median of {median}."
  ends: "{measure} went from {first_value} in {first} to {last_value} in {last}{change}."
  ends_change: ", {direction} {size}"
  reached: "{measure} had reached {value} by {last}."
  always_up: "Each {time} was higher than the one before."
  always_down: "Each {time} was lower than the one before."
  trend_up: The overall trend was upward.
  trend_down: The overall trend was downward.
  peak: "The peak was {high_value} in {high}, and the low was {low_value} in {low}."
  among_others: "{name} (among others)"
  week: "the week of {day}"
  quarter: "Q{n}"
  rows_range: "Single rows ranged from {low} to {high}."
  on_days: [" in {", " on {"]
  gaps: "There are no data for {count} of the {things} in between."
  part: "The figure for {name} covers only {days}."
  part_apart: "The figure for {name} ({value}) is partial: it covers only {days}, and is not compared with whole {things}."
  part_period: "The data end on {day}, so a part of the period is compared with the whole of {when}."
  overall: "{measure} came to {value} overall."
  above_target: "That was {size} above the {target} of {value}."
  below_target: "That was {size} below the {target} of {value}."
  on_target: "That met the {target} exactly."
  furthest_above: "{name} was furthest above the {target}, by {size}."
  furthest_below: "{name} was furthest below the {target}, by {size}."
  empty_values: "Rows with no value ({count}) are left out."
  cut_total: "{measure} totalled {value} across all {count} rows."
  cut_count: "The result has {count} rows."
  cut: "Only the first {shown} rows were read, so they are not ranked."
  cut_range: "In those, {measure} ranged from {low} to {high}."
zh:
  space: ""
  list: 、
  and: 和
  heading: "{subject}：{text}"
  rows: 记录
  entries: 项目
  entry: 名称
  the_total: 总额
  times: {day: 日期, week: 星期, month: 月, quarter: 季度, year: 年度}
  points: "{value}个百分点"
  previous: 上期
  earlier: 对比期
  no_data: 查询无数据。
  listed: 结果共{count}行，包括{names}等。
  listed_all: 结果为{names}。
  named_value: "{measure}：{value}。"
  level: "{measure}为{value}{change}。"
  level_of: "{name}的{measure}为{value}{change}。"
  total: "{count}个{things}的{measure}合计{value}{change}。"
  total_named: "{count}个{things}的{measure}为{value}{change}。"
  total_listed: 所列{count}个{things}的{measure}合计{value}。
  changed: ，较{when}的{previous}{direction}{size}
  unchanged: ，与{when}持平
  moved: "{measure}：{direction}{size}。"
  spread: "{count}个{things}的{measure}介于{low}至{high}之间。"
  same: "{count}个{things}的{measure}均为{value}。"
  each_same: 每项均为{value}。
  first: "{among}{name}最高，为{value}{share}{followers}。"
  first_tied: "{among}{names}并列最高，均为{value}。"
  many_tied: "{among}{count}个{things}并列最高，均为{value}。"
  among: 其中
  share: ，占总量的{share}
  followers: ；其次是{names}
  follower: "{name}（{value}）"
  last: "{among}{name}最低，为{value}。"
  concentration: 前三名合计占{share}。
  driver_up: 增加最多的是{name}，增加{size}{counter}。
  driver_down: 减少最多的是{name}，减少{size}{counter}。
  counter: ；{name}则{direction}{size}
  outlier: "{name}明显偏离其余各项，是中位数{median}的{times}倍。"
  ends: "{measure}从{first}的{first_value}变为{last}的{last_value}{change}。"
  ends_change: ，{direction}{size}
  reached: "截至{last}，{measure}达到{value}。"
  always_up: 期间逐期上升。
  always_down: 期间逐期下降。
  trend_up: 总体呈上升趋势。
  trend_down: 总体呈下降趋势。
  peak: 最高为{high}的{high_value}，最低为{low}的{low_value}。
  among_others: "{name}等"
  week: "{day}当周"
  quarter: 第{n}季度
  rows_range: 单条记录介于{low}至{high}之间。
  on_days: ["", ""]
  gaps: 其间有{count}个{things}无数据。
  part: "{name}仅含{days}的数据。"
  part_apart: "{name}（{value}）仅含{days}的数据，不与完整的{things}比较。"
  part_period: 数据截至{day}，本期尚不完整，而{when}是完整的。
  overall: "总体{measure}为{value}。"
  above_target: 较{target}{value}高{size}。
  below_target: 较{target}{value}低{size}。
  on_target: 与{target}持平。
  furthest_above: 超出{target}最多的是{name}，超出{size}。
  furthest_below: 低于{target}最多的是{name}，相差{size}。
  empty_values: 另有{count}行没有数值，未计入。
  cut_total: 全部{count}行的{measure}合计{value}。
  cut_count: 结果共{count}行。
  cut: 仅读取了前{shown}行，因此不作排名。
  cut_range: 在这些行中，{measure}介于{low}至{high}之间。
