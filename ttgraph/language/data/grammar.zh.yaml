# The Chinese words that are read as grammar, in Simplified script. The format and the tags are
# those of grammar.en.yaml.

# In any request.
request:
  # Words that add nothing, or little.
  filler: >-
    目前, 现在, 现有, 还, 仍, 仍然, 把, 将, 得, 凡是, 凡, 的话, 就行, 就够了, 就好, 即可, 实际,
    请, 请问, 帮我, 帮忙, 给我, 麻烦, 我们, 我, 咱们, 一下, 看看, 看一下, 了, 吗, 呢, 吧, 啊,
    呀, 过, 都, 所, 一共, 总共, 共, 共计, 各自, 是什么, 是啥, 是谁, 是哪些, 是哪个, 是哪一个,
    是哪位, 有哪些, 如何, 怎么样, 怎样, 情况, 数据, 整张, 整笔, 单笔, 单张, 单个, 想知道, 想看, 我想,
    之间, 内, 来, 进行, 汇总, 并, 也, 名下, 系统中, 数据库中, 期间, 是多少, 为多少, 目前为止, 谢谢,
    状况, 表现, 怎么, 的情况, 已经, 还剩, 剩, 剩下, 要, 我要, 拉一下, 是哪几家, 是哪几个, 是哪几位,
    是哪家, 手上, 手里, 造成, 造成的, 的货, 方面, 看下, 查下, 综合
  all: 所有, 全部, 全体, 整个, 全年
  overall: 整体, 总体
  overall:firm: >-
    全公司, 全集团, 全球, 全省, 全国, 全市, 全院, 全校, 全行, 全店, 全网, 全厂, 全县,
    全平台, 全司, 全区, 全所, 全系统, 全社, 全馆, 全园, 全中心
  actual: 实际值, 实际数, 完成值, 实际完成
  soft: 行, 集团, 记录, 公司, 当前, 值, 目录, 曲库, 片库, 书库
  # Asking.
  ask: >-
    查询, 查, 查看, 查一下, 显示, 展示, 给出, 告诉我, 计算, 算, 求, 统计, 看, 找出, 什么
  list: 列出, 列, 列一下, 列举, 清单, 名单, 列表
  which: >-
    哪个, 哪一个, 哪些, 哪位, 哪家, 哪种, 哪类, 哪款, 哪, 哪几个, 哪几家, 哪几位, 哪几条, 哪几款, 哪几种, 哪一类, 哪张, 哪笔, 哪条, 哪一
  who: 谁
  when: 什么时候, 何时
  why: 为什么, 为何, 原因, 的原因, 什么原因, 是什么原因, 什么导致
  # Small words.
  that: 其中
  this: 该, 此, 这个, 那个, 这些, 那些, 本, 这, 那, 上述
  its: 其, 它, 他, 她, 它们, 他们, 它的, 他们的
  is: 是, 为, 等于, 属于
  poss: 的, 之
  prep: >-
    在, 从, 于, 来自, 向, 给, 对, 到, 至, 里, 中, 上, 下, 由, 被, 通过, 位于, 发往, 销往,
    寄往, 对应, 用, 使用, 因, 因为, 去, 赴, 前往, 下面, 旗下
  have: 有, 拥有, 具有, 带有, 共有
  with: 及其, 以及, 及, 附
  and: 和, 与, 跟, 且, 并且, 而且, 同时, 但, 但是, 却
  or: 或, 或者, 或是
  comma: >-
    、
  stop: >-
    。
  both: 都有, 既
  some: 至少一, 至少有一, 任何, 任意
  not: >-
    不, 不是, 非, 未, 从未, 从没, 从来没有, 从不, 不在, 不含, 不包括, 不包含, 排除, 除,
    除了, 不等于, 不算, 尚未, 还没
  "no": 没有, 没, 无
  besides: 以外, 之外, 外, 除外
  missing: 为空, 缺失, 缺少, 空
  named: 名为, 叫, 名叫, 叫做, 名称为
  only: 只, 仅
  # Verbs that only tie things together, and verbs of trade.
  verb: >-
    进账, 入账, 收取, 花, 花费, 花掉, 付, 赚, 办, 办理, 接待, 经营, 运营, 接, 接到, 签, 成交,
    完成了, 承运, 提出, 拿, 拿到, 送, 安排, 开, 开具, 开出, 产生, 贡献, 带来, 实现, 创造, 达到,
    带, 跑, 运, 干, 教, 拉, 打, 发生, 取得, 获得, 收到, 做, 录得, 处理, 收
  rel: >-
    支付, 付款, 发行, 出版, 负责, 管理, 服务, 居住, 住, 工作, 任职, 参加, 参与, 提供,
    供应, 生产, 创作, 出现, 所在, 所属, 接诊, 经手, 提交
  trade: 购买, 买, 点, 卖, 卖出去, 卖出, 售出, 销售, 下单, 下过单, 消费, 卖掉
  takings: 收, 赚, 挣, 卖, 进账
  spend: 消费额, 消费金额, 消费总额, 花费, 消费
  worth: 总额, 总金额, 总量, 价值, 金额, 额
  beyond: 我们买
  # Measures.
  sum: 总, 合计, 总计, 总和, 之和, 加起来, 加总
  avg: 平均, 均值, 平均值, 平均数
  mean:day: 日均
  mean:week: 周均
  mean:month: 月均
  mean:year: 年均
  apiece:event: 单均, 笔均, 次均
  apiece:noun: 人均, 户均, 店均
  median: 中位数, 中值
  percentile: 百分位, 百分位数, 分位数, 分位
  count: 数, 数量, 总数, 个数, 数目, 笔数, 次数, 张数, 人数, 量, 条数, 单数, 家数, 户数, 台数, 件数, 人次
  many: 多少, 几
  much: 多少钱
  how_long: 多久, 多长时间
  piece: >-
    个, 位, 名, 张, 笔, 条, 家, 种, 款, 首, 件, 次, 类, 份, 项, 人, 台, 本, 单, 门, 场,
    大, 间, 册, 辆, 部, 座, 分, 票, 户, 起, 只, 道, 人次, 套, 篇, 批, 度, 盒, 箱, 瓶, 包, 袋, 杯, 趟, 例
  distinct: 不同, 不同的, 去重, 去重后, 去重以后, 不重复
  ratio: 之比, 比值, 比率
  divided: 除以
  minus: 减, 减去, 扣除
  plus: 加
  times: 乘, 乘以
  money: 元, 美元, 块, 欧元, 块钱, 人民币
  aged: 岁
  # Groups.
  by: 按, 按照, 根据, 依, 分, 以, 拆到, 拆成, 细到
  each: >-
    每次, 每单, 每台, 每人, 每份, 每项, 各, 各个, 每个, 每位, 每种, 每类, 每家, 每一个,
    每间, 每名, 每张, 每笔, 每, 每款, 每条, 每首, 每件, 各类, 各种, 各位, 每一
  apart: 分别, 分开, 分开看, 分开说
  spread: 分布, 构成, 分组, 划分, 拆分, 细分, 明细分布, 拆开, 结构
  grain:day: 天, 日
  grain:week: 周, 星期
  grain:month: 月, 月份
  grain:quarter: 季度, 季
  grain:year: 年, 年份
  every:day: 每日, 每天, 逐日
  every:week: 每周, 逐周
  every:month: 月度, 每月, 逐月
  every:quarter: 逐季
  every:year: 年度, 每年, 逐年, 历年
  cycle:weekday: 星期几, 周几
  cycle:hour: 小时, 时段, 几点
  days:weekend: 周末
  days:weekdays: 工作日
  trend: 趋势, 走势, 变化趋势
  totals: >-
    含合计, 带合计, 及合计, 并合计, 附合计, 含小计, 带小计, 含总计, 带总计, 含合计行, 带合计行,
    加合计, 加合计行
  others: 及其他, 和其他, 其余归为其他, 其余合并为其他, 其余为其他
  cohort: 同期群
  # Orders and rankings.
  sort: 排序, 排列, 排个序, 排个名, 排名, 排行, 排行榜, 排
  asc: 升序, 从低到高, 从小到大, 从少到多, 由低到高, 按从低到高, 按从小到大, 按从少到多
  asc:text: 按字母
  desc: 降序, 从高到低, 从大到小, 从多到少, 由高到低, 按从高到低, 按从大到小, 按从多到少
  merit: 最好, 最佳, 最差, 垫底
  max: 冠军, 排名第一, 第一名, 居首, 最高, 最大, 最好, 最佳, 最大值, 最高值
  max:many: 最多
  max:common: 最常见, 最常用, 最受欢迎
  max:sales: 最畅销, 卖得最好, 卖得最多
  max:takings: 最赚钱
  max:age: 最年长, 最老
  max:price: 最贵
  max:length: 最长
  max:weight: 最重
  max:speed: 最快
  max:date: 最近, 最新, 最晚, 最后
  max:growth: 增长最快, 增速最快, 涨得最快, 涨得最多, 增长得最快
  min: 垫底, 最低, 最小, 最差, 最小值, 最低值
  min:many: 最少
  min:common: 最少见
  min:sales: 最滞销, 卖得最差
  min:age: 最年轻
  min:price: 最便宜
  min:length: 最短
  min:weight: 最轻
  min:speed: 最慢
  min:date: 最早
  min:growth: 增长最慢, 下降最快, 跌得最快, 跌得最多, 降得最多, 降得最快
  top: 前, 排名前, 排前, 头
  bottom: 后, 倒数, 排名后
  # Conditions.
  "cmp:>": 超过, 大于, 高于, 多于, 超出, 超
  "cmp:<": >-
    小于, 低于, 少于, 不足, 不到, 不满, 未达, 未达到, 没达到, 未完成, 没完成, 没有完成, 没有达到,
    没达成, 未达成, 没有达成
  "cmp:>=": 至少, 不少于, 不低于, 不小于, 大于等于, 满
  "cmp:<=": 至多, 不超过, 不高于, 不多于, 不大于, 小于等于
  "cmp:>:length": 长于
  "cmp:<:length": 短于
  "after:>=": 以上, 及以上, 或以上
  "after:<=": 以下, 及以下, 以内, 或以下
  repeatedly: 多次, 不止一次
  between: 介于
  "later:>": 晚于
  "later:<": 早于
  contains: 包含, 含有, 含, 包括
  starts: 开头
  ends: 结尾
  letters: 字样
  loss: 亏损, 亏钱
  stage:new: 新增, 新, 新签, 新签约, 新注册, 新开
  stage:returning: 老, 回头
  stage:lapsed: 流失
  stage:active: 活跃
  first_time: 首次, 第一次
  # Shares, changes and targets.
  share: >-
    贡献率, 贡献度, 占比, 比例, 比重, 份额, 几成, 市场份额, 市场占有率, 所占比例, 所占比重,
    构成比, 占有率
  share:percent: 百分比, 百分之几, 百分之多少
  makes_up: 占
  rate: 率
  change: 变化, 变动, 增减, 差额, 差, 差距, 差值, 相差, 变动情况
  change:growth: 增长
  change:percent: >-
    增长率, 增幅, 增速, 变化率, 涨幅, 变化幅度, 增长幅度, 幅度, 变动率, 涨跌幅, 增减率, 增减幅,
    增减幅度, 变动幅度, 差异率, 偏差率
  change:direction: >-
    方向, 变化方向, 增长还是下降, 上升还是下降, 涨跌, 增长或下降, 上升或下降, 增加或减少, 增长/下降,
    上升/下降, 增加/减少, 高于或低于, 高于/低于, 升降, 增减方向, 变动方向, 涨还是跌, 多了还是少了,
    涨了还是跌了, 涨了还是降了, 升了还是降了, 高了还是低了, 多还是少, 高还是低
  change:up: 增加, 上升, 提高, 提升, 回升
  change:down: 减少, 下降, 降低, 下滑, 回落
  change:growth:up: 涨, 上涨
  change:growth:down: 跌, 下跌
  change:variance: 差异, 偏差
  change:amount: >-
    多多少, 少多少, 多了多少, 少了多少, 多了多少钱, 少了多少钱, 增长额, 增量, 增长量, 变化量,
    变化额, 增加额, 增减额, 变动额, 差异额, 增减量, 变动量
  change:percent:down: 降幅, 跌幅
  absolute: 绝对值, 绝对数, 具体数字, 具体金额
  points: 百分点, 个百分点
  versus: 比, 对比, 相比, 较, 相较, 相较于, 比较, 相对于, 相对, 比起
  shift:year: 同比, 同比变化, 年同比
  shift:previous: 环比
  shift:previous:month: 月环比
  shift:previous:quarter: 季环比
  shift:previous:week: 周环比
  earlier:year: 去年同期, 上年同期, 前一年同期, 上一年同期, 前一年, 上年同期数, 同期
  earlier:previous: 上期, 上一期, 前一期, 上个周期, 前期, 上一周期
  earlier:previous:month: 前一个月
  earlier:previous:quarter: 前一个季度
  earlier:year:month: 去年同月, 上年同月
  earlier:year:quarter: 去年同季, 去年同季度, 上年同季, 上年同季度
  target: 预算, 目标, 计划, 预算数, 目标值, 计划数, 预算值
  attainment: >-
    完成率, 达成率, 执行率, 完成度, 完成进度, 完成比例, 完成情况, 达成情况, 执行情况, 达成进度
  running: 累计, 累积, 逐月累计
  moving: 移动平均, 滚动平均, 移动平均值
  churn: 流失率
  retention: 留存率, 留存, 保留率
  retention:net: 净收入留存率, 净留存率
  # Time.
  now: 本期, 当期, 报告期, 报告期内, 本周期, 期内, 该期间, 本期间, 本期数
  ever: >-
    有史以来, 历年累计, 历年合计, 历年一共, 历年总共, 开业以来, 开业至今, 成立以来, 成立至今,
    到目前为止, 截至目前, 迄今, 至今, 历史上
  now:month: 全月
  now:quarter: 全季, 全季度
  closing: 期末, 截至期末
  closing:month: 月末, 月底, 截至月末, 截至月底
  closing:quarter: 季末, 季度末, 截至季末, 截至季度末
  closing:year: 年末, 年底, 截至年末, 截至年底
  opening: 期初
  opening:month: 月初
  opening:quarter: 季初, 季度初
  opening:year: 年初
  end: 末, 底
  # What to show.
  everything: 明细, 详情, 详细信息, 所有信息, 信息
  kind:table: 表格, 表, 一览, 表格形式
  prior: 上年, 去年, 上年同期, 去年同期, 上一年
  whole_year: 全年, 年度, 全年的, 本年度
  starters: 入职人数, 新入职人数, 新员工, 新入职员工, 新增员工, 入职员工
  leavers: 离职人数, 离职员工
  lasting: 时长, 司龄
  reached: 完成, 达成, 达到, 已完成, 超额完成

# Also in a placeholder, a table's labels and the text around them.
template:
  bare: >-
    值, 数值, 数字, 数据, 数量, 金额, 结果, 指标, 指标值, 项目, 总数, 总额, 总量,
    单位, 比率, 得分, 人次, 人数, 家数
  bare:name: 名称
  total: 合计, 总计, 小计, 共计, 汇总
  rest: 其他, 其它, 其余, 剩余
  pointer:there: 当地
  pointer:former: 前者
  change:direction: 趋势

# Also in the sentences and headings around a placeholder.
prose:
  aside: 尽管, 虽然, 得益于, 由于, 因为, 包括, 超过, 领先, 领先于, 高于, 低于, 仅次于
  aside:after: 带动, 拉动, 影响, 推动, 拖累
  turn: 但, 但是, 而, 同时, 其次
  within: 其中
  out_of: 占
  plain: 达, 约, 近, 计, 受理, 接到, 完成, 累计实现
  title: >-
    概况, 概览, 概述, 总结, 摘要, 分析, 表现, 情况, 专题, 重点, 报告, 月报, 季报, 周报,
    年报, 经营, 业务, 运营, 简报, 通报
  serving: 服务, 服务了, 接待, 接诊, 下单, 购买, 成交, 活跃, 消费
  overall:firm: >-
    公司平均, 公司平均水平, 公司整体, 公司总体, 集团平均, 集团整体, 而公司, 而集团, 全厂平均,
    全省平均, 全国平均, 全公司平均
  spell: 上旬, 中旬, 下旬, 上半月, 下半月, 首周, 夜间, 白天, 节假日, 假期
  ever: 历史, 历史累计, 累计至今

# Also in a message that follows an answer.
reply:
  cue: >-
    好, 好的, 就, 如果, 又, 再, 呈现, 保留, 留, 成, 拆, 展开, 表示, 重新, 一次, 一遍, 结果,
    缩小到, 限定, 限定在, 范围, 往, 拆开看, 多, 是多少, 算了, 还是, 主要, 具体, 大概
  cue:loose: 那, 那么, 呢, 再看, 再看看
  cue:only: 只看, 只要, 只算, 光是, 单看, 单算, 仅看
  cue:tie: 都在, 都是, 同样, 一样, 里面, 当中, 其中
  cue:again: 再来一次
  cue:instead: >-
    换成, 改成, 改为, 换为, 改用, 换到, 改到, 改看, 换, 改, 不对, 错了, 搞错了, 说错了, 我是说,
    我说的是, 应该是, 我要的是, 我问的是, 我指的是, 我想要的是
  cue:add: 加上, 加入, 再加, 再加上, 也, 一起, 同时, 细分, 加一列, 加个, 带上, 放上, 列上
  cue:drill: 下钻
  cue:back: 回到, 回头看, 说回, 再说回, 刚才, 刚才的, 刚才那个, 之前的, 之前那个, 前面的
  cue:first: 最开始, 最开始的问题, 第一个问题
  cue:all_rows: 全部列出, 都列出来, 完整列表, 显示全部
  cue:one_total: 总共, 一共, 加起来, 总的
  cue:reverse: 反过来, 倒过来
  cue:listing: 哪些, 有哪些, 是哪些, 哪几个, 都是谁, 列出来, 名单
  cue:both: 两者, 二者, 两个加起来
  cue:others: 其他的, 其余的, 其他, 其它, 其余
  cue:beside: 作对比, 做对比, 对比一下
  cue:same_period: 当年, 同年, 那年, 那一年, 那个月
  cue:standing: 共有
  cue:pair: 两个对比一下, 两者对比, 两者对比一下, 两个比一比
  cue:undo: 撤销, 还原, 恢复, 改回去, 改回来
  asc:text: 按名称, 按名字
  max: 更高, 更多, 更大, 更好
  min: 更低, 更少, 更小, 更差
  ever: 历史, 所有年份
  rather: 而不是, 而非
  swap: 把
  drop: 去掉, 去除, 取消, 不限, 不分, 不按, 不要, 不看, 删掉, 除去, 剔除
  part:conditions: 筛选, 过滤, 条件, 限制, 筛选条件
  part:groups: 分组, 拆分
  part:period: 时间, 日期, 期间, 时间范围
  pointer:many: 他们, 它们, 她们, 他们的, 它们的, 这些, 那些, 这几个, 各自
  pointer:one: 它, 他, 她, 它的, 他的, 她的
  pointer:that: 这, 这个, 那个
  row:-1: 最后一个, 最后一名, 最后那个
  one: 那个, 那一个, 那位, 那家
  step:-1:year: 前一年, 上一年
  step:-1:quarter: 前一季度, 上一季度, 前一个季度, 上一个季度
  step:-1:month: 前一个月, 上一个月
  step:-1:week: 前一周, 上一周
  step:-1:day: 前一天
  step:1:year: 后一年, 下一年, 次年, 第二年
  step:1:quarter: 下一季度, 下个季度, 下一个季度
  step:1:month: 下个月, 下一个月, 次月, 后一个月
  step:1:week: 下一周
  step:1:day: 第二天, 后一天
  widen:year: 全年, 整年
  widen:quarter: 整个季度
  beyond: 不只是, 不仅是, 不光是, 不止是, 不仅仅是, 不限于

# Also in a question about a cause.
why:
  why: 分析, 分析一下, 解释, 解释一下, 导致, 这么, 那么, 这么多, 大幅, 突然, 会, 怎么回事
  change:up: 高, 高了, 变高, 变多, 多了, 升高, 激增, 暴涨
  change:down: 低, 低了, 变低, 变少, 少了, 降, 降了, 暴跌, 变差
  pointer:that: 它, 这, 这个
