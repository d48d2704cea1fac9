"""Using a trained model. Imports no Lightning, wandb or datasets."""

from lightning_calc.model import BACKBONES

# A combination is made of this package's models, so `model`, which lies below it, cannot list it.
BACKBONES.built_in = {
    **BACKBONES.built_in,
    "retrieval": "lightning_calc.model.retrieval:Retrieval",
    "combination": "lightning_calc.inference.combination.network:Combination",
}
