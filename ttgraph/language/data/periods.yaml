# How periods are written. Each rule is a regular expression over folded (lower-case) text, in which
# a space stands for white space and {name} for a part. Its groups say what it means:
#   year, years_back ("last year"), fiscal, month, day, quarter, half, week: a place in the calendar
#   month2, day2, quarter2: the end of a short range, as in "1-15 March"
#   unit with offset, ago or ahead: one unit, counted from now
#   unit with recent, coming, first or final: several units; unit with to_date: its days so far
#   sliding: years and weeks that need not be calendar ones; NAME_too: a second group for NAME
#   a, b: a day and a month in an unknown order; skip: words that must not be read as a period
common:
  parts:
    year: '(?<!\d)(?:1[89]|2[01])\d\d(?!\d)'
    start: '(?<![a-z\d_$€£¥#])(?<!\d[.])'
    end: '(?![a-z\d_%])(?![.]\d)'
  rules:
    - '{start}(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?:(?=t\d)|{end})'
    - '{start}(?P<year>{year})[-/](?P<month>\d\d?)(?![-/]\d\d?(?!\d)){end}'
    - '{start}(?P<year>{year})-?q(?P<quarter>\d){end}'
    - '{start}(?P<year>{year})-?h(?P<half>\d){end}'
    - '{start}(?P<year>{year})-?w(?P<week>\d\d?){end}'
    - '{start}(?P<day>\d\d?)[.](?P<month>\d\d?)[.](?P<year>{year}){end}'
    - '{start}(?P<a>\d\d?)([-/])(?P<b>\d\d?)\2(?P<year>{year}|\d\d){end}'
    - '{start}(?P<month>0?[1-9]|1[0-2])/(?P<year>{year}){end}'
    - '{start}(?<![a-z]-)(?<!\d,(?=\d{3}\b))(?P<year>{year})(?![-/,]\d{1,3}\b){end}'
  to: '\s?(?:-|~|\.\.+|/(?=\d{4}-))\s?'
  beside: \s?[,/&]\s?

en:
  months: [jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec]
  # Without a year these are months only where the sentence says so.
  doubtful: [jan, feb, mar, march, apr, may, jun, jul, aug, sep, sept, oct, nov, dec]
  units: {
    day: day, week: week, month: month, quarter: quarter, half: half, half-year: half,
    half year: half, year: year, fy: year, w: week, m: month, q: quarter, y: year}
  fiscal_units: [fy]
  values: {
    this: 0, current: 0, last: -1, previous: -1, prior: -1, preceding: -1, next: 1, coming: 1,
    following: 1, today: 0, yesterday: -1, tomorrow: 1, day before yesterday: -2, before last: -2,
    a: 1, an: 1, past: 1, couple of: 2, ltm: 12, ttm: 12}
  parts:
    month: '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])'
    # "top 5 March customers" names no day.
    day: '(?<!top\s)(?<!bottom\s)(?<!best\s)(?<!worst\s)(?<!first\s)(?<!last\s)\d\d?(?:st|nd|rd|th)?(?![a-z\d%])'
    nth: '(?:first|second|third|fourth|1st|2nd|3rd|4th)'
    count: '(?:\d{1,4}|{cardinal}|couple of)'
    unit: '(?:day|week|month|quarter|half[- ]year|half|year)'
    fiscal: '(?:fiscal|financial)'
    the: '(?:the )?'
    offset: '(?:this|current|last|previous|prior|preceding|next|coming)'
    fy: '(?:fy|{fiscal}(?: year)?)'
    any_year: >-
      (?:(?P<fiscal>{fy})[-\s]?'?(?:(?:{year}|\d\d)[-/](?=\d\d\b|{year}))?|(?:the )?(?:calendar )?year |calendar |cy\s?)?(?P<year>{year}|(?:(?<=')|(?<=fy)|(?<=fy[-\s])|(?<=\d\d[-/]))\d\d(?!\d))
    relative_year: '(?:{the}(?P<years_back>{offset}|\d\d?(?= (?:fiscal )?years (?:ago|from now))) (?:(?P<fiscal_too>{fiscal}) )?year(?:s (?P<years_ago>ago)|s from now)?)'
    of_year: '(?:(?:\.?,? (?:(?:of|in) )?|[-/,])?''?(?:{any_year}|{relative_year}))'
    to: '(?:\s?-\s?| (?:to|through|thru|until|till) )'
    to_date: '(?:[- ]to[- ]date)'
    the_start: '(?:(?:the )?(?:start|beginning) of )'
    the_end: '(?:(?:the )?end of )'
    to_now: '(?: (?:to|until|till|through) (?:now|date|(?:the )?present)| so far)'
  rules:
    - '(?P<month>{month}){of_year}?'
    - '{the}month of (?P<month>{month}){of_year}?'
    - '(?:(?P<years_back>this)|(?P<latest>last)) (?P<month>{month})(?!\.?,? \d)'
    - '(?:the (?=\d+[a-z]))?(?P<day>{day})(?:(?:{to}|(?<=between\s\d) and |(?<=between\s\d\d) and )(?P<day2>{day}))?(?: of | |-)(?P<month>{month}){of_year}?'
    - '{the}(?P<day>{ordinal}) of (?P<month>{month}){of_year}?'
    - '(?P<month>{month})\.? {the}(?P<day>{day})(?:{to}(?P<day2>{day})(?! {month}))?{of_year}?'
    - 'q(?P<quarter>[1-4]){of_year}?'
    - '(?:(?P<fiscal_part>{fiscal}) )?h(?P<half>[12]){of_year}?'
    - '(?P<quarter>[1-4])q\s?(?:(?P<fiscal>fy)|'')?(?P<year>{year}|\d\d)'
    - '(?P<half>[12])h\s?(?:(?P<fiscal>fy)|'')?(?P<year>{year}|\d\d)'
    - '(?:(?P<fiscal_part>{fiscal}) )?(?:quarter |q)(?P<quarter>[1-4]){of_year}?'
    - '{the}(?P<quarter>{nth})(?: (?:to|through) {the}(?P<quarter2>{nth}))?[- ](?:(?P<fiscal_part>{fiscal}) )?quarters?(?:{of_year}| of the year)?'
    - '{the}(?P<half>first|second|1st|2nd)[- ]half(?:{of_year}| of the year|(?! of))'
    - '(?:{any_year}|{relative_year}''s)[-\s]?(?:q(?P<quarter>[1-4])|h(?P<half>[12])|(?<![\d])(?P<month>{month})(?!\.? \d))(?!\s{year})'
    - '{any_year},? (?:q(?P<quarter>[1-4])|(?P<quarter_too>{nth}) quarter|(?P<half>first|second) half)(?!{year}| (?:of )?{year})'
    - '(?:week |wk\s?|w)(?P<week>\d\d?){of_year}'
    - '{the}(?:(?P<first>first)|(?P<final>last|final|latter))(?: (?P<count>{count}))? (?P<unit>month|quarter|half)s?(?= (?:of|in) )(?:{of_year}| of the year)'
    - '(?!{year})(?:(?:the )?(?:full|whole|entire) )?{any_year}'
    - '{the}(?:(?:{year})[-/])?(?P<year>{year}|(?<=[-/])\d\d) (?:(?P<fiscal>{fiscal})|calendar) year'
    - '{the}(?P<decade>(?:19|20)\d0)''?s'
    - '{the}(?P<offset>{offset})[-_\s](?:(?:full|complete|completed|calendar) |(?P<fiscal>{fiscal})[-_\s])?(?P<unit>{unit}|fy)(?! of )'
    - '{the}(?P<unit>{unit}) (?P<offset>before last)'
    - '{the}(?P<today>day before yesterday|yesterday|today|tomorrow)'
    - '(?P<ago>{count}|an?) (?:(?P<fiscal>{fiscal}) )?(?P<unit>{unit})s? ago'
    - '(?P<ahead>{count}) (?:(?P<fiscal>{fiscal}) )?(?P<unit>{unit})s? from now'
    - '{the}(?:last|(?P<sliding>past|trailing|rolling)|previous|prior|preceding|latest|(?:most )?recent)[-_\s](?P<recent>{count})[-_\s](?:(?:full|complete|completed|calendar) |(?P<fiscal>{fiscal})[-_\s])?(?P<unit>{unit})s?'
    - '{the}(?P<recent>past) (?P<unit>{unit})'
    - '(?P<recent>ltm|ttm)'
    - '{the}(?:next|coming)[-_\s](?P<coming>{count})[-_\s](?:(?P<fiscal>{fiscal})[-_\s])?(?P<unit>{unit})s?'
    - '(?:(?:the|this|current) ){0,2}(?:(?P<fiscal>{fiscal})[-_\s])?(?P<unit>week|month|quarter|half|year)(?P<to_date>[-_\s]to[-_\s]date| so far)(?: (?P<year>{year}))?'
    - '(?P<to_date>so far) this (?:(?P<fiscal>{fiscal}) )?(?P<unit>week|month|quarter|year)'
    - '(?:(?P<fiscal>f|{fiscal} ))?(?P<unit>[wmqy])(?P<to_date>td)(?: (?P<year>{year}))?'
    - '(?P<year>{year}) (?:(?P<unit>y|year)(?P<to_date>td|{to_date}))'
    - '(?P<skip>(?:this time|{the}same (?:period|time|{unit})) (?:(?:of|in) )?{the}(?:(?:last|previous|prior) year|(?:a|one) year (?:ago|earlier)))'
  # What may stand before and after a period. The first that fits wins.
  bounds:
    - [after, '(?:after|later than|since) {the_end}', '']
    - [since, '(?:on or after|in or after|(?:ever )?since|starting(?: (?:from|in|on|with))?|as from|no earlier than) {the_start}?', '(?: onwards?)?']
    - [since, '(?:after|from) {the_start}', '(?: onwards?| on(?!\s\w))?{to_now}?']
    - [since, '(?:from )?', '(?: onwards?| (?:or|and) (?:later|after|beyond|newer)(?! {the}\d)|{to_now})']
    - [since, 'from ', ' on(?!\s\w)']
    - [before, '(?:before|prior to|until|till|up to|by) {the_start}', '']
    - [until, '(?:on or before|in or before|(?:up )?until|till|up to(?: and including)?|through|as (?:of|at)|no later than) {the_end}?', '']
    - [until, '(?:by|before) {the_end}', '']
    - [until, '', ' (?:or|and) (?:earlier|before|older)(?! {the}\d)']
    - [before, '(?:before|prior to|earlier than) ', '']
    - [after, '(?:after|later than) ', '']
  from: '(?:from|between) (?:(?:the )?(?:start|beginning) of )?'
  between: between (?:(?:the )?(?:start|beginning) of )?
  to: ' (?:to|through|thru|until|till|up to(?: and including)?) (?:(?:the )?end of )?'
  and: ' and (?:(?:the )?end of )?'
  range_end: ',? \(?inclusive\)?'
  beside: ',? (?:and|or|vs\.?|versus|against|compared (?:to|with)) '
  ending: '{the}(?:(?P<count>\d{1,3}|{cardinal})[- ])?(?P<unit>{unit})s? (?:period )?(?:ended|ending|(?<=s\s)to) (?:(?:on|in|with) )?'
  week_of: '(?:the )?week (?:of|beginning|commencing|starting(?: on)?|containing)\s'
  # After these, a lone year or month is surely a time.
  leads: '(?:in|for|during|throughout|year|years|on|dated)\s'
  # After these, a doubtful word is a month.
  hints: '(?:of|from|about|with|than|vs\.?|versus|and|only|just)\s'
  # Before these, it is a verb whatever its case.
  verb_follows: \s(?:i|we|you|be|have|not)\b

zh:
  units: {天: day, 日: day, 周: week, 星期: week, 礼拜: week, 月: month, 月份: month, 季度: quarter,
          季: quarter, 半年: half, 年: year, 年度: year, 财年: year}
  values: {
    本: 0, 这: 0, 这一: 0, 今: 0, 当: 0, 当前: 0, 上: -1, 上一: -1, 前一: -1, 去: -1, 昨: -1, 上上: -2,
    前: -2, 大前: -3, 下: 1, 下一: 1, 明: 1, 后: 2, 下下: 2, 元: 1, 首: 1}
  fiscal_units: [财年]
  halves: {上: 1, 下: 2, 前: 1, 后: 2}
  parts:
    n: '(?:(?<![\d.])\d\d?|(?<![一二三四五六七八九十])(?:[二三]?十[一二三四五六七八九]?|[一二三四五六七八九]))'
    count: '(?:\d{1,4}|[一二两三四五六七八九十百]{1,5})'
    to: \s?(?:至|到|-|~)\s?
    fiscal: '(?:财政年度|会计年度|财年)'
    any_year: >-
      (?:(?P<year>{year}|[一二][〇零九][〇零一二三四五六七八九]{2}|(?<![\d第前近过去后满于超])\d\d(?=年\s?(?:\d\d?月|[第上下q])|财年))\s?(?:(?P<fiscal>{fiscal})|年度?)|(?P<years_back>大前|上一|前一|下一|今|本|去|(?<![以之目当提])前|明|(?<![以之最])后|上|下)(?:个?(?P<fiscal_too>{fiscal})|年度?(?![龄薪级份])))
    of_year: '(?:{any_year}的?\s?|(?P<plain_year>{year})\s?(?=[第上下]))'
    unit: '(?:天|日|周|星期|礼拜|月份?|季度|财年|年度?)'
  rules:
    - '{any_year}(?:全年|一整年)?'
    - '(?P<year>{year})全年'
    - '{of_year}?(?:(?P<month>{n})(?:{to}(?P<month2>{n}))?|(?P<month_too>元))\s?月份?'
    - '{of_year}?(?P<month>{n})\s?月\s?(?P<day>{n})(?:\s?[日号]?{to}(?P<day2>{n}))?\s?[日号]'
    - '{of_year}?第?\s?(?:(?<![前近过去后上下每这哪同])|(?<=[看查算列]下))(?P<quarter>[1-4一二三四])(?:(?:季度)?{to}第?(?P<quarter2>[1-4一二三四]))?\s?(?:季度|(?<=第.)季(?![节薪])|(?P<fiscal_part>财季))'
    - '{of_year}(?:q(?P<quarter>[1-4])|h(?P<half>[12])|第(?P<week>{count})周)'
    - '{of_year}?(?P<half>[上下])半年'
    - '{of_year}(?:(?P<first>前|头|首)|(?P<final>最?后))(?P<count>{count})?个?(?P<unit>月|季度|半年)'
    - '(?<![\d年])(?P<first>前)(?P<count>[两三])(?P<unit>季度)'
    - '(?P<year>{year})\s?(?={to}{year}\s?年)'
    - '(?<![以之线网马晚早成样版文基资])(?P<offset>上上|下下|上一|下一|前一|这一|当前|本|这|上|下|当(?=月|季))个?(?P<unit>周|星期|礼拜|月份?|季度|季)(?![期度薪])'
    - '(?P<today>大前|今|昨|明|(?<![以之目当])前|(?<![以之最])后)[天日]'
    - '(?P<ago>{count})个?(?P<unit>{unit})(?<!\d{4}年)(?<!\d{4}年度)(?<!财年)(?<![^个]月)(?<!日)(?<!月份)(?<![^个]季度)[以之]?前(?![\d一二两三四五六七八九十])'
    - '(?:最近|过去|(?<![附接将])近)的?\s?(?P<recent>{count})\s?个?(?P<unit>{unit})(?:以?来|以?内)?'
    - '(?:最近|过去|近)的?(?P<unit>半年)(?P<recent>)(?:以?来|以?内)?'
    - '(?:未来|接下来|今后)的?\s?(?P<coming>{count})\s?个?(?P<unit>{unit})'
    - '(?:今年?|本|这个?)?(?<![\d去前上个])(?P<unit>财年|年|月|季度|周)(?P<to_date>初(?:至今|以来|到现在))'
    - '(?:今|本|这个?)(?P<unit>财年|年|月|季度|周)(?P<to_date>以来|至今|迄今|累计|到现在|到目前为止)'
    - '(?P<skip>(?:去年|上一?年度?)的?同(?:期|月|季度?))'
  bounds:
    - [since, '(?:自从|自|从)?', '初?(?:以来|起|开始|至今|到现在|[及或](?:以后|之后))']
    - [until, '(?:截至|截止到?|直到|直至)', '[底末]?(?:为止)?']
    - [until, '(?:到|至)?', '(?:[底末]?为止|[底末](?:[以之]前|前(?![\d一二两三四五六七八九十]))|[及或](?:以前|之前))']
    - [before, '', '(?:[以之]前|前(?![\d一二两三四五六七八九十几半台端往]))']
    - [after, '(?:自从|自|从)?', '[底末]?(?:[以之]后|后(?![\d一二两三四五六七八九十几半台端]))']
    - [before, 早于, '']
    - [after, 晚于, '']
  from: '(?:自从|自|从|介于)'
  to: 初?\s?(?:起|开始)?(?:至|到)\s?
  range_end: '[底末]?(?:之间|期间|为止|间)|[底末]'
  between_end: 之间
  and: '[和与]'
  beside: \s?(?:[和与及、，比或]|对比|相比|相对于?|较)\s?
