# The first stage of the bundled model for school problems. `make general-model` makes its data and runs it.
extends: own-lm
name: general-base
checkpoint_every: 50
data:
  path: data/school-first
model:
  backbone:
    name: language_model
    base: HuggingFaceTB/SmolLM2-360M-Instruct
    revision: a10cc1512eabd3dde888204e902eca88bddb4951
    rank: 16
  optimization:
    optimizer: muon
    lr: 0.002
    decay_share: 0.5
    final_share: 0.35 # the second stage goes on from there
  decoding:
    max_tokens: 80
    plausibility: 1.0
    margin: 6.0
trainer:
  devices: 2 # two processes do a third more than two threads
  accelerator: cpu
  limit_val_batches: 0 # the run is validated once, after its end
wandb:
  attention_maps: 0
