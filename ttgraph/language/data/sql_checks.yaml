# Words by which a model's SQL is judged. Lower case, Simplified script.
# English words match with their usual endings, Chinese words wherever they stand.

# Words that may narrow, widen or move a period, so that code must not simply impose it.
time: >-
  day daily week weekly weekend weekday monday tuesday wednesday thursday friday saturday sunday
  month monthly quarter year yearly annual hour night morning afternoon evening season spring summer
  autumn fall winter holiday first last final early earlier earliest late later latest recent prior
  previous next past preceding following trailing rolling moving start begin end mid middle new
  ever never again consecutive streak cumulative ytd
  天 日 周 星期 旬 月 季 年 初 末 底 前 后 以来 首 最近 最早 最晚 新 连续 累计 滚动 假 春 夏 秋 冬 早上 上午 下午 晚上
comparison: >-
  grow growth grew rise rose increase decrease drop decline change differ difference exceed compare
  versus vs gain loss trend
  增 减 涨 跌 降 变化 相比 对比 差
counting: many number count
naming: name 名称 名字 姓名
percent: percent percentage pct 百分 率
negation: not no non never without except excluding exclude other outside 不 没 非 除 无 未
over_time: by per each every daily weekly monthly quarterly yearly annual trend 按 各 每 逐 走势 趋势
grouping: by per each every across 按 各 每 分

# Things that data either record or do not. If a request names one (`asked`) and no name in the
# query does (`asked` or `held`), then some other column is standing in for it.
recorded:
  - {asked: margin profit profitability markup ebitda roi cogs 毛利 利润 净利 盈利 成本, held: cost expense spend purchase wholesale buy net earning income 费用 进价}
  - {asked: expense overhead expenditure 费用 开支 支出, held: cost spend spent fee budget payment amount 成本}
  - {asked: refund chargeback reimbursement 退款 退货 退费, held: return credit status type reversal 状态}
  - {asked: cancellation cancelled canceled 取消, held: cancel void status state 状态}
  - {asked: discount coupon voucher promo rebate 折扣 优惠 促销, held: promotion offer markdown list}
  - {asked: tax vat gst duty 税, held: ""}
  - {asked: commission bonus royalty 佣金 提成 奖金 版税, held: comm fee incentive}
  - {asked: salary wage payroll compensation 工资 薪, held: pay income earning sal}
  - {asked: budget quota forecast 预算 配额 预测, held: target plan goal estimate 目标 计划}
  - {asked: inventory stockout backorder 库存 缺货 存货, held: stock hand available warehouse}
  - {asked: shipping shipped shipment delivery delivered freight courier 运费 物流 配送 发货 快递, held: ship deliver carrier dispatch}
  - {asked: overdue unpaid arrears receivable 逾期 欠款 应收, held: due paid payment balance status outstanding 状态}
  - {asked: payment 支付 付款, held: pay paid card tender transaction txn}
  - {asked: currency 币种 汇率, held: ccy fx exchange}
  - {asked: loyalty tier vip membership 会员 等级 积分, held: level grade member point rank segment class plan 级别}
  - {asked: subscription subscriber renewal mrr 订阅 续费, held: subscribe plan contract member}
  - {asked: satisfaction nps csat rating sentiment 满意 评分 好评 差评, held: score star review rate feedback survey 评价}
  - {asked: complaint feedback survey 投诉 反馈 问卷, held: ticket case issue review comment 工单}
  - {asked: campaign advertising ads marketing 广告 营销 投放, held: promotion utm source channel}
  - {asked: channel referral referrer 渠道, held: source medium platform origin 来源}
  - {asked: click impression pageview traffic visitor 点击 曝光 浏览 流量 访客, held: view visit session hit event 访问}
  - {asked: stream download listen playback 播放 下载 收听, held: plays played view}
  - {asked: login signin logon 登录, held: log session event seen}
  - {asked: device browser 设备 浏览器, held: agent platform os}
  - {asked: supplier vendor 供应商, held: supply manufacturer provider seller merchant 厂商}
  # One level of a map does not stand in for another.
  - {asked: continent 大洲, held: region}
  - {asked: county borough district neighbourhood neighborhood 区县 街道, held: ""}
  - {asked: postcode zipcode 邮编, held: postal zip}
  - {asked: warehouse depot 仓库, held: location site store}
  - {asked: brand 品牌, held: make maker manufacturer label company}
  - {asked: department division 部门, held: dept team unit org}
  - {asked: industry sector 行业, held: segment vertical category business}
  - {asked: age aged 年龄 岁, held: birth dob born birthday birthdate founded built created year yr 出生 生日}
  - {asked: gender sex male female men women 性别 男 女, held: ""}
  - {asked: ethnicity race religion marital married nationality 民族 宗教 婚 国籍, held: ethnic country citizenship nation}
  - {asked: education 学历, held: degree school qualification}
  - {asked: occupation profession 职业, held: job title role position}
  - {asked: colour color 颜色, held: ""}
  - {asked: weight heaviest lightest 重量 体重, held: kg gram lb pound mass}
  - {asked: weather temperature rainfall 天气 气温 温度 降雨, held: temp rain precipitation}
  - {asked: emission carbon 排放 碳, held: co2}
  - {asked: defect warranty 缺陷 次品 保修, held: fault quality status repair}

# Words for one kind of thing, so that a column named by one can answer a request for another.
alike:
  - revenue sale income turnover taking earning receipt proceeds 收入 营收 销售额 营业额 流水
  - profit earning margin profitability 利润 盈利 毛利
  - unit quantity volume piece 销量 数量 件数
  - country nation nationality market territory region geography location place area 国家 地区 区域 市场
  - city town location place 城市
  - state province region 省 州
  - customer client buyer shopper purchaser spender account user member 客户 顾客 用户 买家
  - employee staff worker rep representative salesperson agent 员工 职员 销售员
  - product item article good sku merchandise 产品 商品
  - category type kind class sort group style genre segment 类别 类型 品类 种类
  - store shop branch outlet 门店 店铺
  - company firm business organisation organization employer 公司 企业
  - order purchase sale invoice transaction 订单
  - status state stage 状态
  - gender sex 性别
  - author writer creator composer artist musician singer band performer 作者
  - date day week month quarter year time 日期
