"""A pretrained causal language model from Hugging Face as the network."""
