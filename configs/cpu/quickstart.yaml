# A small dual-decoder model that learns the probability problems in a few minutes.
# Data: python -m data_gen probability
name: quickstart
seed_everything: 0
data:
  path: data/probability
  batch_size: 32
  garble: '\b(two|three|four)(?= letters)' # stands in for number words that training never shows
model:
  units: words
  architecture:
    width: 64
    heads: 4
    feedforward: 192
    encoder_layers: 3
    decoder_layers: 2
    dropout: 0.0 # no example is seen twice
    norm: pre
    positions: rotary
    word_positions: true
    counting_head: true
    pointer: true
    zero_init: true
  optimization:
    optimizer: muon
    lr: 0.02
    weight_decay: 0.05
    warmup_steps: 50
    schedule: linear
  decoding:
    max_tokens: 150
trainer:
  max_steps: 600
  val_check_interval: 300
  check_val_every_n_epoch: null
  gradient_clip_val: 1.0
  log_every_n_steps: 25
