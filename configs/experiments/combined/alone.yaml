# A combination of one language model, which scores it as fast as `solve` does.
extends: combination
name: combined-alone
data:
  path: data/gsm8k-programs
model:
  backbone:
    name: combination
    members: {language: general}
  decoding:
    plausibility: 1.0
