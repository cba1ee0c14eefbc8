# The words that ask for a chart, and the words that a chart carries.
chart: [chart, graph, plot, diagram, histogram, scatterplot, visualise, visualize, visualisation, visualization,
  图表, 柱状图, 柱形图, 条形图, 直方图, 折线图, 曲线图, 趋势图, 走势图, 线图, 饼图, 饼状图, 扇形图, 环形图, 散点图, 堆积图,
  堆叠图, 对比图, 分布图, 占比图, 画图, 作图, 绘制, 可视化, 画一个, 画一张, 画个]
# A kind's Latin word counts only beside a word such as "chart", or after "as": a product line
# and a chocolate bar are data.
nouns: [chart, charts, graph, plot, diagram]
kinds:
  stacked: [stacked, stacked bar, stacked bars, stacked column, stacked columns, stacked area, 堆积柱状图,
    堆叠柱状图, 堆积柱形图, 堆叠柱形图, 堆积条形图, 堆叠条形图, 堆积图, 堆叠图]
  grouped: [grouped, grouped bar, grouped bars, grouped column, clustered, clustered bar, clustered column,
    side by side, 分组柱状图, 簇状柱形图, 簇状柱状图, 分组条形图, 并列柱状图]
  scatter: [scatter, bubble, 散点图, 气泡图]
  pie: [pie, donut, doughnut, 饼图, 饼状图, 扇形图, 环形图, 圆饼图, 占比图]
  line: [line, lines, area, trend, 折线图, 曲线图, 趋势图, 走势图, 线图, 面积图]
  bar: [bar, bars, column, columns, horizontal bar, horizontal bars, vertical bar, 柱状图, 柱形图, 条形图, 直方图, 长条图]
# These name a kind wherever they stand.
alone:
  stacked: [stacked, 堆积, 堆叠]
  grouped: [side by side, clustered]
  scatter: [scatter, scatterplot, correlation, 相关性]
  bar: [histogram]
growth: [growth, change, 增长率, 增速, 增幅, 变化率]
against: [against, versus, vs]
horizontal: [horizontal, 条形图, 横向]
vertical: [vertical, column chart, 柱形图]
parts_of_whole: [share, shares, mix, composition, proportion, 占比, 构成, 份额, 比重]
# Left out of a title.
openings: [please, can you, could you, show me, show, draw, make, create, give me, generate, plot, chart, graph,
  visualise, visualize, a, an, the, of, for, showing, 请, 帮我, 给我, 画出, 画一个, 画一张, 画个, 画, 绘制, 生成, 展示, 显示, 用]
closings: [as, in, a, an, please, 的, 图表, 用, 展示, 显示]
weekdays_and_months: [mon, monday, tue, tuesday, wed, wednesday, thu, thursday, fri, friday, sat, saturday, sun,
  sunday, jan, january, feb, february, mar, march, apr, april, may, jun, june, jul, july, aug, august, sep, sept,
  september, oct, october, nov, november, dec, december]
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
    stacked: Stacked bar chart, scatter: Scatter chart}
  truncated: "Only the first {shown} of {count} rows are drawn."
  truncated_unknown: "Only the first {shown} rows are drawn."
  largest: "The {shown} largest of {count}."
  smallest: "The {shown} smallest of {count}."
  largest_series: "The {shown} largest of {count} series."
  left_out: "Not drawn, being on another scale: {names}."
  undated: "Rows with no date are not drawn."
  gaps: "Gaps have no data."
  no_pie_negative: "Drawn as bars: a pie cannot show negative values."
  no_pie: "Drawn as bars: these values are not the parts of one whole."
  no_stack: "Not stacked: these values do not add up."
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
  others: 其他（{count}项）
  title: 各{key}{measure}
  against: "{measure}与{key}"
  and: 、
  space: ""
  list: 、
  kinds: {bar: 柱状图, line: 折线图, pie: 饼图, grouped: 分组柱状图, stacked: 堆积柱状图, scatter: 散点图}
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
  alt: "{kind}：{title}。"
  alt_range: 最高为{high}（{high_value}），最低为{low}（{low_value}）。
  alt_one: "{high}：{high_value}。"
  alt_span: 从{first}到{last}。
  alt_slices: "{slices}。"
  alt_series: 系列：{names}。
  alt_points: 共{count}个点；{across}从{left}到{right}，{up}从{low}到{high}。
