# What a reader is told when the data break what a query takes for granted.
en:
  rows: ["{count} row", "{count} rows"]
  values: ["{count} value", "{count} values"]
  unique: >-
    {column} is not unique, so rows that are joined to it count more than once: it repeats {values},
    such as {example}. Remove the repeated rows.
  repeated: >-
    {column} repeats {values}, such as {example}, and each copy is counted. Check that no row was
    loaded twice.
  unmatched: >-
    {column} has no match in {table} in {rows}, such as {example}. Figures that need {table} leave
    such rows out, or show them with no name.
  undated: >-
    {column} has no date in {rows}, such as the one with {key} {example}. Such rows are in no period.
  date_form: >-
    {column} is not written like {form} in {rows}, such as “{example}”, so the period cannot be told
    for sure. Write all its dates in one way.
  not_number: >-
    {column} holds text that cannot be used as a number in {rows}, such as “{example}”. Store it as
    plain numbers.
  blank_missing: >-
    {column} holds an empty text in {rows}, such as the one with {key} {example}. It counts as missing.
  blank: >-
    {column} holds an empty text in {rows}, such as the one with {key} {example}, which SQL takes
    for 0 or for the highest value. Store null there.
  not_flag: >-
    {column} is read as yes or no, but holds something other than 0 and 1 in {rows}, such as
    “{example}”. Name the values that are meant.
  spelling: >-
    {column} spells “{value}” in another way in {rows}, such as “{example}”, which the query does not
    take for it. Correct the spelling in the data.
  near_spelling: >-
    {column} holds a value much like “{value}” in {rows}, such as “{example}”, which the query does not
    take for it. If they are the same, correct the spelling in the data.
  gone: >-
    {column} does not hold “{value}” in any row. If the value was renamed, use its new name.
  split: >-
    {column} spells one value in several ways in {rows}, such as “{value}” and “{example}”. They
    count as different values.
  unchecked: "The data in {table} could not be checked. {cause}"
  moved: The data kept changing while they were read, so the figures may be from different moments.
  taken: The figures are from the data as of {time}.
zh:
  rows: ["{count} 行", "{count} 行"]
  values: ["{count} 个值", "{count} 个值"]
  unique: "{column} 不唯一，与它关联的行会被重复计算：有 {values}重复，例如 {example}。请删除重复的行。"
  repeated: "{column} 有 {values}重复，例如 {example}，重复的行都已计入。请检查是否重复导入了数据。"
  unmatched: "{column} 有 {rows}在 {table} 中找不到对应记录，例如 {example}。用到 {table} 的数字不含这些行，或将其列为空名称。"
  undated: "{column} 有 {rows}没有日期，例如 {key} 为 {example} 的一行。这些行不计入任何期间。"
  date_form: "{column} 有 {rows}的写法与 {form} 不同，例如“{example}”，无法确定所属期间。请统一日期的写法。"
  not_number: "{column} 有 {rows}是不能当作数字的文本，例如“{example}”。请改存为纯数字。"
  blank_missing: "{column} 有 {rows}是空文本，例如 {key} 为 {example} 的一行，已按缺失值处理。"
  blank: "{column} 有 {rows}是空文本，例如 {key} 为 {example} 的一行，查询会把它当作 0 或最大值。请改存为空值。"
  not_flag: "{column} 按“是／否”读取，但有 {rows}不是 0 或 1，例如“{example}”。请写明要统计的取值。"
  spelling: "{column} 有 {rows}把“{value}”写成了别的样子，例如“{example}”，查询不会把它们当作同一个值。请统一数据中的写法。"
  near_spelling: "{column} 有 {rows}的值与“{value}”很像，例如“{example}”，查询不会把它们当作同一个值。如果是同一个值，请统一数据中的写法。"
  gone: "{column} 中没有任何一行是“{value}”。如果这个值改了名，请改用新名称。"
  split: "{column} 有 {rows}的同一个值写法不一，例如“{value}”和“{example}”，它们被当作不同的值。"
  unchecked: "未能检查 {table} 中的数据。{cause}"
  moved: 读取期间数据一直在变化，各数字可能不是同一时刻的。
  taken: 以上数字依据 {time} 的数据。
