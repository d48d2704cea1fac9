# Nakano (2019) at full size: the base transformer on characters, with the calculator.
# The article does not give its optimiser's settings; these are ours.
# Data: python -m data_gen probability-paper
name: paper-probability
seed_everything: 0
checkpoint_every: 2000
data:
  path: data/probability-paper
  batch_size: 160
model:
  units: characters
  architecture:
    width: 512
    encoder_layers: 6
    decoder_layers: 6
    decoders: l2r
  optimization:
    optimizer: adam
    lr: 6.0e-4
    betas: [0.9, 0.995]
    warmup_steps: 4000
    schedule: inverse_sqrt
  decoding:
    beam: 1
trainer:
  max_steps: 150000
  val_check_interval: 5000
  check_val_every_n_epoch: null
  gradient_clip_val: 0.1
