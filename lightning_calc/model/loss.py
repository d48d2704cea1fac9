"""The loss counts the tokens that the model chooses, never those that the calculator writes."""

from torch import Tensor
from torch.nn.functional import cross_entropy

from lightning_calc.model.batch import Targets

_IGNORED = -100


def masked_cross_entropy(logits: Tensor, targets: Targets, smoothing: float = 0.0) -> Tensor:
    """The mean over the model's own tokens."""
    labels = targets.ids.masked_fill(~targets.loss_mask, _IGNORED).flatten()
    return cross_entropy(logits.flatten(0, 1), labels, ignore_index=_IGNORED, label_smoothing=smoothing)


def log_likelihoods(logits: Tensor, targets: Targets) -> Tensor:
    """[rows]: the sum over each row's own tokens, which is the score that the search gives it."""
    each = logits.float().log_softmax(dim=-1).gather(-1, targets.ids[..., None])[..., 0]
    return (each * targets.loss_mask).sum(dim=1)
