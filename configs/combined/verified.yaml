# Each fold's three models under the verifier: lightning-calc crossval --config combined/verified
extends: combined/product
name: combined-verified
model:
  backbone:
    name: combination
    members:
      dual: runs/combined/dolphin/dual/fold{fold}
      language: runs/combined/dolphin/language/fold{fold}
      nearest: runs/combined/dolphin/nearest/fold{fold}
    weights: {nearest: 0.3}
    verifier: [runs/combined/first/on-dolphin, runs/combined/first/on-draw, runs/combined/first/on-svamp]
  decoding:
    plausibility: 0.0 # The verifier weighs that itself.
trainer:
  limit_val_batches: 0
