# Standing instructions. Patterns are matched against the whole message, in Simplified script and
# without regard to case or line breaks.
polite: |-
  (?:(?:please|ok|okay|also|and|oh|now|btw|by the way|just|can you|could you|would you)\b[\s,]*
  |请你?|麻烦你?|帮我|对了|另外|还有|好的|[,，\s])*
remember:
  - |-
    (?:remember|keep in mind|bear in mind|don['’]?t forget|do not forget|make a note
    |for (?:the record|future reference))\b(?:\s+(?:that|this)\b)?[\s:,]*(?P<fact>.+)
  - 'note(?:\s+(?:down\s+)?that\b|\s*:)[\s:,]*(?P<fact>.+)'
  - '(?:你要|要)?(?:记住|记一下|记下来?|记好|别忘了|不要忘记|请记得|记得(?=[,，:：]))(?:一下)?[\s:：,，]*(?P<fact>.+)'
standing: >-
  (?:from now on|going forward|in (?:the )?future|let['’]?s|let us|从现在(?:起|开始)|以后|今后|往后)[\s,，]*
standing_after: '[\s,]+(?:from now on|going forward|in (?:the )?future|please)$'
# `old` is the term that the data know, `new` the user's name for it. `either` leaves it open.
alias:
  - '(?:we |i )?refer to (?P<old>.+?) as (?P<new>.+)'
  - '(?:when|whenever|if) (?:i|we) (?:say|write|mention|ask (?:for|about)) (?P<new>.+?),? (?:i|we) mean (?P<old>.+)'
  - 'by (?P<new>.+?),? (?:i|we) (?:always )?mean (?P<old>.+)'
  - '(?P<new>.+?) is (?:our|my|another) (?:name|word|term) for (?P<old>.+)'
  - '(?:we |i )?call (?P<old>.+?),? (?:as )?(?P<new>["“‘''「][^"“”]+["”’''」])'
  - '(?:we |i )?call (?P<old>["“‘''「][^"“”]+["”’''」]),? (?P<new>.+)'
  - '(?:我们?)?(?:把|将|管)(?P<old>.+?)(?:都|统一)?(?:叫做|叫作|叫成|称为|称作|简称为?|叫)(?P<new>.+?)吧?'
  - '(?:当|如果)?我们?说的?(?P<new>.+?)(?:的时候|时)?[,，]?就?(?:指的是|是指|指|意思是)(?P<old>.+)'
# Too common to be an instruction unless "remember" or "from now on" comes with them.
alias_if_standing:
  - '(?P<new>.+?) (?:means|stands for|is short for|refers to) (?P<old>.+)'
  - '(?P<old>.+?) (?:is|are) (?:also )?(?:called|known as) (?P<new>.+)'
  - '(?P<new>.+?)就?(?:指的是|是指|的意思是)(?P<old>.+)'
  - '(?P<old>.+?)(?:也|就|都)?(?:叫做|叫作|称为|简称为?)(?P<new>.+)'
call: '(?:we |i )?call (?P<both>\S+(?: \S+){1,7})'
# "Call me a taxi" and "call Anna tomorrow" name nothing.
not_a_name: [me, us, him, her, them, you, it, my, your, a, an, back, again, now, later, today, tomorrow,
  tonight, at, on, about, to, for, and, with, if, when, up, off, please]
fiscal_year: '\b(?:(?:fiscal|financial|accounting|business|tax) years?|fy)\b|财年|财政年度|会计年度|财务年度'
starts: '\b(?:years?|fy) (?:\w+ )?(?:starts?|begins?|opens?|runs?|goes|is)\b|\b(?:set|change|start|begin) (?:the|our|my) |(?:开始|起算?|算起)的?$|(?:财年|年度)(?:是|为|改|的?起始)'
ends: '\b(?:years?|fy)[ -](?:ends?|closes|finishes)\b|(?:结束|截止)的?$|(?:财年|年度)截[止至]'
question: >-
  [?？]\s*$|[吗呢]\s*$|^(?:what|when|where|who|why|how|which|show|list|give)\b|多少|什么|哪|几月
months:
  - [january, jan, 一月, 1月, 元月]
  - [february, feb, 二月, 2月]
  - [march, mar, 三月, 3月]
  - [april, apr, 四月, 4月]
  - [may, 五月, 5月]
  - [june, jun, 六月, 6月]
  - [july, jul, 七月, 7月]
  - [august, aug, 八月, 8月]
  - [september, sept, sep, 九月, 9月]
  - [october, oct, 十月, 10月]
  - [november, nov, 十一月, 11月]
  - [december, dec, 十二月, 12月]
