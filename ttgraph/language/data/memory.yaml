# Words for memory, in lower case and Simplified script. Lists are split at commas.
# An English entry matches whole words; under emotions, kinds and topics it also matches their forms.

scenes:
  history: >-
    when did, when was, when were, used to, back then, in the past, previously, formerly, originally,
    before i, before we, years ago, long ago, remember when, last time, at that time,
    过去, 曾经, 曾, 当时, 以前, 之前, 从前, 那时, 上次, 当初, 是什么时候, 是何时, 是哪天, 是哪一天, 那天, 第一次
  emergency: >-
    outage, emergency, urgent, urgently, under attack, danger, is down, on fire, breach, sos,
    袭击, 危险, 救命, 紧急, 宕机, 故障, 着火, 事故
  emotional: >-
    happy, sad, upset, angry, afraid, worried, lonely, feel, feels, feeling, felt, love, hate,
    开心, 难过, 喜欢, 伤心, 生气, 害怕, 担心, 孤独, 高兴, 心情, 讨厌
  work: >-
    work, working, task, tasks, project, deadline, build, building, to do list,
    工作, 任务, 建造, 项目, 进度, 截止
  introduction: >-
    who are you, who am i, about yourself, about myself, introduce, you from, i from, good at,
    你是, 我是谁, 来自, 擅长, 介绍
# With one of these, a question that has an introduction's cue is about the past.
looks_back: remember, recall, did, was, were, 记得, 记不记得, 说过, 提过, 提到过, 聊过, 告诉过, 介绍过, 是怎么, 是如何, 昨天, 上周, 去年

emotions:
  joy: happy, glad, delighted, excited, thrilled, proud, grateful, 开心, 高兴, 快乐, 兴奋, 幸福, 自豪, 感激
  sadness: sad, upset, unhappy, lonely, cry, grief, heartbroken, disappointed, depressed, 难过, 伤心, 孤独, 失望, 沮丧, 哭, 悲伤
  anger: angry, furious, annoyed, frustrated, hate, 生气, 愤怒, 讨厌, 烦, 恼火, 恨
  fear: afraid, scared, worried, anxious, nervous, terrified, stressed, 害怕, 担心, 焦虑, 紧张, 恐惧, 压力
intensifiers: very, so, really, extremely, deeply, absolutely, 非常, 特别, 太, 极了, 十分, 超级, 真的

# The kind of a short note that is given none.
kinds:
  relationship: >-
    friend, wife, husband, partner, mother, father, mom, dad, sister, brother, son, daughter, colleague,
    married, 朋友, 妻子, 丈夫, 妈妈, 爸爸, 母亲, 父亲, 姐姐, 妹妹, 哥哥, 弟弟, 儿子, 女儿, 同事, 结婚
  action: >-
    built, finished, completed, fixed, repaired, deployed, shipped, sent, submitted, installed,
    建造, 完成, 修好, 修理, 部署, 提交, 发送, 安装

topics:
  food: food, eat, ate, cook, meal, dish, cuisine, recipe, restaurant, dinner, lunch, breakfast, bake, vegetarian, 吃, 菜, 饭, 美食, 餐厅, 烹饪, 食物, 口味
  drink: drink, coffee, tea, wine, beer, 喝, 咖啡, 茶, 酒
  travel: travel, trip, vacation, holiday, flight, hotel, abroad, tour, 旅行, 旅游, 度假, 景点, 航班, 酒店, 出国
  home: home, house, apartment, flat, rent, neighbourhood, neighborhood, 住, 房子, 搬家, 公寓, 房租
  music: music, song, sing, band, concert, album, guitar, piano, violin, 音乐, 歌, 乐队, 演唱会, 钢琴, 吉他
  film: film, movie, cinema, actor, tv, series, 电影, 影片, 导演, 演员, 电视剧, 节目
  books: book, read, novel, author, poem, library, 书, 阅读, 小说, 作者, 诗
  art: art, paint, draw, photography, museum, exhibition, sculpture, 艺术, 画, 摄影, 博物馆, 展览
  sport: sport, exercise, gym, workout, yoga, swim, hike, football, basketball, tennis, marathon, 运动, 健身, 跑步, 瑜伽, 游泳, 锻炼, 球
  health: health, doctor, hospital, sick, illness, allergy, allergic, medicine, injury, sleep, 健康, 医生, 医院, 病, 过敏, 药, 睡眠
  family: family, parent, child, children, kid, mother, father, mom, dad, sister, brother, son, daughter, wife, husband, 家人, 父母, 孩子, 妈妈, 爸爸
  pets: pet, animal, dog, cat, puppy, kitten, 宠物, 动物, 狗, 猫
  work: work, job, career, boss, office, colleague, employer, 工作, 职业, 老板, 公司, 同事, 上班
  study: study, school, university, college, exam, course, degree, 学习, 学校, 大学, 考试, 课程
  money: money, budget, price, cost, salary, revenue, sales, profit, invoice, 钱, 预算, 价格, 工资, 收入, 销售, 利润

# How a query refers to the conversation itself. These words say nothing about what is sought.
framing: >-
  remember, remind, recall, mention, tell, told, say, said, talk, kind, type, ever,
  记得, 提到, 提过, 告诉, 说过, 聊, 聊过, 聊了, 这天, 那天, 当时, 对吗
# A text with one of these is addressed to someone, and so is part of a conversation.
addresses: you, your, 你, 您
question_openings: what, what's, where, where's, who, who's, which, why, how, do, does, did, is, are, can, could, 请问, 什么, 哪, 谁, 怎么
asks_when: when, how long, what date, what day, which day, what year, which year, which month, 什么时候, 何时, 哪天, 哪一天, 多久, 几点
tells_when: >-
  yesterday, today, tonight, tomorrow, ago, last, next, recently, since, weekend, week, weeks, month,
  months, year, years, monday, tuesday, wednesday, thursday, friday, saturday, sunday, january,
  february, march, april, june, july, august, september, october, november, december,
  昨天, 今天, 明天, 前天, 上周, 下周, 周末, 上个月, 下个月, 去年, 今年, 明年, 小时, 分钟, 星期
important: remember, important, always, never, must, allergic, 记住, 重要, 务必, 一定要, 千万, 过敏
correction: actually, correction, i meant, scratch that, my mistake, 更正, 纠正, 其实, 说错了, 搞错了
# A sentence with one of these states nothing about how things are now.
unsure: if, would, could, wish, might, maybe, suppose, used to, said, says, 如果, 假如, 要是, 也许, 可能, 曾经, 以前, 小时候, 吗, 呢, 什么, 哪
# With one of these, a clause tells of a stay or a plan, and not of a home, a job or a name.
passing: >-
  next week, next month, next year, tomorrow, tonight, for now, for the week, for the weekend, for a week,
  for a few, for a while, temporarily, until, during, while, trip, holiday, vacation, conference,
  on weekends, at weekends,
  下周, 下星期, 下个月, 明年, 明天, 今晚, 昨晚, 这周, 这几天, 周末, 暂时, 临时, 期间, 出差, 旅游, 旅行, 度假, 开会,
  打算, 计划
# What is no home and no name, though the same words lead up to it.
not_values:
  home: hotel, hostel, motel, airbnb, 酒店, 宾馆, 旅馆, 旅店, 民宿, 招待所, 医院, 朋友家, 工位, 办公室, 会议室, 服务器, 数据库
  name: 外卖, 车, 快递, 醒

# Things that have one value at a time, so that a later statement corrects an earlier one.
# Each pattern is followed by the value. `words` are how a query asks for it.
claims:
  home:
    words: live home city address moved 住 家 城市 地址 搬
    patterns:
      - '\b(?:i|we)(?:''m| am|''re| are)? (?:now |currently |still )?(?:live|living|reside|based) in'
      - '\b(?:i|we)(?:''ve| have)? (?:just |now |recently )?(?:moved (?:house|home)|relocated)(?: back| from [\w ]{1,30}?)? to'
      - '我们?(?:现在|目前|已经|刚刚?|最近)*(?:居?住在|(?:从\w{1,10}?)?搬家?(?:到|去)了?)'
  # A move to what may or may not be a place. To a known place (places.yaml), it is `home`.
  move:
    words: live home city address moved
    patterns:
      - '\b(?:i|we)(?:''ve| have)? (?:just |now |recently )?moved(?: back| from [\w ]{1,30}?)? to'
  employer:
    words: work job employer company 工作 公司
    patterns:
      - '\bi(?:''m| am)? (?:now |currently )?(?:work|working) (?:at|for)(?! (?:a|an|home|night)\b|\s\d)'
      - '我(?:现在|目前)?(?:就职于|跳槽到了?|在(?=\w{2,12}(?:工作|上班)))'
  name:
    words: name called 名字 叫
    patterns:
      - '\bcall me(?! (?:back|at|on|when|later|tomorrow)\b)'
      - '(?:我叫|请叫我|我改名叫)(?![了你他她])'
# "My <attribute> is <value>", where the attribute ends in one of `attributes` or is a favourite.
possessions:
  - '\b(?:my|our) (?:new |current )?(?P<name>[\w''-]+(?: [\w''-]+){0,3}?) (?:is now|is|are|has changed to|changed to)'
  - '我们?的?(?:新的?)?(?P<name>\w{1,12}?)(?:现在是|改成了?|改为|换成了?|是)'
attributes: >-
  name, address, email, phone, number, id, code, postcode, birthday, age, manager, boss, title, role,
  team, department, budget, currency, language, timezone, time zone, deadline, size, account, job,
  名字, 姓名, 地址, 邮箱, 电话, 号, 号码, 生日, 年龄, 经理, 老板, 职位, 职业, 部门, 预算, 货币, 时区, 尺码
favourites: favourite, favorite, preferred, 最喜欢, 最爱
# Where a value ends, if the sentence goes on.
value_ends: and, but, because, so, now, since, last, this, with, these days, 了, 工作, 上班
# What follows "is" in a remark about a thing, as against its value.
remarks: not, no, very, so, too, really, quite, still, always, never, also, going, being, wrong, right, missing, 不, 很, 太, 非常, 错
# Names of values that mean the same, for matching a tool's argument.
same_names:
  - id, number, no, num, code, reference, ref, 号, 号码, 编号
  - home, city, town, location, 城市
  - address, addr, 地址
  - email, mail, 邮箱
  - phone, telephone, mobile, tel, 电话, 手机
  - order, 订单
  - name, 名字, 姓名
  - shipping, delivery, 收货
  - account, 账户, 账号
  - favourite, favorite, preferred, 最喜欢, 最爱
secrets: password, passwd, passcode, pin, secret, token, api key, apikey, access key, authorization, credential, credentials, 密码, 密钥, 口令

labels:
  en:
    user: "User: "
    assistant: "Assistant: "
    facts: "Known facts:"
    knowledge: "Knowledge:"
    memories: "Memories:"
    turns: "Recent turns:"
    superseded: "(corrected later)"
    faded: "(may be out of date)"
  zh:
    user: "用户："
    assistant: "助手："
    facts: "已知事实："
    knowledge: "知识："
    memories: "记忆："
    turns: "最近的对话："
    superseded: "（后来已更正）"
    faded: "（可能已过时）"
