# Pairs on one subject that share no word of substance. They set the scale of an embedder.
en:
  - [Will it rain tomorrow?, The forecast says storms all week.]
  - [My dog keeps barking., How do I train a puppy?]
  - [The program crashes on start., There is a bug in my code.]
  - [I have a fever and a cough., Which medicine helps with flu?]
  - [Book a flight to Rome., The plane to Italy leaves at noon.]
  - [How much did we sell?, Revenue grew last quarter.]
  - [How long do I bake bread?, Knead the dough and heat the oven.]
  - [Who won the football match?, Our team scored two goals.]
zh:
  - [明天会下雨吗, 预报说本周有风暴]
  - [我家狗总是叫, 怎么训练幼犬]
  - [程序一启动就崩溃, 代码里有错误]
  - [我发烧还咳嗽, 感冒吃什么药]
  - [订去罗马的航班, 飞意大利要坐多久]
  - [我们卖了多少, 上季度营收增长]
  - [面包要烤多久, 蛋糕的烘焙做法]
  - [足球比赛谁赢了, 主队踢进两个]
