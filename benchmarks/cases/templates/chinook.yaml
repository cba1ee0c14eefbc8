# Queries for the two templates that come with the Chinook evaluation data, as in shop.yaml.
period: 2024-Q3
periods: {now: [2024-07-01, 2024-10-01], last_year: [2023-07-01, 2023-10-01]}
lines: >-
  SELECT i.InvoiceDate AS day, i.InvoiceId AS invoice, i.CustomerId AS customer, i.BillingCountry AS country,
  g.Name AS genre, l.Quantity AS units, l.Quantity * l.UnitPrice AS amount
  FROM InvoiceLine l JOIN Invoice i USING (InvoiceId) JOIN Track USING (TrackId) JOIN Genre g USING (GenreId)
terms:
  R: SUM(amount)
  U: SUM(units)
  N: COUNT(DISTINCT invoice)
  TOP: (SELECT country FROM now GROUP BY 1 ORDER BY SUM(amount) DESC LIMIT 1)
templates:
  - file: quarter.md
    answers:
      - R FROM now
      - R FROM last_year
      - IIF((SELECT R FROM now) > R, 'up', 'down') FROM last_year
      - 100 * ((SELECT R FROM now) / R - 1) FROM last_year
      - N FROM now
      - COUNT(DISTINCT customer) FROM now
      - TOP
      - R FROM now WHERE country = TOP
      - 100 * R / (SELECT R FROM now) FROM now WHERE country = TOP
      - U FROM now WHERE genre = 'Rock'
      - R FROM now WHERE country = 'Canada'
      - U FROM now WHERE country = 'Canada'
      - R FROM now WHERE country = 'Brazil'
      - U FROM now WHERE country = 'Brazil'
      - R FROM now GROUP BY substr(day, 1, 7)
      - genre, R FROM now GROUP BY 1
  - file: quarter.zh.md
    answers:
      - N FROM now
      - N FROM last_year
      - R FROM now
      - IIF((SELECT R FROM now) > R, 'up', 'down') FROM last_year
      - 100 * ((SELECT R FROM now) / R - 1) FROM last_year
      - TOP
      - R FROM now WHERE country = TOP
      - 100 * R / (SELECT R FROM now) FROM now WHERE country = TOP
      - R FROM now GROUP BY substr(day, 1, 7)
      - genre, U FROM now GROUP BY 1
