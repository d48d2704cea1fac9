# The bundled `mathematics` model, for all 56 modules of the Mathematics Dataset.
# Data: python -m data_gen mathematics
name: mathematics
seed_everything: 0
data:
  path: data/mathematics
  batch_size: 64
model:
  backbone: span_pointer
  tool: symbolic
  architecture:
    width: 96
    heads: 4
    feedforward: 256
    encoder_layers: 3
    decoder_layers: 2
    dropout: 0.0 # no problem is seen twice
    norm: pre
    positions: rotary
    zero_init: true
  optimization:
    optimizer: muon
    lr: 0.005
    weight_decay: 0.05
    warmup_steps: 50
    schedule: linear
  decoding:
    max_tokens: 100
    vote: answer # A solution on which the tool fails loses to one that has an answer.
    min_confidence: 0.9 # The confidence is at most 0.5 where the decoders disagree.
trainer:
  max_steps: 1000
  val_check_interval: 1000
  check_val_every_n_epoch: null
  gradient_clip_val: 1.0
  log_every_n_steps: 25
