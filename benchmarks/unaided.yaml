# Teaches `general` to solve its own equations, for the comparison in docs/language-models.md. Needs --plugin benchmarks.unaided
extends: general
name: unaided
data:
  train_limit: 640
model:
  init_from: general
  format: unaided
  optimization:
    lr: 0.002
  decoding:
    max_tokens: 100
    plausibility: 0.0
