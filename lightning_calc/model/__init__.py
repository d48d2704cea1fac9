"""The network, its loss and its search."""
