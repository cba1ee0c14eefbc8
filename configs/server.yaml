# Several machines. Each has this file, and sees the templates, the outputs and `home` at the same
# paths. Give URLs that hold a password as variables: TTGRAPH_DATA, TTGRAPH_THREADS and
# TTGRAPH_BATCH__BROKER.
version: 1
data: postgresql://reader@localhost/shop
home: /srv/ttgraph
model: none
threads: postgresql://ttgraph@localhost/ttgraph
memory:
  server: http://localhost:8000
batch:
  broker: redis://localhost:6379/0
  queue: shop
