# The recipe of the bundled `probability` model, under another name.
# Data: python -m data_gen probability-reworded
extends: probability
name: probability-reworded
data:
  path: data/probability-reworded
