# Several models as one. Extend this recipe, and give your own data and members: docs/experiments.md.
# The fit trains no network. It copies the members into its checkpoint, and validates them together.
name: combination
seed_everything: 0
data:
  path: problems.jsonl
  train_limit: 100
  eval_batch_size: 96
model:
  backbone:
    name: combination
    members: {}
  decoding:
    beam: 3 # the answers that each member offers
    max_tokens: 1000
    vote: answer
    plausibility: 0.5
trainer:
  max_steps: 1
  log_every_n_steps: 1
wandb:
  attention_maps: 0
