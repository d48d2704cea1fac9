# Tunes the dual decoder's first stage on one fold or set.
extends: combined/dual-base
name: combined-dual
data:
  fold: 0
  extra: []
model:
  init_from: runs/combined/first/dual
trainer:
  max_epochs: 1
