"""Position encodings. Both are computed on demand, so neither limits the length."""

import torch
from torch import Tensor

_ROTARY_BASE = 100.0  # sequences are about a hundred tokens long


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """[..., T] -> [..., T, width]"""
    exponents = torch.arange(0, width, 2, device=positions.device, dtype=torch.float32) / width
    angles = positions[..., None] * 10_000.0**-exponents
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)


def rotations(positions: Tensor, head_size: int) -> Tensor:
    """[..., T] -> complex [..., T, 1, head_size / 2]. Half of each head stays still, to match content."""
    share = torch.arange(head_size // 2, device=positions.device, dtype=torch.float32) / (head_size / 4)
    angles = positions[..., None, None] * (_ROTARY_BASE**-share * (share < 1))
    return torch.polar(torch.ones_like(angles), angles)


def rotate(x: Tensor, rotation: Tensor) -> Tensor:
    """Turns each pair of channels of [B, T, heads, head_size] by its position's angle."""
    pairs = torch.view_as_complex(x.float().unflatten(-1, (-1, 2)))
    return torch.view_as_real(pairs * rotation).flatten(-2).type_as(x)
