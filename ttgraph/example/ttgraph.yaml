version: 1
data: shop.sqlite
semantics: semantics.yaml
currency: USD
