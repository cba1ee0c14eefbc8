# What the graph says in its own voice, by language.
small_talk: [hello, hi, hey, good morning, good afternoon, good evening, good night, thanks,
  thank you, cheers, great, nice, perfect, ok, okay, bye, goodbye, see you, help, a lot, very much,
  start over, today, 你好, 您好, 嗨, 早上好, 下午好, 晚上好, 晚安, 谢谢, 多谢, 好的, 再见, 帮助, 重新开始]
# Whole messages that ask what the data hold.
overview:
  - (what|which) (tables|data|columns|metrics)( (is|are)( there| available| in the database)| do (you|we|i) have| exist)
  - (list|show)( me)?( all)?( the)? (tables|schema)
  - what('s| is) in (the|this|my|our) (database|data)
  - what can i ask( you)?( about)?
  - (数据库[里中]?)?都?有(哪些|什么)(表|数据|指标|字段)
  - 我?(可以|能)问(些?什么|哪些问题)
en:
  more_tables: "{count} more tables"
  defined: "Defined: {names}"
  chat_prompt: >-
    You are a helpful assistant. Reply briefly, in the user's language. In this reply you cannot
    read their database, so give no figure about their business that the conversation lacks.
  empty: There is no message to answer. Send a question, or a `report` input with a template.
  no_data: No data is connected, so I cannot answer that. Give `data` (on the command line, --data).
  no_model_for_tools: That needs a tool, and tools need a chat model. Give `model` (on the command line, --model).
  help: I answer questions about your data, draw charts and fill report templates. Ask "what data is there?" to see what I can read.
  cannot_chat: I can't answer that with no chat model.
  recalled: "You told me: {text}"
  host_intent: That is a request for {intent}.
  which_reading: That can be read in more than one way. Which do you mean?
  no_template: There is no template of that name in {folder}. Name a .md or .docx file there.
  fact: "I will remember: {text}"
  alias: I will read "{key}" as "{value}" in later answers and reports.
  fiscal_year_start: I will start the fiscal year in {month}, in later answers and reports.
  used_fiscal_year_start: The fiscal year starts in {month}, as you told me.
  used_alias: '"{key}" means "{value}", as you told me.'
  report: "Wrote {files}: {filled} of {total} placeholders are filled."
  checked: "{filled} of {total} placeholders have an answer."
  kept: "Nothing was written: the earlier {files} has figures that could not be had now, and stays as it is. Run again, or delete it first."
  gap: "Not filled: {question}: {error}"
  chart_saved: "Chart: {path}"
  leans_on_failure: It refers to "{question}", which failed.
  gave_up: "The model gave no working SQL in {tries} tries. The last error: {error}"
  stage_failed: "The stage {stage} failed: {cause}"
  nothing_to_explain: There is no figure to start from. Name one, such as revenue in May.
  within: (Only rows with {limits}.)
  review: Approve these queries, or give your own SQL.
  unreviewed: A model wrote this query, and no one has reviewed it.
zh:
  more_tables: 另有 {count} 张表
  defined: 已定义：{names}
  empty: 没有可回答的消息。请提出问题，或在 `report` 输入中给出模板。
  no_data: 尚未连接数据，无法回答。请给出 `data`（命令行为 --data）。
  no_model_for_tools: 这需要调用工具，而工具需要对话模型。请给出 `model`（命令行为 --model）。
  help: 我可以回答有关数据的问题、画图表、填写报告模板。问“有哪些数据”可以查看我能读取的内容。
  cannot_chat: 没有对话模型，我无法回答这个问题。
  recalled: 你告诉过我：{text}
  host_intent: 这是一个 {intent} 请求。
  which_reading: 这个问题有不止一种理解。你指的是哪一个？
  no_template: "{folder} 中没有这个模板。请给出其中一个 .md 或 .docx 文件的名称。"
  fact: 已记住：{text}
  alias: 已记住：在以后的回答和报告中，“{key}”指“{value}”。
  fiscal_year_start: 已记住：在以后的回答和报告中，财年从{month}开始。
  used_fiscal_year_start: 按你所说，财年从{month}开始。
  used_alias: 按你所说，“{key}”指“{value}”。
  report: 已生成 {files}：{total} 个占位符中填好了 {filled} 个。
  checked: "{total} 个占位符中 {filled} 个有结果。"
  kept: 没有写入：原有的 {files} 中有本次未能取得的数字，因此保持不变。请重试，或先将其删除。
  gap: 未填写：{question}：{error}
  chart_saved: 图表：{path}
  leans_on_failure: 它引用的“{question}”没有得到结果。
  gave_up: 模型尝试 {tries} 次仍未写出可用的 SQL。最后的错误：{error}
  stage_failed: 步骤 {stage} 出错：{cause}
  nothing_to_explain: 没有可分析的数字。请指明一个，例如五月的销售额。
  within: （仅限 {limits} 的数据。）
  review: 请批准这些查询，或给出你自己的 SQL。
  unreviewed: 这条查询由模型编写，尚未经人审核。
