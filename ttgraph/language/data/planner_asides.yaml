# Remarks on how to answer, which change no row. Each is a regular expression over lower-case,
# Simplified text, in which line breaks are ignored.

# The figure of a ranking or a breakdown is shown anyway.
figures: |-
  (?:, ?|: | ?\()?\b(?:(?:along |together )?with|w/|and(?: (?:show|give)(?: me)?)?|showing|including|plus)(?: the| their| its| each one's)?
  (?: actual| exact)? (?:figure|amount|total|number|value|sum|quantit(?:y|ies))s?(?: (?:for|of|against) each(?: one)?| shown| too| as well)?\)?(?=[.?! ]*$)
  |[,:(?.] ?(?:(?:show|give|list|with|just)(?: me)? )?(?:the |their )?names?(?: and|,| with| plus) (?:the |their )?
  (?:figure|amount|total|number|value|sum|count)s?(?: (?:paid|spent|earned|sold))?\)?(?=[.?! ]*$)
  |[.?] (?:show|give|include)(?: me)? (?:the|their) (?:figure|amount|total|number|value|count)s(?: too)?(?=[.?! ]*$)
  |,? and how (?:many|much) (?:apiece|each|for each)(?=[.?! ]*$)
  |,? and (?:what|how much) (?:did |has |have )?(?:each(?: one| of them)?|they|it) (?:g[eo]t|received?|pa(?:y|id)|spen[dt]|ma[dk]e|earn(?:ed)?|br(?:ing|ought) in|t(?:ake|ook))(?=[.?! ]*$)
  |[,?(、](?:以?及|并?(?:附|带|给出|列出|显示)上?)(?:各自|其|对应|相应|具体)?的?(?:金额|数字|数值|数额)\)?(?=[。?! ]*$)
  |[,?](?:各自?|分别)(?:卖了?|是|有)?多少[件个钱笔]?(?=[。?! ]*$)
# What is asked for is shown, and perhaps a column more.
names: |-
  [,:(?.] ?(?:(?:just|only) (?:the |their |its )?(?:name|title)s?|(?:the )?(?:name|title)s? (?:only|(?:is|are) enough|will do|please))\)?(?=[.?! ]*$)
  |^(?:just|only) the (?:name|title)s?[:,]
  |[,(?。]只需?要?(?:给出|给|列出|返回)?(?:名称|名字|姓名)(?:即可|就行)?\)?(?=[。?! ]*$)
once: |-
  [,(;] ?(?:count(?:ing)? )?(?:each|every)(?: [a-z]+){0,2}?(?: counted)?(?: only| just)? once(?: only)?\)?
  |[,(?](?:(?:同一|每一?|一)[\u4e00-\u9fff]{1,4}?)?(?:只[算计]一次|重复的不[算计]|[不别]要?重复(?:计算|计数|统计|算|计))\)?
inclusive: |-
  [,(] ?(?:(?:counting|including) both (?:date|day|end)s|both (?:date|day|end)s (?:included|inclusive|counted))\)?
  |[,(](?:含|包含|包括)(?:首尾|起止|两端|头尾)(?:两天|日期)?\)?
total: |-
  (?:[,(] ?|[,(]? ?\b(?:as|in) )(?:one|a single) (?:total|figure|number)\)?(?=[.?! ]*$)
apart: |-
  [,(] ?(?:a|one) (?:row|line) (?:for each|each|per)(?: [a-z]+)?\)?(?=[.?! ]*$)|[,(](?:各|每个)一行\)?
