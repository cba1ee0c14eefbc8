# Words found in people's spreadsheets. Each entry is a regular expression, matched in any case.
total: '(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:summe)?|insgesamt|totale|totaal|[合总總小共]\s*[计計]|[汇匯][总總]'
# Any label that a total may have. Its row must still add up. DuckDB reads this one too.
total_label: '\s*(?:(?:{total})(?:[\s:：(（,-].*)?|.{1,40}[\s(（-](?:{total})[)）:：]?|.{0,40}[合小总總][计計].{0,12}|(?:average|mean|平均[值数]?|count|(?:opening|closing|beginning|ending) balance|(?:balance )?(?:brought|carried) forward|期[初末]余额)\s?[:：]?)\s*'
# The name of a whole, among its parts.
whole: '\s*(?:all(?: \w+){0,2}|overall|both sexes|全[国省市区县部]|所有\w*)\s*'
average: '\b(?:average|mean)\b|平均'
count: '^count\b'
# Under a table, a line with a figure and such a word sums the table up.
summary: '\b(?:(?:sub)?totals?|sum|count|average|mean|balance|forward|number of|records|saldo|summe)\b|[合小总總共][计計]|余额|笔数|平均'
# Unlike "Total", these are nobody's name, so their rows need not add up to be left out.
surely_total: '(?:grand |sub-? ?)totals?|[合总總小]\s*[计計]'
# A line under a table that is not a row of it.
note: '```|\(?\d+ rows?\b|(?:source|notes?|generated|exported|printed)\b|(?:备注|注|说明|数据来源|制表人?|填表人?|审核人?|导出\w{0,4})[:：]|[*†]|[(\[]\w{1,2}[)\]] |©|共\s?\d+|-{3}|\d{1,2}[.)、 ]\D|(?:\S+ ){3,}\S+\.$|.*。$|end of (?:report|statement|file)'
page: 'page \d+(?: ?(?:of|/) ?\d+)?|第\s?\d+\s?页.{0,9}'
# The label of a line under the header that describes the columns.
detail: '(?:units?|units? of \w+|codes?|series \w+|frequency|source|description|(?:\w+ )?notes?|单位|计量单位|代码)[:：]?'
column_letter: '\(?[a-d]\)?|[甲乙丙丁]|栏\s*[次目]'
period: '(?:19|20)\d\d(?:[-/](?:\d\d|20\d\d)|[- ]?[QHM]\d\d?|[- ](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|年(?:\d\d?月份?)?)|(?:[QH]\d|FY|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})[- /]?(?:19|20)?\d\d'
time_name: '\b(?:date|day|month|quarter|year|period|time|datum)\b|日期|时间|月份|年份|期间'
currency: '[A-Z]{0,2}[$€£¥₹₩₽₺₫฿]|USD|EUR|GBP|CNY|RMB|JPY|CHF|CAD|AUD|HKD|INR|SEK|NOK|DKK|PLN|BRL|MXN|SGD'
# Not m, k or b, which may mean millions, thousands and billions.
unit: '%|元|美元|kr|zł|kč|kg|mg|g|lbs?|oz|km|cm|mm|ml|kwh|pcs|units?|ms|min|hrs?|°[cf]|件|个|台|人|次|公斤|吨'
scales: {万: 10000, 萬: 10000, 亿: 100000000, 億: 100000000}
# In a column of such a name, 45306 and 20240115 are days.
date_column: '(?:^|[^a-z])(?:date|datetime|timestamp|datum|day)$|^date[ _](?!key|id)|(?-i:[a-z]Date)$|[ _](?:at|on)$|日期|时间$'
default_sheet: '(?:sheet|tabelle|feuil|hoja|foglio|planilha|blad|工作表|лист)\s?\d*'
