# The product of one fold's models. The verifier learns from such validations.
extends: combination
name: combined-product
data:
  path: data/dolphin
  fold: 0
model:
  backbone:
    name: combination
    members:
      dual: runs/combined/dolphin/dual/fold{fold}
      language: general
      nearest: runs/combined/dolphin/nearest/fold{fold}
    weights: {nearest: 0.3}
