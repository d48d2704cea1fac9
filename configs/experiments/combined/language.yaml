# DRAW-1K and ALG514 ask for every unknown, while `general` gives only what a question asks for. This tunes it on
# those of DRAW-1K's training problems that repeat no benchmark's validation or test problem.
name: combined-language
seed_everything: 0
checkpoint_every: 10
data:
  path: data/dolphin
  extra: [data/draw]
  held_out: [data/draw, data/alg514, data/svamp, data/gsm8k-programs]
  batch_size: 8
  eval_batch_size: 48
model:
  backbone: language_model
  init_from: general
  optimization:
    optimizer: muon
    lr: 0.0007
    warmup_steps: 3
    schedule: linear
  decoding:
    beam: 4
    max_tokens: 80
    grammar: true
    vote: share
    plausibility: 1.0
    margin: 6.0
trainer:
  max_epochs: 1
  gradient_clip_val: 1.0
  log_every_n_steps: 5
  limit_val_batches: 0
wandb:
  attention_maps: 0
