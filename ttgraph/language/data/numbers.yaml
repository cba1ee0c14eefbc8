en:
  cardinals: {
    zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9,
    ten: 10, eleven: 11, twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16,
    seventeen: 17, eighteen: 18, nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50,
    sixty: 60, seventy: 70, eighty: 80, ninety: 90}
  ordinals: {
    first: 1, second: 2, third: 3, fourth: 4, fifth: 5, sixth: 6, seventh: 7, eighth: 8, ninth: 9,
    tenth: 10, eleventh: 11, twelfth: 12, thirteenth: 13, fourteenth: 14, fifteenth: 15,
    sixteenth: 16, seventeenth: 17, eighteenth: 18, nineteenth: 19, twentieth: 20, thirtieth: 30,
    fortieth: 40, fiftieth: 50, sixtieth: 60, seventieth: 70, eightieth: 80, ninetieth: 90}
  scales: {
    dozen: 12, hundred: 100, thousand: 1000, million: 1000000, billion: 1000000000,
    trillion: 1000000000000}
  # Written straight after digits.
  short_scales: {k: 1000, m: 1000000, mn: 1000000, mm: 1000000, b: 1000000000, bn: 1000000000}
  ordinal_endings: st|nd|rd|th
  percent: \s?%|\s?(?:per\s?cent|pct)\b
  # "second" after these is a unit of time.
  before_unit: (?:per|a|every|each)\s$
zh:
  digits: {零: 0, 〇: 0, 一: 1, 二: 2, 两: 2, 三: 3, 四: 4, 五: 5, 六: 6, 七: 7, 八: 8, 九: 9}
  scales: {十: 10, 百: 100, 千: 1000, 万: 10000, 亿: 100000000}
  point: 点
  ordinal: 第
  percent: 百分之
  # One numeral is often just part of a word (四川, 一共). It counts after or before these.
  counts_after: (?:前|后|头|于|过|到|至|至少|最少|最多|不足|满|达|为|是|top\s?)$
  counts_before: "[个名位家条种类款件次笔单张首份项台本人天日周月年季岁元块美倍分秒小大组行页部辆只门场届级以]"
  never_after: (?:每|这|那|同|统|唯|之|任|某|另|(?<![下订])单|周|星期)$
  idioms: 一共|一下|一般|一些|一起|一样|一直|一致|一定|一切|一览|一半|一点|一部分|一大|十分(?!钟)|零售|零件|万一|一一
  joiners: 的到至和或就
