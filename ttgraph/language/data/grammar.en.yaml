# The English words that are read as grammar, in lower case. A key is a tag, then its arguments
# after colons. Commas separate its phrases, and a phrase may have several tags. A noun's plural
# needs no entry. No word here may narrow a request by itself: "cancelled" or "net" must come from
# the data.

# In any request.
request:
  # Words that add nothing, or little.
  filler: >-
    currently, at present, at the moment, right now, yet, 've, 'll, 'd, still, all together, a, an,
    please, me, us, we, our, ours, i, my, you, your, can you, could you, would you, i want, i need,
    i would like, i'd like, let me, want to know, to know, to see, do, does, did, there, also, just,
    as well, too, in total, altogether, in all, corresponding, correspondingly, respective,
    respectively, actually, single, individual, in the database, in the data, in the system,
    in the table, on record, in the record, on file, been, be, being, so, then, already, given,
    specific, specifically, particular, certain, inclusive, included, can, will, would, exactly how,
    pls, plz, anyone, anybody, taken together, in question, at all, in our database, in our system,
    in our record, everywhere, once, thanks, thank you, alone, can i have, can i get, can i see,
    could i have, could i get, could i see, have we got, going, now
  all: all, all of, all of the, whole, entire, whole of, full
  overall: overall
  overall:firm: >-
    company wide, companywide, group wide, worldwide, globally, whole company, whole business,
    network wide, system wide, systemwide, chain wide, firm wide, nationwide, nationally,
    whole network, entire network, whole system, entire system, whole chain, whole group,
    whole firm, entire company, entire business, whole organisation, whole organization,
    entire organization, across the group, across the company, across the business, across the firm,
    across the network, across the chain, across the portfolio, across the fleet, across the estate,
    across the college, across the organisation, across the organization, across the whole network,
    across the whole portfolio, across the whole business, across the whole group
  actual: actual, actuals
  soft: >-
    catalogue, catalog, row, money, record, entry, item, figure, value, data, member, people,
    person, one, thing, something, anything, kind, type, level, size, number, amount, volume,
    worth, company, business, store, shop, current, now, today's, info, summary, overview, group,
    chain, firm, organization, organisation, result, scorecard, league table
  the: the
  # Asking.
  ask: >-
    how were, how was, how are, how is, how about, keep, keep only, i need to know, break out,
    how did, how does, how has, how do, how have, show how, show me how, where did, what, what's,
    show, show me, give, give me, tell me, find, find out, get, return, display, compute,
    calculate, provide, retrieve, report, identify, fetch, see, select, output, count up,
    determine, look up, pull, pull up, check, how big, how large, how high
  list: list, list of, list out, listing of, name the
  which: which
  who: who, whom
  when: when, on what day, on which day, what time
  why: >-
    why, how come, what caused, what drove, what explains, what is behind, reason for,
    explain the
  # Small words.
  that: that, where, in which, for which, of which, when, those who, those that, such that
  this: this, these, those
  its: its, their, his, her, his or her, them, they, it, he, she
  is: >-
    're, is, are, was, were, equal, equal to, equals to, is equal to, =, as, being of, exactly
  of: of, of all
  poss: >-
    's
  prep: >-
    in, at, on, from, to, for, within, across, among, amongst, during, into, under, through, via,
    throughout, over, about, out of, up, due to, because of, caused by
  have: w/, with, has, have, had, having, whose, have got
  with: >-
    next to, alongside, beside, along with, together with, as well as, showing, including their,
    and also
  and: >-
    and, &, but, while
  or: or
  comma: >-
    (, ), :, ;, -, /, –, —
  stop: >-
    ., ?, !
  both: both
  either: either, any of
  some: any, some, at least one, one or more, at least once
  not: >-
    leave out, nobody, no one, not counting, not including, ignoring, leaving out, not, never,
    n't, cannot, no longer, non, other than, except, except for, excluding, exclude, apart from,
    aside from, outside, outside of, besides, but not, neither, !=, <>, everyone but,
    everything but, all but, everywhere but, everyone except, everything except, all except,
    everywhere except, excl, excl., ex
  "no": no, without, zero, lacking, lack, none of, none, nothing
  missing: missing, null, empty, blank, unknown, not set, not recorded
  named: >-
    named, called, titled, entitled, known as, by the name, by the name of, described as,
    labelled, labeled, marked, marked as
  only: only
  # Verbs that only tie things together, and verbs of trade.
  verb: >-
    earn, earned, collect, collected, incur, incurred, need, needed, require, required, own,
    work with, deal with, run, operate, employ, handle, handled, process, post, pull in, pulled in,
    turn over, yield, yielded, produce, produced, paid out, pay out, rack up, register, experience,
    maintain, serve, served, conduct, conducted, carry out, carried out, give, given out, hit,
    charge, charged, develop, developed, evolve, evolved, perform, performed, look like, stand at,
    amount to, amounted to, total up to, add up to, came in, come in, log, carry, come to, came to,
    apply, applied, draw, drew, attract, attracted, leave, left, deliver, delivered, give away,
    gave away, given away, move, moved, land, landed, ran, send, trended, take out, took out,
    taken out, go out, went out, make, made, place, placed, generate, generated, issue, issued,
    listed, recorded, exist, come, came, bring, brought, bring in, brought in, get, got, receive,
    received, take, took, taken, raise, raised, account for, accounted for, contribute, contributed,
    achieve, achieved, reach, reached, see, saw, done, stored, offer, offered, go, went, happen,
    happened, occur, occurred, take place, took place, held, gave, processed, doing, performing,
    tracking, fare, fared, carried, sit, stack up, take us, stand
  rel: >-
    paid in, charged on, charged to, charged for, paid for, held by, owned by, operate, operating,
    advise, advised, direct, host, publish, perform, create, build, treat, cover, support, belong,
    located, based, situated, live, lived, living, reside, residing, work, worked, working,
    employed, assigned, associated, related, linked, involved, involve, involving, attend,
    attended, attending, taking, teach, taught, teaching, write, wrote, written, authored,
    produce, produced, own, owned, manage, managed, handle, handled, serve, served, supported,
    covered, use, used, using, play, played, playing, appear, appeared, appearing, enrolled,
    registered, participate, participated, participating, provide, provided, supplied, supply,
    directed, hosted, published, created, built, designed, performed, operated, run, affiliated,
    headquartered, coming, come from, found, stay, stayed, staying, study, studied, studying,
    hold, holding, carry, carried, feature, featuring, correspond, responsible for, in charge of,
    look after, looked after, billed to, shipped to, sent to, delivered to, paid by, paid with,
    paid via, pay by, pay with, submitted, posted, filed, part of, member of, belonging,
    receiving, making, offering, represent, represented, released by, treated, seen, booked by,
    sourced
  # Verbs that add nothing to a sum of money, and pick some of any other things.
  paying: pay, paid, book, booked, bill, billed, write, wrote, spend, spent
  trade: >-
    buy, bought, buying, purchase, purchased, purchasing, sell, sold, selling, ordered,
    make a sale, made a sale, make a purchase, made a purchase
  takings: >-
    make, made, earn, earned, take in, took in, bring in, brought in, sell, sold, come in,
    came in, pay us, paid us, spend with us, spent with us, grossed, pull in, pulled in
  owing: owe, owed, owing, owe us
  spend: amount spent, spend, spent, spending
  worth: worth, size, total amount, amount, value, figure
  worth:price: charge, cost, fee
  boss: >-
    report to, reporting to, report directly to, direct report of, managed by, supervised by
  beyond: >-
    we buy, we bought, we purchase, we purchased, not only, at least a, more than any, than any,
    than all, at a time, in a row, not just, not merely
  # Measures.
  sum: >-
    total, sum, sum of, summed, combined, together, added together, put together, added up,
    aggregate, grand total, add up, total up
  avg: average, avg, mean, on average, averaged
  median: median
  percentile: percentile
  count: >-
    frequency, counted, number of, count, count of, no of, no. of, #, # of, count the number of,
    headcount, head count
  many: how many
  much: how much
  how_long: how long, how quickly, how fast
  how_full: how full
  piece: time
  distinct: distinct, different, unique, various, separate
  per: per
  ratio: ratio, ratio of
  divided: divided by, ÷
  minus: minus, less, net of
  plus: plus
  times: >-
    times, multiplied by, x, ×, *
  money: >-
    $, €, £, ¥, dollar, pound, euro, usd, eur, yuan, rmb
  aged: year old, year of age
  # Groups.
  by: >-
    by, broken down by, break down by, breakdown by, split by, grouped by, group by, according to,
    in terms of, based on, measured by
  # As in "break the sales down by".
  breaking: break
  broken: down by
  each: each, every, for each, for every, in each, of each, for different, within each
  apart: respectively, separately, side by side, one row each
  spread: distribution, breakdown, break down, split, mix, broken down, composition
  grain:day: day
  grain:week: week
  grain:month: month
  grain:quarter: quarter
  grain:year: year, full year
  every:day: daily, day by day
  every:week: weekly, week by week
  every:month: monthly, month by month
  every:quarter: quarterly, quarter by quarter
  every:year: yearly, annual, annually, year by year
  cycle:weekday: weekday, day of the week, day of week
  cycle:hour: hour, hour of the day, hour of day, time of day
  cycle:month: month of the year, month of year
  days:weekend: weekend, at weekend, at the weekend
  days:weekdays: on weekday
  days:Monday: monday
  days:Tuesday: tuesday
  days:Wednesday: wednesday
  days:Thursday: thursday
  days:Friday: friday
  days:Saturday: saturday
  days:Sunday: sunday
  trend: trend, over time, evolution
  totals: >-
    with total, with a total, with subtotal, with a grand total, with grand total,
    with a total row, with total row, and a total row, and total row, including total,
    with row and column total, with subtotal and a grand total
  others: >-
    with other, and other, plus other, and the rest, with the rest, and all other,
    with the rest as other, and the rest as other, and everything else
  cohort: cohort
  # Orders and rankings.
  sort: >-
    sort, sorted, order by, ordered by, sorted by, sort by, rank, ranked, ranking, ranked by,
    rank by, in order, in order of, in the order of, order them by, sort them by, sort them,
    order them, order the result by, sort the result by, sort the list by, order the, ordered,
    arranged by, arrange
  asc: >-
    ascending, ascending order, asc, increasing, increasing order, ascendingly, lowest first,
    smallest first, from low to high, low to high, lowest to highest, from lowest to highest,
    from the lowest to the highest, from small to large, from smallest to largest,
    from least to most, from least to greatest, earliest first
  asc:text: >-
    alphabetical, alphabetical order, alphabetically, alphabetic order, lexicographical order,
    lexicographic order, a to z, ascending alphabetical order
  desc:text: >-
    reverse alphabetical order, descending alphabetical order, reversed alphabetical order,
    reverse alphabetically, reverse lexicographical order, z to a
  desc: >-
    descending, descending order, desc, decreasing, decreasing order, descendingly, highest first,
    best first, largest first, biggest first, most first, from high to low, high to low,
    highest to lowest, from highest to lowest, from the highest to the lowest,
    from large to small, from largest to smallest, largest to smallest, from most to least,
    most to least, from greatest to least, latest first
  max: >-
    strongest, best performing, top performing, highest, largest, biggest, greatest, maximum, max,
    maximal, peak, best, leading
  max:many: most, the most
  max:common: >-
    most common, most frequent, most popular, most frequently, most commonly, most often, busiest
  max:sales: >-
    best selling, bestselling, top selling, highest selling, biggest selling, best seller,
    sold best, sell best, sold the best
  max:takings: >-
    most valuable, most lucrative, highest grossing, top grossing, highest earning, top earning,
    highest spending, top spending, biggest spending
  max:age: oldest, eldest
  max:price: most expensive, priciest, costliest, dearest, highest priced
  max:length: longest
  max:height: tallest
  max:weight: heaviest
  max:speed: fastest
  max:pay: highest paid, best paid, top paid
  max:rating: highest rated, best rated, top rated
  max:date: latest, most recent, newest, most recently, last
  max:growth: fastest growing, most improved, grew fastest, grew the fastest, growing fastest
  max:takings:payers: biggest spender, top spender, highest spender, largest spender
  min: >-
    weakest, worst performing, lowest performing, lowest, smallest, minimum, min, minimal, worst
  min:many: least, fewest, the least
  min:common: >-
    least common, least frequent, least popular, rarest, least often, least frequently
  min:sales: worst selling, lowest selling, least selling, slowest selling
  min:age: youngest
  min:price: cheapest, least expensive, lowest priced
  min:length: shortest
  min:weight: lightest
  min:speed: slowest
  min:pay: lowest paid, worst paid
  min:rating: lowest rated, worst rated
  min:date: earliest, first
  min:growth: slowest growing, fastest declining, fastest shrinking
  # Of these, the best is the lowest where lower is better.
  merit: >-
    best, worst, strongest, weakest, best performing, top performing, worst performing,
    lowest performing
  furthest: furthest, farthest
  "comparative:>": more, higher, greater, larger, bigger
  "comparative:<": fewer, less, lower, smaller
  top: top
  top:first: the first
  bottom: bottom
  # Conditions.
  "cmp:>": >-
    topped, surpassed, surpassing, more than, greater than, higher than, larger than, bigger than,
    over, above, exceeding, exceed, exceeded, in excess of, beyond, >, beat, ahead of, up on
  "cmp:<": >-
    less than, fewer than, lower than, smaller than, under, below, <, behind, short of, missed,
    miss, fell short of, down on
  "cmp:>=": >-
    at least, no less than, not less than, no fewer than, greater than or equal to, >=, ≥,
    minimum of, met, meet
  "cmp:<=": >-
    at most, no more than, not more than, up to, less than or equal to, <=, ≤
  "cmp:>:age": older than
  "cmp:<:age": younger than
  "cmp:>:length": longer than
  "cmp:<:length": shorter than
  "cmp:>:height": taller than
  "cmp:>:weight": heavier than
  "cmp:<:weight": lighter than
  "cmp:>:price": >-
    cost more than, costing more than, cost over, costing over, more expensive than, pricier than
  "cmp:<:price": >-
    cost less than, costing less than, cost under, costing under, cheaper than,
    less expensive than
  "after:>=": >-
    or more, or higher, or above, or greater, or over, and above, and over, and up, or older, +
  "after:<=": or less, or fewer, or lower, or below, or under, and below, and under, or younger
  repeatedly: more than once, at least twice, twice or more, multiple time, repeatedly
  between: >-
    within the range, within the range of, between, range from, ranging from, in the range,
    in the range of
  "later:>": after, later than, past
  "later:<": before, earlier than, ahead of, prior to
  contains: contain, containing, include, including, contained, mention, mentioning, like
  starts: start with, starting with, begin with, beginning with
  ends: end with, ending with, ending in, end in
  letters: letter, word, substring, string, phrase, character, text
  loss: >-
    lost money, lose money, losing money, loss making, lossmaking, made a loss, make a loss,
    making a loss, at a loss, unprofitable
  stage:new: new, newly added, newly acquired, first time
  stage:returning: returning, existing
  stage:lapsed: lapsed, churned, lost
  stage:active: active, transacting, buying, purchasing, ordering, served
  first_time: for the first time
  # Shares, changes and targets.
  share: contribution, share, proportion, fraction, portion, market share
  share:percent: >-
    percentage, percent, %, pct, per cent
  rate: rate
  change: >-
    movement, change, changed, difference, delta, diff, δ, +/-, gap
  change:growth: growth
  change:percent: growth rate, rate of change, rate of growth
  change:direction: >-
    direction, up or down, rise or fall, increase or decrease, up/down, higher or lower,
    higher/lower, rose or fell, rose/fell, increased or decreased, increase/decrease,
    above or below, above/below, ahead or behind, ahead of or behind, over or under, more or less,
    grew or shrank, grew or fell
  change:up: >-
    increase, increased, rise, rose, risen, gain, gained, went up, go up, improve, improved,
    improvement, uplift, rising, increasing, improving, climbed, jumped
  change:down: >-
    decrease, decreased, drop, dropped, fall, fell, fallen, decline, declined, shrink, shrank,
    shrunk, went down, go down, reduction, declining, falling, decreasing, shrinking, dropping,
    slipped, dipped
  change:growth:up: grow, grew, grown, growing
  change:variance: variance, var, deviation
  change:amount: >-
    how much more, how much less, how many more, how many fewer, how much higher, how much lower,
    absolute change, absolute growth, amount of change, amount of the change
  change:variance:amount: how far off, how far from, how far short of, how far behind, how far ahead of
  absolute: >-
    absolute, in absolute term, absolute term, raw number, actual number, as amount, as number
  points: percentage point, point, pp, ppt, pt
  versus: >-
    versus, vs, vs., against, compare, compared, compared with, compared to, comparison,
    relative to, than, v, compared against, compare with, compare to, compare against,
    in comparison with, in comparison to, comparing, since
  shift:year: year on year, year over year, yoy, y/y, y o y
  shift:previous: period on period, period over period, sequential
  shift:previous:month: month on month, month over month, mom, m/m
  shift:previous:quarter: quarter on quarter, quarter over quarter, qoq, q/q
  shift:previous:week: week on week, week over week, wow
  earlier:year: >-
    same period last year, same period a year earlier, same period a year ago,
    same period of last year, same period the year before, same time last year,
    same period in the previous year, same period of the previous year, a year earlier,
    a year ago, a year before, year before, year earlier, ly, py, sply, year ago,
    this time last year, same period prior year, same period previous year,
    same period in the prior year, same point last year, one year earlier
  earlier:previous: previous period, prior period, last period, period before, preceding period
  earlier:previous:month: month before, a month earlier, month earlier
  earlier:previous:quarter: quarter before, a quarter earlier
  earlier:year:month: >-
    same month last year, same month a year earlier, same month a year ago,
    same month of last year, same month prior year, same month in the previous year
  earlier:year:quarter: >-
    same quarter last year, same quarter a year earlier, same quarter a year ago,
    same quarter of last year, same quarter prior year, same quarter in the previous year
  earlier:year:week: same week last year
  earlier:previous:week: week before, a week earlier
  target: budget, budgeted, target, targeted, plan, planned, goal, quota
  attainment: attainment, achievement, attainment rate, achievement rate
  attainment:verb: attained, achieved
  running: cumulative, cumulatively, running total, running total of, running sum, accumulated
  moving: moving average, rolling average, trailing average
  churn: churn rate, churn
  churn:staff: attrition rate, attrition
  retention: retention, retention rate
  retention:net: >-
    net revenue retention, net retention, net dollar retention, net retention rate, nrr
  # Time.
  now: the period, this period, reporting period, report period, current period, that period
  now:month: the month
  now:quarter: the quarter
  now:year: the year
  ever: >-
    all year, across all year, all time, of all time, lifetime, to date, so far, in history,
    since the beginning, ever, any year, in any year, any time, at any time
  overdue: past due, overdue, past its due date, past their due date, past the due date
  closing: closing, ending, end of period, period end, at the close
  closing:month: month end, end of month, end of the month
  closing:quarter: quarter end, end of quarter, end of the quarter
  closing:year: year end, end of year, end of the year
  opening: opening, beginning, starting, start of the period, beginning of the period
  opening:month: start of the month, beginning of the month
  opening:quarter: start of the quarter, beginning of the quarter
  opening:year: start of the year, beginning of the year
  end: end of, close of
  start_of: start of, beginning of
  # What to show.
  everything: >-
    all information, all info, all detail, all the information, all the detail, all data,
    all column, everything, full detail, detail, information
  kind:table: in a table, table, as a table, tabulate
  prior: prior, previous, last
  whole_year: annual, full year, yearly, whole year, fy, the full year, the year
  starters: hire, new hire, joiner, new joiner, starter, new starter, new employee, new staff
  leavers: >-
    leaver, departure, termination, exit, employee who left, staff who left, people who left,
    people left, staff left
  lasting: length, duration, tenure, length of service
  reached: >-
    hit, reached, achieved, made, is on, are on, was on, were on, are we on, were we on

# Also in a placeholder, a table's labels and the text around them.
template:
  bare: >-
    value, figure, amount, number, result, val, x, n, metric, measure, kpi, data, indicator, item,
    rate, score, headline, key, stat, statistic, current, score card, the same, same
  bare:name: name
  filler: for the same period, for the same month, for those month, for that period
  total: total, subtotal, grand total, combined, together
  rest: >-
    other, all other, rest, the rest, rest of, rest of the world, elsewhere, remaining, remainder,
    everyone else
  overall: altogether, in all, across all, across the board, as a whole
  overall:firm: the company as a whole
  pointer:there: there
  pointer:former: the former
  change:direction: trend

# Also in the sentences and headings around a placeholder.
prose:
  aside: >-
    despite, although, though, unlike, thanks to, led by, driven by, helped by, hurt by,
    boosted by, held back by, because, because of, due to, owing to, including, such as, like,
    ahead of, behind, after, mostly, mainly, especially, notably, even, overtaking, overtook,
    beating, not just, not only, not merely
  turn: >-
    but, while, whereas, however, meanwhile, and we, and our, and total, and the company,
    followed by
  within: >-
    where, whose, in which, within it, of which, of whom, of these, of those, of that, thereof,
    o/w
  out_of: >-
    out of, out of a total of, of a total of, of a total, of the total, against a total of,
    against a total
  plain: >-
    remain, remained, still, about, around, roughly, nearly, almost, some, just, only, stood,
    stand, stands at, totalled, totaled, totalling, totaling, ended, closed, finished, added,
    amounting, so far, alone, alone accounted for, strong, record, solid, healthy, good, weak,
    modest, reported, consolidated, net, gross, underlying, headline, top line, billed,
    recognised, recognized, today, here, thus, hence, the service, the team, the business
  # A number follows these.
  numbering: >-
    there were, there are, account for, accounted for, numbered, a further, a total of, another
  title: >-
    summary, executive summary, overview, highlight, outlook, review, report, result, performance,
    focus, spotlight, detail, deep dive, analysis, update, note, introduction, conclusion,
    appendix, background, key figure, headline, at a glance, general, monthly, quarterly, weekly,
    annual, business, operation, trading, pack, commentary, section, finance, marketing, support,
    management, procurement, treasury, hr, people, membership, fundraising, service, quality,
    distribution, demand, delivery, billing, cash, staffing, compliance, risk, technology
  serving: >-
    serve, served, serving, treated, welcomed, sold to, traded with, ordered, bought, purchased,
    shopped, placed an order, placed order, made a purchase, active, visited, stayed, attended,
    booked, rented, hosted, were treated, were seen, were served
  change:up: up
  change:down: down
  opening: began, started, opened, entered, brought forward
  overall:firm: >-
    company average, group average, network average, chain average, national average,
    for the company, for the group
  spell: >-
    mid month, midmonth, early in, late in, fortnight, overnight, morning, afternoon, evening,
    first half of the month, second half of the month
  ever: >-
    on record, on our books, on the books, on file, historically, in our history,
    since inception

# Also in a message that follows an answer.
reply:
  cue: >-
    ok, okay, great, good, now, actually, sorry, i meant, i mean, let's, let's see, try, use,
    look at, look like, figure, number, result, view, version, directly, express, expressed,
    convert, turn, if, down, put, no wait, wait, going by, roll, roll up, cut, trim, reduce, shorten, expand, extend, zoom,
    zoom in, narrow, narrow down, limit, restrict, filter, focus, way, thing, break, broken,
    roll it up to, roll up to, roll that up to, roll them up to, anything, hmm, hm, well, right,
    alright, cool, fine, so, i wanted
  # These take something out if "out" follows it.
  parted: take, leave, strip, cut, filter
  out: out
  cue:loose: what about, how about, and what about, what if
  cue:only: just, only, alone
  cue:tie: >-
    same, the same, same thing, the same for, same for, same question, the same way, likewise,
    this time, make it, make that, redo
  cue:again: again, repeat, once more
  cue:instead: >-
    instead, switch to, switch, change to, change it to, change that to, swap to, wrong,
    my mistake, oops, correction, scratch that
  cue:add: >-
    add, add in, include, also, too, as well, alongside, further, subdivide, bring in, bring back,
    put back
  cue:drill: drill into, drill down, drill down into, drill
  cue:back: >-
    back to, go back to, going back to, coming back to, return to, returning to, back on,
    from before, from earlier
  cue:first: >-
    the first question, my first question, the original question, the original,
    my original question, the start, the beginning
  cue:all_rows: >-
    all of them, show all, show them all, show everything, the full list, the whole list,
    full list
  cue:one_total: >-
    as one total, one total, in total, the total, overall total, grand total, altogether,
    all together, added up, sum them, add them up
  cue:reverse: >-
    reverse, reversed, reverse the order, the other way, other way round, other way around, flip
  cue:worth: worth
  cue:listing: >-
    list them, name them, show them, list those, which one, who are they, what are they,
    which are they, their name
  cue:both: both, the two, both together
  cue:others: >-
    the rest, the rest of the world, everyone else, everywhere else, the other, all the other,
    elsewhere
  cue:everyone: everyone, everybody, everywhere, everything
  cue:beside: for comparison, to compare, next to, side by side
  cue:same_period: >-
    that year, that month, that quarter, that week, that period, the same year, the same month,
    the same quarter, the same period, same month, same quarter, same period
  cue:standing: do we have, are there, on file
  cue:out_of: out of how many, out of what total
  cue:pair: compare the two, compare them, compare both
  cue:undo: undo, undo that, put it back, go back, revert, as before
  asc:text: by name
  max: higher, bigger, larger, better, more
  min: lower, smaller, worse, fewer
  rather: instead of, rather than, in place of
  swap: swap, replace, change, switch
  drop: >-
    drop, remove, ignore, forget, forget about, lose, clear, take out, take off, get rid of,
    regardless of, not by, don't split by, never mind, nevermind, skip
  part:conditions: filter, condition, restriction, constraint
  part:groups: breakdown, grouping, split
  part:period: date, period, time
  part:limit: limit, cap, cutoff
  pointer:many: >-
    them, their, those, these, they, of them, of those, of these, each of them, each of those,
    each one, the ones
  pointer:one: it, its, his, her, him, he, she
  pointer:that: that, this, of that, that's
  row:0: the top one, the winner, the leader
  row:1: runner up, the runner up
  row:-1: the last one, the bottom one
  one: one, row, place, entry
  step:-1:year: >-
    the year before, year before that, the previous year, previous year, the prior year,
    prior year, a year earlier
  step:-1:quarter: >-
    the quarter before, quarter before that, the previous quarter, previous quarter,
    prior quarter
  step:-1:month: >-
    the month before, month before that, the previous month, previous month, prior month
  step:-1:week: the week before, the previous week, previous week
  step:-1:day: the day before, the previous day
  step:1:year: the year after, the following year, the next year, next year, a year later
  step:1:quarter: the quarter after, the following quarter, the next quarter, next quarter
  step:1:month: the month after, the following month, the next month, next month
  step:1:week: the week after, the following week, next week
  step:1:day: the day after, the following day, the next day
  widen:year: the whole year, the full year, whole year, full year, the entire year
  widen:quarter: the whole quarter, the full quarter, whole quarter

# Also in a question about a cause.
why:
  why: explain, reason, cause, driver, so much, so sharply, sharply, suddenly, happened to, happen to
  change:up: >-
    up, high, so high, higher, better, jump, jumped, spike, spiked, surge, surged, soar, soared,
    more
  change:down: >-
    down, low, so low, lower, worse, weak, so weak, dip, dipped, slump, slumped, plunge, plunged,
    slip, slipped, shortfall, fewer, less
  pointer:that: it, that, this, they
