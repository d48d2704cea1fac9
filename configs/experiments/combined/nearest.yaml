# Retrieval as a member, for which several neighbours vote.
extends: retrieval
name: combined-nearest
model:
  backbone:
    name: retrieval
    neighbours: 30
trainer:
  limit_val_batches: 0
