# The page's labels, and the patterns of its example questions.
en:
  examples:
    count: number of {}
    questions:
      - "{measure} by {group}"
      - "{measure} in {month}"
      - "{measure} by {group} in {year}, year on year"
      - "chart of {measure} by month in {year}"
  chat: Chat
  reports: Reports
  saved: Saved
  memory: Memory
  inspector: Inspector
  data: Data
  model: Model
  you: You
  none: none
  today_is: Today is taken as
  colon: ": "
  comma: ", "
  within: ", "
  places: {}
  and_more: " and {count} more"
  stop: Stop
  stopped: It was stopped.
  failed_with: That failed with {error}. See the page's terminal.
  working: Working
  stage_sql: Querying
  stage_chart: Drawing
  stage_document: Writing
  queries_done: "{stage}: {done} of {total} done"
  inspect: Inspect
  download: Download {name}
  delete: Delete
  delete_named: Delete {name}
  open: Open
  open_named: Open {name}
  close: Close
  from_explicit: From your SQL
  from_locked: From the lock file
  from_verified: From approved queries
  from_planner: From the planner
  from_model: From the model
  approved_by: Approved by {name}
  unreviewed: Written by a model, unreviewed
  approve: Approve
  approve_as: Approve as {name}
  undo_approval: Undo the approval
  what_is_meant: What is meant? Your choice is kept in the definitions.
  means: “{word}” means {meaning}

  message: Message
  message_hint: Ask a question, or type SQL
  send: Send
  new_conversation: New conversation
  conversations: Conversations
  no_conversations: Your conversations will be kept here.
  confirm_conversation: Delete this conversation, its files and the memories of its turns?
  ask_about_data: Ask about your data, in English or Chinese
  date_range: The data run from {first} to {last}.
  measures: Measures
  groupings: Groupings
  tables: Tables
  no_model: There is no chat model, so a question must keep close to the data's own words.
  no_data: No data is connected
  no_data_fix: Start “ttgraph ui” in a project's folder, or give it --data. “ttgraph init demo” makes a project to try.
  show_earlier: Show earlier messages
  not_answered: Not answered
  chart: Chart
  queued: This is sent once the answer before it has come.
  why: Why?
  why_of: "why: {subject}"
  table_as: Download the table as {format}
  add_to_template: Add to a template
  add_to: Add it to
  heading: Heading
  words_hint: Leave a date out, and the placeholder follows each report's period.
  add: Add
  added: It was added to the end of {name}.

  template: Template
  uploaded: "{name} (uploaded)"
  upload: Upload a template or a finished report
  upload_failed: The upload failed. The file may be too large.
  period: Period
  period_hint: Such as 2025-06, 2025-Q2 or last month
  choose: Choose…
  parameters: Parameters
  other_parameters: Other parameters
  parameters_hint: name=value, one a line
  bad_parameter: The parameter “{line}” cannot be read. Write name=value.
  under_period: " under Period, such as "
  under_parameters: " under Other parameters, as "
  formats: Besides HTML, write
  no_pdf: For a PDF, open the file in Word or PowerPoint and save it as one.
  review: Review the queries
  write: Write the report
  busy: A run is under way. Wait for it, or stop it.
  no_longer_open: That review is no longer open. Review the queries again.
  reports_title: From last month's report to this month's
  reports_steps:
    - Pick a template, or upload one. Upload a finished report to have a template learned from it.
    - Give the period and write the report. Click a figure or a gap in it to see how it was read, and to change that.
    - Approve the queries. Later reports use what you approve, and a review shows first what has changed.
  queries_of: Queries of {title}
  counts: "Approved: {approved}. Not yet approved: {waiting}. Without a working query: {gaps}."
  changed_count: "Changed since they were approved: {count}. They come first."
  approve_all: Approve all {count} as {name}
  changed: Changed since it was approved
  approved_sql: The SQL that was approved
  not_used_yet: Not used until approved
  not_filled: Not filled
  takes: It is read with
  over_metrics: Over metrics
  change_words: Change the words
  words: Words
  words_go: They are written into {name}.
  save_words: Save these words
  as_text: Save as plain text
  confirm_as_text: Every report will then have this very text here, whatever the data say. Go on?
  give_sql: Give your own SQL
  your_sql: Your SQL
  sql_hint: SQL over metrics follows the period by itself. In other SQL, write :period_start and :period_end (exclusive) for the period, so that it serves next time too.
  run_sql: Run this SQL
  undo_sql: Undo your SQL
  filled: Filled {filled} of {total} placeholders
  model_wrote: A model wrote {count} of the queries, and no one has reviewed them.
  preview: Preview
  preview_hint: Click a figure or a gap to see how it was read, and to change it.
  written: Written
  first_row: This is for the first row of its section.

  stage_search: Searching
  is_finished: This file has no placeholder, so it is a finished report. Give the period that it is about.
  learn: Learn a template from it
  check: Check its figures
  learned_from: Learned from {title}
  learned_next: The template is {name}. The form is set to it, for {period}. Nothing is approved yet.
  learned_gaps: A figure that is not placed will be a gap in any other period. Click it in the preview to give it words.
  drafted: The project has no definitions, so some were drafted for this template. Check each reading before you approve it.
  checked: Check of {title}
  commented_copy: Download a copy with comments
  figure: Figure
  where: Where
  read_as: Read as
  data_give: The data give
  confirmed: Confirmed
  contradicted: Contradicted
  ambiguous: Several readings
  unplaced: Not placed
  fixed: Not data
  learned_confirmed: Learned
  learned_contradicted: Contradicted
  learned_ambiguous: Choose a reading
  learned_unplaced: Not placed
  learned_fixed: Stays as text

  saved_reports: Reports
  saved_templates: Uploads
  name: Name
  gaps: "Gaps: {count}"
  changed_at: Changed
  actions: Actions
  use: Use
  use_named: Use {name}
  no_reports: The reports that you write will be kept here.
  no_uploads: The files that you upload will be kept here, with their approvals.
  confirm_report: Delete this report and its files?
  confirm_template: Delete this upload and its approvals?

  remembered: What is remembered
  search: Search
  no_memories: Nothing of that kind is remembered.
  newest_shown: The newest {shown} of {total} are shown. Search to find the others.
  standing: Holds in every answer and report
  forget: Forget
  forget_named: "Forget: {text}"
  forget_all: Forget everything
  confirm_forget_all: Erase all that is remembered about you? Conversations stay.

  run: Turn or report
  nothing_to_inspect: Nothing to inspect yet
  inspector_hint: Ask a question or write a report. This tab then shows how it was read, and what went into each prompt.
  intent_and_state: Intent and state
  intent: Intent
  state: State
  confidence: Confidence
  confidence_by: "{confidence:.2f}, by {by}"
  similarity: Similarity
  reason: Reason
  budget: Budget
  budget_tokens: "{tokens} tokens for history and memories"
  model_calls: Model calls
  trace_id: Trace id
  frames: Frames
  turn_and_depth: turn {turn}, depth {depth}
  no_frames: No stage was called.
  prompts: Prompts
  tokens_of: "{tokens:,} of {budget:,} tokens"
  exact: exact
  estimated: estimated
  sent: sent
  not_sent: not sent
  tokens_by_component: Tokens by component
  component: Component
  priority: Priority
  tokens: Tokens
  fate: Fate
  final_prompt: The final prompt
  no_prompts: No prompt was built, as no model was used.
  memories: Memories
  score: Score {score:.2f}
  none_recalled: No memory was recalled.
  execution_log: Execution log
  no_events: The log holds no event of this run.
zh:
  examples:
    count: "{}的数量"
    questions:
      - 各{group}的{measure}
      - "{month}的{measure}"
      - "{year}各{group}的{measure}同比"
      - "{year}每月{measure}的折线图"
  chat: 对话
  reports: 报告
  saved: 已保存
  memory: 记忆
  inspector: 检查器
  data: 数据
  model: 模型
  you: 用户
  none: 无
  today_is: 今天视为
  colon: ：
  comma: 、
  within: " "
  places: {line: "第{}行", paragraph: "第{}段", table: "表格{}", row: "第{}行", column: "第{}列",
    slide: "第{}页", header: 页眉, footer: 页脚, footnotes: 脚注, endnotes: 尾注, text box: 文本框,
    notes: 备注, chart: 图表, title: 标题}
  and_more: ，另有 {count} 个
  stop: 停止
  stopped: 已停止。
  failed_with: 出错了（{error}）。详情见启动页面的终端。
  working: 正在处理
  stage_sql: 正在查询
  stage_chart: 正在绘图
  stage_document: 正在生成
  queries_done: "{stage}：已完成 {done} / {total}"
  inspect: 检查
  download: 下载 {name}
  delete: 删除
  delete_named: 删除 {name}
  open: 打开
  open_named: 打开 {name}
  close: 关闭
  from_explicit: 来自你的 SQL
  from_locked: 来自锁定文件
  from_verified: 来自已批准的查询
  from_planner: 来自规划器
  from_model: 来自模型
  approved_by: "{name} 已批准"
  unreviewed: 由模型编写，未经审核
  approve: 批准
  approve_as: 以 {name} 的名义批准
  undo_approval: 撤销批准
  what_is_meant: 指的是哪一个？你的选择会写入定义。
  means: “{word}”指{meaning}

  message: 消息
  message_hint: 提问，或输入 SQL
  send: 发送
  new_conversation: 新对话
  conversations: 对话记录
  no_conversations: 你的对话会保存在这里。
  confirm_conversation: 删除这段对话，以及它的文件和相关记忆？
  ask_about_data: 用中文或英文查询你的数据
  date_range: 数据从 {first} 到 {last}。
  measures: 指标
  groupings: 维度
  tables: 表
  no_model: 没有对话模型，提问时请尽量使用数据中已有的说法。
  no_data: 尚未连接数据
  no_data_fix: 请在项目文件夹中运行“ttgraph ui”，或加上 --data。“ttgraph init demo”可以创建一个试用项目。
  show_earlier: 显示更早的消息
  not_answered: 未能回答
  chart: 图表
  queued: 上一条回答完成后发送。
  why: 为什么？
  why_of: 原因：{subject}
  table_as: 将表格下载为 {format}
  add_to_template: 添加到模板
  add_to: 添加到
  heading: 标题
  words_hint: 不写日期，占位符就会跟随每份报告的期间。
  add: 添加
  added: 已添加到 {name} 的末尾。

  template: 模板
  uploaded: "{name}（已上传）"
  upload: 上传模板或已完成的报告
  upload_failed: 上传失败。文件可能太大。
  period: 期间
  period_hint: 例如 2025-06、2025-Q2 或上个月
  choose: 请选择…
  parameters: 参数
  other_parameters: 其他参数
  parameters_hint: 名称=值，每行一个
  bad_parameter: 无法识别参数“{line}”。请写成“名称=值”。
  under_period: " under 期间, such as "
  under_parameters: " under 其他参数, as "
  formats: 除 HTML 外，还生成
  no_pdf: 如需 PDF，请用 Word 或 PowerPoint 打开文件后另存。
  review: 审核查询
  write: 生成报告
  busy: 有任务正在运行。请等它结束，或将它停止。
  no_longer_open: 这次审核已不在。请重新审核查询。
  reports_title: 从上月的报告到本月的报告
  reports_steps:
    - 选择或上传模板。上传一份已完成的报告，可以从中学出模板。
    - 填写期间并生成报告。点击报告中的数字或空缺，可以查看并修改它的理解。
    - 批准查询。以后的报告会沿用已批准的查询，审核时先显示有变化的部分。
  queries_of: "{title} 的查询"
  counts: 已批准 {approved} 条，待批准 {waiting} 条，没有可用查询 {gaps} 条。
  changed_count: 有 {count} 条在批准之后发生了变化，列在最前。
  approve_all: 以 {name} 的名义批准全部 {count} 条
  changed: 批准之后有变化
  approved_sql: 当时批准的 SQL
  not_used_yet: 批准后才会使用
  not_filled: 未填写
  takes: 还依据了
  over_metrics: 基于 metrics 的写法
  change_words: 修改措辞
  words: 措辞
  words_go: 修改会写入 {name}。
  save_words: 保存措辞
  as_text: 保存为普通文字
  confirm_as_text: 此后每份报告在这里都会是这段文字，不再随数据变化。继续吗？
  give_sql: 给出自己的 SQL
  your_sql: 你的 SQL
  sql_hint: 基于 metrics 的 SQL 会自动跟随期间。其他 SQL 请用 :period_start 和 :period_end（不含）表示期间，这样下次也能使用。
  run_sql: 运行这条 SQL
  undo_sql: 撤销你的 SQL
  filled: "{total} 个占位符中填好了 {filled} 个"
  model_wrote: 有 {count} 条查询由模型编写，尚未经人审核。
  preview: 预览
  preview_hint: 点击数字或空缺，可以查看并修改它的理解。
  written: 生成时间
  first_row: 这是所在重复段落第一行的结果。

  stage_search: 正在搜索
  is_finished: 这个文件没有占位符，是一份已完成的报告。请填写它对应的期间。
  learn: 从中学出模板
  check: 核对其中的数字
  learned_from: 从 {title} 学到的内容
  learned_next: 模板是 {name}。表单已选好它，期间为 {period}。所有查询都还没有批准。
  learned_gaps: 没有找到来源的数字，在其他期间会成为空缺。可在预览中点击它，为它写上措辞。
  drafted: 项目没有定义文件，因此为这个模板起草了一份。批准之前请核对每一条理解。
  checked: "{title} 的核对结果"
  commented_copy: 下载带批注的副本
  figure: 数字
  where: 位置
  read_as: 理解为
  data_give: 数据给出的是
  confirmed: 已证实
  contradicted: 与数据不符
  ambiguous: 有多种理解
  unplaced: 未找到来源
  fixed: 不是数据
  learned_confirmed: 已学到
  learned_contradicted: 与数据不符
  learned_ambiguous: 请选择一种理解
  learned_unplaced: 未找到来源
  learned_fixed: 保持原文

  saved_reports: 报告
  saved_templates: 上传的文件
  name: 名称
  gaps: "{count} 处空缺"
  changed_at: 修改时间
  actions: 操作
  use: 使用
  use_named: 使用 {name}
  no_reports: 你生成的报告会保存在这里。
  no_uploads: 你上传的文件及其批准记录会保存在这里。
  confirm_report: 删除这份报告及其文件？
  confirm_template: 删除这个文件及其批准记录？

  remembered: 记住的内容
  search: 搜索
  no_memories: 没有这样的记忆。
  newest_shown: 共 {total} 条，显示最新的 {shown} 条。其余请搜索。
  standing: 适用于每个回答和报告
  forget: 忘记
  forget_named: 忘记：{text}
  forget_all: 全部忘记
  confirm_forget_all: 清除关于你的全部记忆？对话会保留。

  run: 对话轮次或报告
  nothing_to_inspect: 还没有可检查的内容
  inspector_hint: 提问或生成报告之后，这里会显示它是如何被理解的，以及每个提示词包含了什么。
  intent_and_state: 意图与状态
  intent: 意图
  state: 状态
  confidence: 置信度
  confidence_by: "{confidence:.2f}，依据 {by}"
  similarity: 相似度
  reason: 原因
  budget: 预算
  budget_tokens: 历史和记忆共 {tokens} 个词元
  model_calls: 模型调用
  trace_id: 追踪编号
  frames: 调用帧
  turn_and_depth: 第 {turn} 轮，深度 {depth}
  no_frames: 没有调用任何步骤。
  prompts: 提示词
  tokens_of: "{tokens:,} / {budget:,} 个词元"
  exact: 精确
  estimated: 估算
  sent: 已发送
  not_sent: 未发送
  tokens_by_component: 各部分的词元数
  component: 部分
  priority: 优先级
  tokens: 词元
  fate: 处理
  final_prompt: 最终的提示词
  no_prompts: 没有使用模型，因此没有提示词。
  memories: 记忆
  score: 得分 {score:.2f}
  none_recalled: 没有召回任何记忆。
  execution_log: 执行日志
  no_events: 日志中没有这次运行的事件。
