# Meng and Rumshisky's model at a size for a CPU: narrower, without GloVe, and with fewer epochs.
# Data: python -m data_gen dolphin
name: dolphin-two-decoders
seed_everything: 0
checkpoint_every: 500
data:
  path: data/dolphin
  fold: 0
  batch_size: 32
  eval_batch_size: 64
model:
  units: word_problems
  architecture:
    width: 96
    heads: 4
    feedforward: 192
    encoder_layers: 3
    decoder_layers: 3
    dropout: 0.1
    norm: pre
  optimization:
    optimizer: muon
    lr: 0.005
    weight_decay: 0.1
    warmup_steps: 50
    schedule: linear
  decoding:
    beam: 10
    max_tokens: 50
trainer:
  max_epochs: 12
  check_val_every_n_epoch: 12
  gradient_clip_val: 1.0
  log_every_n_steps: 25
