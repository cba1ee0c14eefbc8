# The tool loop's words. Lists are comma-separated, in Simplified script.

# In a tool's name.
reading_verbs: >-
  get, list, search, find, read, fetch, lookup, look, query, show, describe, count, calculate,
  compute, view, track, browse, inspect, preview, validate, estimate, compare, is, has,
  查询, 搜索, 查找, 获取, 读取, 列出, 查看, 计算
reading_nouns: status, info, details, history, price, count, total, summary, stats, 状态, 详情
changing_verbs: >-
  create, delete, remove, cancel, update, send, write, insert, modify, edit, pay, purchase, buy,
  sell, submit, publish, deploy, drop, destroy, erase, wipe, purge, truncate, kill, terminate,
  restart, reboot, shutdown, reset, rename, move, upload, install, uninstall, save, set, put, place,
  reserve, withdraw, approve, reject, assign, grant, revoke, enable, disable, subscribe, unsubscribe,
  register, invite, notify, execute, exec, commit, push, merge, overwrite, append, change, checkout,
  upsert, reschedule, unlock, clear, rm,
  创建, 删除, 取消, 更新, 修改, 发送, 支付, 付款, 购买, 下单, 提交, 发布, 转账, 预订, 保存, 设置, 写入, 退订
# These count only where the name has no word for reading: `order_pizza`, but not `order_status`.
verbs_or_nouns: >-
  order, book, post, ship, transfer, email, mail, message, schedule, refund, charge, deposit, close,
  add, store, archive, lock, start, stop, run, patch, apply, issue, mark, sync, import, turn, toggle,
  forward, reply, share, launch, shell, terminal, bash, 退款, 添加, 订购, 关闭, 执行
joining: and, or, then, 并
# A name of only these words is arithmetic, if the tool takes only numbers.
sums: add, two, number, numbers, integers, ints, floats, values, tool, async, slow, up, 2

# In an argument's name.
# `page_number` and `country_code` name no record.
no_records: code, page, line, row, step, week, month, day, year, version
other_people: to, recipient, receiver, cc, bcc, guest, friend
contacts: address, email, phone
times: date, time, day, when, deadline, due, start, end, since, until, at, 日期, 时间
free_texts: text, body, message, content, note, comment, summary, description, subject, title, reason

# In a message.
polite: >-
  please, kindly, now, then, and, also, ok, okay, just, can you, could you, would you, will you,
  i want to, i need to, i'd like to, i would like to, let's, 请, 麻烦, 帮我, 我要, 我想, 你, 再
pointers: >-
  it, its, that, this, those, these, them, there, him, her, his, their, same, again, another,
  previous, last one, just, 它, 他, 她, 那, 这, 刚才, 刚刚, 同样, 上一
pronouns: it, its, them, their, 它
before_places: to, at, from, 寄到, 送到, 寄往
asking: please, can you, could you, so, and, what, where, how, 请, 帮我, 查
steps: and, then, also, after, both, each, all, twice, times, if, 和, 并, 然后, 再, 都, 两次
oneself: me, my, myself, mine, 给我, 我的
calling: call, invoke, 调用
of_figures: by, per, count, total, average, rate, trend, 数量, 总额, 平均, 按
continuing: and, what about, how about, also, now, then, 还有, 那
latest: last, latest, newest, most recent, just, 最近, 最新, 最后, 刚才, 刚刚
agreeing: >-
  yes, y, yeah, yep, yup, ok, okay, sure, approve, approved, confirm, confirmed, accept, accepted,
  go ahead, go on, proceed, do it, run it, correct, true, fine,
  是, 是的, 好, 好的, 可以, 确认, 确定, 同意, 批准, 行, 对, 执行, 继续, 没问题
negations: no, n, nope, don't, do not, not, not now, false, none, 不, 不要, 不用, 否, 别
stopping: >-
  stop, cancel, abort, reject, rejected, deny, denied, decline, declined, never mind, nevermind,
  forget it, 取消, 算了, 拒绝, 停止
reply_fillers: >-
  please, thanks, thank you, i, it, that, that's, this, the, is, action, type, decision, decisions,
  请, 吧, 了, 的, 啊, 谢谢, 我
# What stands before a value in a reply: "it is 12 Elm Street".
value_opening: >-
  ^(?:(?:please|ok|okay|oh)\b,? *)?(?:(?:it|that)(?:'s| is)|(?:my|our|the) [\w ]{1,30}? (?:is|are)
  |(?:send|ship|deliver) (?:it |them )?to|make it|use|to|in|for) +|^(?:我的?\w{1,8}?是|就是|是|寄到|送到)
request_openings: >-
  what, what's, which, who, where, when, why, how, show, list, tell, give, draw, plot, remember, hello,
  hi, thanks, 什么, 怎么, 为什么, 多少, 显示, 列出, 记住, 你好, 谢谢
# Between a thing and its code: "order number A-17".
code_labels: id, number, no, ref, reference, code, is, 号, 编号, 是, 为

en:
  approve: "This changes something. Shall I go ahead?"
  approve_again: "This has already run once, and it changes something. Shall I run it again?"
  choices: ["yes", "no"]
  which: Which {name} do you mean?
  what: "{tool} needs {name}{about}. What is it?"
  declined: I did not run {tools}.
  failed: "{tool} failed: {cause}"
  gave: "{tool} gave: {result}"
  used: "{tool} used {name} = {value} ({origin})."
  absent: "The tools of {server} are not available. {cause}"
  repeated: I stopped because the model kept repeating the same call to {tool}.
  too_many_rounds: I stopped after {rounds} rounds of tool calls, at the limit ({limit}).
  silent: The model gave no answer.
  no_tools: No tool is available.
  origins:
    request: from your message
    conversation: from this conversation
    memory: from memory, as you told me
    call: from memory, as given to {tool}
    result: from the result of {tool}
    model: chosen by the model
zh:
  approve: 这会做出更改。要执行吗？
  approve_again: 这个调用已经执行过一次，而且会做出更改。要再执行一次吗？
  choices: [是, 否]
  which: 你指的是哪个 {name}？
  what: "{tool} 需要 {name}{about}，请提供。"
  declined: 没有执行 {tools}。
  failed: "{tool} 失败：{cause}"
  gave: "{tool} 的结果：{result}"
  used: "{tool} 使用了 {name} = {value}（{origin}）。"
  absent: "{server} 的工具不可用。{cause}"
  repeated: 模型反复以相同参数调用 {tool}，因此已停止。
  too_many_rounds: 已调用工具 {rounds} 轮，达到上限（{limit}），因此已停止。
  silent: 模型没有给出回答。
  no_tools: 没有可用的工具。
  origins:
    request: 来自你的消息
    conversation: 来自本次对话
    memory: 来自记忆，是你告诉我的
    call: 来自记忆，曾用于 {tool}
    result: 来自 {tool} 的结果
    model: 由模型选定
