version: 1
source: generated text
fingerprint: b8ca810d37720f28
goal:
  coverage: 0.95
  risk: 0.02
  delta: null
  cover: all
tasks: 1000
set_threshold: 0.02081563051979174
act_threshold: 0.007121273078382728
least_familiarity: 0.24325111508369446
