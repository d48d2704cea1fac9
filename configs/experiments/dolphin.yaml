# The second stage for Dolphin18K T6. It starts from runs/word-base: `make word-base`.
extends: word-base
name: dolphin
data:
  fold: 0
  extra: []
model:
  init_from: runs/word-base
trainer:
  max_epochs: 4
  check_val_every_n_epoch: 4
