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
# With `told`, it is about something that was said earlier, whatever that was.
forget:
  - |-
    (?:forget|unlearn|disregard|ignore)(?P<told> (?:what|everything) (?:i|we) (?:said|told you) about
    | (?:the fact )?that(?= (?!and\b|then\b)\S+ \S+ \S)) (?P<what>.+)
  - '(?:do not|don[''’]?t|no need to) (?P<told>remember)(?: that)? (?P<what>.+)'
  - '(?:forget|unlearn|unset|reset|clear)(?: about)? (?P<what>[^,;]+)'
  - '(?:忘记|忘掉|忘了|不用再?记住?|不要再?记住?|别再?记住?)(?P<told>我(?:刚才|之前)?(?:说过?|告诉你)的|(?=我))[，,：:]?(?P<what>.+?)(?:的事|这件事)?吧?'
  - '(?:忘记|忘掉|忘了|不用再?记住?|不要再?记住?|别再?记住?|取消|清除)[，,：:]?(?P<what>.+?)(?:的设置|的事|这件事)?吧?'
  - '把(?P<what>.+?)(?:的设置|的事|这件事)?(?:忘记|忘掉|忘了)吧?'
stop_calling:
  - '(?:stop|do not|don[''’]?t|never|(?:we |i )?no longer) (?P<verb>call(?:ing)?|refer)(?P<rest> .+?)(?: any ?more| again)?'
  - '(?:我们?)?(?:别|不要|不)再?(?P<verb>把|将|管)(?P<rest>.+?)了?'
clause_break: '[,;，；]|\s(?=(?:but|rather than|instead of|not in|and not)\b)(?<!does\s)|(?=而是|而不是|而非)'
denial: '\b(?:not|never|no longer|rather than|instead of)\b|n[''’]t\b|不|并非|而非'
not_so_now: >-
  \b(?:used to|started|began|was|if|suppose|would|might|maybe|perhaps|their|its)\b|以前|过去|原来|原先|如果|假如|可能|他们
moved: '\b(?:changed?|moved?|switch(?:ed)?)\b.*\bfrom\b|改[为成到]'
fiscal_year: '\b(?:(?:fiscal|financial|accounting|business|tax) years?|fy)\b|财年|财政年度|会计年度|财务年度'
starts: '\b(?:years?|fy) (?:[\w''’]+ ){0,2}(?:starts?|begins?|opens?|runs?|goes|is)\b|\b(?:set|change|start|begin) (?:the|our|my) |(?:开始|起算?|算起)的?$|(?:财年|年度)不?(?:是|为|改|的?起始)'
ends: '\b(?:years?|fy)[ -](?:does not |doesn[''’]t |no longer )?(?:ends?|closes|finishes)\b|(?:结束|截止)的?$|(?:财年|年度)截[止至]'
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
