# How values are written, and what a template may have typed around one.
names:
  currency: [currency, money, 货币, 貨幣, 金额, 金額]
  percent: [percent, percentage, pct, "%", 百分比, 百分数, 百分數]
  fraction: [fraction, 比例]
  points: [points, pp, 百分点, 百分點]
  integer: [integer, int, 整数, 整數]
  number: [number, decimal, 数字, 數字, 数值, 數值, 小数, 小數]
  compact: [compact, short, 简写, 簡寫]
  unscaled: [unscaled, 原值]
  year: [year, 年份]
  id: [id, plain, 编号, 編號]
  date: [date, 日期]
  month: [month, 月份]
  thousand: [thousand, thousands]
  million: [million, millions]
  billion: [billion, billions]
  wan: [wan, 万, 萬]
  yi: [yi, 亿, 億]
# The formats that divide: the power of ten, and what follows the number.
scaled_formats:
  thousand: [3, " thousand"]
  million: [6, " million"]
  billion: [9, " billion"]
  wan: [4, 万]
  yi: [8, 亿]
# Powers of ten.
scales: {thousand: 3, thousands: 3, million: 6, millions: 6, mn: 6, mio: 6, billion: 9, billions: 9,
  bn: 9, trillion: 12, lakh: 5, crore: 7, 千: 3, 万: 4, 萬: 4, 十万: 5, 十萬: 5, 百万: 6, 百萬: 6, 千万: 7,
  千萬: 7, 亿: 8, 億: 8, 十亿: 9, 十億: 9, 百亿: 10, 百億: 10, 千亿: 11, 千億: 11, 万亿: 12, 萬億: 12}
# A letter is a scale only when it touches the number. Those of money also need a currency,
# because 5m may be metres.
scale_letters: {k: 3, K: 3, M: 6}
money_letters: {m: 6, b: 9, B: 9, MM: 6, mm: 6}
not_scales: [千克, 千米, 千瓦, 千卡, 千焦, 千伏, 千帕, 千赫, 千字节, 千分, 万分, 萬分, 万一, 萬一]
percent_after: ["%", "％", percent, per cent, pct, percentage point, percentage points, pp, ppt, ppts,
  个百分点, 個百分點, 百分点, 百分點]
points_after: [percentage point, percentage points, pp, ppt, ppts, 个百分点, 個百分點, 百分点, 百分點]
# After a rate's change these are its unit too. After anything else they may be a score.
bare_points: [point, points, pt, pts, 个点, 個點]
percent_before: [百分之]
year_after: [年]
id_before: ["#", "no.", "№"]
# Each sign or name of money, with the codes it can mean (none: any).
currencies:
  "$": [USD, CAD, AUD, NZD, HKD, SGD, TWD, MXN, BRL, ARS, CLP, COP]
  "＄": []
  "€": [EUR]
  "£": [GBP]
  "¥": [CNY, JPY]
  "￥": [CNY, JPY]
  "₹": [INR]
  "₩": [KRW]
  dollar: []
  dollars: [USD, CAD, AUD, NZD, HKD, SGD, TWD]
  us dollars: [USD]
  euro: [EUR]
  euros: [EUR]
  pounds sterling: [GBP]
  yuan: [CNY]
  yen: [JPY]
  rmb: [CNY]
  usd: [USD]
  eur: [EUR]
  gbp: [GBP]
  cny: [CNY]
  jpy: [JPY]
  chf: [CHF]
  hkd: [HKD]
  cad: [CAD]
  aud: [AUD]
  元: [CNY, TWD, HKD, MOP, SGD]
  人民币: [CNY]
  人民幣: [CNY]
  美元: [USD]
  美金: [USD]
  欧元: [EUR]
  歐元: [EUR]
  英镑: [GBP]
  英鎊: [GBP]
  日元: [JPY]
  港元: [HKD]
  港币: [HKD]
  港幣: [HKD]
  新台币: [TWD]
  新台幣: [TWD]
# Pairs of [up, down]. A wrong word is replaced by the other one of its first pair.
directions:
  - [up, down]
  - [rose, fell]
  - [risen, fallen]
  - [rising, falling]
  - [rises, falls]
  - [an increase, a decrease]
  - [increase, decrease]
  - [increased, decreased]
  - [increasing, decreasing]
  - [increases, decreases]
  - [rise, fall]
  - [rise, drop]
  - [grew, fell]
  - [grown, fallen]
  - [growing, falling]
  - [growth, decline]
  - [rose, declined]
  - [rising, declining]
  - [climbed, dropped]
  - [jumped, dropped]
  - [grew, shrank]
  - [gained, lost]
  - [gain, loss]
  - [higher, lower]
  - [more, less]
  - [more, fewer]
  - [above, below]
  - [ahead, behind]
  - ["▲", "▼"]
  - ["↑", "↓"]
  - [增长, 下降]
  - [增長, 下降]
  - [上升, 下降]
  - [增加, 减少]
  - [增加, 減少]
  - [上涨, 下跌]
  - [上漲, 下跌]
  - [提高, 降低]
  - [提升, 下滑]
  - [回升, 回落]
  - [增幅, 降幅]
  - [涨幅, 跌幅]
  - [漲幅, 跌幅]
  - [增长, 负增长]
  - [增長, 負增長]
# What parts the two words of "rose or fell".
either: " or |/|或|还是|還是"
# These are a direction only after a number: "above {{x}}" is a threshold.
only_after: [above, below, more, less, fewer, ahead, behind]
level_after: [from]
# What may stand between a direction and its number.
links: [by, of, about, around, some, nearly, roughly, a further, 了, 约, 約, 为, 為, 达, 達, 的]
en:
  no_data: No data
  # The same within a sentence: after a colon, after "was", and anywhere else.
  none: no data
  unavailable: not available
  blank: n/a
  "yes": "Yes"
  "no": "No"
  up: up
  down: down
  flat: flat
  week: "Week of {day}"
  range: "{first} to {last}"
  points: " percentage points"
  pp: " pp"
  bytes: "({count} bytes)"
  in_fact: "[in fact {direction}] "
  corrected: 'The template says "{old}", but the change is {value}; it now reads "{new}".'
  scaled: 'The value {value} was divided by {factor} to fit the typed "{word}". If the data are already in that unit, add "| unscaled".'
  other_currency: 'The template types "{word}", but the currency is set to {currency}. Nothing was converted.'
zh:
  no_data: 无数据
  none: 无数据
  unavailable: 空（无数据）
  blank: 无数据
  "yes": 是
  "no": 否
  up: 增长
  down: 下降
  flat: 持平
  week: "{day}当周"
  range: "{first}至{last}"
  points: 个百分点
  pp: 个百分点
  bytes: （{count}字节）
  in_fact: 【实为{direction}】
  corrected: 模板写的是“{old}”，但变化为{value}，已改为“{new}”。
  scaled: 数值{value}已除以{factor}，以配合模板中的“{word}”。如果数据本身已是该单位，请加上“| 原值”。
  other_currency: 模板写的是“{word}”，但设置的货币是{currency}，未做换算。
