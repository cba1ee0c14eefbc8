# The words that a table carries.
en:
  space: " "
  total: Total
  subtotal: Subtotal
  other: Other
  change: Change
  change_percent: Change %
  dated: "{name}, {when}"
  owned: "{name}, {what}"
  against: "vs {base}"
  against_percent: "% vs {base}"
  covers_more: The total is of all the data, and not the sum of the rows shown.
  no_across: "Nothing in the result is called “{words}”, so the table is not pivoted."
  no_total: "The total of {names} is left blank: it cannot be worked out from this query's rows."
  small_percent: "“{label}” is {value}, before a typed %. If it is a fraction, add “| fraction”."
zh:
  space: ""
  total: 合计
  subtotal: 小计
  other: 其他
  change: 增减
  change_percent: 增减幅
  dated: "{name}（{when}）"
  owned: "{name}{what}"
  against: "较{base}"
  against_percent: "较{base}（%）"
  covers_more: 合计按全部数据计算，并非所列各行之和。
  no_across: 结果中没有“{words}”，表格未做透视。
  no_total: 无法由此查询的各行算出{names}的合计，已留空。
  small_percent: “{label}”为{value}，其后写有%。如果它是小数比例，请加上“| 比例”。
