# The words that a reworded paragraph may use. Any other word could carry a claim that nothing
# checks (a cause, a name, a verdict, a negation), so it is refused.
cues:
  up: [up, rose, rise, rises, risen, rising, grew, grow, grows, grown, growing, growth, increase, increased,
    increases, increasing, gain, gained, gains, gaining, climb, climbed, climbing, added, adding, upward, upwards,
    advanced, expanded, 回升, 上扬, expansion, 增长, 增加, 上升, 上涨, 提高, 提升, 增幅, 涨幅, 增量, 增, 升, 涨, 攀升, 走高, 上行, 向上]
  down: [down, fell, fall, falls, fallen, falling, drop, dropped, drops, dropping, decline, declined, declines,
    declining, decrease, decreased, decreases, decreasing, slipped, slid, dipped, shrank, lost, losing, shed, downward,
    downwards, eased, sank, retreated, contracted, reduction, 下降, 减少, 下跌, 下滑, 降低, 回落, 降幅, 跌幅, 降, 跌, 减, 走低, 下行, 向下, 负增长]
  flat: [unchanged, flat, 持平, 不变]
  # Of two names, an order; of one, a direction.
  above: [higher, above, ahead, more, greater, exceeded, exceeding, exceed, beat, outsold, surpassed, outranked, 高于, 多于, 领先于, 高出]
  below: [lower, below, behind, less, fewer, trailed, trailing, 低于, 少于, 落后于]
  top: [highest, top, topped, topping, largest, biggest, greatest, most, best, strongest, busiest, led, lead, leads,
    leading, leader, first, peak, peaked, peaking, high, maximum, main, number one, headed, heading, 之首, 居冠, 见顶, 最高, 最多, 最大, 第一, 首位, 榜首, 居首,
    领先, 峰值, 高峰, 最高点, 高点, 顶峰]
  second: [second, second highest, second largest, second biggest, runner up, 第二, 次席]
  third: [third, third highest, third largest, third biggest, 第三]
  bottom: [lowest, smallest, least, fewest, weakest, quietest, bottom, bottomed, bottoming, last, low, trough, minimum, 最低, 最少,
    最小, 垫底, 居末, 见底, 触底, 末位, 最后, 低谷, 低点, 最低点, 谷底]
  follow: [followed by, then, next came, 其次, 随后是, 然后是]
  followed: [followed, following, next, next highest, next largest, next biggest, 紧随其后, 次之, 随后]
  driver: [driven by, drove, driver, 主要来自]
  tie: [tied, level with, shared, jointly, joint, each, 并列, 均为, 都是]
  trend: [trend, trended, trending, trajectory, general direction, overall direction, 趋于, 趋势, 走势, 态势]
  to: [to, reaching, reached, reach, 至, 到, 达到, 变为]
  from: [from, against, versus, vs, compared with, compared to, than, "on", 从, 由, 较, 比, 相比, 相较, 相较于, 对比, 相对于]
  by: [by]
  share: [share, accounted, accounting, accounts, account, made up, making up, makes up, make up, represented,
    representing, represents, 占, 占比, 份额, 比重]
  total: [total, totals, totalled, totaled, totalling, totaling, overall, altogether, in all, across all, added up, add up, adds up,
    adding up, on the whole, generally, in aggregate, 加起来, 加总, 总和, 合共, 合计, 总计, 共计, 总额, 总量,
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
    three best, three top, 前三大, 三大, 三地, 前三名, 前三, 前3名, 三者, 前三位]
  two: [top two, top 2, two largest, two biggest, two leading, two highest, 前两名, 前两位, 前两大]
  in_order: [in that order, in descending order, in order, 依次, 从高到低, 由高到低]
  range: [ran, running, stretched, extended, range, ranged, ranges, ranging, varied, vary, varying, spanned, spanning, between, fell between, 介于, 之间, 不等,
    区间, 范围]
  "break": [while, whereas, but, yet, although, though, even though, with, and, 而, 但, 但是, 不过, 却]
  # These mean something only in the forms that paraphrases.py restates.
  none: ["no", none, no other, 没有, 没有哪, 没有任何]
  others: [any other, every other, all other, all the other, all others, all the others, any of the other, the rest,
    其他, 其他所有, 其他各, 其余各, 其余所有]
  more: [多, 高, 余]
  less: [少, 低]
  despite: [despite, in spite of, 尽管, 虽然, 虽]
  still: [still, remained, kept, 仍, 仍然, 依然]
  after: [after]
  behind_it: [之后]
  next_to: [second only to, just behind, directly behind, 仅次于, 紧随]
  former: [former, 前者]
  latter: [latter, 后者]
  opening: [first month, first week, first day, first year, start of the period, beginning of the period, 期初, 首月]
  closing: [final month, final week, final day, final year, end of the period, 期末, 末月]
  cause: [because, due to, owing to, thanks to, caused, causing, as a result, result of, resulting, reflecting, reflects,
    attributed, attributable, fuelled, fueled, boosted, helped, since, so, therefore, led to, leading to, 由于,
    因为, 因, 得益于, 受益于, 导致, 带动, 推动, 拉动, 归功于, 原因, 因此, 所以, 受]
fractions: {half: 50, a third: 33.333, one third: 33.333, two thirds: 66.667, a quarter: 25, one quarter: 25,
  three quarters: 75, a fifth: 20, one fifth: 20, two fifths: 40, a tenth: 10, 一半: 50, 三分之一: 33.333,
  三分之二: 66.667, 四分之一: 25, 一成: 10, 两成: 20, 三成: 30, 四成: 40, 五成: 50, 六成: 60, 七成: 70, 八成: 80, 九成: 90,
  一成半: 15, 两成半: 25, 三成半: 35, 四成半: 45, 五成半: 55, 六成半: 65, 七成半: 75, 八成半: 85, 九成半: 95, 半数: 50,
  nine tenths: 90, four fifths: 80, three fifths: 60}
counts: {two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11, twelve: 12,
  两: 2, 三: 3, 四: 4, 五: 5, 六: 6, 七: 7, 八: 8, 九: 9, 十: 10, 十一: 11, 十二: 12}
points: [percentage points, percentage point, points, pp, 个百分点]
# Other names of one measure.
synonyms:
  - [revenue, revenues, sales, turnover]
  - [销售额, 营收, 销售收入, 收入, 营业额]
# Between a number and the name it belongs to: "500 in March", "500 came from Rock".
attaching: [in, for, from, by, at, "on", came, come, coming, went, to, was, were, recorded, of, during]
leading_in: [at, with, "on", despite, in spite of, although, though, even though, 以, 尽管, 虽然]
comparing: [more than, less than, 超过]
setting_beside: [against, versus, vs, compared with, compared to, than]
conceding: [despite, in spite of, although, though, even though, but, yet, 尽管, 虽然, 虽, 但, 但是]
pointing_back: [it, its, this, that, they, their, 其, 该, 这, 此]
plain: [a, an, the, of, in, for, at, as, it, its, their, they, them, this, that, these, those, which, who, whose, where,
  when, or, is, are, was, were, be, been, being, has, have, had, having, did, do, there, here, we, our, us, s, also,
  just, alone, however, meanwhile, contrast, comparison, across, among, amongst, within, during,
  through, into, out, whole, entire, same, own, respective, period, span,
  time, point, place, position, spot, rank, ranking, list, table, figure, number, amount, value, level, sum, result,
  performance, performer, performing, contributor, contribution, source, category, group, end, start, began,
  begin, beginning, open, close, finish, came, come, coming, went, go, going, move, change, stood, stand, sat, sit,
  bring, brought, generate, earn, record, post, report, register, deliver, produce, contribute, provide, supply, achieve,
  hit, take, took, taken, taking, made, make, making, saw, see, seen, show, shown, held, hold, log, yield, mark, give,
  gave, got, sold, sell, seller, worth, spread, split, cover, compare, relative, terms, way, single, one, field,
  belong, occur, claim, capture, stands out, stood out, standing out, outlier, general, direction,
  company, business, volume, score, rate, count, tally, quantity, size, scale, segment, entry, item, reporting,
  data, summary, stand, place, round, rounding, lie, lay, run, receive, attract, draw, drew, manage, handle,
  process, collect, pull, equal, constitute, comprise, form, portion, part, proportion, percentage, slice, observe,
  note, appear, emerge, arrive, settle, land, turn, side, hand, instead, addition, additional, further, finally, itself,
  ones, what, per cent, put, putting, leave, left, concentrate, current, now, absolute, book,
  line, placing, conclude, carry, obtain, secure, occupy, occupied, find, found,
  full, stretch, window, course, measure, reading, movement, responsible, summed, tallied, numbered,
  的, 了, 为, 是, 有, 在, 于, 以, 和, 与, 及, 或, 其, 其中, 该, 此, 这, 个, 中, 则, 也, 达, 本期, 期间, 期内, 当期,
  实现, 录得, 贡献, 位居, 位列, 排名, 排在, 排, 居, 列, 位, 名, 来自, 出现, 呈, 呈现, 来看, 看, 方面, 表现, 数值, 数据, 水平,
  完成, 创造, 取得, 共有, 同时, 此外, 另外, 达成, 上, 内, 项, 相当于, 偏离, 成为, 计, 之, 所, 占据, 幅度, 分布, 涉及, 覆盖,
  公司, 业务, 规模, 名列, 处于, 位于, 录入, 拿下, 获得, 结果, 显示, 统计, 情况, 发生, 最终, 分, 单, 件, 笔, 人, 次, 从中, 就, 对, 而言, 值, 额, 量, 数,
  金额, 月份, 一地, 地, 间, 集中, 按, 按照, 既, 又, 已, 已经, 当月, 当中, 里, 来说, 观察, 期, 出, 售出, 卖出, 带来, 产生, 落在, 收于, 位次, 名次, 排序,
  排列, 即, 也就是, 部分, 所在, 这一, 一个, 时, 起, 与此同时, 相对, 本, 涵盖, 触及, 包括, 基准, 分列]
