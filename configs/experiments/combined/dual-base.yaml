# The dual decoder's first stage, which holds no benchmark's test problem. `make word-experiment` runs this folder's recipes.
extends: word-base
name: combined-dual-base
data:
  extra:
    - data/dolphin
    - data/dolphin-dev
    - data/draw
    - data/svamp
    - data/stories
    - data/school-small
    - data/math23k-en
    - data/gsm8k-programs
  held_out: [data/draw, data/alg514, data/svamp, data/gsm8k-programs]
trainer:
  max_epochs: 1
  limit_val_batches: 0
