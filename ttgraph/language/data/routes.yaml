# What the router knows about the built-in intents. Lower case, Simplified script.
chart_words: >-
  chart, plot, graph, draw, visualise, visualize, histogram, pie, 图表, 画, 绘制, 折线图, 柱状图, 条形图,
  饼图, 圆饼图, 长条图, 趋势图, 散点图, 可视化, 做成图, 个图, 张图
table_words: table, list, how many, how much, 表格, 列出, 多少
report_words: >-
  report, fill, fill in, run, generate, produce, build, make, create, prepare, render, template, refresh,
  报告, 报表, 模板, 范本, 生成, 产生, 填写, 填充, 制作, 出一份, 做一份, 跑
# Of these, the ones that show that a bare name such as "sales" means the template.
report_nouns: report, template, fill, fill in, 报告, 报表, 模板, 范本, 月报, 周报, 季报, 年报, 日报, 填写
again: again, once more, rerun, redo, repeat, go, please, 再来, 再, 重新, 一次, 一遍, 请
figure_words: >-
  how many, how much, total, average, sum, count, number of, top, share, percent, percentage, rate, ratio,
  margin, by, per, growth, trend, list, our, highest, lowest, most, fewest, median, last month,
  last quarter, last year, this month, this quarter, this year,
  多少, 几个, 总, 合计, 平均, 数量, 占比, 比例, 率, 排名, 最高, 最低, 最多, 最少, 各, 按, 每, 同比, 环比, 统计, 列出,
  我们的, 公司, 本月, 上月, 上个月, 今年, 去年, 季度
# A message about the speaker or the listener is talk, unless it asks for figures.
personal: >-
  my, i am, i'm, i live, i moved, i like, i love, i prefer, i work, i feel, i was, i have, i've, do i, did i, am i,
  about me, your, are you, do you, did you, 我的, 我是, 我叫, 我住, 我喜欢, 我家, 你是, 你叫, 你的, 你会, 你能做, 记得
# Work on a text, which no query does. `rewording` counts only together with `the_reply`.
translating: translate, 翻译, 译成, 译为
rewording: >-
  rephrase, reword, rewrite, paraphrase, summarise, summarize, shorten, simplify, proofread, explain, say, repeat,
  write, draft, mean, shorter, simpler, formal, friendlier, words, sentence, paragraph, bullet, bullets, email, tweet,
  改写, 重写, 润色, 总结, 概括, 解释, 意思, 简短, 简单, 正式, 写, 说
the_reply: >-
  that, this, it, these, those, the above, answer, reply, result, results, 这, 那, 它, 上面, 以上, 刚才, 回答, 结果, 一下, 一遍
business: [task.figures, task.accounts, task.stock, task.orders]
examples:
  question:
    - How many orders did we get last month?
    - What was our profit in the second quarter?
    - Top ten suppliers by spend
    - Average handling time per agent
    - List the accounts that are overdue
    - Which store has the highest return rate?
    - Subscribers by plan and region
    - What is the operating margin?
    - Show inventory turnover for this year
    - customer satisfaction score
    - Net cash flow
    - Compare this week's signups with last week's
    - 上个月有多少订单
    - 第二季度的利润是多少
    - 采购额前十的供应商
    - 各部门的平均工资
    - 列出逾期的账户
    - 哪家门店的退货率最高
    - 净利润率
    - 按等级统计会员数量
  chat:
    - Hello, how are you?
    - Thanks, that was helpful
    - What can you do?
    - Tell me a joke
    - I had a long day
    - What is the capital of Peru?
    - Explain how vaccines work
    - What's the weather like today?
    - Write a short poem about the sea
    - How do I cook rice?
    - Translate good morning into French
    - What did we talk about earlier?
    - How do I reverse a list in Python?
    - Recommend a film for tonight
    - 你好，最近怎么样
    - 谢谢，很有帮助
    - 你能做什么
    - 讲个笑话
    - 今天好累
    - 秘鲁的首都是哪里
    - 解释一下疫苗的原理
    - 今天天气怎么样
    - 写一首关于大海的诗
    - 我们刚才聊了什么
    - 推荐一部电影
