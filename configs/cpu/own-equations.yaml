# For your own problems with equations: lightning-calc fit --config own-equations --data.path FILE
# It needs no download. With few problems, or hard ones, use own-lm.
extends: own-steps
name: own-equations
data:
  canonical: true
model:
  units: word_problems
  architecture:
    pointer: true
    dropout: 0.1
  optimization:
    lr: 0.005
  decoding:
    beam: 10
    max_tokens: 50
    grammar: true
