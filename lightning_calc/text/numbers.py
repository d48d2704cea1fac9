"""Finds the numbers in a question. Training and inference use it alike, on the question alone."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_PARTS = "half third fourth fifth sixth seventh eighth ninth tenth".split()

_COUNTS = {word: n for n, word in enumerate(_SMALL)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_DENOMINATORS = {word: n for n, word in enumerate(_PARTS, 2)} | {"halve": 2, "quarter": 4}
_ALONE = {
    "half": 0.5,
    "twice": 2,
    "double": 2,
    "doubled": 2,
    "thrice": 3,
    "triple": 3,
    "tripled": 3,
}

_GAP = r"[ -]+"
_DIGIT_WORD = "|".join(_SMALL[1:10])
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:{_GAP}(?:{_DIGIT_WORD})\b)?|{'|'.join(_SMALL)})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
# "Three quarters" is a fraction before "of" or "as", and otherwise more often three coins.
_PART = rf"(?:(?:{'|'.join(_PARTS)}|halve)s?\b|(?<=-)quarters?\b|quarters?(?=[ ](?:of|as)\b))"
_WORD_FRACTION = rf"(?:(?:{_DIGIT_WORD}){_GAP}{_PART}|a{_GAP}(?:half\b|{_PART}(?=[ ](?:of|as)\b)))"
_VULGAR = "[¼-¾⅐-⅞]"
_FRACTION = r"[0-9]{1,9}[/⁄](?=0*[1-9])[0-9]{1,9}(?![0-9]|[.,/][0-9])"
_DECIMAL = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|(?<![^\W_])(?<!\.)\.[0-9]+"

_NUMBER = re.compile(
    rf"""(?P<minus>(?<![\w)%.-])[-−–](?=\$?\.?[0-9])\$?|\bnegative\ )?
    (?: (?:(?P<whole>[0-9]+)(?:\ +(?:and\ )?|-|(?={_VULGAR})))? (?P<fraction>{_FRACTION}|{_VULGAR})
      | \b(?P<word_fraction>{_WORD_FRACTION})
      | (?: (?P<decimal>{_DECIMAL}) (?P<scale>(?:\ {_SCALE})*)
          | \b(?P<words>(?:{_BELOW_100}|{_SCALE})
              (?:{_GAP}{_SCALE}|(?:(?<=hundred)|(?<=thousand)|(?<=illion)){_GAP}(?:and\ )?{_BELOW_100})*) )
        (?:\ and\ (?P<plus>{_WORD_FRACTION}))?
      | \b(?P<alone>{"|".join(_ALONE)})\b )
    (?P<percent>\ ?(?:%|per\ ?cent\b))?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# 2,5 but not 2,500 or 1,2,3 or C(5,2). The extractor reads it as two numbers.
COMMA_DECIMAL = re.compile(r"(?<![\d,.#])(?<![CP]\()(?![1-9]\d{0,2},\d{3}(?!\d))(\d+),(\d+)(?![,.]?\d)")


@dataclass(frozen=True, slots=True)
class Number:
    value: Fraction  # 25% is 1/4
    start: int
    end: int


def extract_numbers(question: str) -> list[Number]:
    spaced = re.sub(r"[^\S\r\n]", " ", question)
    return [Number(_value(match), *match.span()) for match in _NUMBER.finditer(spaced)]


def _value(match: re.Match[str]) -> Fraction:
    if fraction := match["fraction"]:
        value = int(match["whole"] or 0) + Fraction(unicodedata.normalize("NFKC", fraction).replace("⁄", "/"))
    elif match["decimal"]:
        value = _add_up(_words(match["scale"]), Fraction(match["decimal"].replace(",", "")))
    elif match["words"]:
        value = _add_up(_words(match["words"]), None)
    else:
        value = Fraction(_ALONE.get((match["alone"] or "").lower(), 0))
    if part := match["word_fraction"] or match["plus"]:
        numerator, denominator = _words(part)
        value += Fraction(_COUNTS.get(numerator, 1), _DENOMINATORS[denominator.removesuffix("s")])
    return value * (-1 if match["minus"] else 1) / (100 if match["percent"] else 1)


def _words(text: str) -> list[str]:
    return re.findall("[a-z]+", text.lower())


def _add_up(words: list[str], group: Fraction | None) -> Fraction:
    total = Fraction(0)
    for word in words:
        if word in _COUNTS:
            group = Fraction(group or 0) + _COUNTS[word]
        elif word in _SCALES:
            group = Fraction(1 if group is None else group) * _SCALES[word]
            if _SCALES[word] >= 1000:
                total, group = total + group, None
    return total + (group or 0)
