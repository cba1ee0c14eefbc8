# What the graph says in its own voice, by language.
small_talk: [hello, hi, hey, good morning, good afternoon, good evening, good night, thanks,
  thank you, cheers, great, nice, perfect, ok, okay, bye, goodbye, see you, help, a lot, very much,
  start over, today, 你好, 您好, 嗨, 早上好, 下午好, 晚上好, 晚安, 谢谢, 多谢, 好的, 再见, 帮助, 重新开始]
# Patterns of whole messages, once `courtesy` is taken off. A name in braces is one of `parts`.
commands:
  courtesy: '^((please|can you|could you|now|ok|okay),? )+|,? please$|^(请|麻烦|帮我|给我|能不能|可以)+(?=..)|[吧吗]$'
  parts:
    take: (export|download|save|send|give|get|put|i want|i need)( me)?
    table: ( (it|this|that|these|them|everything|((the|this|that) )?((whole|full) )?(table|results?|data|rows|answer|list)))?
    into: ( (to|as|in|into))?( an?)?
    zh_table: (把|将)?(它|这个|这些|上面的?|这[个张份]?)?(表格?|结果|数据)?
    zh_take: (导出|下载|保存|另存|转)(表格|结果|数据)?[为成到]? ?
  overview:
    - (what|which) (tables|data|columns|metrics)( (is|are)( there| available| in the database)| do (you|we|i) have| exist)
    - (list|show)( me)?( all)?( the)? (tables|schema)
    - what('s| is) in (the|this|my|our) (database|data)
    - what can i ask( you)?( about)?
    - (数据库[里中]?)?都?有(哪些|什么)(表|数据|指标|字段)
    - 我?(可以|能)问(些?什么|哪些问题)
  help:
    - /?help( me)?|i need help|what can you do|how (do i use|does) (this|it)( work)?
    - 帮助|使用(说明|帮助)|(这个)?(怎么|如何)使?用|你(能|可以|会)做些?什么
  show_all:
    - (show|list|display|give)( me)? (all|everything|them all|all of them|all( the)? (rows|results)|the rest|more( rows)?)
    - ((show|list|display|give)( me)? )?(the )?(all rows|(full|whole|complete) (list|table))
    - (显示|列出|展开|查看|看)(全部|所有|更多|其余)的?(行|结果|数据)?|(全部|都)(显示|列出|展开)来?|完整的?(列表|表格)
  csv:
    - ({take}{table}{into} |(as|to|in)( an?)? )?csv( file| format)?
    - "{zh_table}{zh_take}csv ?(文件|格式)?"
  xlsx:
    - ({take}{table}{into} |(as|to|in)( an?)? )?(excel|xlsx?|spreadsheet)( file| format| workbook| sheet)?
    - (export|download){table}
    - "{zh_table}{zh_take}((excel|xlsx|电子表格) ?(文件|格式|表格?)?)?"
en:
  more_tables: "{count} more tables"
  defined: "Defined: {names}"
  chat_prompt: >-
    You are a helpful assistant. Reply briefly. In this reply you cannot read the user's database,
    so give no figure about their business that the conversation lacks.
  # English also stands for the languages that are not told apart, so it names none.
  reply_language: Reply in the user's language.
  empty: There is no message to answer. Send a question, or a `report` input with a template.
  no_data: No data is connected, so I cannot answer that. Give `data` (on the command line, --data).
  no_model_for_tools: That needs a tool, and tools need a chat model. Give `model` (on the command line, --model).
  help: I answer questions about your data, draw charts and fill report templates. Ask "what data is there?" to see what I can read.
  help_examples: "Try one of these:"
  help_more: >-
    Then follow it up, as with "only the top 3", "as a chart", "why?", "show all" or "export to
    Excel". You can also type SQL, or tell me what to remember.
  no_table_yet: There is no table yet. Ask a question first.
  table_saved: The whole table is in {path}.
  cannot_chat: I can't answer that with no chat model.
  recalled: "You told me: {text}"
  host_intent: That is a request for {intent}.
  which_reading: That can be read in more than one way. Which do you mean?
  no_template: There is no template of that name in {folder}. Name a .md, .docx or .pptx file there.
  fact: "I will remember: {text}"
  fact_not_applied: >-
    I have noted it, but I cannot apply it: it changes no figure. To change how a figure is worked
    out, edit the definitions file, for instance with `where:` on the metric.
  forgotten: "I have forgotten: {text}"
  nothing_to_forget: I have nothing like that to forget.
  fiscal_year_stays: Nothing changes. The fiscal year starts in {month}.
  fiscal_year_unset: The fiscal year starts in {month} again, as the settings have it.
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
  unknown_rows: It is not known what a row of "{question}" stands for. Have that select stored columns and aggregates alone, or ask for it in words.
  not_by_row: It cannot be worked out for each row. {cause} Ask for it in the each line.
  row_is_a_period: Its row is a period, and it names another.
  row_is_a_total: Its row is a total, or the rest. Ask for it in the each line, and write its column with a dot.
  not_for_each_row: Its SQL does not tell the section's rows apart. Ask for it in the each line, or mark it `| company-wide`.
  not_for_a_stage: A stage cannot be limited to such a row. Repeat over stored values or periods.
  too_many_rows: It would be asked for more than {most:,} rows. Give the sections a limit, as in `| limit=20`.
  rows_cut: For all its rows together it gives more than {most:,} rows. Give it or its section a limit, or raise source.max_rows.
  gave_up: "The model gave no working SQL in {tries} tries. The last error: {error}"
  stage_failed: "The stage {stage} failed: {cause}"
  nothing_to_explain: There is no figure to start from. Name one, such as revenue in May.
  within: (Only rows with {limits}.)
  not_locked: It is not in the lock file. Run the template once without --locked.
  lapsed: >-
    Its entry in the lock file has lapsed: a column, definition, reading or earlier answer that it
    uses has changed. Run the template once without --locked.
  own_lapsed: >-
    A column, definition or earlier answer has changed since its SQL was given. Give the SQL again
    with `ttgraph review`, or delete its entry in the lock file.
  reader_fault: A fault in ttgraph kept it from reading this. Word it otherwise, or write its SQL.
  others_sql: >-
    "{question}" does not use the SQL that was given for it, which was for other data, definitions
    or another fiscal year ({made_for}). Check it with `ttgraph review`.
  builds_on_words: >-
    "{question}" builds on the words "{other}", and not on the SQL that was given for them. Give it
    SQL too with `ttgraph review`.
  now_read_otherwise: >-
    "{question}" still runs its old SQL, but is now read as: {reading}. With `ttgraph review`,
    forget it to take the new reading, or approve it again.
  now_unread: >-
    "{question}" still runs its old SQL, but its words are no longer read that way. {reason} With
    `ttgraph review`, forget it or approve it.
  changed_definitions: >-
    {by} approved it on {day}. Since then a definition, a column or an earlier query that it uses
    has changed.
  changed_fiscal_year: "{by} approved it on {day}, for a fiscal year that started in another month."
  changed_surroundings: "{by} approved these words on {day}, under another heading or label."
  changed_edited: "{by} approved it on {day}. Since then its SQL was edited in the lock file."
  report_called_off: No report was made.
  report_words_left: >-
    No report was made, for I cannot apply "{words}". Name a template, and if you like one period,
    one stored value of each kind, and formats.
  which_meaning: If "{word}" is one of these, reply with its number, and I will keep that in the definitions.
  keep_way: To have it joined this way from now on, reply 1.
  meaning_kept: From now on "{word}" is {label}. It is written in {file}.
  way_kept: "From now on: {label}. It is written in {file}."
  meaning_once: Your choice holds for this answer only.
  may_mean: '"{word}" may be {labels}: choose with `ttgraph review`.'
  taken_to_mean: ', taking "{word}" as {label}'
  or: " or "
  is_label: '"{word}" is {label}'
  no_such_value: The data have no {name} "{value}".
  nearest_values: "The nearest are: {values}."
  check_spelling: Give it as it is stored.
  unused_parameter: >-
    The template does not use the parameter {name}, so no figure is limited by it. Write
    {{{{ {name} }}}} in a heading, or give --each {name}.
  lacks_parameter: >-
    It needs the parameter {name}. Give it, as in --param {name}=VALUE, or write
    {{{{ table: {name} }}}} for a list.
  borrowed: '"{question}" is read with: {taken}'
  review: Approve these queries, or give your own SQL.
  unreviewed: A model wrote this query, and no one has reviewed it.
zh:
  more_tables: 另有 {count} 张表
  reply_language: 除非用户另有要求，请用中文回答。
  defined: 已定义：{names}
  empty: 没有可回答的消息。请提出问题，或在 `report` 输入中给出模板。
  no_data: 尚未连接数据，无法回答。请给出 `data`（命令行为 --data）。
  no_model_for_tools: 这需要调用工具，而工具需要对话模型。请给出 `model`（命令行为 --model）。
  help: 我可以回答有关数据的问题、画图表、填写报告模板。问“有哪些数据”可以查看我能读取的内容。
  help_examples: 可以试试：
  help_more: 之后可以追问，例如“只看前3名”“画成图”“为什么”“显示全部”或“导出为 Excel”。也可以直接输入 SQL，或告诉我要记住什么。
  no_table_yet: 还没有表格。请先提一个问题。
  table_saved: 完整的表格在 {path}。
  cannot_chat: 没有对话模型，我无法回答这个问题。
  recalled: 你告诉过我：{text}
  host_intent: 这是一个 {intent} 请求。
  which_reading: 这个问题有不止一种理解。你指的是哪一个？
  no_template: "{folder} 中没有这个模板。请给出其中一个 .md、.docx 或 .pptx 文件的名称。"
  fact: 已记住：{text}
  fact_not_applied: 已记下，但我无法据此计算，任何数字都不会因此改变。要改变指标的算法，请修改定义文件，例如给指标加上 `where:`。
  forgotten: 已忘记：{text}
  nothing_to_forget: 我没有记过这样的内容。
  fiscal_year_stays: 没有改动，财年仍从{month}开始。
  fiscal_year_unset: 财年恢复为设置中的起始月份：{month}。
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
  unknown_rows: 无法确定“{question}”的每一行代表什么。请让它只选取原始列和汇总值，或改用文字提问。
  not_by_row: 它无法逐行计算。{cause}请把它写进“每个”的那一行。
  row_is_a_period: 它所在的行是一个期间，而它又指定了另一个期间。
  row_is_a_total: 它所在的行是合计或“其他”。请把它写进“每个”的那一行，再用点号引用该列。
  not_for_each_row: 它的 SQL 不能区分本节的各行。请把它写进“每个”的那一行，或加上 `| 全公司`。
  not_for_a_stage: 阶段无法限定到这样的行。请按存储的值或期间重复。
  too_many_rows: 它要计算的行超过 {most:,} 行。请给各节加上数量限制，如 `| 数量=20`。
  rows_cut: 所有行的结果合计超过 {most:,} 行。请给它或它所在的节加上数量限制，或调高 source.max_rows。
  gave_up: 模型尝试 {tries} 次仍未写出可用的 SQL。最后的错误：{error}
  stage_failed: 步骤 {stage} 出错：{cause}
  nothing_to_explain: 没有可分析的数字。请指明一个，例如五月的销售额。
  within: （仅限 {limits} 的数据。）
  not_locked: 锁定文件中没有它。请先不加 --locked 运行一次模板。
  lapsed: 它在锁定文件中的条目已失效：所用的字段、定义、理解或前面的结果有了变化。请先不加 --locked 运行一次模板。
  own_lapsed: 给出 SQL 之后，字段、定义或前面的结果有了变化。请用 `ttgraph review` 重新给出 SQL，或删除它在锁定文件中的条目。
  reader_fault: ttgraph 自身出错，未能理解这句话。请换一种说法，或改用 SQL。
  others_sql: “{question}”没有使用为它给出的 SQL，因为那条 SQL 对应的是其他数据、定义或财年（{made_for}）。请用 `ttgraph review` 检查。
  builds_on_words: “{question}”依据的是“{other}”的字面意思，而不是为它给出的 SQL。请用 `ttgraph review` 也为它给出 SQL。
  now_read_otherwise: “{question}”仍在使用原来的 SQL，但现在的理解是：{reading}。请用 `ttgraph review` 删除它以采用新的理解，或重新批准。
  now_unread: “{question}”仍在使用原来的 SQL，但现在已不再这样理解。{reason}请用 `ttgraph review` 删除或批准它。
  changed_definitions: "{by} 于 {day} 批准过。此后它用到的定义、字段或前面的查询有了变化。"
  changed_fiscal_year: "{by} 于 {day} 批准过，当时财年从另一个月份开始。"
  changed_surroundings: "{by} 于 {day} 批准过同样的文字，当时的标题或表头不同。"
  changed_edited: "{by} 于 {day} 批准过。此后它的 SQL 在锁定文件中被修改过。"
  report_called_off: 没有生成报告。
  report_words_left: 没有生成报告，因为无法按“{words}”处理。请写明模板；还可以写一个期间、每类一个取值，以及文件格式。
  which_meaning: 如果“{word}”是下面的某一项，请回复序号，我会把它写进定义文件。
  keep_way: 如果以后都这样关联，请回复 1。
  meaning_kept: 以后“{word}”就指{label}，已写入 {file}。
  way_kept: 以后都{label}，已写入 {file}。
  meaning_once: 这个选择只用于本次回答。
  may_mean: “{word}”可能是{labels}，可以用 `ttgraph review` 选择。
  taken_to_mean: ，把“{word}”理解为{label}
  or: 或
  is_label: “{word}”就是{label}
  no_such_value: 数据中没有 {name} 为“{value}”的记录。
  nearest_values: 最接近的是：{values}。
  check_spelling: 请按数据中的写法给出。
  unused_parameter: 模板没有用到参数 {name}，因此没有数字受它限定。请在标题中写上 {{{{ {name} }}}}，或给出 --each {name}。
  lacks_parameter: 需要参数 {name}。请用 --param {name}=值 给出；如果要列出全部，请写 {{{{ 表格：{name} }}}}。
  borrowed: “{question}”还依据了：{taken}
  review: 请批准这些查询，或给出你自己的 SQL。
  unreviewed: 这条查询由模型编写，尚未经人审核。
