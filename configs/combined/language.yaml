# Tunes the language model's first stage on one fold or set.
extends: combined/language-base
name: combined-language
data:
  fold: 0
  extra: []
  held_out: []
model:
  init_from: runs/combined/first/language
  optimization:
    lr: 0.0007
trainer:
  max_steps: 20
