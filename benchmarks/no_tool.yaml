# The layers, problems and steps of the `mathematics` recipe. It needs --plugin benchmarks/no_tool.py.
extends: mathematics
name: no-tool
model:
  backbone: no_tool
  format: answer
  units: words # It must read the digits, which the pointer model leaves to the tool.
  decoding:
    max_tokens: 32
    min_confidence: 0.0
