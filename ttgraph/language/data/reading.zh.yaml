# The entries of reading.en.yaml, in Chinese.
list: 、
quoted: “{}”
too_long: 这句话超过了{}个字。请一次只问一件事。
unplaced: 数据和定义中都没有{}。请换一种说法，或在定义文件中把它加为指标、维度、筛选条件或别名。
stray: 无法确定{}在这里的含义。请换一种更简单的说法，或写明指标和条件。
several_readings: 这句话有几种理解。请指明表或列，或在定义文件中添加维度。
which_way: 这两张表有两种关联方式：{}和{}。请选择一种，或把它写在定义文件的 relationships 下。
by_way: （按 {} 关联）
tied: 还有{}项与最后一名并列（{}）。全部列出，还是按名称截取？

no_measure: 没有说明要统计什么。请写明指标或列。
no_basis: 没有说明按什么排名。请写明指标。
no_ranking: 只有排名才有“其他”。请写成“销售额前5的产品”这样的形式。
no_target: 这个指标没有唯一的目标值。请用 target_of 定义，或写明是哪一个。
no_balance: 只有余额类指标才有期初、期末值。请用 snapshot 或 active 定义，或改问本期合计。
no_whole: 这个指标不能相加，因此没有占比。
no_running: 这个指标不能按时间累加。请改问“本年累计”。
no_buckets: 没有说明从何时起累计。请加上“按月”，或写成“本年累计”。
not_a_rate: 只有百分比指标才按百分点变化。请改问变化率或变化量。
wrong_grain: 期间的长度与这种说法不符。请写明期间，或按该长度分组。
base_by_bucket: 这种比较无法逐期进行。请改用同比。
whose_share: 没有说明是哪一部分的占比。请写明。
over_what: 不清楚“{}”是按什么计算的。请加上“每单”或“每月”。
why_when: 分析变化需要期间。请指明期间，或给出 --period。
why_of_one: 请只问一个指标变化的原因，例如“为什么5月销售额下降了”。
which_year: 不清楚指的是哪一年的目标。请写明期间，并且不要按时间分组。
left_out: 定义中已把“{}”排除在这个指标之外。请另行定义指标，或直接写 SQL。
nothing_to_rank: 没有说明对什么排名。请写成“销售额前5的产品”这样的形式。
against_itself: 这样会把一个数与它自己相比。请写明两个期间。
several_figures: 这里只能放一个数，占位符却写了几个指标。请分开写。
does_not_carry: 上一个问题限定了“{}”，而这个指标没有这种划分。请把问题说完整。
not_in_the_figure: 文中写了“{}”，占位符却没有体现。请在占位符中写明范围。
new_or_all: “{}”可能指本期新增的，也可能指全部。请写明“新增”或“总”。
which_years: 这个月份或季度可能在本期之后，也可能在近一年以前。请写明年份。
one_to_rank: “{0}”只会对报告期本身排名。请写明更长的期间，例如“有史以来”。

left_over: 查询没有体现“{}”。请换一种说法，或直接写 SQL。
not_asked: 查询限定了“{}”，但请求中没有提到它。
unreadable_date: "{}中的日期格式不统一或无法识别，因此无法按期间筛选。请修正数据，或写明“有史以来”。"
summed_balance: “{}”像是余额，不能按时间相加。请把它定义为带 snapshot 的指标；如果各行是发生额，则用 SUM 定义。
not_a_percentage: 文中写了百分号或百分点，但这个数是数额。请改问占比或变化率，或去掉该符号。
not_points: 文中写的是百分点，占位符问的却是变化率。请保留其一。
not_money: 文中写了“{}”，但这个数不是金额。请修改其中之一。
no_such_parameter: 没有名为{}的维度或列。请在定义文件中添加。
which_column: 参数{0}可能对应多个列。请定义一个名为{0}的维度。

names_no_measure: “{}”及其上下文都没有指明指标。请在占位符中写明。
builds_on_sql: 它依赖前面的“{}”，而那里是空缺或手写的 SQL。请在这里写明指标。
nothing_pointed_at: 前文没有说明“{}”指什么。请写明。
unknown_name: 文中说的是“{}”，但数据中没有它。请在定义文件中添加，或在占位符中写明范围。
whose_figure: 不清楚“{}”与这个数的关系。请在占位符中写明范围。
several_periods: 这句话提到了多个期间。请在占位符中写明是哪一个。
which_period: 不清楚它对应哪个期间。请在表头或占位符中写明。
against_what: 没有说明与什么相比。请在占位符中加上“同比”“环比”或“比预算”。
against_a_value: 文中把它与“{}”相比。请用 SQL 写出这个比较。
unclear_label: 无法从数据中确定表头“{}”的含义。请在定义文件中添加，或在占位符中写出完整的请求。
unclear_total: 不清楚“{}”包括哪些内容。请在占位符中写明。
unclear_type: “{}”不是类型，数据中也没有它。请去掉它，或加以定义。
two_measures: “{}”和“{}”是不同的指标。请在占位符中写明要哪一个。
number_of: "{}的数量"
not_a_number: 这里只能放一个数，“{}”给出的却是清单。请写明“数量”，或改用“表格：”。
whose_name: 无法从“{}”确定要填哪个名称。请写在占位符中。
doubtful_heading: 标题“{}”可能只是话题，也可能指同名的取值。请在标题中写明类别，或在占位符中写明取值，或加上“| 全公司”。
repeats: “{}”只会重复前面的数。请写明它是什么。
term_words: {is not: 不是, is: 为, or: 或, not: 非, against year: 与上年同期比, against previous: 与上期比,
  against target: 与目标比, against: 对比, year before: 上年同期, previous before: 上期, target: 目标,
  the whole year's target: 全年目标, attainment: 完成率, share: 占比, change: 变化, variance: 差异, growth: 增长,
  as percent: 按百分比, as points: 按百分点, as amount: 按差额, percent: 百分比, points: 百分点, amount: 差额,
  direction: 涨跌, beside: 并列, opening: 期初, closing: 期末, all time: 全部时间, up to: 至（不含）,
  their number: 个数, count of: 计数：, sum of: 合计：}
from_heading: "{}（来自标题）"
from_sentence: "{}（来自所在句子）"
from_label: "{}（来自表头）"
from_type: "{}（来自类型）"

in_doubt: 这句话可能接着上一个问题，也可能是新问题。
unanswered: 这句话接着一个没有得到回答的问题。请把问题说完整。
no_plan: 上一个回答不是由规划器生成的，无法在它的基础上修改。请把问题说完整。
no_change: 不清楚要改动什么。请把问题说完整。
no_such_row: 从上一个回答中无法确定是哪一行。请说出它的名称。
rows_not_kept: 上一个回答的行没有全部保留。请把问题说完整。
no_rows: 上一个回答没有可以排名的行。请说明对象，例如“前3名产品”。
not_one: 上一个问题的期间不能这样推算。请说出期间。
periods_apart: 这两个期间不相连。请改为对比，或分别提问。
nothing_to_drop: 上一个问题中没有这一项可以去掉。请把问题说完整。
nothing_to_list: 不清楚要列出什么。请说明。
which_two: 不清楚指的是哪两个。请说出名称。
count_what: 不清楚要数什么。请说明。

a_way: 按 {} 关联
a_metric: 指标“{}”
a_dimension: 维度“{}”
a_filter: 筛选条件“{}”
a_table: 表“{}”
a_column: 列“{}”
a_value: "{0}的取值“{1}”"
