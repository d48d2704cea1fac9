# The bundled model for school problems. `make general-model` trains, calibrates and exports it.
# Data: python -m data_gen school --written algebra stories topics --train 1500 --out data/school-general
extends: own-lm
name: general
checkpoint_every: 10
data:
  path: data/school-general
model:
  backbone:
    name: language_model
    base: HuggingFaceTB/SmolLM2-360M-Instruct
    revision: a10cc1512eabd3dde888204e902eca88bddb4951
    rank: 16
  decoding:
    max_tokens: 80
    plausibility: 0.5
trainer:
  max_steps: 640
  limit_val_batches: 0 # a validation takes as long as 70 steps; the run is validated once, after its end
wandb:
  attention_maps: 0
