# Model-written sentences, each true of its case's rows. The checker was built against
# `development`; `held_out` was written afterwards.
corruptions:
  en:
    direction: [[rose, fell], [grew, declined], [increase, decrease], [gained, lost], [climbed, dropped], [higher, lower],
      [upward, downward], [ahead of, behind], [above, below], [growth, decline]]
    rank: [[highest, lowest], [largest, smallest], [top, bottom], [first, last], [second, third], [best, weakest], [most, least]]
    strangers: [Garden, the new product line, Portugal]
    causes: [", thanks to a new product line", " because of the summer campaign", ", reflecting higher prices",
      " as demand recovered", " on the back of promotions", ", driven by online orders", " following the relaunch"]
  zh:
    direction: [[增长, 下降], [增加, 减少], [上升, 下滑], [高于, 低于]]
    rank: [[最高, 最低], [最多, 最少], [第一, 第三], [居首, 垫底]]
    strangers: [海外, 新产品线]
    causes: [，主要得益于新产品线, ，这是促销活动的结果, ，受季节因素影响, ，说明需求旺盛]
cases:
  - wording: revenue by category
    locale: en_US
    currency: USD
    columns: [category, revenue, previous_revenue]
    rows: [[Coffee, 48210.5, 36100], [Tea, 21340, 23900], [Mugs, 12875.25, 10400], [Filters, 7020, 6200], [Syrups, 3115.75, 1775]]
    names: [Coffee, Tea, Mugs, Filters, Syrups]
    development:
      - Total revenue rose 18.1% to $92,561.50.
      - Revenue grew by 18%, from $78,375 to $92,561.50.
      - Coffee was the top category, bringing in $48,210.50.
      - With $48,210.50, Coffee accounted for 52.1% of revenue.
      - Coffee alone made up more than half of the total.
      - Tea came second with $21,340, ahead of Mugs at $12,875.25.
      - Tea and Mugs brought in $21,340.00 and $12,875.25 respectively.
      - The smallest category was Syrups, at $3,115.75.
      - The three largest categories represented 89% of sales.
      - Coffee gained $12,110.50, whereas Tea lost $2,560.
      - Across 5 categories, revenue reached about $92,600.
      - Revenue was 18.1% higher than in the previous period.
      - Most of the increase came from Coffee, which added $12,110.50.
      - Coffee led with $48.2K, followed by Tea and Mugs.
    held_out:
      - Revenue for the period amounted to $92,561.50, an increase of 18.1%.
      - Sales climbed from $78,375.00 to $92,561.50.
      - Compared with the earlier period, revenue grew 18.1%.
      - Coffee generated the most revenue ($48,210.50), and Syrups the least ($3,115.75).
      - At $21,340, Tea was the second-largest category.
      - Mugs ranked third, contributing $12,875.25.
      - Coffee's share of the total was 52.1%.
      - Roughly 52% of all revenue came from Coffee.
      - Together, Coffee, Tea and Mugs made up 89% of the total.
      - Tea declined by $2,560.00.
      - The biggest increase was in Coffee, at $12,110.50.
      - Syrups finished at the bottom of the list with $3,115.75.
      - The five categories produced a combined $92,561.50.
      - Coffee was ahead of Tea, which earned $21,340.
      - Revenue was just over $92,000, up from $78,375.
      - Coffee took first place on $48,210.50; Tea followed with $21,340.
  - wording: orders by month
    locale: en_US
    columns: [month, orders]
    rows: [[2024-01, 410], [2024-02, 352], [2024-03, 498], [2024-04, 560], [2024-05, 731], [2024-06, 645]]
    names: [January, February, March, May, June]
    development:
      - Orders rose from 410 in January to 645 in June.
      - Between January and June, orders grew 57.3%.
      - May was the best month, with 731 orders.
      - Orders peaked at 731 in May 2024.
      - The lowest point came in February, at 352.
      - In all, 3,196 orders were recorded over six months.
      - The general trend was upward.
      - February saw 352 orders, while May saw 731.
    held_out:
      - The period opened with 410 orders in January and closed with 645 in June.
      - June's 645 orders were 57.3% above January.
      - Orders were at their highest in May (731) and their lowest in February (352).
      - A total of 3,196 orders came in across the 6 months.
      - February was the weakest month, with just 352 orders.
      - Order volume climbed 57.3% from January to June.
      - May recorded the most orders, 731.
      - Orders trended upward over the period.
  - wording: average rating by store
    locale: en_GB
    columns: [store, average_rating]
    rows: [[Leeds, 4.62], [York, 4.15], [Bath, 3.71], [Hull, 3.24], [Derby, 2.48]]
    names: [Leeds, York, Bath, Hull, Derby]
    development:
      - Leeds had the highest average rating, 4.62.
      - Derby ranked last at 2.48.
      - Ratings ranged from 2.48 to 4.62.
      - York (4.15) and Bath (3.71) came next.
      - Bath took third place with 3.71.
    held_out:
      - With an average rating of 4.62, Leeds came first.
      - The lowest rating, 2.48, belonged to Derby.
      - York was second on 4.15.
      - Leeds scored 4.62 and York 4.15.
      - Across the five stores, ratings were between 2.48 and 4.62.
      - Bath, at 3.71, ranked below York.
  - wording: profit
    locale: en_US
    currency: EUR
    columns: [profit, previous_profit]
    rows: [[1240000, 1655000]]
    names: []
    development:
      - Profit fell 25.1% to €1,240,000.
      - Profit was €1.24 million, against €1,655,000 in the prior period.
      - At €1,240,000, profit was 25% lower than before.
      - The period saw a 25.1% decline in profit.
    held_out:
      - Profit dropped by €415,000 to €1,240,000.
      - From €1,655,000 in the earlier period, profit fell to €1,240,000.
      - Profit stood at €1,240,000, a decrease of 25.1%.
      - Profit declined by about a quarter.
  - wording: 各地区销售额
    locale: zh_CN
    currency: CNY
    columns: [地区, 销售额, 上期销售额]
    rows: [[华东, 520000, 610000], [华南, 310000, 285000], [华北, 180000, 230000], [西南, 95000, 99000], [东北, 42000, 51000]]
    names: [华东, 华南, 华北, 西南, 东北]
    development:
      - 本期销售额共计114.7万元，较上期下降10%。
      - 华东以52万元位居第一，占比45.3%。
      - 华南和华北分别实现31万元和18万元。
      - 东北最低，仅为42,000元。
      - 前三名合计贡献了88.1%的销售额。
      - 华东减少90,000元，而华南增加25,000元。
      - 销售额从上期的127.5万元降至114.7万元。
      - 华南的销售额高于华北。
    held_out:
      - 5个地区共实现销售额1,147,000元，比上期减少10%。
      - 华东销售额最高，达52万元，占总额的45.3%。
      - 华南排名第二，销售额为31万元。
      - 销售额最低的是东北，为4.2万元。
      - 华东居首，其次为华南和华北。
      - 与上期相比，华南增加了2.5万元。
      - 华东减少最多，减少了9万元。
      - 华北的销售额为18万元，位列第三。
      - 上期销售额为127.5万元。
  - wording: 各月销量
    locale: zh_CN
    columns: [月份, 销量]
    rows: [[2024-01, 880], [2024-02, 940], [2024-03, 760], [2024-04, 615], [2024-05, 430], [2024-06, 505]]
    names: [1月, 2月, 3月, 5月, 6月]
    development:
      - 销量从1月的880下降到6月的505，降幅为42.6%。
      - 2月销量最高，达到940。
      - 最低点出现在5月，为430。
      - 6个月累计销量4,130。
      - 销量整体呈下降走势。
    held_out:
      - 1月销量为880，6月为505。
      - 销量在2月达到峰值940。
      - 5月销量最少，只有430。
      - 6月较1月下降42.6%。
      - 期间总销量为4,130。
