# The beginning of every prompt: it must not change from call to call.
instructions: >-
  Write one {dialect} SELECT query that answers the question. Reply with the SQL alone.
  If the tables do not hold what is asked for, reply {refusal} and name what is missing.
guidance: |-
  Use every note that comes with the question. Keep the query short. Never let one column stand in for another.
  The usual forms, on a made-up table t:
  Count: SELECT COUNT(*) FROM t WHERE t.day >= :period_start AND t.day < :period_end;
  Top 5: SELECT t.name, SUM(t.x) FROM t GROUP BY t.name ORDER BY 2 DESC LIMIT 5;
  Monthly: SELECT {month}, SUM(t.x) FROM t GROUP BY 1 ORDER BY 1;
  Share: SELECT 100.0 * SUM(CASE WHEN t.name = 'A' THEN t.x ELSE 0 END) / SUM(t.x) FROM t;
short_guidance: Use every note that comes with the question.
definitions: "Definitions:"
examples: "Approved answers to other questions:"
example: "Question: {question}\nSQL: {sql}"
notes: "Notes:"
question: "Question: {question}"
repair: "This query is wrong:\n{sql}\n{error}\nWrite it again, corrected."
dialects: {sqlite: SQLite, duckdb: DuckDB, postgres: PostgreSQL, mysql: MySQL, tsql: SQL Server}
# Notes for the shapes that the planner recognised.
monthly: Use the form Monthly.
share: Use the form Share.
winner: "If just the first is wanted: ORDER BY … LIMIT 1"
one_value: The answer is one row.
limit: "The answer is the first {limit}: ORDER BY … LIMIT {limit}"
# The first step: what one word means.
choosing: |-
  Say whether two terms are synonyms in a business report, or pick a synonym. Reply in JSON.
  headcount / staff count: {"synonyms": true}
  rent / salary: {"synonyms": false}
  shop / store (Rome, Oslo): {"synonyms": true}
  district / brand (Acme, Zeta): {"synonyms": false}
  year / month: {"synonyms": false}
  sofas / couches: {"synonyms": true}
  In "wages by site", wages / [rent; salary; none]: {"item": "salary"}
  In "fees by district", district / [brand; month; none]: {"item": "none"}
choice: 'In "{request}", {word} / [{listed}]:'
confirming: "{word} / {name}:"
none: none
# The second step: the request as SQL over `metrics`.
over_metrics: |-
  Write the request as one SQL query on the table `metrics`, with only the names that are listed. There are no joins and no GROUP BY: a metric is worked out for the other columns selected. Reply with the SQL alone, or with {refusal} if the names cannot express all of the request.
metrics_forms: |-
  Examples, with made-up names:
  fees by shop in 2021: SELECT shop, fees FROM metrics WHERE year = 2021;
  the 3 shops with most visits: SELECT shop, visits FROM metrics ORDER BY visits DESC LIMIT 3;
  fees beside a year earlier: SELECT fees, last_year(fees) FROM metrics;
  gain in fees on the period before: SELECT fees - previous(fees) FROM metrics;
  percent of fees from Rome: SELECT 100 * fees FILTER (WHERE shop = 'Rome') / fees FROM metrics;
  shops with fees over 50: SELECT shop, fees FROM metrics HAVING fees > 50;
  typical month's fees: SELECT AVG(fees) FROM (SELECT month, fees FROM metrics);
names: "Names: {names}"
rows: "Use: WHERE {rows}"
parameter: "Write :{name} as it is"
request: "Request: {request}\nSQL:"
