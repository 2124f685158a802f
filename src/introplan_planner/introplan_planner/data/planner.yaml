version: 1
adapted: false
llm: null
calibration:
  source: generated text
  fingerprint: 8bae81bb84c54a07
  goal:
    coverage: 0.95
    risk: 0.02
    delta: null
    cover: all
  tasks: 1000
  set_threshold: 0.020056327970479515
  act_threshold: 0.007121273078382728
  least_familiarity: 0.24325111508369446
