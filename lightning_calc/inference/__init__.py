"""Using a trained model. Imports no Lightning, wandb or datasets."""
