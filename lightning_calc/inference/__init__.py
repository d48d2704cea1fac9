"""Using a trained model. Imports no Lightning, wandb or datasets."""

from lightning_calc.formats import FORMATS
from lightning_calc.model import BACKBONES

# A combination is made of this package's models, so the layers below cannot list it.
BACKBONES.built_in = {
    **BACKBONES.built_in,
    "retrieval": "lightning_calc.model.retrieval:Retrieval",
    "combination": "lightning_calc.inference.combination.network:Combination",
}
FORMATS.built_in = {
    **FORMATS.built_in,
    "gold_templates": "lightning_calc.formats.equations.slotted_gold:GoldTemplates",
}
