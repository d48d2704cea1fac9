"""The ways in which people type a problem. A style that would change a number of it is not applied."""

import re
from collections.abc import Callable
from fractions import Fraction
from random import Random

from lightning_calc.text.numbers import extract_numbers

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_PARTS = "half third fourth fifth sixth seventh eighth ninth tenth".split()
_VULGAR = {"1/2": "½", "1/4": "¼", "3/4": "¾"}
_BRITISH = {"meter": "metre", "liter": "litre", "color": "colour", "favorite": "favourite", "math ": "maths "}
_SHORT = {
    "kilometers per hour": "km/h",
    "miles per hour": "mph",
    "kilometers": "km",
    "centimeters": "cm",
    "millimeters": "mm",
    "meters": "m",
    "kilograms": "kg",
    "grams": "g",
    "milliliters": "ml",
    "liters": "L",
    "feet": "ft",
    "ounces": "oz",
    "pounds": "lbs",
    "minutes": "min",
    "hours": "hrs",
}
_SYMBOLS = re.compile(r"[=+×÷*^:°]| [-x/] |digit|decimal|[Rr]ound|\d, \d")
_AMOUNT = r"\$(\d+(?:[.,]\d+)*)"


def restyle(rng: Random, text: str) -> str:
    numbers = _values(text)
    for style, chance in _STYLES:
        if rng.random() < chance and (styled := style(rng, text)) != text and _values(styled) == numbers:
            text = styled
    return text


def _values(text: str) -> list[Fraction]:
    return [number.value for number in extract_numbers(text)]


def _thousands(rng: Random, text: str) -> str:
    years = range(1900, 2100)
    return re.sub(r"(?<![\d.])\d{4,}", lambda m: m[0] if int(m[0]) in years else f"{int(m[0]):,}", text)


def _currency(rng: Random, text: str) -> str:
    if re.search(r"dollar|cents?\b|dime|nickel|quarters|penn|euro|pound|rupee|yen", text):
        return text
    forms = [r"£\1", r"£\1", r"€\1", r"₹\1", r"Rs. \1", r"Rs \1", r"\1$"]
    if not re.search(rf"\b(?:an?|the|his|her) \$|{_AMOUNT} (?:bill|note|coin)|\$1\b(?![.,]\d)", text, re.I):
        forms += [r"\1 dollars"] * 4 + [r"\1 euros", r"\1 rupees", r"\1 bucks"]
    return re.sub(_AMOUNT, rng.choice(forms), text)


def _spell(number: int) -> str:
    if number < 20:
        return _SMALL[number]
    if number < 100:
        return _TENS[number // 10 - 2] + (f"-{_SMALL[number % 10]}" if number % 10 else "")
    return f"{_SMALL[number // 100]} hundred" + (f" and {_spell(number % 100)}" if number % 100 else "")


def _number_words(rng: Random, text: str) -> str:
    if _SYMBOLS.search(text):
        return text
    limit = rng.choice([10, 10, 12, 20, 100, 100, 999])

    def spell(match: re.Match[str]) -> str:
        if int(match[0]) > limit:
            return match[0]
        return _sentence_case(_spell(int(match[0])), match)

    return re.sub(r"(?<!\S)(?<!Rs\. )(?<!Rs )\d{1,3}(?=[ ,.?](?!\d)|$)(?! ?[apk]?m\b| cm\b| %)", spell, text)


def _fraction_words(rng: Random, text: str) -> str:
    if _SYMBOLS.search(text) or rng.random() < 0.12:
        return re.sub(r"(?<![\d/])(?:1/2|1/4|3/4)(?![\d/])", lambda match: _VULGAR[match[0]], text)
    gap, quarters = rng.choice("- "), rng.random() < 0.5

    def spell(match: re.Match[str]) -> str:
        top, bottom = int(match[1]), int(match[2])
        if top >= bottom:
            return match[0]
        part = "quarter" if bottom == 4 and quarters else _PARTS[bottom - 2]
        words = f"{_SMALL[top]}{gap}{part}{'s' * (top > 1)}"
        if top == 1 and text.startswith(" of", match.end()) and rng.random() < 0.5:
            words = "half" if bottom == 2 else f"{'an' if bottom == 8 else 'a'} {part}"
        return _sentence_case(words, match)

    return re.sub(r"(?<!\S)(?<!\d )([1-9])/(10|[2-9])(?![\d/])", spell, text)


def _sentence_case(words: str, match: re.Match[str]) -> str:
    return words.capitalize() if re.search(r"(?:^|[.?] )$", match.string[: match.start()]) else words


def _percent_words(rng: Random, text: str) -> str:
    return re.sub(r"(?<=\d)%", rng.choice([" percent", " percent", " per cent", " %"]), text)


def _short_units(rng: Random, text: str) -> str:
    gap = rng.choice(["", " ", " ", " "])
    return re.sub(rf"(?<=\d) ({'|'.join(_SHORT)})\b", lambda match: gap + _SHORT[match[1]], text)


def _british(rng: Random, text: str) -> str:
    return re.sub(
        rf"(?<!peri)(?<!dia)(?<!mo)(?:{'|'.join(_BRITISH)})", lambda match: _BRITISH[match[0]], text
    )


def _tight_signs(rng: Random, text: str) -> str:
    return re.sub(r"(?<=[\w)²]) ([-+*×÷=]) (?=[\w(])", r"\1", text) if "/" not in text else text


def _typo(rng: Random, text: str) -> str:
    """Only inside long words, where a slip does not make another word of the problem."""
    if not (words := list(re.finditer(r"\b[a-z]{6,}\b", text))):
        return text
    word = rng.choice(words)
    i = rng.randrange(word.start() + 2, word.end() - 2)
    return (
        text[:i] + rng.choice([text[i + 1] + text[i], text[i + 1], text[i] + text[i : i + 2]]) + text[i + 2 :]
    )


def _no_final_mark(rng: Random, text: str) -> str:
    return re.sub(
        r"(?<=[\w)%])[.?]$", rng.choice(["", "", "", " ?", "??"] if text[-1] == "?" else [""]), text
    )


def _no_punctuation(rng: Random, text: str) -> str:
    """A mark beside a number stays, since it may be what keeps two numbers apart."""
    return re.sub(r"(?<=[a-z]{2})[.,?](?= [A-Za-z]|$)|(?<=[a-z])'(?=[st]\b)", "", text).lower()


_STYLES: tuple[tuple[Callable[[Random, str], str], float], ...] = (
    (_thousands, 0.45),
    (_currency, 0.3),
    (_short_units, 0.3),
    (_fraction_words, 0.3),
    (_percent_words, 0.15),
    (_number_words, 0.2),
    (_british, 0.2),
    (_tight_signs, 0.3),
    (_typo, 0.06),
    (_typo, 0.03),
    (_no_final_mark, 0.12),
    (_no_punctuation, 0.06),
    (lambda rng, text: text.lower(), 0.1),
)
