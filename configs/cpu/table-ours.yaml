# The quickstart network, trained for longer at half the rate. A row of `make article`.
extends: quickstart
name: table-ours
model:
  optimization:
    lr: 0.01
trainer:
  max_steps: 1500
  val_check_interval: 250
