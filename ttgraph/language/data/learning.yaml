# The words of a finished report that a request never has. Lists are separated by commas.

# Before a number, these make it a name or a label.
labels: >-
  section, chapter, part, appendix, annex, table, figure, fig, fig., chart, exhibit, slide, page, p.,
  note, item, step, phase, stage, tier, level, version, v, rev, revision, release, issue, edition,
  vol, vol., no., №, #, ref, ref., reference, code, id, iso, ifrs, ias, form, clause, article,
  paragraph, rule, policy, room, suite, floor, building, box, ext, ext., extension, tel, tel.,
  phone, fax, call, dial, 第, 表, 图, 附件, 附表, 附录, 电话, 热线, 传真, 分机, 编号, 版本, 邮编
labels_after: >-
  street, st., road, avenue, lane, am, pm, a.m., p.m., o'clock, th, st, nd, rd, 热线, 号, 楼, 室, 版, 届
# Before a number, these make it the length of a ranking.
rankings: top, bottom, first, last, largest, biggest, leading, best, worst, 前, 后, 倒数
not_rankings: 目前, 当前, 此前, 之前, 以前, 提前, 之后, 以后, 随后, 此后, 售后, 最后, 落后
rankings_after: largest, biggest, leading, best, worst, top, highest, lowest, smallest, most, 大, 强
# Before a round number, these make it a limit that the author chose.
limits: >-
  within, every, next, least, most, up to, under, over, above, below, than, beyond, exceeding, exceeds,
  falls below, drops below,
  超过, 不少于, 不低于, 不超过, 低于, 高于, 大于, 小于, 满, 每, 未来
limits_after: or more, or less, or fewer, or over, or longer, +, 以上, 以下, 以内, 内, 及以上
# In a clause, these make a round number a rule, or a fact about the firm.
standing: >-
  target, goal, must, require, requires, aim, aims, threshold, limit, cap, policy, standard, guarantee, warranty, commitment,
  promise, agreement, sla, vat, tax, founded, established, anniversary, scale, hours a day,
  days a week, ceiling, 上限, 下限, 红线, 控制线, 警戒线,
  目标, 须, 要求, 规定, 标准, 时限, 承诺, 政策, 税率, 成立, 创立, 周年, 满分, 限时
durations: >-
  second, seconds, minute, minutes, hour, hours, day, days, working days, business days, week, weeks,
  month, months, year, years, 秒, 分钟, 小时, 天, 日, 个工作日, 周, 个月, 年
# Within a relative period, as "June last year", these are a name that must move.
named_period: >-
  \b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b|\b[qh][1-4]\b|(?:first|second|third|fourth) quarter|[\d一二三四五六七八九十]月|第.季度|年[一二三四]季度
# Beside a date, these make it one that stays.
history: founded, established, opened, launched, joined, incorporated, 成立, 创立, 开业, 上线
# In a sentence, these speak of what the data cannot hold yet.
future: >-
  will, expect, expects, expected, forecast, forecasts, projected, projection, plan to, aim to,
  outlook, estimate, estimated, next month, next quarter, next year, 预计, 预测, 预期, 将, 力争, 下月
# Before a measure, these may make it another one than the definitions have.
adjustments: net, gross, adjusted, underlying, organic, recurring, reported, consolidated, 净, 调整后
hedges: about, around, roughly, approximately, approx., some, circa, c., ~, ≈, 约, 大约
bounds: nearly, almost, over, more than, under, less than, at least, 近, 将近, 超过, 超, 逾, 不足, 不到
bounds_after: 余, 多, 左右
# Between a direction and its number.
links: >-
  by, of, about, around, some, nearly, almost, roughly, just, only, a further, a, an, another,
  slightly, sharply, 了, 约, 为, 达, 的, 幅度
# Before a number, these make it the base of a comparison.
bases: from, against, on, 由, 从
towards: to
# Of which a share is taken.
share_words: account for, accounts for, accounted for, accounting for, made up, makes up, making up, represented, represents, representing

# Words that put a name first, or last, in a ranking, beside those of the grammar.
first: >-
  led, leads, lead, leader, topped, tops, first, number one, no. 1, winner, won, dominated, main,
  bestseller, star, 居首, 居首位, 首位, 第一, 第一大, 领先, 领跑, 榜首, 冠军, 最热门, 主要, 主力
last: trailed, trails, last place, came last, lagged, 末位, 最末
# Words that put a name after another.
next: >-
  followed by, ahead of, then, next, second, third, fourth, fifth, runner-up, runners-up, behind it,
  其次, 其次是, 其次为, 紧随其后, 随后, 第二, 第三, 第四, 第五, 次之, 位居其后, 依次
# Words that go on with the subject of the sentence before.
pronouns: it, its, their, they, there, he, she, his, her, this, that, these, 其, 该, 当地

# More pairs of [up, down] than a template corrects by itself. Each word takes its first pair.
directions:
  - [surged, plunged]
  - [soared, slumped]
  - [edged up, slipped]
  - [edged up, edged down]
  - [rose, dipped]
  - [rose, eased]
  - [rose, slid]
  - [expanded, contracted]
  - [widened, narrowed]
  - [strengthened, weakened]
  - [lengthened, shortened]
  - [accelerated, slowed]
  - [rebounded, fell]
  - [recovered, fell]
  - [advanced, retreated]
  - [rose, sank]
  - [rose, tumbled]
  - [rose, softened]
  - [grows, falls]
  - [a rise, a fall]
  - [a rise, a drop]
  - [an increase, a decline]
  - [an increase, a reduction]
  - [an uplift, a drop]
  - [a gain, a loss]
  - [ahead of, behind]
  - [ahead of, short of]
  - [beat, missed]
  - [beating, missing]
  - [exceeded, fell short of]
  - [exceeding, falling short of]
  - [surplus, shortfall]
  - [stronger, weaker]
  - [高于, 低于]
  - [高出, 低出]
  - [超出, 低于]
  - [净增, 净减]
  - [走高, 走低]
  - [扩大, 收窄]
  - [扩大, 缩小]
  - [延长, 缩短]
  - [加快, 放缓]
  - [上浮, 下浮]
  - [攀升, 回落]
# Pairs of [better, worse], whose sense depends on the measure.
judgements:
  - [improved, worsened]
  - [improved, deteriorated]
  - [improving, worsening]
  - [an improvement, a deterioration]
  - [better, worse]
  - [改善, 恶化]
  - [好转, 恶化]
# These hold a direction word, and are none.
not_directions: >-
  made up, make up, makes up, making up, up to, set up, follow up, follow-up, sign up, sign-up,
  signed up, picked up, add up, adds up, break down, breaks down, broken down, see above, see below,
  shown above, shown below, table above, table below, chart above, chart below, more than, less than,
  fewer than, or more, or less, once more, growth rate, 增长率, 增长点
# These name a change, whichever way it went, unless a number follows at once.
neutral_directions: growth, gain, loss, lost, gained, more, less, fewer, ahead, behind, 增长, 增幅
thousands: "'000, 000s, 000, k"
unit_notes: in, 单位

en:
  ordinals: [first, second, third, fourth]
  day_endings: {"1": 1st, "28": 28th, "29": 29th, "30": 30th, "31": 31st}
  options: {period: period, previous: previous, year: last year, end: end, each: each, close: end,
    chart: chart, unplaced: unplaced, pattern: pattern, rename: rename, move: move, capitals: capitals}
  formats: {}
  # Plain words for a plan. The reader must give the same plan for them.
  wording:
    for: "{0} for {1}"
    and: " and "
    previous: "{0} in the previous period"
    year: "{0} in the same period last year"
    to_date: "{0} year to date"
    percent previous: "change in {0} on the previous period in percent"
    percent year: "change in {0} on last year in percent"
    amount previous: "change in {0} on the previous period"
    amount year: "change in {0} on last year"
    direction previous: "direction of the change in {0} on the previous period"
    direction year: "direction of the change in {0} on last year"
    share: "share of {0}"
    first: "top {1} by {0}"
    last: "bottom {1} by {0}"
  say:
    learned: "Wrote {template}: {placed} of {total} figures, dates and names now follow the data."
    checked: "Of {total} figures, {confirmed} are confirmed, {contradicted} contradicted and {unplaced} not placed."
    contradicted: "Contradicted by the data:"
    ambiguous: "More than one reading fits. Choose one in the template, or give an earlier report:"
    unplaced: "Not placed:"
    marked: "Not placed, and so a gap in any other period:"
    fixed: "Left as text: {0}."
    should_be: "{written} should be {value} ({reading})"
    comment_contradicted: "The data give {value}: {reading}"
    comment_unplaced: Not found in the data.
    pictures: "Pictures stay as they are, so a chart among them will be out of date: {0}."
    drafted: "There were no definitions, so some were drafted in {0}. Check them."
    names: "Names that the report uses, to add to the definitions: {0}."
    name_doubt: the report calls it {0}
    review: "Nothing is approved yet. Review it with: ttgraph review {template} --period {period}"
    no_figures: "No figure was found in the data. Check that the period is the report's own."
    chart: chart
    copy: "A copy with comments is in {0}."
zh:
  ordinals: [一, 二, 三, 四]
  day_endings: {}
  options: {period: 周期, previous: 上期, year: 去年同期, end: 结束日期, each: 每个, close: 结束,
    chart: 图表, unplaced: 待定, pattern: 样式, rename: 改写, move: 平移, capitals: 大写}
  formats: {number: 数字, wan: 万, yi: 亿, fraction: 比例}
  wording:
    for: "{1}的{0}"
    and: 的
    previous: "上期{0}"
    year: "去年同期{0}"
    to_date: "本年累计{0}"
    percent previous: "{0}环比增长率"
    percent year: "{0}同比增长率"
    amount previous: "{0}环比变化额"
    amount year: "{0}同比变化额"
    direction previous: "{0}环比变化方向"
    direction year: "{0}同比变化方向"
    share: "{0}占比"
    first: "{0}最高的{1}"
    last: "{0}最低的{1}"
  say:
    learned: "已写入{template}：{total}处数字、日期和名称中，{placed}处已改为随数据更新。"
    checked: "共{total}处，{confirmed}处与数据一致，{contradicted}处与数据不符，{unplaced}处未找到来源。"
    contradicted: 与数据不符：
    ambiguous: 有多种解释，请在模板中选定一种，或再提供一份更早的报告：
    unplaced: 未找到来源：
    marked: 未找到来源，换一个周期将显示为空缺：
    fixed: "保留为文字：{0}。"
    should_be: "{written}应为{value}（{reading}）"
    comment_contradicted: "数据为{value}：{reading}"
    comment_unplaced: 未在数据中找到。
    pictures: "图片保持原样，其中的图表不会更新：{0}张。"
    drafted: "没有定义文件，已起草到{0}，请核对。"
    names: "报告中的叫法，可加入定义文件：{0}。"
    name_doubt: 报告中称为{0}
    review: "尚未批准任何查询。请审核：ttgraph review {template} --period {period}"
    no_figures: 没有任何数字能在数据中找到。请确认周期与报告一致。
    chart: 图表
    copy: "带批注的副本：{0}。"
