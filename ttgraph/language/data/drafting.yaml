# Words in a column's name that shape a drafted metric. See also columns.yaml.
price: price 单价
# An amount in one of these is not money, even if it is "spent".
units: second minute hour day week time kg gram ton tonne litre liter km mile kwh point 时长 小时 工时 天数 积分
currencies: usd eur gbp cny rmb jpy chf cad aud inr hkd dollar euro 元
