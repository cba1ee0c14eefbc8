# The words that a reworded paragraph may use. Any other word could carry a claim that nothing
# checks (a cause, a name, a verdict, a negation), so it is refused.
cues:
  up: [up, rose, rise, rises, risen, rising, grew, grow, grows, grown, growing, growth, increase, increased,
    increases, increasing, gain, gained, gains, gaining, climb, climbed, climbing, added, adding, upward, upwards,
    advanced, expanded, expansion, 增长, 增加, 上升, 上涨, 提高, 提升, 增幅, 涨幅, 增量, 增, 升, 涨, 攀升, 走高, 上行, 向上]
  down: [down, fell, fall, falls, fallen, falling, drop, dropped, drops, dropping, decline, declined, declines,
    declining, decrease, decreased, decreases, decreasing, slipped, slid, dipped, shrank, lost, losing, shed, downward,
    downwards, contracted, reduction, 下降, 减少, 下跌, 下滑, 降低, 回落, 降幅, 跌幅, 降, 跌, 减, 走低, 下行, 向下, 负增长]
  flat: [unchanged, flat, 持平, 不变]
  # Of two names, an order; of one, a direction.
  above: [higher, above, ahead, more, greater, exceeded, exceeding, beat, outsold, 高于, 多于, 领先于, 高出]
  below: [lower, below, behind, less, fewer, trailed, trailing, 低于, 少于, 落后于]
  top: [highest, top, topped, topping, largest, biggest, greatest, most, best, strongest, busiest, led, lead, leads,
    leading, leader, first, peak, peaked, peaking, high, maximum, main, number one, 最高, 最多, 最大, 第一, 首位, 榜首, 居首,
    领先, 峰值, 高峰, 最高点, 高点, 顶峰]
  second: [second, second highest, second largest, second biggest, runner up, 第二, 次席]
  third: [third, third highest, third largest, third biggest, 第三]
  bottom: [lowest, smallest, least, fewest, weakest, quietest, bottom, bottomed, last, low, trough, minimum, 最低, 最少,
    最小, 垫底, 末位, 最后, 低谷, 低点, 最低点, 谷底]
  follow: [followed by, then, next came, 其次, 随后是, 然后是]
  followed: [followed, following, next, 紧随其后, 次之, 随后]
  driver: [driven by, drove, driver, 主要来自]
  tie: [tied, level with, shared, jointly, joint, each, 并列, 均为, 都是]
  trend: [trend, trended, trending, 趋势, 走势, 态势]
  to: [to, reaching, reached, reach, 至, 到, 达到, 变为]
  from: [from, against, versus, vs, compared with, compared to, than, "on", 从, 由, 较, 比, 相比]
  by: [by]
  share: [share, accounted, accounting, accounts, account, made up, making up, makes up, make up, represented,
    representing, represents, 占, 占比, 份额, 比重]
  total: [total, totals, totalled, totaled, totalling, totaling, overall, altogether, in all, across all, 合计, 总计, 共计, 总额, 总量,
    总, 共, 整体, 总体, 全部, 累计]
  together: [together, combined, between them]
  earlier: [previous, prior, earlier, preceding, before, previously, last period, 上期, 对比期, 上一期, 前期]
  median: [median, 中位数]
  times: [times, 倍]
  about: [about, around, roughly, approximately, some, close to, 约, 大约, 左右]
  under: [nearly, almost, just under, under, less than, 近, 接近, 将近, 不到]
  over: [over, just over, more than, 超过, 逾, 超]
  # Beside a direction, these claim that all or no others moved so, which no fact says.
  sweeping: [all, both, only, other, others, another, any, throughout, 各, 均, 仅, 只, 所有, 其余]
  respectively: [respectively, 分别]
  three: [top three, top 3, three largest, three biggest, three leading, three highest, leading three, these three,
    前三名, 前三, 前3名, 三者, 前三位]
  "break": [while, whereas, but, although, though, with, and, 而, 但]
  cause: [because, due to, owing to, thanks to, caused, causing, as a result, result of, resulting, reflecting, reflects,
    attributed, attributable, fuelled, fueled, boosted, helped, after, since, so, therefore, led to, leading to, 由于,
    因为, 因, 得益于, 受益于, 导致, 带动, 推动, 拉动, 归功于, 原因, 因此, 所以, 受]
fractions: {half: 50, a third: 33.333, one third: 33.333, two thirds: 66.667, a quarter: 25, one quarter: 25,
  three quarters: 75, a fifth: 20, one fifth: 20, two fifths: 40, a tenth: 10, 一半: 50, 三分之一: 33.333,
  三分之二: 66.667, 四分之一: 25, 一成: 10, 两成: 20, 三成: 30, 四成: 40, 五成: 50, 六成: 60, 七成: 70, 八成: 80, 九成: 90}
counts: {two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11, twelve: 12,
  两: 2, 三: 3, 四: 4, 五: 5, 六: 6, 七: 7, 八: 8, 九: 9, 十: 10, 十一: 11, 十二: 12}
points: [percentage points, percentage point, points, pp, 个百分点]
# Other names of one measure.
synonyms:
  - [revenue, revenues, sales, turnover]
  - [销售额, 营收, 销售收入, 收入, 营业额]
# Between a number and the name it belongs to: "500 in March", "500 came from Rock".
attaching: [in, for, from, by, at, "on", came, come, coming, went, to, was, were, recorded, of, during]
leading_in: [at, with, "on", 以]
plain: [a, an, the, of, in, for, at, as, it, its, their, they, them, this, that, these, those, which, who, whose, where,
  when, or, is, are, was, were, be, been, being, has, have, had, having, did, do, there, here, we, our, us, s, also,
  just, alone, however, meanwhile, contrast, comparison, across, among, amongst, between, within, during,
  through, into, out, whole, entire, same, own, respective, period, span,
  time, point, place, position, spot, rank, ranking, list, table, figure, number, amount, value, level, sum, result,
  performance, performer, performing, contributor, contribution, source, category, group, range, end, start, began,
  begin, beginning, open, close, finish, came, come, coming, went, go, going, move, change, stood, stand, sat, sit,
  bring, brought, generate, earn, record, post, report, register, deliver, produce, contribute, provide, supply, achieve,
  hit, take, took, taken, taking, made, make, making, saw, see, seen, show, shown, held, hold, log, yield, mark, give,
  gave, got, sold, sell, seller, worth, spread, split, cover, compare, relative, terms, way, single, one, field,
  belong, occur, claim, capture, stands out, stood out, standing out, outlier, general, direction,
  company, business, volume, score, vary, rate, count, tally, quantity, size, scale, segment, entry, item, reporting,
  data, summary, stand, place, round, rounding, lie, lay, run, ran, receive, attract, draw, drew, manage, handle,
  process, collect, pull, equal, constitute, comprise, form, portion, part, proportion, percentage, slice, observe,
  note, appear, emerge, arrive, settle, land, turn, side, hand, instead, addition, additional, further, finally, itself,
  ones, what, per cent,
  的, 了, 为, 是, 有, 在, 于, 以, 和, 与, 及, 或, 其, 其中, 该, 此, 这, 个, 中, 则, 也, 达, 本期, 期间, 期内, 期末, 期初, 当期,
  实现, 录得, 贡献, 位居, 位列, 排名, 排在, 排, 居, 列, 位, 名, 来自, 出现, 呈, 呈现, 来看, 看, 方面, 表现, 数值, 数据, 水平, 介于, 之间,
  完成, 创造, 取得, 共有, 同时, 此外, 另外, 达成, 上, 内, 项, 相当于, 偏离, 成为, 计, 之, 所, 占据, 幅度, 分布, 涉及, 覆盖,
  公司, 业务, 规模, 名列, 处于, 位于, 录入, 拿下, 获得, 结果, 显示, 统计, 情况, 发生, 最终, 分, 单, 件, 笔, 人, 次, 不等, 从中, 就, 对, 而言, 值, 额, 量, 数]
