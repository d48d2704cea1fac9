# The quickstart network on questions of 2 to 4 draws whose clauses come in every order.
# Data: python -m data_gen probability-reworded
extends: table-ours
name: probability-reworded
data:
  path: data/probability-reworded
  garble: '\b(two|three|four)(?= (random )?letters| draws| picks)'
trainer:
  max_steps: 2300
  val_check_interval: 1150
