# Words that tell what a message is about, by class and subject. Lower case, Simplified script.
# English words match by their stem, Chinese words wherever they stand.
code:
  programming: >-
    code python java javascript typescript rust golang react vue css html api function variable class
    bug debug compile exception traceback error script regex library framework npm pip git commit
    merge branch repo algorithm array string loop async thread json syntax import module pandas swift
    kotlin android frontend backend refactor recursion null dependency compiler pointer unittest
    代码 程序 程式 编程 函数 函式 变量 变数 报错 异常 调试 编译 脚本 正则 框架 算法 数组 阵列 字符串 字串 循环 回圈 递归 线程
    异步 接口 模块 组件 元件 前端 后端 依赖 分支 提交 合并 冲突 语法 参数 返回值 单元测试 重构 指针 打包 源码 排序 网页 开发 字典
  systems: >-
    server database sql query index postgres mysql redis docker container kubernetes pod deploy linux
    nginx cache cloud aws log latency timeout backup cluster ssh certificate dns port cpu outage
    服务器 伺服器 数据库 资料库 索引 容器 镜像 部署 缓存 快取 日志 超时 备份 集群 证书 域名 端口 内存 记忆体 并发 宕机 运维 连接池
    负载 上线 回滚 权限 主键 字段 监控 告警
task:
  figures: >-
    revenue sales sell sold profit margin customer order product region quarter churn conversion
    growth kpi metric chart report dashboard total average percent share units signup retention trend
    销售 销量 营收 营业额 收入 利润 毛利 业绩 客户 订单 产品 区域 季度 同比 环比 增长 转化 留存 指标 图表 报表 合计 平均 占比 百分
    客单价 门店 渠道 排名 走势 趋势 统计 访问量 访客 饼图 折线 柱状 用户数 活跃 流失 万元 金额
  accounts: >-
    invoice expense budget reimburse receipt payroll audit accounting tax vat overdue payable ledger
    发票 报销 预算 财务 会计 应收 应付 催款 对账 审计 税 成本 费用 超支 抵扣 账款 付款 结算
  stock: >-
    inventory stock warehouse supplier depot procurement reorder shipment factory
    库存 仓库 供应商 采购 物料 补货 到货 缺货 工厂 产线 产能 良率 盘点
  work: >-
    job interview resume cv salary hire recruit boss manager colleague employee promotion resign
    career vacation onboarding staff candidate
    工作 面试 简历 履历 工资 薪水 薪资 招聘 老板 领导 主管 同事 员工 升职 辞职 离职 跳槽 加班 年假 请假 入职 绩效 职位 试用期 社保
    公积金 考勤 述职 人事 候选人
  projects: >-
    project deadline milestone roadmap sprint stakeholder launch requirement ticket
    项目 专案 进度 里程碑 需求 排期 评审 延期 交付 方案 验收 工单 风险
  calendar: >-
    meeting calendar schedule remind reminder appointment alarm agenda invite reschedule timer
    会议 开会 日程 行事历 提醒 闹钟 预约 改期 议程 叫我 计时 纪要
  writing: >-
    write draft email letter essay poem story paragraph sentence tone rewrite proofread slogan speech
    summary headline outline wording
    草稿 邮件 写信 封信 文章 作文 诗 故事 段落 句子 语气 润色 文案 广告语 标题 提纲 大纲 摘要 措辞 致辞 演讲 押韵 署名 字数 开头 结尾 通知
  office: >-
    excel spreadsheet formula cell slide powerpoint font pdf document sheet column pivot
    表格 公式 单元格 储存格 幻灯片 投影片 简报 字体 字型 文档 排版 页码 透视表 目录 页眉 ppt
  orders: >-
    parcel package delivery refund return exchange shipping courier warranty coupon discount cart
    快递 包裹 发货 出货 退款 退货 退钱 换货 运费 邮费 物流 保修 保固 优惠 折扣 下单 收件 签收 售后 客服 尺码 网购 寄
  logins: >-
    login password account username verification subscription
    账号 帐号 账户 密码 登录 登入 验证码 注册 会员 绑定 订阅
  transport: >-
    flight fly airline airport train bus taxi cab ticket seat luggage depart station subway boarding
    机票 航班 飞机 机场 高铁 火车 动车 车票 公交 公车 地铁 捷运 出租车 计程车 打车 叫车 司机 行李 托运 改签 靠窗 车站 直飞 转机 车型 车牌 二等座
  lodging: >-
    hotel guesthouse hostel room night stay lodge airbnb checkout
    酒店 饭店 宾馆 旅馆 民宿 住宿 入住 退房 房间 大床 订房 每晚 标间
  dining: >-
    restaurant dine dinner lunch cuisine menu pizza sushi takeaway cafe eat hungry
    餐馆 餐厅 饭馆 菜馆 用餐 就餐 吃饭 人均 外卖 外送 火锅 烧烤 小吃 美食 订位 包间 招牌菜 推荐菜 好吃 奶茶 夜市 午餐 晚餐 宵夜 甜度 饮料 辣
  directions: >-
    directions route navigate traffic gps nearest mile highway road map
    导航 路线 堵车 塞车 路况 高速 怎么走 多远 加油站 停车 地图 路口
general:
  weather: >-
    weather forecast rain snow sunny cloudy wind temperature degree storm umbrella fog humid frost cold hot
    天气 气温 温度 下雨 阵雨 暴雨 雨天 下雪 晴 多云 阴天 刮风 台风 预报 伞 降温 雾 空气质量 冷 好热 很热 闷热 太阳 防晒 变天 湿度
  travel: >-
    trip travel holiday visa passport itinerary museum beach tour sightseeing attraction abroad park
    旅游 旅行 行程 景点 景区 签证 护照 门票 游玩 攻略 博物馆 海边 爬山 出国 度假 自驾 公园 古镇 自由行 好玩 去玩
  cooking: >-
    recipe cook bake roast oven fry boil flour egg butter sauce chicken pasta rice bread cake wine
    coffee tea ingredient dough salt sugar soup milk vegetable beef fish cheese
    食谱 菜谱 做菜 做饭 炖 炒 煮 蒸 烤 煎 锅 面粉 鸡蛋 牛奶 酱 盐 糖 肉 蛋糕 面包 咖啡 茶 汤 食材 调料 蔬菜 青菜 水果 味道 口感 饺子 米饭 红酒 腌
  health: >-
    doctor pain headache fever cough medicine pill symptom hospital sleep allergy blood dentist sick
    hurt vitamin injury infection dose insomnia throat
    医生 医院 疼 痛 发烧 咳嗽 感冒 药 症状 挂号 失眠 睡不着 睡眠 过敏 血压 血糖 体检 牙 维生素 受伤 手术 嗓子 喉咙 胃 头晕 看诊 门诊 病
  fitness: >-
    run workout gym exercise diet calorie protein muscle yoga swim marathon stretch weight jog
    跑步 健身 锻炼 运动 减肥 热量 蛋白质 肌肉 瑜伽 游泳 马拉松 拉伸 体重 瘦 深蹲 膝盖 公里 重训 配速
  money: >-
    bank card loan mortgage interest savings invest fund bond pension insurance dollar euro currency
    deposit credit transfer crypto
    银行 信用卡 贷款 房贷 利率 利息 存款 定存 理财 投资 基金 股票 股市 债券 保险 保单 理赔 汇率 美元 美金 日元 日币 欧元 转账 还款 退休金 收益 扣款 额度
  law: >-
    lawyer contract landlord tenant lease rent sue court legal clause
    律师 合同 合约 房东 租房 房租 押金 起诉 法院 违约 条款 赔偿 仲裁 身份证 户口 派出所 中介 租约
  devices: >-
    phone laptop computer wifi router printer battery screen bluetooth iphone windows headphone charger tv
    手机 电脑 笔记本 笔电 路由器 网络 网路 宽带 打印机 印表机 电池 续航 屏幕 萤幕 蓝牙 耳机 充电 电视 平板 开机 死机 当机 重启 硬盘 键盘 投影 驱动
  home: >-
    kitchen tap leak plumber paint furniture sofa mattress fridge washer laundry stain floor boiler
    厨房 水龙头 漏水 装修 家具 沙发 床垫 冰箱 洗衣机 空调 冷气 地板 瓷砖 客厅 卧室 马桶 搬家 打扫 师傅 热水器 甲醛 家电 灯
  plants: >-
    garden plant soil seed leaf flower prune lawn tomato
    种花 植物 花盆 浇水 叶子 施肥 阳台 多肉 盆栽 开花 绿萝
  cars: >-
    car brake tyre tire engine garage mechanic drive petrol
    汽车 车子 开车 刹车 煞车 轮胎 发动机 引擎 保养 机油 驾照 油耗 电动车 机车 倒车 违章 买车 油价
  pets: >-
    dog cat puppy kitten vet pet breed leash
    猫 狗 宠物 兽医 饲料 遛 品种 绝育 驱虫 仓鼠
  clothes: >-
    shirt dress shoe jacket wear outfit jeans suit skincare haircut
    衣服 衬衫 裙 裤 鞋 外套 穿 搭配 护肤 化妆 发型 头发 礼服 口红
  screen: >-
    movie film series episode actor director netflix cinema novel book author read chapter
    电影 影片 电视剧 追剧 演员 导演 剧情 结局 影院 小说 作者 读完 本书 动漫 动画 综艺 悬疑 主角 上映
  music: >-
    music song album band concert guitar piano singer playlist jazz chord volume
    音乐 歌 专辑 乐队 乐团 演唱会 吉他 钢琴 曲 和弦 音量 播放 乐器
  sport: >-
    match football soccer basketball tennis league goal team score player coach championship
    比赛 球 联赛 冠军 比分 主队 教练 世界杯 决赛 前锋 季后赛
  games: >-
    game boss level console quest chess
    游戏 关卡 魔王 装备 通关 副本 段位 象棋 围棋 桌游
  study: >-
    exam university school course degree homework teacher student grade thesis tuition
    考试 大学 学校 课程 作业 老师 学生 成绩 论文 学费 考研 高考 复习 分数 报名 留学 补习 备考 题库
  languages: >-
    translate pronounce grammar vocabulary spanish french german japanese english
    翻译 发音 单词 单字 文法 口语 听力 英语 英文 日语 日文 法语 德语 韩语 雅思 托福 多益 怎么说
  science: >-
    physics chemistry planet star atom gravity equation probability theorem evolution quantum galaxy
    物理 化学 生物 行星 恒星 黑洞 宇宙 原子 引力 方程 概率 机率 定理 进化 量子 数学 函数图像 标准差 几何 地球 月球 细胞 光合
  history: >-
    history empire war century king dynasty ancient revolution election government
    历史 朝代 唐朝 宋朝 明朝 清朝 皇帝 战争 古代 世纪 三国 革命 起义 选举 政府
chat:
  feelings: >-
    sad happy tired stress lonely angry nervous anxious upset bored cry worry mood
    难过 开心 好累 压力 孤单 生气 紧张 焦虑 委屈 无聊 哭 担心 心情 烦 郁闷 难受 害怕 吓
  family: >-
    mum mom dad mother father sister brother wife husband kid child baby toddler wedding birthday gift
    girlfriend boyfriend daughter son
    妈 爸 父母 姐姐 姊 哥哥 妹妹 弟弟 老婆 老公 太太 孩子 小孩 宝宝 女儿 儿子 婚礼 结婚 生日 礼物 男朋友 女朋友 男友 女友 吵架 红包 纪念日 母亲 父亲 奶奶
