"""What this CPU multiplies natively."""

import torch


def has_bfloat16() -> bool:
    """Every such CPU also has the VNNI instructions, which multiply 8-bit integers twice as fast again."""
    return torch.cpu._is_avx512_bf16_supported()


def is_mixed(device: torch.device) -> bool:
    """Whether work on `device` runs under bfloat16 autocast, on a CPU that has bfloat16."""
    return (
        device.type == "cpu"
        and torch.is_autocast_enabled("cpu")
        and torch.get_autocast_dtype("cpu") == torch.bfloat16
        and has_bfloat16()
    )
