version: 1
adapted: false
llm: null
calibration:
  source: generated text
  fingerprint: d84513111c3c01e4
  goal:
    coverage: 0.95
    risk: 0.02
    delta: null
    cover: all
  tasks: 1000
  set_threshold: 0.008274378815258387
  act_threshold: 0.0050000000000000044
  least_familiarity: 0.19141706824302673
learned: []
