# What the reader says when words get no plan: the cause, then the fix. {} stands for a part.
list: ", "
quoted: '"{}"'
too_long: It is over {} characters long. Ask one thing at a time.
unplaced: >-
  Nothing in the data or the definitions matches {}. Reword it, or add it to the definitions as a
  metric, a dimension, a filter or an alias.
stray: It is not clear what {} applies to. Reword it more simply.
several_readings: >-
  It can be read in several ways. Name the table or the column, or add a dimension to the
  definitions.
which_way: >-
  Two keys join these tables in two ways: {} and {}. Choose one, or list it under relationships in
  the definitions.
by_way: " (joined by {})"
tied: The last place is tied at {1} with {0} more. Show them all, or cut the list by name?

# Figures.
no_measure: It does not say what to measure. Name a metric or a column.
no_basis: It does not say what to rank by. Add "by" and a measure.
no_ranking: Only a ranking has others. Write "top 5", a thing, "by" and a measure.
no_target: This measure has no one target. Define a metric with target_of, or name the one you mean.
no_balance: >-
  Only a balance has a value at the start or the end of a period. Define the metric with snapshot or
  active, or ask for the period's total.
no_whole: This measure does not add up, so nothing has a share of it.
no_running: This measure does not add up over time, so it has no running total. Ask for year to date.
no_buckets: It does not say what the total runs over. Add "by month", or write "year to date".
not_a_rate: Only a percentage changes by points. Ask for the change in percent, or as an amount.
wrong_grain: The period is not one {0}. Name a {0}, or ask by {0}.
base_by_bucket: That comparison cannot be made bucket by bucket. Ask for it year on year.
whose_share: Nothing says whose share it is. Name the part.
over_what: It is not clear what "{}" is taken over. Add "per order" or "per month".
why_when: A change needs a period. Name one, or give --period.
why_of_one: Ask why one measure changed, as in "why did revenue fall in May?".
which_year: >-
  It is not clear which year's target is meant. Name the period, with no breakdown by time.
left_out: >-
  The definitions leave "{}" out of this measure. Define a metric that has those rows, or write
  SQL.
nothing_to_rank: >-
  It does not say what to rank. Write "top 5", a thing, "by" and a measure.
against_itself: >-
  It would compare a figure with itself. Name the two periods.
several_figures: >-
  It names several figures where the text has room for one. Give each its own placeholder.
does_not_carry: >-
  The last question was about "{}", which this measure is not recorded by. Ask the whole question.
not_in_the_figure: >-
  The text says "{}", and the placeholder does not. Say in the placeholder what it covers.
new_or_all: >-
  "{}" may be those who joined in the period, or all of them. Write "new", or "total".
which_years: >-
  {} may be the one just after the period, or the one nearly a year before. Add its year.
one_to_rank: >-
  "{0}" would rank the report's own period alone. Add a longer one, such as "of all time".

# The audit.
left_over: The query does not take account of "{}". Reword it, or write the query in SQL.
not_asked: The query is limited to "{}", which the request does not name.
unreadable_date: >-
  {} does not hold dates in one known form, so the period cannot be applied. Mend its values, or
  write "all time".
summed_balance: >-
  "{}" looks like a balance, which does not add up over time. Define it as a metric with snapshot:
  last, or with plain SUM if its rows are movements.
not_a_percentage: >-
  The text has a % or "points" after it, and this figure is an amount. Ask for a share or a change,
  or remove the sign.
not_points: The text says points, and the placeholder asks for a change in percent. Keep one.
not_money: The text has "{}" beside it, and this figure is not money. Remove one or the other.
no_such_parameter: No dimension or column is named {}. Add it to the definitions.
which_column: The parameter {0} could be several columns. Define a dimension named {0}.

# Placeholders.
names_no_measure: '"{}" names no measure, and neither do the words around it. Name one in the placeholder.'
builds_on_sql: It builds on "{}" before it, which is a gap or raw SQL. Name the measure here.
nothing_pointed_at: Nothing before it says what "{}" is. Name it.
unknown_name: >-
  The text is about "{}", which the data do not define. Add it to the definitions, or say in the
  placeholder what it covers.
whose_figure: It is not clear how "{}" bears on this figure. Say in the placeholder what it covers.
several_periods: Its clause names several periods. Name the one that it is for in the placeholder.
which_period: It is not clear which period it goes with. Name that in the label or the placeholder.
against_what: >-
  Nothing says what the change is measured against. Add "year on year", "on the previous period" or
  "vs budget" to the placeholder.
against_a_value: The text compares it with "{}". Write that comparison in SQL over metrics.
unclear_label: >-
  The label "{}" is not clear from the data. Add it to the definitions, or write the request out in
  the placeholder.
unclear_total: It is not clear what "{}" covers. Write it out in the placeholder.
unclear_type: '"{}:" is not a type, and nothing in the data matches it. Remove it, or define it.'
two_measures: '"{}" and "{}" name different measures. Write the one that you mean in the placeholder.'
number_of: number of {}
not_a_number: >-
  The text has room for one number, and "{}" gives a list. Write "number of" before it, or "table:".
whose_name: It is not clear from "{}" what to name. Write that in the placeholder.
doubtful_heading: >-
  The heading "{}" may be a topic, or the stored value of that name. Add the value's kind to the
  heading, name the value in the placeholder, or add "| company-wide".
repeats: '"{}" would only repeat a figure before it. Say what it is.'
term_words: {against year: against a year earlier, against previous: against the period before,
  year before: a year earlier, previous before: the period before}
from_heading: "{}, from a heading"
from_sentence: "{}, from its sentence"
from_label: "{}, from its table"
from_type: "{}, from its type"

# Follow-ups.
in_doubt: This could go on from the last question, or stand alone.
unanswered: This builds on a question that was not answered. Ask the whole question.
no_plan: This builds on the last answer, which the planner did not make. Ask the whole question.
no_change: It is not clear what to change. Ask the whole question.
no_such_row: The last answer does not single that row out. Name it.
rows_not_kept: Not all of those rows were kept. Ask the whole question.
no_rows: The last answer has no rows to rank. Say which, as in "top 3 products".
not_one: The last question was not about one {}. Name the period.
periods_apart: The two periods do not adjoin. Ask to compare them, or ask for each.
nothing_to_drop: The last question has no such part to drop. Ask the whole question.
nothing_to_list: It is not clear what to list. Name it.
which_two: It is not clear which two are meant. Name them.
count_what: It is not clear what to count. Name it.

# How a meaning is offered.
a_way: join by {}
a_metric: the metric {}
a_dimension: the dimension {}
a_filter: the filter {}
a_table: the table {}
a_column: the column {}
a_value: "{1}, a value of {0}"
