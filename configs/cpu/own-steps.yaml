# For your own problems with steps: lightning-calc fit --config own-steps --data.path FILE
name: own-steps
seed_everything: 0
data:
  path: problems.jsonl
  batch_size: 32
  eval_batch_size: 64
model:
  units: words
  architecture:
    width: 96
    heads: 4
    feedforward: 256
    encoder_layers: 2
    decoder_layers: 2
    dropout: 0.05
    norm: pre
    positions: rotary
    zero_init: true
  optimization:
    optimizer: muon
    lr: 0.008
    weight_decay: 0.05
    warmup_steps: 50
    schedule: linear
  decoding:
    max_tokens: 400
    vote: answer
trainer:
  max_steps: 1500
  val_check_interval: 250
  check_val_every_n_epoch: null
  gradient_clip_val: 1.0
  log_every_n_steps: 25
