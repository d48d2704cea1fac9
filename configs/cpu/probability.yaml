# The bundled `probability` model: the quickstart network, trained for longer on varied questions
# of 2 to 4 draws.
# Data: python -m data_gen probability-varied
name: probability
seed_everything: 0
data:
  path: data/probability-varied
  batch_size: 32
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
    lr: 0.01
    weight_decay: 0.05
    warmup_steps: 50
    schedule: linear
  decoding:
    max_tokens: 150
trainer:
  max_steps: 5000
  val_check_interval: 1000
  check_val_every_n_epoch: null
  gradient_clip_val: 1.0
  log_every_n_steps: 25
