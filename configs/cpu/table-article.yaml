# The article's steps with the calculator, at the size and budget of table-ours. A row of `make article`.
# Those steps hold numbers that the question lacks, and follow a sequence's order, so three settings are off.
extends: table-ours
name: table-article
data:
  path: data/probability-article
model:
  architecture:
    word_positions: false
    counting_head: false
    pointer: false
trainer:
  val_check_interval: 750
