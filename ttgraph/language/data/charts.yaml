# The words that a chart carries.
# Names that have an order of their own, each with its spellings.
cycles:
  - [[mon, monday, 周一, 星期一], [tue, tues, tuesday, 周二, 星期二], [wed, wednesday, 周三, 星期三],
    [thu, thur, thurs, thursday, 周四, 星期四], [fri, friday, 周五, 星期五], [sat, saturday, 周六, 星期六],
    [sun, sunday, 周日, 周天, 星期日, 星期天]]
  - [[jan, january, 一月], [feb, february, 二月], [mar, march, 三月], [apr, april, 四月], [may, 五月],
    [jun, june, 六月], [jul, july, 七月], [aug, august, 八月], [sep, sept, september, 九月],
    [oct, october, 十月], [nov, november, 十一月], [dec, december, 十二月]]
# What joins a period to the rest of a title, before it and after it.
period_before: '(?:[,，]\s*)?(?:\b(?:in|for|during|over|of|from)\s+)?(?:\bthe\s+)?(?:在)?$'
period_after: '(?:以来|期间|内|中)?的?'
en:
  blank: (blank)
  other: Other
  others: "Other ({count})"
  title: "{measure} by {key}"
  against: "{measure} against {key}"
  and: " and "
  space: " "
  list: ", "
  kinds: {bar: Bar chart, line: Line chart, pie: Pie chart, grouped: Grouped bar chart,
    stacked: Stacked bar chart, scatter: Scatter chart, combo: Bar and line chart,
    waterfall: Waterfall chart}
  dated: "{title}, {period}"
  right_axis: "{name} (right axis)"
  truncated: "Only the first {shown} of {count} rows are drawn."
  truncated_unknown: "Only the first {shown} rows are drawn."
  largest: "The {shown} largest of {count}."
  smallest: "The {shown} smallest of {count}."
  largest_series: "The {shown} largest of {count} series."
  left_out: "Not drawn, being on another scale: {names}."
  undated: "Rows with no date are not drawn."
  part: "{name} covers only {days}."
  gaps: "Gaps have no data."
  no_pie_negative: "Drawn as bars: a pie cannot show negative values."
  no_pie: "Drawn as bars: these values are not the parts of one whole."
  no_stack: "Not stacked: these values do not add up."
  no_line: "Drawn without a line: the result has only one measure to draw."
  no_waterfall: "Drawn as bars: these values are not the steps to a total."
  total: Total
  cut_axis: The axis does not start at zero.
  alt: "{kind}: {title}."
  alt_range: "Highest: {high} ({high_value}). Lowest: {low} ({low_value})."
  alt_one: "{high}: {high_value}."
  alt_span: "From {first} to {last}."
  alt_slices: "{slices}."
  alt_series: "Series: {names}."
  alt_points: "{count} points; {across} from {left} to {right}, {up} from {low} to {high}."
zh:
  blank: （空）
  other: 其他
  cut_axis: 坐标轴不从零开始。
  part: "{name}仅含{days}的数据。"
  others: 其他（{count}项）
  title: 各{key}{measure}
  against: "{measure}与{key}"
  and: 、
  space: ""
  list: 、
  kinds: {bar: 柱状图, line: 折线图, pie: 饼图, grouped: 分组柱状图, stacked: 堆积柱状图, scatter: 散点图,
    combo: 柱线组合图, waterfall: 瀑布图}
  dated: "{period}{title}"
  right_axis: "{name}（右轴）"
  truncated: 共{count}行，仅绘出前{shown}行。
  truncated_unknown: 仅绘出前{shown}行。
  largest: 共{count}项，显示最大的{shown}项。
  smallest: 共{count}项，显示最小的{shown}项。
  largest_series: 共{count}个系列，显示最大的{shown}个。
  left_out: 因量纲不同未绘出：{names}。
  undated: 没有日期的行未绘出。
  gaps: 空缺处无数据。
  no_pie_negative: 饼图无法表示负值，已改用柱状图。
  no_pie: 这些数值不构成一个整体，已改用柱状图。
  no_stack: 这些数值不能相加，因此未堆积。
  no_line: 结果只有一个可绘制的指标，因此未画折线。
  no_waterfall: 这些数值不能累加为合计，已改用柱状图。
  total: 合计
  alt: "{kind}：{title}。"
  alt_range: 最高为{high}（{high_value}），最低为{low}（{low_value}）。
  alt_one: "{high}：{high_value}。"
  alt_span: 从{first}到{last}。
  alt_slices: "{slices}。"
  alt_series: 系列：{names}。
  alt_points: 共{count}个点；{across}从{left}到{right}，{up}从{low}到{high}。
