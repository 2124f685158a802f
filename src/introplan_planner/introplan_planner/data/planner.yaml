version: 1
adapted: false
llm: null
calibration:
  source: generated text
  fingerprint: e9783585f91cd3c4
  goal:
    coverage: 0.95
    risk: 0.02
    delta: null
    cover: all
  tasks: 1000
  set_threshold: 0.008618630482468914
  act_threshold: 0.0050000000000000044
  least_familiarity: 0.19141706824302673
learned: []
