"""Using a trained model. Imports no Lightning, wandb or datasets."""

from lightning_calc.model import BACKBONES

# A combination is made of this package's models, so the layers below cannot list it.
BACKBONES.built_in = {
    **BACKBONES.built_in,
    "combination": "lightning_calc.inference.combination.network:Combination",
}
