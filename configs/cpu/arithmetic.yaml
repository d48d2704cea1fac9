# The bundled `arithmetic` model, which copies a sum of up to 9 terms into the calculator.
# Data: python -m data_gen arithmetic
extends: table-ours
name: arithmetic
data:
  path: data/arithmetic
model:
  architecture:
    feedforward: 128
    encoder_layers: 1
    decoder_layers: 1
    word_positions: false
    counting_head: false
    pointer: false
    copy_head: true
  decoding:
    max_tokens: 1100 # a question of the greatest length, and its result
    min_confidence: 0.9
trainer:
  max_steps: 1000
  val_check_interval: 500
