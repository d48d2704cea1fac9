"""A matrix in oneDNN's layout, to and from plain bytes, without a copy.

Torch offers the way back only in its stable C interface, by which its compiled models load their weights.
"""

import ctypes
import sys
import zlib
from ctypes import byref, c_int64, c_void_p
from functools import cache

import torch
from torch import Tensor

_CHECKSUM = 4  # bytes


def bytes_of(packed: Tensor) -> Tensor:
    """This view is valid as long as `packed` lives."""
    address, size = torch.ops.mkldnn.data_ptr(packed), torch.ops.mkldnn._nbytes(packed)
    return torch.frombuffer((ctypes.c_byte * size).from_address(address), dtype=torch.int8)


def layout_of(packed: Tensor) -> Tensor:
    """It ends in a checksum, since oneDNN would follow a damaged one to any address."""
    layout = torch.ops.mkldnn._get_mkldnn_serialized_md(packed).numpy().tobytes()
    return torch.tensor([*layout, *_checksum(layout, bytes_of(packed))], dtype=torch.uint8)


def from_bytes(data: Tensor, checked_layout: Tensor) -> Tensor:
    """The matrix is valid as long as `data` lives."""
    layout, checksum = (part.numpy().tobytes() for part in checked_layout.tensor_split([-_CHECKSUM]))
    if checksum != _checksum(layout, data):
        raise ValueError("the layout is damaged, or is not that of these bytes")
    library, handle, zero = _library(), c_void_p(), c_int64(0)
    kind = library.aoti_torch_dtype_int8(), library.aoti_torch_device_type_cpu(), 0
    packing = library.aoti_torch_layout__mkldnn(), layout, c_int64(len(layout))
    shape = zero, None, None, zero  # The layout has it.
    if library.aoti_torch_create_tensor_from_blob_v2(
        c_void_p(data.data_ptr()), *shape, *kind, byref(handle), *packing
    ):
        raise ValueError("oneDNN does not know the layout")
    capsule = ctypes.PYFUNCTYPE(ctypes.py_object, *[c_void_p] * 3)(("PyCapsule_New", ctypes.pythonapi))
    return torch._C._aoti.alloc_tensor_by_stealing_from_void_ptr(capsule(handle, None, None))


def _checksum(layout: bytes, data: Tensor) -> bytes:
    return zlib.crc32(layout + len(data).to_bytes(8)).to_bytes(_CHECKSUM)


@cache
def _library() -> ctypes.CDLL:
    """Windows finds a loaded library by its name, and elsewhere a module leads to those that it needs."""
    return ctypes.CDLL("torch_cpu.dll" if sys.platform == "win32" else torch._C.__file__)
