# How a message points back to the talk so far, or away from it. Lower case, Simplified script;
# phrases are separated by commas.

# These count where they open a clause.
strong_cues: >-
  by the way, btw, incidentally, on another note, on a different note, on a separate note,
  on an unrelated note, unrelated, off topic, off-topic, changing the subject, change of subject,
  change the subject, changing topic, change of topic, change topic, change the topic, new topic,
  new subject, new question, another topic, different topic, different subject, different question, separately,
  something else, separate question, separate issue, separate matter, separate thing, switching gears, switch gears,
  switching topics, switch topics, something else entirely, something different,
  something completely different, talk about something else, in other news, moving on, next topic,
  enough about, enough of that, that aside, while i have you, while i remember, before i forget,
  that reminds me,
  顺便问一下, 顺便问下, 顺便问问, 顺便问一句, 顺便问个, 顺便说一下, 顺便说一句, 顺便提一下, 顺带一提, 顺带问一下,
  另外, 另外问一下, 另外问下, 另外想问, 说起来, 话说, 换话题, 换个话题, 换一个话题, 话题转换, 转换话题, 换个问题, 题外话, 说点别的, 聊点别的,
  问点别的, 说个别的, 问个别的, 不说这个了, 不聊这个了, 先不说这个, 不谈这个了, 另一件事, 另一个话题,
  还有件事, 还有一件事, 还有个事, 下一个话题, 下一个议题
# What may stand before a cue in its clause.
lead_in: >-
  oh, ok, okay, and, so, but, well, now, let's, lets, let us, can we, totally, completely, quick, a,
  an, this is, for, 哦, 噢, 啊, 嗯, 那, 那么, 好, 好了, 好的, 我们, 咱们, 我想, 我, 想, 先, 再, 来, 对了, 说个, 问个
# After these the cue is an ordinary word: 另外两个 is "the other two", 说起来容易 "easily said".
not_a_cue: '(?:另外[那这]?[的些几一二两三四五六七八九十\d](?!件事|个问题|个话题|个事)|说起来(?:容易|简单)|话说[得的回到]|something else(?! ?[,:.—–-])|separately\W*$|separately (?:for|by|per))'
soft_cues: >-
  but, however, also, anyway, anyhow, besides, one more thing, another thing, another question,
  next question, quick question, actually, never mind, forget that, forget it,
  但是, 不过, 还有, 可是, 对了, 此外, 再问, 接下来, 算了, 突然想起, 先这样, 先放
go_on_cues: >-
  go on, keep going, carry on, continue, and then, then what, tell me more, what happened next,
  what else, 然后呢, 接着说, 接着讲, 继续说, 继续讲, 继续, 后来呢, 还有呢, 往下说, 说下去, 再然后
restart_cues: >-
  start over, start again, start afresh, start fresh, starting over, starting fresh, fresh start,
  start from scratch, clean slate, new conversation, new chat, new session, start a new conversation,
  start a new chat, begin again, forget everything, forget all that, forget all of that,
  reset the conversation, reset the chat, reset our conversation, clear the chat, clear the history,
  clear the conversation, clear the context,
  重新开始, 从头开始, 重头开始, 从头来, 重新来过, 新对话, 新的对话, 新会话, 开个新对话, 开始新的对话, 开启新对话,
  重新聊, 清空对话, 清空记录, 清空聊天, 清空上下文, 清除对话, 重置对话, 忘掉之前, 忘掉刚才, 忘记之前, 忘了之前,
  忘掉前面, 之前的都不算, 前面的都不算, 当我没说过
# The same in freer words: an order to drop all that was said, or to begin the talk anew.
restart_patterns:
  - >-
    \b(?:forget|ignore|disregard|clear|wipe|erase|scrap|reset) (?:about )?(?:everything|all|our|the|this|what)
    (?:\w+ ){0,3}(?:conversation|chat|so far|said|discussed|talked about|above)\b(?! (?:about|in|on|from))
  - '(?:之前|前面|刚才|以前|上面|先前)[^,。?]{0,6}(?:都|全|统统|通通)[^,。?]{0,3}(?:忘|不算|清|作废|不用管|别管)'
  - '(?:忘掉|忘记|忘了|清空|清除|清掉|重置)[^,。?]{0,6}(?:对话|会话|聊天|上下文|聊过的|说过的|聊的)(?![^,。]*(?:[吗?]|怎么))'
  - '(?:我们|咱们)[^,。?]{0,2}(?:重新|从头|从零|重头)(?:开始|来过|聊|再来|来)'
  - '(?:一切|全部|统统|通通)[^,。?]{0,2}(?:归零|清零|重来|从头|重新开始|重新来)(?![^,。]*[吗?])'
  - '(?:就当|当作|当做|假装)[^,。?]{0,4}(?:刚认识|没聊过|没说过|没问过|第一次(?:聊|见))'
  - '\bwipe the slate\b|\bback to square one\b|\bpretend (?:that )?(?:we|this)\b.{0,20}\b(?:never|just met)\b'
  - '^(?:reset|restart|clear)\W*$|\b(?:let''s|can we|could we) (?:start|begin)\b.{0,20}\b(?:anew|afresh|from the (?:top|beginning)|all over)\b'
  - '(?:开|起|开始|开启)[^,。?]{0,3}新的?(?:对话|会话|聊天)'
restart_lead_in: >-
  please, just, i want to, i'd like to, i would like to, could we, shall we, start, open, begin, this is a,
  请, 把, 全部, 都, 我要, 让我们, 开, 开个, 开一个, 开始, 开始一个, 一段, 一个, 一轮
restart_ends: >-
  from scratch, from the beginning, from the top, so far, above, before, earlier, i said, we said, and,
  we discussed, we talked about, with a clean slate, start over, start again, 的, 说, 聊, 过, 内容, 对话, 话, 所有, 一切
intensifiers: a lot, so much, very much, very, many, that's, that is, you, 你, 您, 非常, 太
filler: please, then, now, 吧, 啊, 呀, 呢, 嘛, 啦, 了, 好, 一下, 一次, 吗
greetings_if_alone: morning, 早, 喂
greetings: >-
  hi, hello, hey, hiya, howdy, greetings, good morning, good afternoon, good evening, morning,
  你好, 您好, 你们好, 大家好, 嗨, 哈喽, 哈啰, 哈罗, 早上好, 好久不见, long time no see, 早安, 早啊, 早呀, 早, 上午好, 中午好, 午安, 下午好, 晚上好,
  在吗, 在不在, 有人吗, 有人在吗, 喂
# Clauses of nothing but a greeting, thanks or a cue; "also" is left, for it may add to a plan.
preamble: |-
  \s*(?:(?:{lead_in} ?){0,3}(?!also|还有)(?:{greetings}(?: there| again)?|{acknowledgements}|{strong_cues}|{soft_cues}|{restart_cues}){filler}?
  \s*[,，:：.。!！—–-]+\s*(?:but\b\s*)?){1,4}
# What a greeting may come with and still be only a greeting.
pleasantries: >-
  there, again, everyone, all, assistant, bot, friend, how are you, how are you doing, how's it going, how have you been, how are things, it's been a while,
  what's up, today, anyone, anybody, is, are you, here, nice to meet you, long time no see, i'm back,
  it's me, i'm new, first time, can you help me, i need some help, i have a question, hope you're well,
  啊, 呀, 哇, 啦, 哦, 喔, 吗, 助手, 请问, 好久不见, 我又来了, 我回来了, 初次见面, 第一次用, 很高兴认识你, 你在, 最近好,
  今天, 最近, 过得, 怎么样, 新的一天

# The rest count anywhere in a message.
# Words of asking and helping, which fit any subject.
light_words: >-
  need, want, like, help, check, look, see, tell, show, give, get, make, know, think, try, let, go, many, much, thing,
  something, anything, really, ok, okay, yes, thanks, thank, sure,
  需要, 想, 想要, 帮, 帮忙, 帮我, 查, 查查, 查询, 看, 看看, 告诉, 知道, 觉得, 试试, 要不要, 能不能, 可不可以, 会不会, 好, 好的, 说, 问, 做, 弄,
  东西, 事, 谢谢, 麻烦
# An offer to act on what was just said.
volunteers: shall i, should i, want me to, like me to, need me to, 需要我, 要我, 要不要我, 我帮你, 我帮您, 我来
# Words that stand for something said before, and for nothing new.
pronouns: >-
  it, its, it's, they, them, their, they're, those, these, either, neither, both, he, she, him, her,
  his, he's, she's, 它, 它们, 他, 她, 他们, 她们, 其中, 两个都, 两者
as_well: as well, likewise, 也想, 也要, 也帮, 也给, 也加, 也一起, 也一并, 一并, 同样, 再加
pointers: >-
  that, that's, this, there, the same, the other, the rest, the first, the second, the third,
  the last, the former, the latter, one, ones, such, above,
  这, 那个, 那些, 那样, 那里, 那边, 那家, 那种, 那位, 那款, 那条, 那笔, 那份, 该, 此, 上面, 刚才, 第一, 第二, 第三,
  最后, 剩下, 其他, 别的, 当地, 一样
# "It" that stands for nothing.
empty_pronouns: >-
  is it going to, will it rain, will it snow, will it be, is it raining, time is it, day is it,
  is it possible, is it safe to, is it ok to, is it okay to, is it true, is it worth, is it too late,
  does it take to, does it cost to, it's time, it's raining, it's snowing, it's cold, it's hot,
  其他, 其它, 吉他, this morning, this afternoon,
  this evening, this week, this weekend, this month, this year, this quarter, is there, are there,
  这周, 这个月, 这个季度, 这个周末, 这星期, 这礼拜, 应该
edits: >-
  instead, only, just, too, as well, again, more, less, still, already, rather, though, another, else,
  then, shorter, longer, cheaper, bigger, smaller, exclude, without, except, sort, split, break,
  改成, 改为, 改用, 换成, 只看, 只要, 只算, 去掉, 加上, 再, 也, 还是, 还能, 还要, 已经, 更, 一点, 一些, 太, 就, 按, 不要, 别, 那就
openings: >-
  and, or, so, then, what about, how about, what if, why, which, by, per, for, in, with, as, now, same,
  make, add, 那, 那么, 所以, 而且, 如果, 要是, 为什么, 哪个, 具体, 大概, 一般
replies: >-
  yes, yeah, yep, no, nope, not, sure, please, 是, 是的, 是啊, 对, 对啊, 不, 不是, 没, 没有, 有, 要, 还没, 都
acknowledgements: >-
  thanks, thank you, cheers, ok, okay, great, perfect, good, nice, cool, got it, alright, right, fine,
  i see, understood, lovely, done, sounds good, that works, makes sense,
  谢谢, 多谢, 谢了, 谢啦, 感谢, 好的, 好, 好吧, 行, 嗯, 收到, 明白, 明白了, 知道了, 了解, 懂了, 可以, 不错, 太好了, 搞定
closings: >-
  you're welcome, you are welcome, welcome, goodbye, bye, have a, enjoy, anytime, no problem,
  my pleasure, glad, happy to help, take care, drive safely, drive carefully, thank you for, thanks,
  thank you, that's all, that is all, that will be all, 不客气, 不用谢, 再见, 祝您, 祝你, 谢谢
offers: >-
  anything else, something else, what else, how can i help, how may i help, can i help, 还有什么, 还需要, 可以帮
requests: >-
  i need, i want, i'd like, i would like, i'm looking, i am looking, looking for, can you, could you,
  help me, find, how do i, how can i, how to, what is, what's, where is, tell me, show me, give me, write,
  recommend, remind me, book, my, our, we,
  帮我, 给我, 我想, 我要, 我的, 我家, 我们, 请问, 推荐, 怎么, 如何, 查一下, 查查, 写, 提醒, 有什么, 最近, 今天, 明天, 昨天
question: >-
  [?？]|^(?:what|when|where|who|why|how|which|is|are|do|does|did|can|could|will|would|should)\b|[吗呢]|什么|怎么|多少|哪|几
