# The product of the first stages. They have seen no validation or test problem, so the verifier learns from its validations.
extends: combination
name: combined-product
data:
  path: data/dolphin
  fold: 0
model:
  backbone:
    name: combination
    members:
      dual: runs/combined/first/dual
      language: runs/combined/first/language
      nearest: runs/combined/first/nearest
    weights: {nearest: 0.3}
