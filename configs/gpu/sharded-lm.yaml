# Tunes every weight of a larger base with FSDP on four GPUs. It has not been run, and its settings are not tuned.
# Data: make data-school
extends: gpu/larger-lm
name: sharded-lm
data:
  batch_size: 8
model:
  backbone:
    name: language_model
    base: HuggingFaceTB/SmolLM2-1.7B-Instruct
    rank: 0
  optimization:
    pretrained_lr: 0.00002
trainer:
  devices: 4
  strategy:
    class_path: lightning_calc.training.sharding.Sharded
