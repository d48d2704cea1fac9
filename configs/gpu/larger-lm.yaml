# An adapter on a larger base, for one GPU. It has not been run, and its settings are not tuned.
# Data: make data-school
extends: own-lm
name: larger-lm
checkpoint_every: 200
data:
  path: data/school
  batch_size: 32
  eval_batch_size: 48
model:
  backbone:
    name: language_model
    base: HuggingFaceTB/SmolLM2-1.7B-Instruct
    rank: 32
    alpha: 64
  optimization:
    lr: 0.0004
  decoding:
    max_tokens: 80
    plausibility: 1.0
    margin: 6.0
trainer:
  accelerator: cuda
  log_every_n_steps: 25
