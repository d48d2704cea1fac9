"""Builds an ONNX graph and opens it in ONNX Runtime.

The few messages of onnx.proto are written here, because importing `onnx` would add a second to every start.
"""

import os
import struct
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from torch import Tensor

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It is read on import, and would report to Microsoft.
import onnxruntime

_IR_VERSION, _OPSETS = 10, {"": 21, "com.microsoft": 1}
_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7}

Session: TypeAlias = onnxruntime.InferenceSession
Attribute = int | float | tuple[int, ...]


class Graph:
    """A value is known by its name. The empty name leaves an optional input out."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._nodes: list[bytes] = []
        self._inputs: list[bytes] = []
        self._constants: dict[str, np.ndarray] = {}

    def input(self, name: str, dtype: str = "float32") -> str:
        self._inputs.append(_value(name, dtype))
        return name

    def constant(self, values: Tensor | np.ndarray | Iterable[int]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants[name] = np.asarray(
            values.detach() if isinstance(values, Tensor) else values, order="C"
        )
        return name

    def add(self, operator: str, *inputs: str, **attributes: Attribute) -> str:
        return self.add_many(1, operator, *inputs, **attributes)[0]

    def add_many(self, count: int, operator: str, *inputs: str, **attributes: Attribute) -> list[str]:
        """An operator with `count` outputs. One of ONNX Runtime's own is named as `com.microsoft.NAME`."""
        domain, _, kind = operator.rpartition(".")
        outputs = [f"{kind}{len(self._nodes)}.{index}" for index in range(count)]
        settings = [_attribute(name, value) for name, value in attributes.items()]
        self._nodes.append(_message({1: list(inputs), 2: outputs, 4: kind, 5: settings, 7: domain}))
        return outputs

    def session(self, *outputs: str) -> Session:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads
        # Each session has threads of its own, which would otherwise keep the cores from the next session.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        matrices = {name: shared(array) for name, array in self._constants.items() if array.ndim > 1}
        options.add_external_initializers(list(matrices), list(matrices.values()))
        tensors = [_tensor(name, array, name in matrices) for name, array in self._constants.items()]
        results = [_value(name, "float32") for name in outputs]
        graph = _message({1: self._nodes, 2: "graph", 5: tensors, 11: self._inputs, 12: results})
        opsets = [_message({1: domain, 2: version}) for domain, version in _OPSETS.items()]
        model = _message({1: _IR_VERSION, 7: graph, 8: opsets})
        return Session(model, options, providers=["CPUExecutionProvider"])


def shared(array: np.ndarray) -> onnxruntime.OrtValue:
    """The array's own memory, for a session to read or write."""
    assert array.flags.c_contiguous
    return onnxruntime.OrtValue.ortvalue_from_numpy(array)


def _value(name: str, dtype: str) -> bytes:
    """A tensor of any shape."""
    return _message({1: name, 2: _message({1: _message({1: _TYPES[dtype]})})})


def _tensor(name: str, array: np.ndarray, is_external: bool) -> bytes:
    """An external one is handed over beside the model, which saves several copies of it."""
    data = {13: _message({1: "location", 2: name}), 14: 1} if is_external else {9: array.tobytes()}
    return _message({1: list(array.shape), 2: _TYPES[array.dtype.name], 8: name, **data})


def _attribute(name: str, value: Attribute) -> bytes:
    if isinstance(value, tuple):
        return _message({1: name, 8: list(value), 20: 7})
    return _message({1: name, 2: value, 20: 1} if isinstance(value, float) else {1: name, 3: value, 20: 2})


def _message(fields: Mapping[int, Any]) -> bytes:
    """Protocol Buffers' encoding of the fields with these numbers. A list is a repeated field."""
    parts = []
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                parts += [_varint(number << 3), _varint(value % 2**64)]
            elif isinstance(value, float):
                parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
            else:
                data = value.encode() if isinstance(value, str) else value
                parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
