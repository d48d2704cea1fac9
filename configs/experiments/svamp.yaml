# The second stage for SVAMP. It starts from runs/word-base: `make word-base`.
extends: dolphin
name: svamp
data:
  path: data/svamp
  fold: null
  extra: [data/stories]
trainer:
  max_epochs: 1
  check_val_every_n_epoch: 1
