# Answers with the template of the nearest training problem. Data: python -m data_gen dolphin
name: retrieval
seed_everything: 0
data:
  path: data/dolphin
  fold: 0
  canonical: true
  batch_size: 64
  eval_batch_size: 64
model:
  backbone:
    name: retrieval
    neighbours: 1
  optimization:
    lr: 0.05 # The only weight says how sharply several neighbours are told apart.
    schedule: linear
  decoding:
    beam: 4
    max_tokens: 50
    margin: 6.0
    vote: answer
trainer:
  max_steps: 40
  log_every_n_steps: 10
wandb:
  attention_maps: 0
