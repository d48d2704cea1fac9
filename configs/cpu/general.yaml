# The second stage of the bundled model for school problems. `make general-model` makes its data and runs it.
extends: general-base
name: general
data:
  path: data/school-second
  batch_size: 16
model:
  init_from: runs/general-base
  optimization:
    lr: 0.0007
    decay_share: 1.0
    final_share: 0.0
    warmup_steps: 5
  decoding:
    vote: share
trainer:
  devices: 1
