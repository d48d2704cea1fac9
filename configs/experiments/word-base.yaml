# First stage of the recipes with a pretrained encoder: public and generated problems that no benchmark here tests on.
# Data: make data
name: word-base
seed_everything: 0
data:
  path: data/dolphin
  extra: [data/dolphin, data/draw, data/svamp, data/stories]
  held_out: [data/draw, data/alg514, data/svamp]
  canonical: true
  batch_size: 16
  eval_batch_size: 32
model:
  units: word_problems
  architecture:
    pretrained: sentence-transformers/all-MiniLM-L6-v2
    frozen_layers: 2
    width: 128
    heads: 4
    feedforward: 384
    encoder_layers: 1
    decoder_layers: 2
    dropout: 0.1
    norm: pre
    positions: rotary
    pointer: true
    zero_init: true
  optimization:
    optimizer: muon
    lr: 0.003
    pretrained_lr: 0.0002
    weight_decay: 0.05
    warmup_steps: 50
    schedule: linear
  decoding:
    beam: 10
    max_tokens: 50
    grammar: true
    vote: answer
    plausibility: 1.0
trainer:
  max_epochs: 3
  check_val_every_n_epoch: 3
  gradient_clip_val: 1.0
  log_every_n_steps: 25
