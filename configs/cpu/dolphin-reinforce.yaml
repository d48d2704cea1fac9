# An epoch of REINFORCE on each fold's two-decoder model. Run that recipe's crossval first.
# The rate is above the paper's 5e-7, as this network is small and the phase is short.
extends: dolphin-two-decoders
name: dolphin-reinforce
model:
  init_from: runs/dolphin-two-decoders/fold{fold}
  optimization:
    optimizer: adam
    weight_decay: 0.0
reinforce:
  after_steps: 0
  source: beam
  beam: 6
  lr: 5.0e-5
trainer:
  max_epochs: 1
  check_val_every_n_epoch: 1
  log_every_n_steps: 5
