"""The networks and their loss."""

from lightning_calc.model.backbone import Backbone
from lightning_calc.registry import Registry

DEFAULT_BACKBONE = "dual_decoder"
BACKBONES: Registry[type[Backbone]] = Registry(
    "backbone",
    {
        "dual_decoder": "lightning_calc.model.dual_decoder.network:Transformer",
        "span_pointer": "lightning_calc.model.dual_decoder.spans:SpanPointer",
        "language_model": "lightning_calc.model.language_model.network:LanguageModel",
        "retrieval": "lightning_calc.experimental.retrieval:Retrieval",
        "combination": "lightning_calc.experimental.combination.model:Combination",
    },
)
