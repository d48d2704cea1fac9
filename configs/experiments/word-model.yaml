# One model for typed word problems. Fold 0 of T6 and the other sets' test problems stay unseen,
# so that it can be scored. It starts from runs/word-base; `make word-model` runs both stages.
extends: dolphin
name: word-model
data:
  extra: [data/dolphin, data/draw, data/alg514, data/svamp]
  held_out: [data/draw, data/svamp]
trainer:
  max_epochs: 2
  check_val_every_n_epoch: 2
