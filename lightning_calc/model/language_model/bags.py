"""Products as weighted sums of a table's rows. Unlike BLAS, `embedding_bag` always adds in one order."""

import numpy as np
import torch
from torch import Tensor

Bags = tuple[Tensor, Tensor]  # the indices of all bags, and the offsets at which they begin and end


def bags(rows: np.ndarray) -> Bags:
    """The last axis of `rows` lists the rows in a bag."""
    offsets = torch.arange(0, rows.size + 1, rows.shape[-1], dtype=torch.int32)
    return torch.from_numpy(rows.astype(np.int32, copy=False).ravel()), offsets


def weighted_sums(table: Tensor, bags: Bags, weights: Tensor) -> Tensor:
    # The checks in `F.embedding_bag` take as long as a small sum. Mode 0 is the sum.
    return torch.embedding_bag(table, *bags, False, 0, False, weights, True)[0]
