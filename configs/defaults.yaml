# Every setting with its default. Copy the ones you change into ttgraph.yaml.
# The format of the settings file.
version: 1
# The settings file. Paths inside it are read from its own folder.
# config:
# A database URL, a SQLite, DuckDB, CSV, Excel or Parquet file, or a folder of them. A list holds at
# most one database, and files that are read beside it.
# data:
# The definitions file.
# semantics:
# Further sources, by name.
sources: {}
# An Ollama model, `provider:name`, or `none`. Unset, a model that the local Ollama has.
# model:
# The folder for memory, threads and logs.
home: ".ttgraph"
# A PostgreSQL URL for conversations. Unset, they are kept in `home`.
# threads:
# The folder whose templates a message may name.
templates: "."
# How numbers and dates are written, such as `de_DE`. Unset, it follows the text's language.
# locale:
# The ISO code of amounts of money, such as `USD`. Unset, amounts carry no sign.
# currency:
# The first month of the fiscal year.
fiscal_year_start: 1
# Decides the day of a timestamp that has a zone, such as `Asia/Shanghai`. Unset, it is the date as
# written where the data keep the offset, and else the day in UTC.
# time_zone:

llm:
  # Ollama's address. Unset, `OLLAMA_HOST`, else `127.0.0.1:11434`.
  # host:
  # The tokens of a prompt and its reply together; never more than the model supports. Unset, an
  # Ollama model's own `num_ctx` or 4,096, and another provider's stated limit or 8,192.
  # window:
  # The least room kept for a reply, up to half of the window. Unset, what each stage asks for, or
  # else 512 tokens.
  # reply_tokens:
  # Whether an Ollama model that can think before it answers does so, or how hard. One that cannot
  # be told not to is found by itself.
  think: false
  # Further reply room for a model that thinks; at most a quarter of the window.
  thinking_tokens: 1024
  # The temperature of a model given by name.
  temperature: 0.0
  # The seconds that one call may take in all, from the request to the reply's last token.
  timeout: 300.0
  # How long Ollama keeps the model and its prefix cache loaded, such as `30m`.
  # keep_alive:
  # The calls that may be under way at once. Unset, 1 for an Ollama server and 8 for others.
  # concurrency:

context:
  # A limit on each prompt. Unset, the model's window less the room for its reply.
  # max_prompt_tokens:
  # A prompt larger than this logs a warning.
  warn_tokens: 8000
  # The last depth with full prompts. Deeper, history and guidance are short.
  shallow_depth: 3
  # The most messages of history up to that depth.
  history_messages: 10
  # The same when history is hinted HIGH.
  hinted_history_messages: 15
  # The most messages of history beyond that depth.
  deep_history_messages: 3
  # The share of the budget for history and memories that is left beyond that depth.
  deep_budget_share: 0.15
  # The size of all earlier results together beyond that depth.
  deep_result_tokens: 100
  # The priority that a component, by name, takes beyond that depth.
  deep_priorities: {"examples": "LOW"}
  # Whether guidance takes its short form beyond that depth.
  deep_short_guidance: true
  # The number of examples for each complexity.
  examples: {"low": 1, "medium": 2, "high": 4}
  # The share of history's budget that the latest messages may take; recall has the rest.
  window_share: 0.7
  # Whether evicted messages come back when the latest message is about them.
  recall: true
  # The size of the note that stands in for evicted history; 0 for none.
  digest_tokens: 60
  # The size of an old tool result once it is folded.
  folded_tokens: 80
  # The size of what a child frame hands back.
  child_result_tokens: 200
  # The deepest frame that a run may open.
  max_depth: 40
  # The most stage calls in one run.
  max_turns: 10000
  # The most queries in one run.
  max_queries: 10000
  # The most tokens that one run may send to the model and get back.
  max_run_tokens: 2000000

source:
  # Seconds that one query may run.
  timeout: 30
  # Rows kept from one query. Counts and totals still cover all of them.
  max_rows: 10000
  # Seconds to wait for a database server to answer.
  connect_timeout: 10
  # Schemas to read besides the default one. Unset: all on PostgreSQL and DuckDB, and none on MySQL,
  # where a schema is another database.
  schemas: []
  # Of CSV files, such as `gb18030` or `cp1251`. Unset, it is worked out from each file.
  # encoding:
  # How to read a date such as 03/04/2024 in a file, when no value in its column decides it.
  # date_order:
  # The decimal mark of a number such as 1.234 in a file, when no value decides it.
  # decimal:
  # Columns of files to keep as text, each written `column` or `table.column`.
  text_columns: []
  # What stands for a missing value in a file's columns of numbers or dates, in any case.
  null_values: ["NULL", "NA", "N/A", "#N/A", "NaN", "None", "\\N", "-", "--", "–", "—", "/", ".", "..", "...", "…", ":", "n.a.", "np", "[x]", "[c]", "[z]"]
  # Where a file's table is, from its header on, such as `{budget.xlsx: "A5:F40"}`. A key is a file,
  # a sheet or `file!sheet`. `A5:F` and `A5` go on to the end, and `none` skips a sheet.
  ranges: {}

sql:
  # How many times a model's failed query goes back to it.
  repairs: {"low": 1, "medium": 2, "high": 3}
  # Ask the model again about placeholders on which it failed in an earlier run.
  retry_failed: false
  # What follows when the data break an assumption that a figure rests on. `strict` leaves a gap
  # where the figure would be wrong, `warn` shows it with a warning, and `none` checks nothing.
  checks: "strict"

memory:
  # An ONNX model on the Hugging Face hub, a folder that holds one, `ollama:NAME` or `none`.
  embedder: "Xenova/all-MiniLM-L6-v2"
  # A Chroma server, such as `http://localhost:8000`. Unset, Chroma runs in the process.
  # server:
  # How many nearest vectors a recall takes from Chroma.
  neighbours: 100
  # The cosine from which a memory that shares no word with the query counts as related.
  related_similarity: 0.25
  weights:
    # How well the memory matches the query.
    relevance: 0.4
    # How new it is.
    recency: 0.2
    # How important it was marked.
    importance: 0.2
    # The layer that it has aged into.
    layer: 0.1
    # How few of its kind are already picked.
    diversity: 0.1
  evidence:
    # The query's words in the memory (BM25).
    keywords: 0.5
    # The query's words in it or the lines around it.
    nearby_keywords: 0.9
    # The query's words in the question that it follows.
    answer_keywords: 0.3
    # The query's words anywhere in its episode.
    episode_keywords: 0.45
    # Its cosine with the query.
    meaning: 4.5
    # The cosines of the lines around it.
    nearby_meaning: 1.2
    # The cosine of the question that it follows.
    answer_meaning: 2.0
    # The best cosine in its episode.
    episode_meaning: 4.0
    # The query names who said it.
    speaker: 2.4
    # It involves the speaker or listener that recall was given.
    participants: 1.0
    # It is from, or names, the date in the query.
    date: 5.5
    # The query asks when, and it holds a time.
    tells_when: 2.5
    # It names a person, place or thing that the query names.
    entities: 0.3
    # It shares a topic with the query.
    topics: 0.5
    # It holds the query's emotion, by its strength.
    emotion: 1.0
    # A line of dialogue is long, opens its episode, or is not a question.
    substance: 0.6
    # Taken off when nothing ties it to the query.
    unrelated: 1.5
  # The score is multiplied by relevance to this power. At 0 the formula stands alone.
  gate: 2.0
  # The recency of a memory under each age, in hours.
  recency: {"1.0": 1.0, "6.0": 0.9, "24.0": 0.7, "120.0": 0.5, "360.0": 0.3}
  # The recency of anything older.
  recency_floor: 0.1
  # The value of each layer.
  layers: {"active": 1.0, "situational": 0.8, "event": 0.5, "archive": 0.3}
  # The ages at which a memory leaves the active, the situational and the event layer.
  layer_days: [1, 30, 180]
  # Diversity is 1 / (1 + this × the memories of the same kind already picked).
  diversity_step: 0.1
  # The boost of each kind. Others have 1.
  kind_boosts: {"emotion": 1.3, "relationship": 1.2, "conversation": 1.1}
  # The boost of a pinned memory.
  pinned_boost: 1.5
  # The boost of a memory that the user edited.
  edited_boost: 1.2
  # What is left of a corrected memory's score, unless the query looks back.
  superseded_boost: 0.3
  # Changes to the built-in scenes, and scenes of your own, by name.
  scenes: {}
  # The pause that ends an episode of dialogue.
  episode_minutes: 30
  # The age at which confidence in a memory has halved.
  half_life_days: 365
  # The most that one mark, useful or not, moves a weight.
  feedback_step: 0.02
  # The most that all marks together move a weight, as a share of it.
  feedback_bound: 0.5
  # How many of the last turns a prompt gets.
  prompt_turns: 3
  # How many recalled memories a prompt gets.
  prompt_memories: 8
  # How many knowledge entries a prompt gets.
  prompt_knowledge: 5
  # The longest summary of a turn or an event.
  summary_characters: 800
  # The keyword cosine from which old memories belong to one event.
  cluster_similarity: 0.3
  # The fewest memories that make an event.
  cluster_size: 3
  # Old memories are clustered after this many turns. At 0, only when you ask.
  consolidate_every: 200

conversation:
  # Tokens of history and memories in a prompt, at the start of a conversation.
  new_conversation_budget: 500
  # The same when the subject goes on.
  continuation_budget: 1000
  # The same after a change of subject.
  topic_change_budget: 500
  # Further phrases that announce another subject, as "by the way" does.
  strong_cues: []
  # Further phrases that only hint at another subject, as "but" does.
  soft_cues: []
  # Further phrases that ask for more of the same, as "go on" does.
  go_on_cues: []
  # Further phrases that start a new conversation, as "start over" does.
  restart_cues: []
  # Built-in cues of any of these kinds that should not count.
  ignored_cues: []
  # The confidence of a state that a strong cue decided.
  strong_cue_confidence: 0.95
  # The highest confidence of a change that a soft cue pointed to.
  soft_cue_confidence: 0.85
  # The probability from which a message counts as a change of subject.
  shift_threshold: 0.5
  # Below this confidence a detection is a close call: if its readings would give different answers,
  # the user is asked.
  ask_below: 0.7
  # Whether the chat model decides close calls.
  ask_model: false
  # A host's own intents, each with a few examples. A built-in name adds to its examples.
  intents: {}
  # How well a message must fit an intent. What fits none so well is out of scope.
  intent_threshold: 0.5

documents:
  # The largest Markdown template.
  max_markdown_bytes: 2000000
  # The largest Word or PowerPoint template, with its pictures.
  max_template_bytes: 100000000
  # The most that a Word or PowerPoint template may unpack to.
  max_unpacked_bytes: 300000000
  # The most XML that the pages or slides of a template may have.
  max_text_bytes: 20000000
  # The most placeholders in one template.
  max_placeholders: 5000
  # The most rows that a table or an `each` block shows. Excel gets every row fetched.
  max_table_rows: 1000
  # A folder of strangers' templates. They get no picture from disk, nor PDF from Office.
  # untrusted:
  # Whether charts are PNG pictures, in place of native charts and SVG.
  png_charts: false
  # Whether each figure in a Word output gets a comment with its source.
  word_comments: false
  # Whether a slide's notes give the source of each of its figures, SQL included.
  slide_sources: true
  # Whether a click on a figure in an HTML output shows its source, SQL included.
  html_sources: true
  # Whether warnings about the data are printed at the end of the document.
  warnings_in_document: true
  # Whether the JSON record of sources is written beside the output.
  record: true
  # The page size of Word and PDF outputs made from a Markdown template.
  paper: "a4"
  # The `soffice` program, which makes PDF from Word and slides. Unset, it is looked for.
  # libreoffice:
  # How long LibreOffice may take over one document.
  libreoffice_seconds: 180

charts:
  # A chart with more points than this is refused.
  max_points: 10000
  # Of more categories than this, a bar chart shows the largest and says so.
  max_bars: 30
  # The slices of a pie, with the one that gathers the rest.
  max_slices: 7
  # The lines, or the bars in a group or stack, with the one that gathers the rest.
  max_series: 6
  # The font family of pictures. Unset, an installed one that has the labels' characters.
  # font:

prose:
  # Whether a model, if there is one, may reword the computed sentences.
  reword: true
  # How often a rewording that fails the check is sent back, before the computed text stands.
  repairs: 1

tools:
  # MCP servers by name, each with `command`, `args`, `env` and `cwd`, or `url` and `headers`.
  servers: {}
  # HTTP gateways by name, each with `url`, `headers` and `tools`.
  gateways: {}
  # Tools that change things, whatever they say of themselves. `*` matches any text.
  changes: []
  # Tools that change nothing, so that they need no approval and may be retried.
  read_only: []
  # Tools that may change things without approval.
  allow: []
  # The seconds that one call may take.
  timeout: 60.0
  # The seconds that an MCP server may take to start and list its tools.
  connect_timeout: 30.0
  # Further tries of a read-only call after a timeout or a lost connection.
  retries: 2
  # The seconds before the first retry. They double each time.
  backoff: 0.5
  # The calls in a row that may go unanswered before a server or tool is rested.
  breaker_failures: 3
  # How long it rests.
  breaker_seconds: 30.0
  # The most tools in one prompt.
  in_prompt: 8
  # The rounds of calls for one request.
  max_rounds: 20
  # How often one request may make the same call and get the same result.
  max_repeats: 3
  # A longer result is cut, and says so.
  max_result_characters: 200000

batch:
  # The most reports in one batch.
  max_reports: 100000
  # The Redis URL that `ttgraph worker` and `ttgraph batch --queue` share.
  # broker:
  # The queue's name. Give each project its own.
  queue: "ttgraph"
  # The seconds without any result after which reports that a worker took are sent again.
  resend_after: 60
