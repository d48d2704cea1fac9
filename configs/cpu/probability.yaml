# The bundled `probability` model: the quickstart network, trained for longer on varied questions
# of 2 to 4 draws.
# Data: python -m data_gen probability-varied
extends: table-ours
name: probability
data:
  path: data/probability-varied
trainer:
  max_steps: 6000
  val_check_interval: 1000
