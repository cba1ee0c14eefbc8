# What the planner knows about the words in names of tables, columns and stored values.
# In "word other=meaning|meaning", + joins the words of one meaning.
abbreviations: >-
  qty=quantity, amt=amount, cust=customer, dept dep=department, emp=employee, prod=product, cat=category,
  num nbr nr no #=number, cnt=count, desc descr=description, addr=address, tel=phone, dob=birth+date,
  fname firstname forename=first+name, lname lastname surname=last+name, birthday birthdate=birth+date,
  dt=date, ts=timestamp, yr=year, mth=month, avg=average, pct %=percent, txn tx trx=transaction, acct=account,
  inv=invoice, ord=order, org organisation=organization, mgr=manager, stu=student, prof=professor, nm=name,
  cd=code, loc=location, ctry=country, rev=revenue, sal=salary, appt=appointment, apt=apartment, pmt=payment,
  wh whse=warehouse, mfr=manufacturer, sec=second, ms millis=millisecond, mins=minute, hr hrs=hour, kg=kilogram,
  km=kilometer, kilometre=kilometer, metre=meter, kb=kilobyte, mb=megabyte, gb=gigabyte, colour=color,
  zipcode postcode=postal+code, lat=latitude, lng lon=longitude, dest dst=destination, src=source, pop=population,
  info=information, crs=course, msg=message, doc=document, grp=group, tot=total, bal=balance, curr ccy=currency,
  rep=representative, subj=subject, lang=language, centre=center, programme=program, username=user+name,
  enrolment=enrollment, bdate=birth+date, temp=temperature, inst=institution,
  ht=height, wt=weight, pos=position, cap=capacity, identifier=id, ids=id
plurals: >-
  people=person, children=child, men=man, women=woman, movies=movie, statuses=status, buses=bus, campuses=campus,
  bonuses=bonus, diagnoses=diagnosis, analyses=analysis, criteria=criterion, shelves=shelf, heroes=hero,
  calories=calorie, cookies=cookie, skus=sku, menus=menu, taxis=taxi, warehouses=warehouse, quizzes=quiz,
  lenses=lens
# Nouns and past forms whose verb no ending reveals.
deeds: >-
  resolution=resolve, conversion=convert, admission=admit, closure=close, failure=fail, subscription=subscribe,
  registration=register, application=apply, departure=depart, submission=submit, production=produce,
  payment paid=pay, won=win, loss lost=lose, sent=send, built=build, receipt=receive,
  left=leave, decision=decide, spent=spend, maintenance=maintain, creation=create, lent=lend, written wrote=write,
  attendance=attend, acceptance=accept, expiry=expire, acquisition=acquire, consumption=consume
# The words that the name of a metric may have, for a verb or an adjective that asks for it.
implies: >-
  owe=receivables|debtors|arrears, lose=leavers|churn, quit=leavers, spend=expenditure|cost|expense,
  cost=spend|expenditure, lend borrow=loans, join=signups, 走 辞职=离职, 来=新客|新增, 花=费用|支出|成本, 欠=欠费|应收
classes:
  glue: of the in a an per for to by at on is has
  not_plural: lens series species news gas has was does its his as this yes sms
  table_noise: profile master data info information tbl tb t dim fact fct stg raw ref v vw mst
  suffixes: name date type code
  whole: >-
    first last start end birth home unit list total number count line item user time date year paid valid
    candidate update mandate rename nickname prototype barcode holiday friend international management
    password network timestamp database headquarter background feedback overtime lifetime airline deadline
    discount account percent percentage passport support transport report
  identifiers: id key code number uuid pk sk sku ssn zip
  identifying: id key code number uuid pk sk sku name
  # What names a row that has no name, if no two rows share it.
  tags: number code registration reference plate serial tag sku
  # A column's name may be said without these.
  generic: >-
    name code description value amount number count total flag text detail level usd eur yuan cny rmb yn
    information label percent size status type million billion thousand dollar feet f c
  staff: employee staff worker
  payers: customer client member guest learner subscriber
  people: customer client user member person patient doctor student teacher driver agent
  persons: >-
    customer client member guest subscriber tenant donor patient student user person employee staff worker agent
    consultant representative salesperson instructor teacher tutor trainer doctor physician nurse vet driver
    technician engineer adviser advisor broker manager author 销售顾问 顾问 快递员
  reasons: reason cause
  kinds: type category kind class segment
  # A Chinese noun that is said by itself for a longer one: 站 for 充电站.
  short_nouns: 站 桩 店 线 车 书 课 院 厂 库 馆 房 船 药 菜 卡
  determiners: 该 本 此 各 每 这 那 哪 些 两 个 家 座 条 台 辆 门 间 艘
  outlays: cost spend spending expense expenditure 费用 支出 成本 花费 开支
  unsettled: unpaid outstanding
  occasions: 次 笔 单 起
  comers: passenger visitor guest attendee admission attendance
  whether: did do does is are was were has have
  heads_counted: headcount
  # Dates that often lie ahead, so that a month with no year may be the next one.
  coming: due expiry
  asking: 多少 谁 哪 什么 怎么样
  vague: amount value figure total 金额 总额
  never: never 从未 从没 从来没有 从不
  # Metrics of which less is better, unless the definitions say otherwise.
  unwelcome: >-
    cancellation complaint churn defect failure breach delay wait downtime loss refund arrear backlog show escalation
    cost expenditure debtor receivable leaver missed late failed cancelled overdue unpaid fault error incident
    absence accident breakdown 故障 事故 差评 取消 异常 投诉 爽约 不良 退款 退货 退费 损耗 流失 离职 停机 逾期 超期 成本 候诊
  periods: time day hour minute wait stay length duration turnaround
  fullness: occupancy fill load
  # What a Chinese metric's name may be said without, and what may follow a stored value.
  heads: 数 量 额 金额 总额 人数 件数 笔数 次数
  kind_endings: 生 类 地区
  levels: 省 市 县 区
  # A column with such a plural name is no count that adds up over its rows.
  not_tallies: day week month year second star point credit
  rate: rate percent ratio discount
  counting: number count total quantity
  participles: sold paid made sent held taken given built left won lost
  anyones: type name id code description detail title number
  time: date time timestamp datetime day month year period when
  # Dates in the life of a lasting thing, which a report's period does not apply to.
  life: >-
    birth born hire hired signup sign signed join joined registration registered register founded found founding
    established open opened opening launch launched release released created creation create updated update modified
    built since start started end ended expiry expiration termination terminated death closed last
    installation installed commissioned inception incorporation incorporated
  beginning: >-
    hire hired signup sign signed join joined registration registered register created creation create since start
    started open opened launch launched added acquired enrolled
  leaving: termination terminated leave left leaving exit resignation resigned end
  ongoing: paying subscribing subscribed live running ongoing existing
  bookkeeping: updated update modified last deleted loaded
  events: >-
    order sale invoice payment transaction purchase shipment delivery visit appointment booking reservation ticket
    event log session trip ride rental refund return claim expense charge call review transfer donation admission
    encounter receipt deposit withdrawal bill incident complaint click view message enrollment prescription usage
    loan attendance timesheet payroll payslip movement reading match request
  things: >-
    customer client employee staff user member person product item supplier vendor store branch account patient
    doctor student teacher driver vehicle warehouse department category company plan agent representative
    merchant author artist asset carrier station site facility depot outlet machine equipment property vessel
    aircraft bike truck van
  money: >-
    amount total price cost revenue sale fee salary wage pay payment value spend spending income profit charge
    budget balance fare freight expense subtotal premium rent commission compensation bonus
  # The last character of a Chinese word for money that changes hands.
  dues: 费 款 金 税 薪 账 资 息 额
  amount: amount total value usd eur yuan cny rmb sale order grand
  additive: >-
    amount total quantity revenue sale cost fee spend spending income profit charge freight expense subtotal unit
    count volume tax refund payment hour click impression view visit conversion sold value budget fare tip mrr
    weight distance minute commission bonus compensation premium litre taking kilometer mile tonne kwh
  not_additive: price rate average percent ratio mean max min maximum minimum rank balance score
  # Tables whose name, as in "total payments", stands for their amount.
  sums: sale payment expense revenue refund donation spend spending income cost fee charge deposit purchase
  countable: payment refund donation deposit purchase charge
  costs: expense expenditure spend spending
  trade: order sale invoice purchase transaction
  takings: revenue sale income turnover taking
  units: unit quantity volume
  accounting: gross net operating total
  firm: group company business firm consolidated total
  profits: profit gross net operating
  targets: budget target plan goal quota forecast
  # Amounts that stand at a moment, and so do not add up over time.
  balances: balance stock inventory headcount hand outstanding
  holdings: stock inventory value amount quantity unit count total cost level
  places: region area territory zone country state province city
  person: first last gender sex age birth email
  # The columns that an adjective such as "oldest" is about.
  age: age
  birth: birth born
  price: price cost fee fare
  length: length duration millisecond second minute hour distance runtime day
  height: height elevation altitude
  weight: weight
  speed: speed
  pay: salary wage pay
  rating: rating score star
  size: size area capacity seat
  affirming: y yes t true 1 是
  denying: n no f false 0 否
synonyms:
  - customer, client, buyer, shopper, subscriber
  - employee, staff, worker
  - product, good, merchandise
  - supplier, vendor
  - country, nation, nationality
  - gender, sex
  - salary, wage, pay, earn, earning
  - phone, telephone
  - type, kind
  - name, title
  - doctor, physician
  - movie, film
  - song, track
  - line, item, detail
  - zip, postal
  - quantity, unit
  - birth, born
  - age, aged
  - start, begin
  - revenue, sale, turnover
  - amount, value
  - total, value
  - total, amount
  - location, place, located
  - company, firm
  - length, duration
  - teacher, instructor
  - last, family
  - weight, weigh
  - spend, spent, spending
  - signup, join, registration, register
  - store, shop
  - branch, practice, site, yard
  - gym, club
  - ship, vessel
  - email, mail
  - paper, publication
  - school, college
  - loan, borrow, borrowed, lend, lent
  - sell, sold
  - shipped, shipment, dispatch, dispatched
  - score, rating
  - late, delay, delayed
  - arrive, arriving, arrival, checkin
# Words for how things stand now.
present: currently, at present, at the moment, right now, 目前, 现在
# Words for a length of time, which a column named only by its unit holds.
durations: how long, length, duration, running time, runtime, play time, playing time, 时长, 长度, 播放时长
# Ways to say a stored value.
values:
  - usa, us, u.s., u.s.a., united states, united states of america, america, american, 美国
  - uk, u.k., united kingdom, great britain, britain, gb, british, 英国
  - uae, united arab emirates, 阿联酋
  - china, prc, mainland china, chinese, 中国
  - south korea, korea, korean, 韩国
  - czech republic, czechia, czech, 捷克
  - netherlands, holland, dutch, 荷兰
  - germany, german
  - france, french
  - canada, canadian
  - brazil, brazilian
  - japan, japanese
  - italy, italian
  - spain, spanish
  - india, indian
  - australia, australian
  - mexico, mexican
  - m, male, man, boy, 男, 男性, 男生
  - f, female, woman, girl, 女, 女性, 女生
  - cancelled, canceled, cancellation, 已取消, 取消
  - completed, complete, 已完成, 完成
  - paid, 已支付, 已付款
  - unpaid, 未支付, 未付款
  - refunded, 已退款
  - returned, 已退货
  - shipped, 已发货
  - delivered, 已送达, 已签收
  - pending, 待处理
  - online, 线上
  - offline, 线下
  - cash, 现金
  - credit card, 信用卡
  - beijing, 北京
  - shanghai, 上海
  - london, 伦敦
  - paris, 巴黎
  - new york, 纽约
  - berlin, 柏林
  - tokyo, 东京
# A stored Chinese place may be said without these endings.
place_endings: 市, 省, 区, 地区, 大区, 部, 店
units: >-
  millisecond=time|1, second=time|1000, minute=time|60000, hour=time|3600000, day=time|86400000,
  week=time|604800000, byte=data|1, kilobyte=data|1024, megabyte=data|1048576, gigabyte=data|1073741824,
  gram=mass|1, kilogram=mass|1000, tonne=mass|1000000, meter=length|1, kilometer=length|1000,
  mile=length|1609.344
glossary: >-
  客户 顾客=customer, 用户=user|customer, 会员=member|customer, 员工 雇员 职员=employee, 产品 商品 货品=product|item,
  订单 单子 单=order, 发票=invoice, 供应商=supplier, 厂家 厂商=manufacturer, 门店 店铺 商店 店=store, 分店 分行 网点=branch, 仓库=warehouse,
  部门=department, 科室=department|specialty, 团队=team, 类别 品类 分类 类目=category, 类型 种类=type, 品牌=brand,
  国家 国=country, 城市=city, 地区 区域 大区=region|area, 省份 省=province|state, 州=state, 地址=address,
  渠道=channel, 状态=status, 名称 名字 姓名=name|title, 标题=title, 职位 职务 岗位=title|position|role|job, 编号=id|number,
  代码 编码=code, 号=number, 日期=date, 时间=time|date, 年份 年度=year, 月份=month, 金额 额=amount|total|value,
  总额 总金额=total+amount|total|amount, 数量=quantity, 销量 销售量=unit+sold|quantity|unit, 价格 价=price, 单价=unit+price|price,
  售价=sale+price|price, 标价 定价=list+price|price, 成本=cost, 利润=profit, 收入 营收=revenue|income,
  销售额 营业额=sale+amount|revenue|sale, 销售=sale,
  业绩=sale|revenue, 费用 费=fee|cost|expense|charge, 支出 开支=expense|spend, 预算=budget, 目标=target, 计划=plan, 预测=forecast,
  折扣=discount, 税 税额=tax, 运费=freight|shipping+cost|shipping+fee, 工资 薪资 薪水 薪酬 月薪=salary, 奖金=bonus, 余额=balance,
  库存=stock|inventory, 年龄=age, 性别=gender, 电话=phone, 邮箱=email, 评分=rating|score, 分数 成绩 得分=score|grade,
  等级 级别=level|tier|grade, 评价 评论=review, 支付 付款=payment, 方式=method|type|mode, 退款=refund, 退货=return,
  交易=transaction, 账户 账号=account, 合同=contract, 项目=project, 任务=task, 工单=ticket, 优先级=priority,
  订阅=subscription, 套餐 方案=plan, 活动=campaign|event, 来源=source, 行业=industry, 细分 客群=segment,
  患者 病人=patient, 医生=doctor, 医院=hospital, 诊所=clinic, 预约=appointment|booking, 就诊=visit, 诊断=diagnosis,
  药品=drug|medicine, 学生=student, 教师 老师=teacher, 课程=course, 学校=school, 班级=class, 专业=major,
  司机=driver, 车辆=vehicle, 运单 货运=shipment, 发货=ship|shipment, 配送 送达=delivery, 承运商=carrier, 线路 路线=route,
  行程=trip, 航班=flight, 机场=airport, 酒店=hotel, 房间=room, 预订=booking|reservation, 目的地=destination,
  重量=weight, 距离 里程=distance, 面积=area, 人口=population, 容量=capacity, 高度 身高=height, 颜色=color, 尺寸 大小=size,
  专辑=album, 歌曲=song|track, 曲目=track, 艺人 歌手 艺术家=artist, 流派=genre, 播放列表 歌单=playlist, 媒体=media,
  作曲家 作曲=composer, 电影 影片=film, 演员=actor, 图书 书籍=book, 作者=author, 出版社=publisher, 语言=language,
  公司 企业=company, 经理=manager, 代表=representative, 客服=support, 销售员 业务员=salesperson|sale+representative,
  账单=billing|bill, 入职=hire, 离职=termination, 注册=signup|registration|created, 加入=joined, 出生=birth, 创建=created, 下单=order,
  开始=start, 结束=end, 到期=due|expiry, 明细=item|line|detail, 采购=purchase, 租赁=rental, 贷款 借出 借阅 借=loan, 保单=policy,
  理赔=claim, 捐款=donation, 币种 货币=currency, 平台=platform, 设备=device, 原因=reason, 备注=note, 描述=description,
  是否=is, 毫秒=millisecond, 秒=second, 分钟=minute, 小时 工时=hour, 天 天数=day, 公斤 千克=kilogram, 克=gram, 吨=tonne,
  公里 千米=kilometer, 米=meter, 字节=byte, 时长=duration, 点击=click, 曝光=impression, 积分=point
