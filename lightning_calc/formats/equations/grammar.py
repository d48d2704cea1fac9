"""Masks the tokens that cannot continue a well-formed line of equations."""

from collections.abc import Sequence

import torch
from torch import Tensor

from lightning_calc.text.targets import Direction
from lightning_calc.text.tokenizer import END, NEWLINE, SPECIALS

_OPERAND, _OPERATOR, _OPEN, _CLOSE, _EQUALS, _SEMICOLON, _NEWLINE, _END, _NEVER = range(9)


class Grammar:
    """Read backwards, equations have the same grammar with the brackets swapped."""

    def __init__(self, tokens: Sequence[str], direction: Direction, device: torch.device) -> None:
        opening, closing = "()" if direction == "l2r" else ")("
        signs = dict.fromkeys("+-*/^", _OPERATOR) | {
            opening: _OPEN,
            closing: _CLOSE,
            "=": _EQUALS,
            ";": _SEMICOLON,
        }
        kinds = [_NEVER if token in SPECIALS else signs.get(token, _OPERAND) for token in tokens]
        kinds[NEWLINE], kinds[END] = _NEWLINE, _END
        self.kinds = torch.tensor(kinds, device=device)

    def __call__(self, written: Tensor) -> Tensor:
        """[rows, T] -> [rows, vocabulary], true where the token may come next."""
        kinds = torch.nn.functional.pad(self.kinds[written], (1, 0), value=_OPERATOR)
        last = kinds[:, -1]
        inside = (kinds == _OPEN).sum(1) > (kinds == _CLOSE).sum(1)
        on_right = (kinds == _EQUALS).sum(1) > (kinds == _SEMICOLON).sum(1)
        whole = (last == _OPERAND) | (last == _CLOSE)
        ended = last == _NEWLINE
        wanting = ~whole & ~ended
        may_end = whole & ~inside & on_right
        allowed = {
            _OPERAND: wanting,
            _OPERATOR: whole,
            _OPEN: wanting,
            _CLOSE: whole & inside,
            _EQUALS: whole & ~inside & ~on_right,
            _SEMICOLON: may_end,
            _NEWLINE: may_end,
            _END: ended,
            _NEVER: torch.zeros_like(ended),
        }
        return torch.stack(list(allowed.values()), dim=1)[:, self.kinds]
