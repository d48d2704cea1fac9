# A short run on GSM8K, to show the calculator at work inside prose. The network is far too small for the task.
# Data: python -m data_gen gsm8k
extends: own-steps
name: gsm8k
data:
  path: data/gsm8k
  batch_size: 16
model:
  architecture:
    decoders: l2r
  decoding:
    max_tokens: 600
trainer:
  max_steps: 1000
  val_check_interval: 500
