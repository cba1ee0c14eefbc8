# Words found in people's spreadsheets. Each entry is a regular expression, matched in any case.
total: '(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:summe)?|[合总總小共]\s*[计計]|[汇匯][总總]'
# Unlike "Total", these are nobody's name, so their rows need not add up to be left out.
surely_total: '(?:grand |sub-? ?)totals?|[合总總小]\s*[计計]'
# A line under a table that is not a row of it.
note: '```|\(?\d+ rows?\b|(?:source|notes?|generated|exported|printed)\b|(?:备注|注|说明|数据来源|制表人?)[:：]'
currency: '[A-Z]{0,2}[$€£¥₹₩₽₺₫฿]|USD|EUR|GBP|CNY|RMB|JPY|CHF|CAD|AUD|HKD|INR|SEK|NOK|DKK|PLN|BRL|MXN|SGD'
# Not m, k or b, which may mean millions, thousands and billions.
unit: '%|元|美元|kr|zł|kč|kg|mg|g|lbs?|oz|km|cm|mm|ml|kwh|pcs|units?|ms|min|hrs?|°[cf]|件|个|台|人|次|公斤|吨'
scales: {万: 10000, 萬: 10000, 亿: 100000000, 億: 100000000}
# In a column of such a name, 45306 and 20240115 are days.
date_column: '(?:^|[^a-z])(?:date|datetime|timestamp|datum|day)$|^date[ _](?!key|id)|(?-i:[a-z]Date)$|[ _](?:at|on)$|日期|时间$'
default_sheet: '(?:sheet|tabelle|feuil|hoja|foglio|planilha|blad|工作表|лист)\s?\d*'
