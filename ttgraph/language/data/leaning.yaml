# How a placeholder leans on the words around it. Simplified script, any case. Lists are separated
# by commas; the entries at the end are regular expressions, in which {name} stands for a list.

# Words that ask for a figure without saying which.
bare: >-
  value, values, figure, figures, amount, number, result, total, sum, actual, actuals, val, x, n, metric,
  measure, kpi, data, 值, 数值, 数字, 数据, 数量, 金额, 结果, 合计, 总计, 总数, 总额, 总量, 实际, 实际值, 指标, 指标值, 完成值
# Of those, the ones that never mean a column, whatever the columns are called.
empty: value, values, figure, figures, number, result, actual, actuals, val, x, n, metric, measure, kpi, data, 值, 数值, 数字, 数据, 结果, 实际, 实际值, 指标, 指标值
counts: count, number, how many, 数量, 个数, 总数, 笔数, 人数
# Words that may be left over without any meaning being lost.
filler: >-
  the, a, an, of, in, for, on, as, at, to, from, with, and, is, was, were, be, 's, s, vs, versus, against,
  over, compared, value, figure, amount, same, pct, 的, 为, 是, 在, 于, 之, 较, 比, 与, 相比, 对比, 数, 值, 额, 情况
this_period: >-
  this period, the period, current period, the current period, reporting period, the reporting period,
  that period, current, 本期, 当期, 报告期内, 报告期, 期内, 该期间, 本期间
year_before: >-
  same period last year, same period a year ago, same period a year earlier, same period of last year,
  same period in the previous year, same period of the previous year, same period previous year,
  same period prior year, same period the year before, same month last year, same quarter last year,
  same week last year, same time last year, same month a year earlier, same quarter a year earlier,
  same month a year ago, same quarter a year ago, this time last year, a year earlier, a year ago,
  a year before, one year earlier, twelve months ago, twelve months earlier, 12 months ago, 一年前, the year before, year earlier, year ago, year-ago, year-earlier,
  last year, last year's, previous year, prior year, prior-year, ly, py,
  去年同期, 上年同期, 上一年同期, 去年同月, 上年同月, 去年同季, 同期, 去年, 上年
period_before: >-
  previous period, prior period, last period, preceding period, period before, the period before,
  上期, 上一期, 前期, 前一期, 上个周期, 上一周期
# These mean the period before when the report covers one such period.
month_before: previous month, prior month, last month, preceding month, month before, month earlier, month ago, 上月, 上个月, 上一月, 前一个月
quarter_before: previous quarter, prior quarter, last quarter, preceding quarter, quarter before, quarter earlier, 上季度, 上个季度, 上一季度, 上季
week_before: previous week, prior week, last week, preceding week, week before, week earlier, 上周, 上一周
year_on_year: year on year, year-on-year, year over year, year-over-year, yoy, y/y, 同比
period_on_period: >-
  month on month, month-on-month, month over month, month-over-month, mom, m/m, quarter on quarter,
  quarter-on-quarter, quarter over quarter, quarter-over-quarter, qoq, q/q, week on week, week-on-week,
  week over week, wow, period on period, period-on-period, period over period, 环比
change: >-
  change, changes, difference, diff, delta, δ, variance, movement, increase, decrease, rise, fall, drop,
  gain, +/-, 变化, 变动, 增减, 增加, 减少, 差额, 差异, 增长, 下降
growth: growth, growth rate, rate of change, 增长率, 增幅, 增速, 涨幅, 降幅, 变化率, 变动率, 幅度, 涨跌幅
in_percent: percent, per cent, percentage, pct, %, ％, 百分比, 百分点, 百分率, 比例, 率
in_amount: absolute, amount, 额, 量, 金额, 绝对值
direction: >-
  direction, up or down, up/down, higher or lower, rose or fell, rise or fall, increase or decrease,
  increased or decreased, increase/decrease, trend, 方向, 趋势, 增长或下降, 上升或下降, 增长/下降, 升降, 涨跌
share: >-
  market share, share of the total, share of total, share, proportion, contribution, mix, weight,
  percent of total, percent of the total, percentage of total, percentage of the total, % of total,
  % of the total, 市场份额, 市场占有率, 所占比例, 所占比重, 占比, 份额, 比重, 贡献率
whole_of: total, all, overall, 总, 全部, 整体, 占
pronouns: its, their, his, her, it, them, there, they, 其, 它的, 它, 他的, 她的, 他们的, 他, 她, 当地
pointers: >-
  that, this, the same, said, those, these, those two, those three, these two, these three, 这两个, 这三个, 这几个, 这些,
  该, 此, 这个, 那个, 这一, 这位, 这款, 这家, 上述
near_pointers: this, the same, 这个
no_pronouns: there are, there were, are there, were there, 其他, 其它, 其中, 其余, 其次, 吉他
grains:
  day: [day, 日, 天]
  week: [week, 周]
  month: [month, 月, 月份]
  quarter: [quarter, 季, 季度]
  year: [year, 年, 年度, 年份]
# Any row of what was just ranked.
generic_nouns: one, item, winner, leader, 项, 者
# These lift the conditions that a heading or a sentence would add.
everything: >-
  overall, altogether, company-wide, companywide, company, worldwide, globally, in all, across all,
  across the, all, whole, entire, grand total, and the total, and overall, everyone, 整体, 总体, 全部, 所有, 全公司, 全球, 全店, 全网
total_labels: total, totals, sum, subtotal, combined, together, both, 合计, 总计, 小计, 共计, 汇总
rest_labels: other, others, all other, all others, rest, the rest, 其他, 其它, 其余
# Labels of rows and columns that say nothing about the figure.
neutral_labels: >-
  value, figure, amount, result, actual, actuals, metric, measure, kpi, indicator, item, name, number, usd, eur, gbp,
  数值, 值, 结果, 实际, 指标, 项目, 名称, 数据, 金额, 数量, 元, 美元, 件, 笔, 张, 个, 人, 单
heading_words: >-
  summary, overview, highlights, outlook, review, report, results, performance, focus, spotlight, detail,
  details, deep dive, analysis, update, notes, introduction, conclusion, appendix, background, key figures,
  headline, headlines, at a glance, general, other, monthly, quarterly, weekly, annual, business, operations,
  概况, 概览, 总结, 摘要, 分析, 表现, 情况, 专题, 重点, 报告, 月报, 季报, 周报, 年报, 经营, 业务, 运营, 简报
# What is named after these is not what the figure is about.
asides: >-
  despite, although, though, unlike, thanks to, led by, driven by, helped by, hurt by, boosted by, because,
  due to, owing to, including, such as, like, than, compared with, compared to, ahead of, behind, after,
  mostly, mainly, especially, notably, even, 尽管, 虽然, 得益于, 受, 由于, 因为, 包括, 带动, 拉动, 超过, 领先, 高于, 低于
# After these a sentence has another subject.
turns: >-
  but, while, whereas, however, meanwhile, and we, and our, and total, and the company, followed by, 但, 但是, 而,
  同时, 其次
leaving_out: excluding, except, without, outside, apart from, other than, not counting, 除, 除了, 不含, 不包括, 剔除
comparing: >-
  than, against, vs, versus, compared with, compared to, from, since, over, on, up on, down on, 比, 较, 相比, 相较于, 对比, 与
links: >-
  in, for, from, at, to, of, during, by, via, through, on, were, was, are, is, remain, still, been, have, had, came, sold, the, our, it, which, where,
  of which, of whom, 其中, we, took, made, brought, contributed, added, generated, delivered, posted, 贡献,
  reached, totalled, totaled, stood, only, just, about, some, 达到, 达, 实现, 共, 来自, 为, 是
the_rest: other, others, the rest, elsewhere, remaining, remainder, everyone else, 其他, 其它, 其余, 剩余
within: where, whose, in which, within it, there, its, 其中, 当地
region: region, 区域, 地区
former: the former, 前者
second: second, 2nd, runner-up, runner up, next, 第二
third: third, 3rd, 第三

clause_end: '[,;:，；：、—–()（）]'
out_of: '(?:\b(?:of|against|versus|vs\.?) (?:a |an |the )?(?:total (?:of )?)?|占|总[^，,]{0,6})\W{0,2}$'
total: '\btotal\b|总'
share_of: '^\s*(?:%|％|per ?cent)?\s*of\b'
percent_sign: '^\s*(?:%|％|per ?cent|个?百分点)'
placing: '\b(?:in|on|via|through|by|from|for|of) (?:the )?$'
as_amount: '\babsolute\b|\bamount of\b|(?:{change}|growth|同比|环比) ?[(（]?(?:in )?(?:{in_amount}|[$€£¥])'
in_place: '(?:排名|位居|位列|排)?(?P<place>第[一二三])[名位]?(?=的)'
and_its: '(?:\w\w,? (?:and|with) (?:its|their)|\w\w[及和与]其)$'
per_thing: '\bper\b|平均每'
dangling: '\b(?:by|for|of|from|in|to|with|at) $'
first_place: '第一(?=高)'
second_place: '{second}(?![ -]?(?:quarter|half|month|week|季|个))-?'
third_place: '{third}(?![ -]?(?:quarter|month|week|季|个))-?'
in_a_place: '\bin (?:the )?(?P<name>(?-i:[A-Z][a-z]+))\b'
# In a request for one name that has no plan, the words that end with the kind of thing.
head_noun: |-
  ^select (?:distinct )?(?:\w+\.)?(\w+)|的([^的]+)$
  |^([a-z -]+?)(?= (?:with|by|that|who|whose|which|where|having|in|of|for)\b|$)
picks_one: '\b(?:top|best|worst|most|least|leading|which|\w{2,}est|limit 1)\b|最|第一'
qualified: '^(?:the )?(?P<word>[a-z]+ed|[已未].{1,3}?)的? ?(?P<noun>[a-z]+|[^ -~]{2,4})$'
ranked_by: ' (?:by|with) '
possessive: "^(?:'s|'|的)"
qualifier: '[已未净纯毛]|.*的$'
