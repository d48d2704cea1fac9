# Meng and Rumshisky (2019) at full size: 120 epochs of cross-entropy, then REINFORCE.
# The paper gives neither a batch size nor the length of REINFORCE; those two are ours.
# Data: python -m data_gen dolphin, and glove.840B.300d.txt from https://nlp.stanford.edu/projects/glove/
name: paper-dolphin
seed_everything: 0
data:
  path: data/dolphin
  fold: 0
  batch_size: 32
  eval_batch_size: 32
model:
  units: word_problems
  glove: data/glove.840B.300d.txt
  architecture: # otherwise the base transformer
    word_vectors: 300
    width: 512
    encoder_layers: 3
    decoder_layers: 3
  optimization:
    optimizer: adam
    lr: 5.0e-5
    betas: [0.9, 0.98]
  decoding:
    beam: 10
    max_tokens: 50
    vote: score
reinforce:
  after_epochs: 120
  source: beam
  beam: 6
  lr: 5.0e-7
trainer:
  max_epochs: 130
  check_val_every_n_epoch: 5
