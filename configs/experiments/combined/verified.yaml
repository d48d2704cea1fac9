# Each fold's three models under the verifier: lightning-calc crossval --config combined/verified
extends: combined/product
name: combined-verified
model:
  backbone:
    name: combination
    members:
      dual: runs/combined/dolphin/dual/fold{fold}
      language: general
      nearest: runs/combined/dolphin/nearest/fold{fold}
    weights: {nearest: 0.3}
    verifier: runs/combined/pools
  decoding:
    plausibility: 0.0 # The verifier weighs that itself.
trainer:
  limit_val_batches: 0
