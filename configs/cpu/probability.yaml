# The bundled `probability` model: the quickstart network, trained for longer on questions
# of 2 to 10 draws whose clauses come in every order.
# Data: python -m data_gen probability-varied
extends: table-ours
name: probability
data:
  path: data/probability-varied
  garble: '\b(two|three|four)(?= (random )?letters| draws| picks)'
model:
  decoding:
    min_confidence: 0.8 # On the validation set, every wrong answer is below 0.5.
trainer:
  max_steps: 4000
  val_check_interval: 2000
