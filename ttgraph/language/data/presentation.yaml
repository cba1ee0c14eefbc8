# The words that say how a result is to be shown.
drawing: [chart, graph, plot, diagram, histogram, scatterplot, visualise, visualize, visualisation, visualization,
  图表, 对比图, 分布图, 组合图, 双轴图, 画图, 作图, 绘图, 绘制, 可视化, 画一个, 画一张, 画个, 画出, 画一下, 画出来, 再画]
# A kind's Latin word counts only beside one of these, or after "as": a product line and a
# chocolate bar are data.
nouns: [chart, charts, graph, plot, diagram]
kinds:
  waterfall: [waterfall, bridge, 瀑布图, 桥图]
  stacked: [stacked, stacked bar, stacked bars, stacked column, stacked columns, stacked area, 堆积柱状图,
    堆叠柱状图, 堆积柱形图, 堆叠柱形图, 堆积条形图, 堆叠条形图, 堆积图, 堆叠图]
  grouped: [grouped, grouped bar, grouped bars, grouped column, clustered, clustered bar, clustered column,
    side by side, 分组柱状图, 簇状柱形图, 簇状柱状图, 分组条形图, 并列柱状图]
  scatter: [scatter, bubble, 散点图, 气泡图]
  pie: [pie, donut, doughnut, 饼图, 饼状图, 扇形图, 环形图, 圆饼图, 占比图]
  line: [line, lines, area, trend, 折线图, 曲线图, 趋势图, 走势图, 线图, 面积图]
  combo: [combo, combination, dual axis, dual-axis, bar and line, bars and line, bars and a line,
    column and line, 组合图, 双轴图, 柱线图]
  bar: [bar, bars, column, columns, horizontal bar, horizontal bars, vertical bar, vertical bars, 柱状图, 柱形图,
    条形图, 直方图, 长条图]
# These name a kind wherever they stand.
alone:
  stacked: [stacked, 堆积, 堆叠]
  grouped: [side by side, clustered]
  scatter: [scatter, scatterplot]
  bar: [histogram]
# So do these, but they also say what to work out.
implying:
  scatter: [correlation, 相关性]
horizontal: [horizontal, 条形图, 横向]
# Regular expressions. How one of several measures is drawn, just after its name.
marks:
  bar: '\b(?:as|in) (?:bars?|columns?)\b(?: chart)?|(?:用|为|画成?|作为?|以)?柱(?:状|形)图?(?:表示|显示|展示)?'
  line: '\bas (?:an? )?lines?\b(?: chart)?|(?:用|为|画成?|作为?|以)?(?:折|曲)线图?(?:表示|显示|展示)?'
  axis: '\b(?:on|with) (?:an? |the |its own )?(?:second|secondary|right|right-hand)(?: y)?[ -]axis\b|(?:用|在|放在)?(?:次|副|第二)坐标轴上?'
# What comes before a measure's name.
joints: '[,;，；、]|\b(?:and|with|plus)\b|和|与|及|加'
# The group whose values become columns. "Revenue across countries" asks for no pivot.
across:
  - '(?:\bwith|,)\s+(?:the\s+)?(?P<group>(?:(?!\b(?:with|and)\b)[^,])+?)\s+(?:across(?: the top)?|along the top|(?:as|in) (?:the )?columns)(?=\s*(?:$|[,.;]|(?:and|with|in|for|this|last)\b))'
  - '\b(?:pivot(?:ed)? (?:by|on)|(?:with )?(?:one|a) column (?:per|for each))\s+(?P<group>[\w-]+)'
  - '\b(?P<group>[\w-]+)\s+across(?: the top)?(?=\s*(?:$|[,.;]|with\b))'
  - '[，,]\s*(?:按|以|把|将)?(?P<group>[^，,]{1,12}?)(?:横排|横向排列|横向展开|横向显示|作为列|为列|作列|分列|放在列上?)'
  - '(?:按|以)(?P<group>[^，,按以]{1,8}?)(?:横排|横向排列|横向展开|作为列|为列|分列)'
title: '[,，]?\s*(?:\b(?:titled|entitled|with the title|title:)|标题[为是：:])\s*["“「''‘](?P<title>.+)["”」''’]'
# What may stand before the words for a chart, and after them.
before: '(?:[,，]\s*)?(?:(?:\b(?:draw|drawn|plot|plotted|shown|make|create|generate|as|in|on|an?|the|horizontal|vertical)\s+)+|(?:请|并|帮我|给我)*(?:(?<![费使采信作通应])用|画成|画出|画一[个张]|画个|(?<![动漫油字书绘壁版国插])画|绘制|绘成|生成|做成|做个|以|的)?(?:横向)?)'
after: '(?:\s+(?:of|showing)\b|\s*[:：]|来?(?:展示|显示|表示|呈现))?'
# Left out of a title.
openings: [please, can you, could you, show me, show, draw, make, create, give me, generate, a, an, the, of, for,
  请, 帮我, 给我, 生成, 展示, 显示]
closings: [please, 的]
growth: [growth, change, 增长率, 增速, 增幅, 变化率]
against: [against, versus, vs]
of_whole: [share, shares, mix, composition, proportion, 占比, 构成, 份额, 比重]
# Wording that asks for the ends of a ranking, so that the rows are not the whole.
ranking: [top, bottom, best, worst, largest, smallest, biggest, highest, lowest, most, least, limit, having,
  qualify, fetch first, fewest, leading, 最高, 最低, 最多, 最少, 最大, 最小, 最好, 最差, 最佳, 最畅销, 最受欢迎, 排名, 排行]
first_few: '[前后]\s*[\d一二两三四五六七八九十]+(?![\d一二三四五六七八九十]*\s*个?[月年天周季日])'
lowest_first: [bottom, worst, smallest, lowest, least, fewest, 最低, 最少, 最小, 最差, 倒数]
