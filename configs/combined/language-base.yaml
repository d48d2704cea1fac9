# The language model's first stage, which holds no benchmark's test problem. `general` has seen no public data.
name: combined-language-base
seed_everything: 0
checkpoint_every: 10
data:
  path: data/dolphin
  extra: [data/dolphin, data/dolphin-dev, data/draw, data/svamp]
  held_out: [data/draw, data/alg514, data/svamp, data/gsm8k-programs]
  batch_size: 16
  eval_batch_size: 96
model:
  backbone: language_model
  init_from: general
  optimization:
    optimizer: muon
    lr: 0.001
    warmup_steps: 3
    schedule: linear
  decoding:
    beam: 2 # In a combination, the other members offer further answers.
    max_tokens: 80
    grammar: true
    vote: answer
    plausibility: 0.5
    margin: 6.0
trainer:
  max_steps: 160
  gradient_clip_val: 1.0
  log_every_n_steps: 5
  limit_val_batches: 0
wandb:
  attention_maps: 0
