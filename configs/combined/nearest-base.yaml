# Retrieval's first stage, which only serves to give the verifier its training candidates.
extends: combined/nearest
name: combined-nearest-base
data:
  fold: null
  extra: [data/dolphin, data/dolphin-dev, data/draw, data/svamp]
  held_out: [data/draw, data/alg514, data/svamp, data/gsm8k-programs]
