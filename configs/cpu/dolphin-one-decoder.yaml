# The paper's baseline at a size for a CPU.
extends: dolphin-two-decoders
name: dolphin-one-decoder
model:
  architecture:
    decoders: l2r
