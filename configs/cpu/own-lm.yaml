# Tunes a pretrained language model on your own problems, with steps or equations:
# lightning-calc fit --config own-lm --data.path FILE
name: own-lm
seed_everything: 0
checkpoint_every: 25
data:
  path: problems.jsonl
  batch_size: 8
  eval_batch_size: 24
model:
  backbone:
    name: language_model
    base: HuggingFaceTB/SmolLM2-360M-Instruct
    rank: 16
  optimization:
    lr: 0.0007
    pretrained_lr: 0.00005 # only with rank 0, which tunes all weights
    warmup_steps: 15
    schedule: linear
  decoding:
    beam: 4
    max_tokens: 200
    grammar: true
    vote: answer
trainer:
  max_epochs: 1
  gradient_clip_val: 1.0
  log_every_n_steps: 5
