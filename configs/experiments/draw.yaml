# The second stage for DRAW-1K. It starts from runs/word-base: `make word-base`.
extends: dolphin
name: draw
data:
  path: data/draw
  fold: null
  extra: [data/alg514]
  held_out: []
trainer:
  max_epochs: 6
  check_val_every_n_epoch: 6
