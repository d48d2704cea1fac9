"""The transformer of Meng and Rumshisky: one encoder, and a decoder for each direction of writing."""
