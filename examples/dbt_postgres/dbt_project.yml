name: warehouse_scores
profile: warehouse_scores

flags:
  send_anonymous_usage_stats: false

vars:
  max_mae: 55

seed-paths: [../data]
seeds:
  warehouse_scores:
    +enabled: false
    diabetes:
      +enabled: true

models:
  warehouse_scores:
    +materialized: table
