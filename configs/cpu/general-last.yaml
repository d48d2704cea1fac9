# Teaches `general` to decline what equations cannot express, after `make data-declining`.
# The bundled weights have not had this stage.
extends: general
name: general-last
data:
  path: data/declining
model:
  init_from: general
  optimization:
    lr: 0.0004
