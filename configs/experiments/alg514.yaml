# The second stage for ALG514, which has no validation set. It starts from runs/word-base: `make word-base`.
extends: dolphin
name: alg514
data:
  path: data/alg514
trainer:
  max_epochs: 6
