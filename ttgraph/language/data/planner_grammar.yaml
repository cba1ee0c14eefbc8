# The words that the planner reads as grammar. A key is a tag, then its arguments after colons.
# Its phrases, English and Chinese, are separated by commas. A phrase may have several tags.
# No word here may narrow a question by itself: "cancelled" or "net" must come from the data.
filler: >-
  everywhere,
  currently, at present, at the moment, right now, 目前, 现在,
  i.e., 现有,
  yet, in fact,
  've, 'll, 'd, still, on the book, 曲库里, 曲库中, 库里, 库中, 目录中, 目录里, 还, 仍, 仍然,
  all together,
  a, an, please, me, us, we, our, ours, i, my, you, your, can you, could you, would you, i want,
  i need, i would like,
  i'd like, let me, want to know, to know, to see, do, does, did, there, also, just, 
  as well, too, in total,
  overall, altogether, in all, all, all of, corresponding, correspondingly, respective,
  respectively, actually, single, individual,
  in the database, in the data, in the system, in the table, on record, in the record, on file,
  in the catalogue, in the catalog,
  been, be, being, so, then, ever, already, once, whole, entire, given, specific, specifically,
  particular, certain,
  inclusive, both day included, both date included, both included, included, counted once,
  each counted once,
  counting each once, result, can, will, would, exactly how,
  pls, plz, anyone, anybody, on the menu, whole chain, whole company, whole business, whole group,
  company wide, chain wide, group wide, 菜单上, 菜单里, 片库里, 整单,
  taken together, in question, at all, put, in our database, in our system, in our record,
  把, 将, 得, 凡是, 凡, 的话, 就行, 就够了, 就好, 即可, 实际,
  请, 请问, 帮我, 帮忙, 给我, 麻烦, 我们, 我, 咱们, 一下, 看看, 看一下, 了, 吗, 呢, 吧, 啊, 呀,
  过, 都, 所, 所有, 全部, 全体, 一共, 总共, 共, 共计,
  各自, 是多少, 为多少, 是什么, 是啥, 是谁, 是哪些, 是哪个, 是哪一个, 是哪位, 有哪些, 如何,
  怎么样, 怎样, 情况, 数据, 整体, 总体, 整个, 整张, 整笔, 全年, 单笔, 单张,
  单个, 只算一次, 每张只算一次, 每笔只算一次, 每个只算一次, 想知道, 想看, 我想, 期间,
  之间, 内, 以内的时间, 达到了多少, 来, 进行, 汇总, 并, 也, 名下, 含首尾, 系统中, 数据库中
soft: >-
  catalogue, catalog,
  row, money, 行,
  record, entry, item, figure, value, data, member, people, person, one, thing, something,
  anything, kind, type, level, size,
  number, amount, volume, worth, company, business, store, shop, current, now, today's,
  info, summary, overview, group, chain, firm, organization, organisation,
  集团, 记录, 公司, 当前, 值
the: >-
  the
ask: >-
  how were, how was, how are, how is, how about, keep, keep only, i need to know, break out,
  how did, how does, how has, how do, how have,
  show how, show me how, where did,
  what, what's, show, show me, give, give me, tell me, find, find out, get, return, display,
  compute, calculate, provide, retrieve,
  report, identify, fetch, see, select, output, count up, determine, look up, pull, pull up,
  check,
  查询, 查, 查看, 查一下, 显示, 展示, 给出, 告诉我, 计算, 算, 求, 统计, 看, 找出, 什么
size: >-
  how big, how large, how high, how small, how low
list: >-
  list, list of, list out, listing of, name the, 列出, 列, 列一下, 列举, 清单, 名单, 列表
which: >-
  which, 哪个, 哪一个, 哪些, 哪位, 哪家, 哪种, 哪类, 哪款, 哪, 哪几个, 哪张, 哪笔, 哪首, 哪条,
  哪一
who: >-
  who, whom, 谁
when: >-
  when, on what day, on which day, what time, 什么时候, 何时
that: >-
  that, where, in which, for which, of which, when, those who, those that, such that, 其中
this: >-
  this, these, those, 该, 此, 这个, 那个, 这些, 那些, 本, 这, 那, 上述
its: >-
  its, their, his, her, his or her, them, they, it, he, she, 其, 它, 他, 她, 它们, 他们, 它的,
  他们的
is: >-
  're,
  is, are, was, were, equal, equal to, equals to, is equal to, =, as, being of, exactly, 是, 为,
  等于, 属于
of: >-
  of, of all
poss: >-
  's, 的, 之
prep: >-
  in, at, on, from, to, for, within, across, among, amongst, during, into, under, through, via,
  throughout, over, about, out of, up,
  在, 从, 于, 来自, 向, 给, 对, 到, 至, 里, 中, 上, 下, 由, 被, 通过, 位于, 发往, 销往, 寄往,
  对应, 用, 使用
have: >-
  w/, with, has, have, had, having, whose, have got, 有, 拥有, 具有, 带有, 共有
with: >-
  next to, alongside, beside,
  along with, together with, as well as, plus, showing, including their, and also, 及其, 以及, 及,
  附
and: >-
  and, &, but, while, 和, 与, 跟, 且, 并且, 而且, 同时, 但, 但是, 却
or: >-
  or, 或, 或者, 或是
comma: >-
  (, ), :, ;, -, /, 、, –, —
stop: >-
  ., ?, !, 。
both: >-
  both, 都有, 既
either: >-
  either, any of
some: >-
  any, some, at least one, one or more, at least once, 至少一, 至少有一, 任何, 任意
not: >-
  leave out, nobody, no one, not counting, not including, ignoring, leaving out,
  not, never, n't, cannot, no longer, non, other than, except, except for, excluding, exclude,
  apart from, aside from, outside,
  outside of, besides, but not, neither, !=, <>, 不, 不是, 非, 未, 从未, 从没, 从来没有, 从不,
  不在, 不含, 不包括, 不包含, 排除, 除, 除了, 不等于, 不算, 尚未, 还没
"no": >-
  no, without, zero, lacking, lack, none of, none, nothing, 没有, 没, 无
besides: >-
  以外, 之外, 外, 除外
missing: >-
  missing, null, empty, blank, unknown, not set, not recorded, 为空, 缺失, 缺少, 空
named: >-
  named, called, titled, entitled, known as, by the name, by the name of, described as, labelled,
  labeled, marked, marked as, 名为, 叫, 名叫, 叫做, 名称为
verb: >-
  earn, earned, collect, collected, incur, incurred, need, needed, require, required, own, work with, deal with, run, operate, employ, handle, handled, process, manage to, end up with, finish with, post, pull in, pulled in, turn over, yield, yielded, produce, produced, deliver in, paid out, pay out, rack up, register, experience, maintain, keep on, serve, served, conduct, conducted, carry out, carried out, give, given out, hit, 收, 进账, 入账, 收取, 花, 花费, 花掉, 付, 赚, 办, 办理, 接待, 经营, 运营,
  charge, charged, develop, developed, evolve, evolved, perform, performed, look like, stand at, amount to, amounted to, total up to, add up to, came in, come in, log, booked in, 接, 接到, 签, 成交, 完成了,
  carry, come to, came to,
  apply, applied, draw, drew, attract, attracted, leave, left, deliver, delivered, give away, gave away,
  given away, move, moved, land, landed, ran, send, trended, 承运, 提出, 拿, 拿到, 送, 排了, 安排,
  take out, took out, taken out, go out, went out, make, made, place, placed, generate, generated, issue, issued, listed, recorded, exist, come,
  came, bring, brought, bring in, brought in,
  get, got, receive, received, take, took, taken, raise, raised, account for, accounted for,
  contribute, contributed, achieve, achieved, reach,
  reached, see, saw, done, stored, offer, offered, go, went, happen, happened, occur,
  occurred, take place, took place, held, gave, processed,
  开, 开具, 开出, 产生, 贡献, 带来, 实现, 创造, 达到, 发生, 取得, 获得, 收到, 做, 录得, 处理
rel: >-
  paid in, charged on, charged to, charged for, paid for, held by, owned by,
  支付, 付款,
  operate, operating, advise, advised, direct, host, publish, perform, create, build, treat, cover, support,
  belong, located, based, situated, live, lived, living, reside, residing, work, worked, working,
  employed, assigned, associated, related, linked,
  involved, involve, involving, attend, attended, attending, taking, teach, taught, teaching,
  write, wrote, written, authored, produce, produced, own, owned,
  manage, managed, handle, handled, serve, served, supported, covered, use, used, using, play,
  played, playing, appear, appeared, appearing, enrolled, registered,
  participate, participated, participating, provide, provided, supplied, supply, directed, hosted,
  published, created, built, designed, performed, operated, run,
  affiliated, headquartered, coming, come from, found, stay, stayed, staying, study, studied,
  studying, hold, holding, carry, carried, feature, featuring,
  correspond, responsible for, in charge of, look after, looked after, billed to, shipped to,
  sent to, delivered to, paid by, paid with, paid via, pay by, pay with, submitted,
  posted, filed, part of, member of, belonging, receiving, making, offering, represent,
  represented, released by, treated, seen, booked by, sourced,
  发行, 出版, 负责, 管理, 服务, 居住, 住, 工作, 任职, 参加, 参与, 提供, 供应, 生产, 创作, 出现, 所在, 所属,
  支付方式为, 接诊, 经手, 提交
trade: >-
  buy, bought, buying, purchase, purchased, purchasing, sell, sold, selling, ordered, make a sale,
  made a sale, make a purchase, made a purchase,
  购买, 买, 点, 卖, 卖出去, 卖出, 售出, 销售, 下单, 下过单, 消费, 卖掉
takings: >-
  收,
  make, made, earn, earned, take in, took in, bring in, brought in, sell, sold, come in, came in,
  pay us, paid us, grossed, pull in, pulled in,
  赚, 挣, 卖, 进账
by: >-
  by, broken down by, break down by, breakdown by, split by, grouped by, group by, according to,
  in terms of, based on, measured by, 按, 按照, 根据, 依, 分, 以
each: >-
  每次, 每单, 每台, 每人, 每份, 每项,
  each, every, for each, for every, in each, of each, for different, 各, 各个, 每个, 每位, 每种,
  每类, 每家, 每一个, 每间, 每名, 每张, 每笔, 每, 每款, 每条, 每首, 每件, 各类, 各种, 各位, 每一
apart: >-
  respectively, separately, side by side, one row each, 分别
spend: >-
  amount spent,
  spend, spent, spending, 消费额, 消费金额, 消费总额, 花费, 消费
worth: >-
  worth, size, total amount, 总额, 总金额, 总量, 价值,
  amount, value, charge, cost, fee, figure, 金额, 额
mean:day: >-
  日均
mean:week: >-
  周均
mean:month: >-
  月均
mean:year: >-
  年均
# Phrases that the planner cannot read, though it knows each of their words.
beyond: >-
  we buy, we bought, we purchase, we purchased, 我们买,
  not only, at least a, more than any, than any, than all, at a time, in a row
"later:>": >-
  after, later than, past, 晚于
"later:<": >-
  before, earlier than, ahead of, prior to, 早于
boss: >-
  report to, reporting to, report directly to, direct report of, managed by, supervised by
only: >-
  only, 只, 仅
sum:running: >-
  cumulative, 累计
the_total: >-
  of the year's total, of the annual total, of the period's total,
  of the quarter's total, of the month's total
per: >-
  per
spread: >-
  distribution, breakdown, break down, split, mix, broken down, 分布, 构成, 分组, 划分, 拆分,
  细分, 明细分布, 拆开
sort: >-
  sort, sorted, order by, ordered by, sorted by, sort by, rank, ranked, ranking, ranked by,
  rank by, in order, in order of, in the order of, order them by,
  sort them by, sort them, order them, order the result by, sort the result by, sort the list by,
  order the, ordered, arranged by, arrange, 排序, 排列, 按多少排, 按大小排, 按高低排, 排个序, 排个名, 排名, 排行, 排行榜, 排
asc: >-
  ascending, ascending order, asc, increasing, increasing order, ascendingly, lowest first,
  smallest first, from low to high, low to high, lowest to highest,
  from lowest to highest, from the lowest to the highest, from small to large,
  from smallest to largest, from least to most, from least to greatest,
  earliest first, 升序, 从低到高, 从小到大, 从少到多, 由低到高, 按从低到高, 按从小到大, 按从少到多
asc:text: >-
  alphabetical, alphabetical order, alphabetically, alphabetic order, lexicographical order,
  lexicographic order, a to z, ascending alphabetical order
desc:text: >-
  reverse alphabetical order, descending alphabetical order, reversed alphabetical order,
  reverse alphabetically, reverse lexicographical order, z to a
desc: >-
  descending, descending order, desc, decreasing, decreasing order, descendingly, highest first,
  biggest at the top, highest at the top, largest at the top, best first,
  largest first, biggest first, most first, from high to low,
  high to low, highest to lowest, from highest to lowest, from the highest to the lowest,
  from large to small, from largest to smallest, largest to smallest,
  from most to least, most to least, from greatest to least, latest first, 降序, 从高到低,
  从大到小, 从多到少, 由高到低, 按从高到低, 按从大到小, 按从多到少
sum: >-
  total, sum, sum of, summed, combined, together, added together, put together, added up, aggregate, grand total, add up, total up, 总,
  合计, 总计, 总和, 之和, 加起来, 加总
avg: >-
  average, avg, mean, on average, averaged, 平均, 均值, 平均值, 平均数
count: >-
  frequency, counted,
  number of, count, count of, no of, no. of, #, # of, count the number of, headcount, head count,
  数, 数量, 总数, 个数, 数目, 笔数, 次数, 张数, 人数, 量, 条数, 单数, 家数
many: >-
  how many, 多少, 几
much: >-
  how much, 多少钱
piece: >-
  time, 个, 位, 名, 张, 笔, 条, 家, 种, 款, 首, 件, 次, 类, 份, 项, 人, 台, 本, 单, 门, 场, 大, 间, 册, 辆, 部, 座
distinct: >-
  distinct, different, unique, various, separate, 不同, 不同的, 去重, 不重复
max: >-
  strongest, best performing, top performing, 排名第一, 第一名, 居首,
  highest, largest, biggest, greatest, maximum, max, maximal, peak, best, leading, 最高, 最大,
  最好, 最佳, 最大值, 最高值
min: >-
  weakest, worst performing, lowest performing, 垫底,
  lowest, smallest, minimum, min, minimal, worst, 最低, 最小, 最差, 最小值, 最低值
max:many: >-
  most, the most, 最多
min:many: >-
  least, fewest, the least, 最少
max:common: >-
  most common, most frequent, most popular, most frequently, most commonly, most often, busiest,
  最常见, 最常用, 最受欢迎
min:common: >-
  least common, least frequent, least popular, rarest, least often, least frequently, 最少见
max:sales: >-
  best selling, bestselling, top selling, highest selling, biggest selling, best seller, 最畅销,
  卖得最好, 卖得最多
min:sales: >-
  worst selling, lowest selling, least selling, slowest selling, 最滞销, 卖得最差
max:takings: >-
  most valuable, most lucrative, biggest spender, top spender, highest spender, largest spender,
  highest grossing, top grossing, highest earning, top earning, highest spending, top spending,
  biggest spending, 最赚钱
max:age: >-
  oldest, eldest, 最年长, 最老
min:age: >-
  youngest, 最年轻
max:price: >-
  most expensive, priciest, costliest, dearest, highest priced, 最贵
min:price: >-
  cheapest, least expensive, lowest priced, 最便宜
max:length: >-
  longest, 最长
min:length: >-
  shortest, 最短
max:height: >-
  tallest
max:weight: >-
  heaviest, 最重
min:weight: >-
  lightest, 最轻
max:speed: >-
  fastest, 最快
min:speed: >-
  slowest, 最慢
max:pay: >-
  highest paid, best paid, top paid
min:pay: >-
  lowest paid, worst paid
max:rating: >-
  highest rated, best rated, top rated
min:rating: >-
  lowest rated, worst rated
max:date: >-
  latest, most recent, newest, most recently, last, 最近, 最新, 最晚, 最后
min:date: >-
  earliest, first, 最早
top: >-
  the first,
  top, 前, 排名前, 排前, 头
bottom: >-
  bottom, 后, 倒数, 排名后
"cmp:>": >-
  topped, surpassed, surpassing,
  more than, greater than, higher than, larger than, bigger than, over, above, exceeding, exceed,
  exceeded, in excess of, beyond, >, 超过, 大于, 高于, 多于, 超出
"cmp:<": >-
  less than, fewer than, lower than, smaller than, under, below, <, 小于, 低于, 少于, 不足, 不到,
  不满
"cmp:>=": >-
  at least, no less than, not less than, no fewer than, greater than or equal to, >=, ≥,
  minimum of, 至少, 不少于, 不低于, 不小于, 大于等于, 满
"cmp:<=": >-
  at most, no more than, not more than, up to, less than or equal to, <=, ≤, 至多, 不超过, 不高于,
  不多于, 不大于, 小于等于
"cmp:>:age": >-
  older than
"cmp:<:age": >-
  younger than
"cmp:>:length": >-
  longer than, 长于
"cmp:<:length": >-
  shorter than, 短于
"cmp:>:height": >-
  taller than
"cmp:>:weight": >-
  heavier than
"cmp:<:weight": >-
  lighter than
"cmp:>:price": >-
  cost more than, costing more than, cost over, costing over,
  more expensive than, pricier than
"cmp:<:price": >-
  cost less than, costing less than, cost under, costing under,
  cheaper than, less expensive than
"after:>=": >-
  or more, or higher, or above, or greater, or over, and above, and over, and up, or older, +,
  以上, 及以上, 或以上
"after:<=": >-
  or less, or fewer, or lower, or below, or under, and below, and under, or younger, 以下, 及以下,
  以内, 或以下
aged: >-
  year old, year of age, 岁
between: >-
  within the range, within the range of,
  between, range from, ranging from, in the range, in the range of, 介于
contains: >-
  contain, containing, include, including, contained, mention, mentioning, like, 包含, 含有, 含,
  包括
starts: >-
  start with, starting with, begin with, beginning with, 开头
ends: >-
  end with, ending with, ending in, end in, 结尾
letters: >-
  letter, word, substring, string, phrase, character, text, 字样
money: >-
  $, €, £, ¥, dollar, euro, usd, eur, yuan, rmb, 元, 美元, 块, 欧元, 块钱, 人民币
grain:day: >-
  day, 天, 日
grain:week: >-
  week, 周, 星期
grain:month: >-
  month, 月, 月份
grain:quarter: >-
  quarter, 季度, 季
grain:year: >-
  year, full year, 年, 年份
every:day: >-
  daily, day by day, 每日, 每天, 逐日
every:week: >-
  weekly, week by week, 每周, 逐周
every:month: >-
  monthly, month by month, 月度, 每月, 逐月
every:quarter: >-
  quarterly, quarter by quarter, 逐季
every:year: >-
  yearly, annual, annually, year by year, 年度, 每年, 逐年, 历年
trend: >-
  trend, over time, evolution, 趋势, 走势, 变化趋势
share: >-
  contribution, 贡献率, 贡献度,
  share, percentage, percent, proportion, fraction, %, pct, per cent, portion, 占比, 比例, 比重,
  份额, 百分比, 百分之几, 百分之多少, 几成
makes_up: >-
  占
rate: >-
  rate, 率
ratio: >-
  ratio, ratio of, 之比, 比值, 比率
divided: >-
  divided by, 除以
change: >-
  movement, change, changed, difference, delta, variance, increase, increased, decrease, decreased, rise,
  rose, drop, dropped, fall, fell, decline, 变化, 变动, 增加, 减少, 下降, 上升, 增减, 差额, 差异
change:growth: >-
  growth, grow, grew, grown, 增长, 涨, 上涨, 跌, 下跌
change:amount: >-
  how many more dollar, how many more euro, how many fewer dollar, 多了多少美元, 多了多少元, 少了多少美元, 少了多少元,
  how many dollar more, how many dollar less, how many euro more, how many euro less,
  by how many dollar, by how much money,
  多了多少钱, 少了多少钱,
  how much more, how much less, how many more, how many fewer, how much higher, how much lower, 多多少, 少多少, 多了多少, 少了多少,
  absolute change, change in amount, amount of change, amount of the change, 增长额, 增量, 增长量,
  变化量, 变化额, 增加额, 增减额
change:percent: >-
  growth rate, rate of change, rate of growth, 增长率, 增幅, 增速, 变化率, 涨幅, 降幅, 跌幅,
  变化幅度, 增长幅度, 幅度
change:direction: >-
  direction, up or down, rise or fall, increase or decrease, 方向, 变化方向, 增长还是下降,
  上升还是下降, 涨跌
versus: >-
  versus, vs, vs., against, compare, compared, compared with, compared to, comparison,
  relative to, than, 比, 对比, 相比, 较, 相较, 相较于, 比较, 相对于
shift:year: >-
  year on year, year over year, yoy, y/y, 同比
shift:previous: >-
  period on period, period over period, sequential, 环比
shift:previous:month: >-
  month on month, month over month, mom, m/m
shift:previous:quarter: >-
  quarter on quarter, quarter over quarter, qoq
shift:previous:week: >-
  week on week, week over week, wow
earlier:year: >-
  same period last year, same period a year earlier, same period a year ago,
  same period of last year, same period the year before, same month last year,
  same quarter last year, same time last year, same period in the previous year,
  same period of the previous year, a year earlier, a year ago, a year before, year before,
  year earlier, 去年同期, 上年同期, 前一年同期, 上一年同期, 前一年
earlier:previous: >-
  previous period, prior period, last period, period before, preceding period, 上期, 上一期,
  前一期, 上个周期
earlier:previous:month: >-
  month before, a month earlier, 前一个月
earlier:previous:quarter: >-
  quarter before, 前一个季度
now: >-
  the period, this period, reporting period, report period, current period, 本期, 当期, 报告期,
  报告期内, 本周期
ever: >-
  all year, across all year,
  all time, of all time, lifetime, to date, so far, in history, since the beginning, 有史以来,
  历年累计, 历年合计, 历年一共, 历年总共, 开业以来, 开业至今, 成立以来, 成立至今, 到目前为止, 截至目前, 历史, 迄今, 至今, 历史上
new: >-
  new, newly added, 新增, 新
everything: >-
  all information, all info, all detail, all the information, all the detail, all data,
  all column, everything, full detail, detail, information, 明细, 详情, 详细信息, 所有信息, 信息
kind:chart: >-
  chart, graph, plot, draw, visualise, visualize, bar chart, line chart, pie chart, column chart,
  area chart, bar graph, line graph, pie, as a pie, as bar, as a line,
  donut chart, stacked bar chart, horizontal bar chart, scatter plot, stacked, 图, 图表, 画, 绘制,
  画出, 画一张, 画一个, 画个, 画张, 做一张, 做个图, 出个图, 出图, 给我一张, 来一张, 柱状图, 柱形图, 条形图, 折线图, 饼图, 饼状图, 曲线图, 趋势图, 走势图, 面积图, 环形图,
  分布图, 对比图
kind:table: >-
  in a table,
  table, as a table, tabulate, 表格, 表, 一览
