# The language model on GSM8K. A program as one equation is several times shorter than the solution in prose.
extends: combined/language
name: combined-gsm8k
data:
  path: data/gsm8k-programs
  fold: null
model:
  decoding:
    beam: 1
trainer:
  max_steps: 100
