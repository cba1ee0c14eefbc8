# How a message changes the question before it. The format is that of leaning.yaml.

# Words that steer an edit and never name anything in the data.
steering: >-
  what about, how about, instead, as well, too, also, now, just, only, please, again, make it, make that, switch to, based on, out of,
  change it to, change that to, of them, of those, of these, of that, on that, them, their, its, that, it, those, these,
  这两个, 这三个, 这四个, 这五个, 这几个, those two, those three, these two, these three, each have,
  each one, the ones, same, the same, the same way, this time, alongside, 光是, 单看, 单算, 限定在, 重新, 里面, look like, directly, express those, express that, express it, express them, roll it forward, roll it back, 范围缩小到, 缩小到, 表示, 这几笔, 这几张, 往, 展开, 那么, 换成, 改成, 改为, 改用, 只看, 只要, 只算, 加上, 其中, 这些, 那些, 同样, 一次, 一遍
# Words that may be left over without any meaning being lost.
latin_filler: >-
  and, so, then, ok, okay, thanks, great, good, but, what, what's, about, the, a, an, is, was, were, are, be, that's, this,
  they, there, he, she, his, her, him, thing, for, in, on, at, as, with, me, us, we, i, you, can, could, would, let's, do, does,
  did, have, has, had, show, give, tell, see, look, get, want, like, make, use, try, switch, change, swap, replace, rather, keep,
  limit, restrict, narrow, filter, down, up, out, split, break, broken, breakdown, one, ones, add, include, plus, further, rank,
  put, run, redo, figure, figures, numbers, result, results, question, actually, sorry, meant, if, based, located, brought,
  bring, came, come, next, 's, view, version, to, how, compare, vs, versus, no, roll, cut, trim, reduce, shorten, expand, extend, drill, into, zoom,
  turn, convert, express, expressed, way, subdivide, ranking
chinese_filler: >-
  那, 呢, 吗, 吧, 啊, 的, 了, 是, 有, 再, 也, 还, 只, 仅, 看, 算, 一下, 请, 帮我, 给我, 我, 想, 要, 换, 改, 用, 来, 呈现, 显示,
  展示, 加, 把, 这, 这个, 那个, 它, 他, 她, 们, 其, 一样, 情况, 怎么样, 如何, 多少, 拆, 开, 细分, 分, 同时, 一起, 现在, 好, 就,
  如果, 的话, 又, 数据, 结果, 保留, 留, 各自, 分别, 里面, 里, 当中, 成, 为, 都, 个, 位, 各, 跟, 和, 与, 比, 多, 相比, 对比, 比较, of, from, much, many
counting: how many, 几, 多少个, 多少位, 多少张, 多少单, 多少笔, 多少次
# A message with one of these builds on the last question, even if it could stand alone.
ties: >-
  instead, rather than, as well, of that, them, those, these, they, he, she, him, same thing, the same for, same for,
  same question, make it, make that, switch to, change it, change that, swap, replace, both together, each one, the ones,
  based on how many, out of how many, this time, 这几,
  其中, 里面, 这些, 那些, 它, 他们, 她们, 他的, 她的, 该, 换成, 改成, 改为, 改用, 同样, 加上, 当中, 那位, 这位
tie_forms: |-
  \b(?:that|it|(?<!are )(?<!is )(?<!were )there)\W*$
  |\b(?:is|was|of|on|for|to|in|split|break|plot|chart|redo|show|did|does|do|what's) (?:that|it)\b
  |\bthat (?:year|month|quarter|week|period)\b|当年|当月|同年|那年|\beach(?:\W*$| (?:have|has)\b)|这[两三四五几]个|^这(?:在|占|是|比|相当)
possessives: their, its, his, her
# These tie it if it says little else.
elliptic: '^\W*(?:(?:show|now|make it|it) )?(?:in|as|for|with|top|bottom|cut|trim|sort|rank|split|break|limit|narrow)\b'
present_tense: what's, what is, how much is, what are
# These tie it unless it is plainly about something else.
loose_ties: |-
  ^\W*(?:(?:ok|okay|thanks|great|so)\W+)?(?:(?:and|add|drop|forget|ignore|remove|exclude|excluding|without|just|only|by|per|no|not|sorry|compared?|versus|vs|what about|how about)\b|那|按.{1,6}$|跟|比|只|再|不是|去掉|去除|不看|不要|不限|光是|单看|限定|范围缩小|缩小到)
  |(?:呢|就够了|就行了?|就好)\W*$|\b(?:too|again|only)\W*$|^分.{1,5}看
back: |-
  \b(?:(?:going|go|getting|coming) )?back (?:to|on)\b|\breturn(?:ing)? to\b|\bfrom (?:before|earlier)\b
  |\b(?:earlier|previously|before),? (?:you|we|i) (?:said|showed|asked(?: about)?|looked at|had|gave me)\b
  |(?<!year )(?<!month )(?<!quarter )(?<!week )(?<!day )(?<!period )\bearlier(?=\W*$|,| question)|(?=(?:the|my) first question|最开始)
  |^\W*(?:about|regarding|as for) (?:that|the)\b(?=[^:,]+ again[:,])|(?:回到|回头看|再?说回|还是说)(?:刚才|之前|前面)?(?:那个|的)?|(?:刚才|之前|前面)(?:那个|说的|问的|的)|^刚才
adding: >-
  subdivide, add, include, plus, also, too, as well, alongside, along with, together with, further, each one, each of,
  within each, split that, split it, split them, split those, split each, each by, break that, break it, break them, break those,
  加上, 加入, 也, 同时, 一起, 再按, 再加, 细分, 还有
instead: instead, rather, switch, swap, replace, 换, 改
beside: compare, compared, versus, vs, against, next to, side by side, 对比, 比较, 相比, 比
reranking: rank, sort, order, 排
dropping: >-
  drop, remove, ignore, forget, lose, clear, without, no, take out, take off, get rid of, leave out, exclude,
  excluding, except, regardless of, not by, don't split by, across all, for all, in all, all, any, every,
  去掉, 去除, 取消, 不限, 不分, 不按, 不要, 不看, 不算, 不含, 删掉, 排除, 除了, 除去, 所有, 全部
everyone: everyone, everybody, everywhere, worldwide, globally, company-wide, overall, 整体, 全球, 全公司
lifting: regardless of, across all, for all, in all, all, any, every, 不限, 所有, 全部
filter_words: filter, filters, condition, conditions, restriction, restrictions, constraint, 筛选, 过滤, 条件, 限制
grouping_words: breakdown, grouping, split, groups, column, 分组, 拆分
period_words: date, dates, year, period, time, month, quarter, 时间, 日期, 年份, 期间
limit_words: limit, cap, cutoff
all_rows: all of them, show all, show them all, the full list, the whole list, full list, the rest, everything, 全部列出, 都列出来, 完整
one_total: as one total, one total, in total, total, overall total, grand total, together, the total, overall, altogether, combined, add up, added up, sum them, all together, 总共, 一共, 合计, 加起来, 总计, 总的
all_time: all time, all-time, ever, all years, of all time, lifetime, 累计, 历年, 历史, 所有年份, 有史以来
whole_period: whole, full, entire, all of, 全年, 整年
plain_numbers: absolute, raw numbers, actual numbers, as amounts, as numbers, 绝对值, 具体数字, 具体金额
reversing: reverse, reversed, the other way, other way round, other way around, flip, 反过来, 倒过来
listing: list their names, their names, which ones, who are they, what are they, list them, name them, show them, list those, which are they, 哪些, 哪几, 都是谁, 列出来, 名单
swapped: '(?:\b(?:swap|replace|switch|change)\b(?: out)?|把)(?P<old>.+?)(?: (?:for|with|to) |换成|改成|换为|改为)(?P<new>.+)'
its_condition: '的(?={filter_words})'
relabelled: '(?:把|将)?(?:年份|年度|月份|时间|日期|期间|指标|口径|维度)(?:范围)?(?:改为|改成|换成|换为|换到|改到|限定[在为到]?)'
corrected: '(?:\bnot |不是|不看|不要)(?P<old>[^,，]+?)(?:了?[,，]\s*(?:but |i meant? |而?是)?| but |而是)(?P<new>.+)'
replaced: '(?:instead of|rather than|, not|而不是|不看|不要)\s*(?P<old>[^,，?？]+)'
same_period: '(?:(?:in|for|of|during) )?(?:that|the same) (?:year|month|quarter|week|period)(?:''s)?(?! (?:last|a year|the year|before))(?: (?:of|in)(?= \d{4}))?|当年|当月|当季|同年|那年|那一年'
earlier_period: |-
  (?:the )?(?P<a>year|quarter|month|week|day|period) (?:before|earlier|prior)(?: that)?|(?:the )?(?:previous|prior|preceding) (?P<b>year|quarter|month|week|day|period)
  |(?:前一|上一)个?(?P<c>年|季度|月|周|天|期)(?:的?同一?个?(?:季度|月|期))?
later_period: |-
  (?:the )?(?P<a>year|quarter|month|week|day|period) (?:after|later)(?: that)?|(?:the )?(?:next|following) (?P<b>year|quarter|month|week|day|period)
  |(?:后一|下一?|次)个?(?P<c>年|季度|月|周|天|期)
grains: {年: year, 季度: quarter, 月: month, 周: week, 天: day, 期: period}
# A row of the last result, by its place or by its size.
row: |-
  (?:the )?(?P<a>first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|last|top|bottom|1st|2nd|3rd|[4-9]th) (?:one|row|of them|of those|place|entry|item)(?:'s)?
  |the (?P<g>runner[ -]up)(?:'s)?|the (?P<b>first|second|third|fourth|fifth|last)(?=\W*$| (?:by|in|for|per|have|has|had|make|sell|spend|do)\b)|(?<=was )(?P<f>second|third|last)(?=\W*$)|(?:number |no\. ?|#)(?P<c>\d|one|two|three|four|five)\b
  |(?:排名?)?第(?P<d>[一二三四五六七八九十\d])(?:[个名位行条款家项](?!月|季)|(?<=排第.)的?|(?<=排名第.)的(?=[按在呢的]))|(?P<e>最后)一[个名位行条款家项](?!月|季)
places: [first top 1st 1 one 一, second runner-up 2nd 2 two 二, third 3rd 3 three 三, fourth 4th 4 four 四, fifth 5th 5 five 五, sixth 6th 6 六, seventh 7th 7 七, eighth 8th 8 八, ninth 9th 9 九, tenth 十]
named_row: '(?:the )?(?P<a>first|second|third|fourth|fifth|last|(?<=the )top) (?P<noun>[a-z]+)(?:''s)?'
largest_row: |-
  the (?:biggest|largest|highest|best|busiest|leading) one(?:'s)?|the (?:winner|leader)(?:'s)?|the one with the (?:most|highest)(?: \w+)?
  |[^,，]{0,6}最[多高大好]的[那这]一?[个位家款名项]
smallest_row: >-
  the (?:smallest|lowest|worst|weakest) one(?:'s)?|the one with the (?:fewest|least|lowest)(?: \w+)?|[^,，]{0,6}最[少低小差]的[那这]一?[个位家款名项]
plural: them, their, those, these, they, each, 他们, 它们, 她们, 这些, 那些, 这几, 各自, 分别
singular: its, his, her, 它的, 他的, 她的
each: each, per, 各, 每, 分别
of_a_whole: share, of all, of total, of the total, of the whole, of our, of overall, proportion, 占, 比重, 份额
stops: and, but, then, by, in, for, ，, 再, 然后, 重新, 按, 的
repeating: again, repeat, 再, 重新
comparing: '\b(?:than|against|vs|versus|compared?|change|growth|grow|up|down|(?:from|on|over) the)\b|比|较|增长|变化'
# These make a message a question of its own, though it names no measure.
whole_question: list, which, who, show, what are, name, 列出, 哪些, 哪个, 有哪, 谁
# These ask about things as they stand, and so not about the last question's period.
standing: our total, do we have, are there, on file, in total, altogether, overall, ever, all time, 一共, 总共, 共有, 累计
first_topic: the first question, my first question, 最开始
topic_named: '(?P<topic>[^,，:：;；]+)[,，:：;；](?P<edit>.+)'
reasons:
  in_doubt:
    en: This could go on from the last question, or stand alone.
    zh: 这句话可能接着上一个问题，也可能是新问题。
  unanswered:
    en: This builds on a question that was not answered. Ask the whole question.
    zh: 这句话接着一个没有得到回答的问题。请把问题说完整。
  no_plan:
    en: This builds on the last answer, which the planner did not make. Ask the whole question.
    zh: 上一个回答不是由规划器生成的，无法在它的基础上修改。请把问题说完整。
  no_change:
    en: It is not clear what to change. Ask the whole question.
    zh: 不清楚要改动什么。请把问题说完整。
  unplaced:
    en: It is not clear how “{}” changes the last question. Ask the whole question.
    zh: 不清楚“{}”要怎样改动上一个问题。请把问题说完整。
how_much: 多少
which: which, who, 哪个, 哪一个, 谁
higher: higher, bigger, larger, better, more, 更高, 更多, 更大, 更好
lower: lower, smaller, worse, fewer, less, 更低, 更少, 更小, 更差
alphabetical: alphabetically, alphabetical, by name, a to z, 按名称, 按名字, 按字母
against: '(?:\b(?:than|against|vs\.?|versus|with|to|on|from|over) (?:in )?|[跟与和比较])\s*$'
same_stretch: same, ago, earlier, 同
bounds:
  ">=": at least, 至少, 不低于, 不少于
  "<=": at most, 至多, 不超过
  ">": above, over, more than, greater than, higher than, 超过, 大于, 高于
  "<": below, under, less than, fewer than, lower than, 低于, 小于, 少于
how_many_of_them: '\bhow many of (?:them|those|these)\b(?= (?:[a-z]+ed|have|had|has|bought|made|never)\b)'
for_comparison: for comparison, to compare, 作对比, 做对比, 对比一下
particles: '[呢吗吧啊呀]\W*$'
clause_break: '[,，;；?？]|\band\b|以及'
superlative: '最[高低多少大小好差]的?\s*[\d一二两三四五六七八九十]+\s*[个位名家款条]?\W*[呢吧]?\W*$'
both: both, the two, 两个, 两者, 二者
vague: total, sum, average, amount, value, difference, 总数, 总额, 平均
the_others: the rest of the world, the rest, everyone else, everywhere else, the others, all the others, elsewhere, 其他国家, 其他地区, 其他的, 其余的
all_but: '\b(?:everyone|everybody|everything|everywhere|all) (?:but|except)(?: for)? (?P<named>[^,?.]+)\W*$'
widening: '(?:\b(?:the )?(?:whole|full|entire) |(?<![年\d])[全整]个?)(?:year\b|年|(?P<quarter>quarter\b|季度?))(?! (?:of )?\d)'
difference: difference, gap, 差
