# The words of the placeholder grammar, in lower case and in any language.
types:
  value: [value, 统计, 統計, 数值, 數值]
  table: [table, 表格]
  chart: [chart, 图表, 圖表]
  text: [text, 分析]
  period: [period, reporting period, report period, reporting month, report month, reporting quarter,
    reporting year, month and year, 周期, 週期, 报告月份, 报告期, 报告期间]
  region: [region, 区域, 區域]
  param: [param, parameter, 参数, 參數]
  each: [each, for each, 每个, 每個, 循环, 循環]
  if: [if, 如果]
  unplaced: [unplaced, 待定]
else: [else, 否则, 否則]
end: [end, end each, end if, endeach, endif, 结束, 結束]
limit: [limit, rows, top, 数量, 數量, 行数, 行數]
totals: [totals, total, with totals, 合计, 合計]
# A regular expression: the end of a request that asks for totals, which a caption leaves out.
with_totals: '(?:,?\s*\b(?:with|and|including|plus) |,\s*)(?:an? |the )?(?:grand |sub)?totals?(?: row)?$|(?:[,，]?[含带帶附加及并並]|[,，])[合总總小][计計]行?$'
across: [across, pivot, 横排, 橫排]
title: [title, 标题, 標題]
better: [better, 越好]
better_ways: {higher: higher, lower: lower, 高: higher, 低: lower}
# After one of these, a figure that has no value is "not available".
copulas: [is, are, was, were, been, be, remains, remained, 为, 為, 是]
# Chinese words that count things, which go when their number does.
counters: [笔, 筆, 件, 个, 個, 人, 次, 家, 台, 位, 单, 單, 天]
pattern: [pattern, 样式, 樣式]
rename: [rename, 改写, 改寫]
capitals: [capitals, 大写, 大寫]
move: [move, 平移]
region_names: [地区]
company_wide: [company wide, companywide, 全公司]
as_of: [as of, report date, 报告日期, 報告日期]
period_edges:
  start: [start, first day, begin, 开始, 開始, 起始, 首日, 第一天]
  end: [end, last day, 结束, 結束, 截止, 截至, 末日, 最后一天, 最後一天]
period_shifts:
  year: [last year, previous year, prior year, 去年, 上年]
  previous: [previous, prior, last, 上期, 上月, 上季, 上周, 上週, 上个, 上個, 上一]
# A full stop after one of these does not end a sentence.
abbreviations: [approx, co, corp, dr, e.g, etc, i.e, inc, incl, excl, ltd, mr, mrs, ms, "no", st, vs]
# How Word names its heading styles, before the level.
heading_styles: [heading, 标题, 標題]

# What ttgraph itself writes into a document.
phrases:
  en:
    failed: "[not filled: {question}]"
    left_out: "[left out]"
    unplaced: to be updated
    only_for: It is known only for {period}. Replace it with a placeholder, or with plain text.
    continued: "{title} (continued)"
    shortened: Showing the first {shown} of {total} rows.
    shortened_uncounted: Showing the first {shown} rows; there are more.
    comma: ", "
    conjunction: " and "
    aside: "{name} ({detail})"
    labelled: "{label}: {value}"
    shift_year: the same period last year
    shift_previous: the previous period
    notes: Notes
    unreviewed: "A model wrote the SQL behind these figures, and no one has reviewed it: {questions}."
    data_stop: The data stop on {stop}, before the period ends on {end}.
    no_base: Growth cannot be worked out where the earlier period has nothing to compare with.
    moved: "A past figure has moved since the record of {when}: “{question}” was {was} and is now {now}."
    moved_rows: "Past figures have moved since the record of {when}: “{question}” has other rows now."
    source: Source
    sources: Sources
    close: Close
    placeholder: Placeholder
    value: Value
    values: Figures
    table: Table
    reading: Reading
    query: Query
    sql: SQL
    parameters: Parameters
    rows: Rows
    ran_at: Run at
    origin: Written by
    approver: Approved by
    warning: Warning
    error: Error
    origin_explicit: the template's author
    origin_locked: the lock file
    origin_verified: an approved query
    origin_planner: the planner
    origin_model: a model
    not_reviewed: not reviewed
  zh:
    failed: "[未能填写：{question}]"
    unplaced: 待更新
    only_for: 该处只有{period}的数值。请改为占位符，或改为普通文字。
    left_out: "[已略去]"
    continued: "{title}（续）"
    shortened: 共 {total} 行，仅显示前 {shown} 行。
    shortened_uncounted: 仅显示前 {shown} 行，其余未列出。
    comma: 、
    conjunction: 和
    aside: "{name}（{detail}）"
    labelled: "{label}：{value}"
    shift_year: 去年同期
    shift_previous: 上期
    notes: 说明
    unreviewed: 以下数据的 SQL 由模型生成，未经人工审核：{questions}。
    data_stop: 数据截至{stop}，早于本期结束日{end}。
    no_base: 对比期没有基数，无法计算增长率。
    moved: 历史数据自{when}的记录以来已有变动：“{question}”原为 {was}，现为 {now}。
    moved_rows: 历史数据自{when}的记录以来已有变动：“{question}”的行已不同。
    source: 来源
    sources: 数据来源
    close: 关闭
    placeholder: 占位符
    value: 数值
    values: 指标
    table: 表
    reading: 口径
    query: 指标查询
    sql: SQL
    parameters: 参数
    rows: 行数
    ran_at: 查询时间
    origin: 查询来自
    approver: 审核人
    warning: 提示
    error: 错误
    origin_explicit: 模板作者
    origin_locked: 锁定文件
    origin_verified: 已审核的查询
    origin_planner: 查询规划器
    origin_model: 模型
    not_reviewed: 未经审核
