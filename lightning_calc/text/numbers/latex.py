"""Respells LaTeX as plain text, and keeps track of where each character came from."""

import re
from collections.abc import Callable
from fractions import Fraction

Span = tuple[int, int]

_SIGNS = {"times": "×", "cdot": "·", "div": "÷", "pi": "π", "approx": "≈", "degree": "°", "pounds": "£"}
_INTEGER = r"\s*(\d|\{\s*-?\d[\d ,]{0,99}\})"  # Without braces, an argument is one character.
_WRAPPER = r"boxed|fbox|mbox|emph|u(?:nder)?line|text(?:bf|rm|it|normal)?|math(?:bf|rm|it)"

BALANCED = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"  # an argument, whose braces may nest


def _fraction(found: re.Match[str]) -> str:
    """Spaces keep it apart from the digits around it, as in the mixed number 2 1/2."""
    top, bottom = (int(re.sub(r"[^-\d]", "", part)) for part in found.groups())
    before = " " * found.string[found.start() - 1 : found.start()].isdigit()
    after = " " * found.string[found.end() : found.end() + 1].isdigit()
    return f"{before}{'-' * (top * bottom < 0)}{abs(top)}/{abs(bottom)}{after}"


def _recurring(found: re.Match[str]) -> str:
    units, places, period = found[1], found[2], re.sub(r"\D", "", found[3])
    rest = Fraction(int(period), 10 ** len(places) * (10 ** len(period) - 1))
    return str(Fraction(f"{units}.{places}0") + rest)


# Each pattern with what replaces it. None stands for the pattern's group `kept`.
_RULES: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str] | None]] = [
    (re.compile(pattern, re.ASCII), replacement)
    for pattern, replacement in (
        (r"\\textbackslash(?:\{\}|\\(?=%))?", r"\\"),  # Converters escape the backslash of \$ and \% again.
        (r"(?<=\d)(\$\$?)[ ,.~]*(\1)(?=[1-9])", r"\1; \2"),  # $1$,$200$ are two numbers.
        (r"(?<=\$)-(?=\$)", "−"),  # This is no hyphen.
        # Dollar signs are money if a digit follows the second, or if prose stands between them.
        (
            r"(?<!\\)(\$\$?)(?![^$\\]*[a-z]{2} [a-z]{2}[^$\\]*\$(?!\$))"
            r"(?P<kept>(?:\\.|[^$\\]){1,500})\1(?!(?<!\$\$) ?\.?\d)",
            None,
        ),
        (r"(?<=\d)(?:\{,\}|,\\!|\\[,! ])\s?(?=\d{3}(?!\d))", ","),
        (r"(?<=\d)\{,\}(?=\d)", "."),
        (r"\\(?:left|right|displaystyle|rm|bf)(?![a-z])|\\[!()\[\]]", ""),
        (r"\\[ ,;:\\]|\\q?quad|\\textasciitilde|\\[hv]space\*?\{[^{}]*\}|(?<=\S)~|~(?!\d)", " "),
        (r"\\textsuperscript", "^"),
        (r"\^\s*(?:\\circ|\{\s*\\circ\s*\})", "°"),
        (rf"\\({'|'.join(_SIGNS)})(?![a-z])", lambda found: _SIGNS[found[1]]),
        (rf"(?<=\d)(?=\\(?:{_WRAPPER})\b)", " "),  # The m of 5\text{m} is a unit.
        *[(rf"\\(?:{_WRAPPER})\s*\{{(?P<kept>{BALANCED})\}}", None)] * 3,  # They nest.
        (r"\^\{\s*([-+]?\d+)\s*\}(?!\d)", r"^\1"),
        (r"(?<![\w}^])\{(?P<kept>\w+)\}(?=\^)", None),  # Equation editors write {{10}^{9}}.
        (r"(?<![\w}^])\{(?P<kept>\w+\^-?\d+)\}", None),
        (r"\\[dtc]?frac" + _INTEGER * 2, _fraction),
        (
            r"(?<!\d)(\d{1,20})\.(\d{0,20})"
            r"(\\(?:overline|bar) ?(?:\{\d{1,20}\}|\d)|\\dot ?\{\d\}(?:\d{0,20}\\dot ?\{\d\})?)",
            _recurring,
        ),
        (r"\\(?P<kept>[$%#&{}])", None),
    )
]


def without_latex(text: str) -> str:
    return respell(text)[0]


def respell(text: str) -> tuple[str, list[Span]]:
    """The plain text, and for each of its characters the span of `text` that it stands for."""
    spans = [(place, place + 1) for place in range(len(text))]
    if "\\" not in text and "{" not in text and text.count("$") < 2:
        return text, spans
    for pattern, replacement in _RULES:
        pieces, new_spans, done = [], [], 0
        for found in pattern.finditer(text):
            start, end = found.span()
            if replacement is None:
                new, sources = found["kept"], spans[found.start("kept") : found.end("kept")]
            else:
                new = replacement(found) if callable(replacement) else found.expand(replacement)
                sources = [(spans[start][0], spans[end - 1][1])] * len(new)
            pieces += [text[done:start], new]
            new_spans += spans[done:start] + sources
            done = end
        if pieces:
            text, spans = "".join(pieces) + text[done:], new_spans + spans[done:]
    return text, spans
