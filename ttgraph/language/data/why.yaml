# Why a figure changed. A sentence says what contributed, and never what caused.
# What may stand before the colon of a placeholder.
labels: why, 原因, 为什么, 為什麼, 原因分析, 归因, 歸因
# What makes a placeholder a question why, with no label.
questions: why, 为什么, 为何, 為什麼, 為何
# What comes and goes in a business, as the last word of a table's or a column's name.
entities: >-
  customer, client, account, subscriber, member, patient, buyer, tenant, donor, user
# What "customer id" loses to become the name of the things.
key_ending: '(?<=.) ?(?:\bid|\bkey|\bnumber|\bcode|编号|编码|(?<=[^a-z])id)$'
# A column whose name ends so tells the periods apart, and is no slice.
times: day, week, month, quarter, year, period
# Values that say nothing without the name of their column.
bare_values: yes, no, true, false, other, none, unknown, new, high, medium, low, 是, 否, 其他, 高, 中, 低
en:
  list: ", "
  within: " / "
  coded: "{label} {value}"
  no_value: "no {label}"
  in: " in {when}"
  above: above
  below: below
  size: "{amount} ({percent})"
  headline: "{Measure}{scope} came to {value}{now}, {direction} {size} from {previous} in {base}."
  headline_same: "{Measure}{scope} came to {value}{now}, unchanged from {base}."
  against: "{Measure}{scope} came to {value}{now}, {size} {side} the {base} of {previous}."
  against_same: "{Measure}{scope} came to {value}{now}, exactly the {base}."
  did_not_rise: "{Measure}{scope} did not rise."
  did_not_fall: "{Measure}{scope} did not fall."
  scope: " for {names}"
  scope_without: " ({names})"
  alone: "{Measure}{scope} came to {value} in {when}."
  target_alone: "The {base} was {value}."
  missing: "There is no figure for {when}, so there is no change to explain."
  no_target: "There is no {base} to compare it with."
  stands_out: "{name} stands out"
  stands_out_too: "{name} also stands out"
  apart: "the rest of {name}"
  moved: ", {direction} {size}, from {previous} to {value}."
  rate: ": it went from {previous} to {value}, and contributed {amount}."
  off_target: ": it came to {value} against {previous}, and contributed {amount}."
  weight: ": its share of {per} went from {previous} to {value}, which contributed {amount}."
  new: ": it had none in {base}, and contributed {amount}."
  lost: ": it had none{now}, and contributed {amount}."
  unplanned: ": it had no {base}, and contributed {amount}."
  unmet: ": it had a {base} and nothing against it, and contributed {amount}."
  remainder: "Everything else together contributed {amount}."
  no_remainder: "Everything else together contributed nothing."
  overlaps: "One item can count in several slices, so the rest is net of that overlap."
  even: "The change is spread evenly: no slice stands out for its size (by {dimensions})."
  noise: "The change is within the usual noise, and no slice stands out (by {dimensions})."
  unknown: "No slice stands out, and there are too few to measure noise (by {dimensions})."
  whole: "This figure does not add up over slices, so none has a part of the change."
  no_dimension: "There is no dimension to split it by."
  largest: "By {dimension}, the parts were {parts}."
  part: "{name} ({amount})"
  the_rest: the rest
  terms: "By the terms of its formula, the parts were {parts}."
  mix: "The mix of {per} by {dimension} contributed {mix}, and the change within each {dimension} {rate}."
  price: "Volume ({per}) contributed {volume}, and the average price {price}."
  price_and_mix: "Volume ({per}) contributed {volume}, the mix by {dimension} {mix}, and price {price}."
  turnover: >-
    Of the {things}, the new ones ({new_count}, with none in {base}) contributed {new}, the lost
    ones ({lost_count}, with none{now}) {lost}, and the continuing ones ({continued_count}) {continued}.
  parts: {volume: Volume, price: Price, mix: Mix, rate: Rate, new: New, lost: Lost, continued: Continued}
  counted: "{part}, number"
  title: "{Measure}{scope}: from {base} to {to}"
  actual: actual
  step: Step
  rest: Everything else
  change: Change
  change_percent: Change in percent
  errors:
    one_figure: >-
      Ask why one figure changed, with no ranking and no series, as in "why did revenue fall in May?".
    no_period: A change needs a period. Name one, or give --period.
    no_plan: >-
      This SQL cannot be split into slices. Name a metric, or write SQL over `metrics`.
zh:
  list: 、
  within: ／
  coded: "{label}为{value}"
  no_value: "{label}为空"
  in: "{when}"
  above: 高于
  below: 低于
  size: "{amount}（{percent}）"
  headline: "{now}{scope}{Measure}为{value}，较{base}的{previous}{direction}{size}。"
  headline_same: "{now}{scope}{Measure}为{value}，与{base}持平。"
  against: "{now}{scope}{Measure}为{value}，{side}{base}（{previous}）{size}。"
  against_same: "{now}{scope}{Measure}为{value}，与{base}持平。"
  did_not_rise: "{scope}{Measure}并未上升。"
  did_not_fall: "{scope}{Measure}并未下降。"
  scope: "{names}的"
  scope_without: "（{names}）"
  alone: "{when}{scope}{Measure}为{value}。"
  target_alone: "{base}为{value}。"
  missing: "{when}没有数据，因此没有可分析的变化。"
  no_target: 没有可供比较的{base}。
  stands_out: "{name}明显偏离其余各项"
  stands_out_too: "{name}也明显偏离其余各项"
  apart: "{name}的其余部分"
  moved: ，{direction}{size}，从{previous}变为{value}。
  rate: ：从{previous}变为{value}，贡献{amount}。
  off_target: ：实际为{value}，{base}为{previous}，贡献{amount}。
  weight: ：其在{per}中的占比从{previous}变为{value}，贡献{amount}。
  new: ：{base}没有，本期新增，贡献{amount}。
  lost: ：{base}有，本期没有，贡献{amount}。
  unplanned: ：没有{base}，贡献{amount}。
  unmet: ：有{base}而没有实际数，贡献{amount}。
  remainder: 其余各项合计贡献{amount}。
  no_remainder: 其余各项合计没有变化。
  overlaps: 同一对象可能计入多个分组，其余部分已扣除这种重叠。
  even: 变化分布均匀：按{dimensions}看，没有哪一项的变动明显超出其规模。
  noise: 变化在正常波动范围内：按{dimensions}看，没有哪一项明显突出。
  unknown: 按{dimensions}看，没有哪一项明显突出；分组太少，无法估计正常波动。
  whole: 这个指标不能按分组相加，因此无法拆分到各项。
  no_dimension: 没有可用于拆分的维度。
  largest: 按{dimension}拆分，各项贡献为{parts}。
  part: "{name}（{amount}）"
  the_rest: 其余各项
  terms: 按公式拆分，各项贡献为{parts}。
  mix: 按{dimension}看，{per}的结构变化贡献{mix}，各项自身比率的变化贡献{rate}。
  price: 数量（{per}）贡献{volume}，平均价格贡献{price}。
  price_and_mix: 数量（{per}）贡献{volume}，{dimension}结构贡献{mix}，价格贡献{price}。
  turnover: 与{base}相比，新增{things}（{new_count}个）贡献{new}，流失{things}（{lost_count}个）贡献{lost}，留存{things}（{continued_count}个）贡献{continued}。
  parts: {volume: 数量, price: 价格, mix: 结构, rate: 比率, new: 新增, lost: 流失, continued: 留存}
  counted: "{part}个数"
  title: "{scope}{Measure}：从{base}到{to}"
  actual: 实际
  step: 项目
  rest: 其余各项
  change: 变化
  change_percent: 变化率
  errors:
    one_figure: 请只问一个数字变化的原因，不带排名或时间序列，例如“为什么5月销售额下降了”。
    no_period: 分析变化需要期间。请指明期间，或给出 --period。
    no_plan: 这条 SQL 无法按维度拆分。请指明一个指标，或对 `metrics` 写 SQL。
