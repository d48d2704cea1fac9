"""Tells the number of an item on a worksheet, as in `(4) 6 + 7`, from a number of the sum."""

import re

_LABEL = re.compile(
    r"""[\s\u200b-\u200f\ufeff]*(?:
      (?P<plain>                                                   # cannot be part of a sum
        (?:Q|(?i:question|problem|exercise|task|item|no\.|ex\.)|\#)[ ]?\#?\d{1,3}(?:\.\d{1,2})?[a-z]?
          (?:[.:)](?!\d)|[ ][-–—][ ](?=[A-Z])|(?=\s+[\d(A-Z]))
        | \d{1,3}(?:\.\d{1,2})?[a-z]?\.?[)）] | \(\d{1,3}[a-z]\)(?=\s+[A-Z]) | \d{1,3}[a-z]\.(?=\s)
        | \d{1,3}[.．:、](?=\s*[A-Z][a-z ]) | [①-⒛•◦▪]
        | (?:[a-h][.)]|\([a-h]\))(?=\s+[\d(A-Z]|\s+[-−]\d)(?!.*\s\(?[b-i][.)]\s)  # unless more parts follow
      )
      | (?P<dotted>\d{1,3}[.．](?!\d|\.\.))
      | (?P<bracketed>[(（\[]\d{1,3}[)）\]][.:]?)
    )(?P<gap>\s*)""",
    re.VERBOSE | re.DOTALL,
)
# After these, what stands before is an operand. A minus that clings to its number is a sign.
_GOES_ON = re.compile(
    r"[+*/^%!=<>×÷·⋅:²³]|[-−–]\s|[xX]\s*[\d(]|\\(?:times|div|cdot)"
    r"|(?:plus|minus|times|over|mod|divided|multiplied|squared|cubed|to the|of|is|and)\b"
)
_FACTORS = re.compile(r"(?:\s*\(?[-−–]?[\d.,]+\)?(?![\d.,]))+[\s=?]*")
# A bracket, a minus or a variable may go on too, unless a whole sum follows: (1 + 2) * 3, or -2 + 5.
_MAY_GO_ON = re.compile(r"[-−–(]|[b-z]\b")
_SIGN = "[-−–+*/×÷x^²³]"
_OWN_SUM = re.compile(rf"\(+[-−]?[\w.]+\s*{_SIGN}.*\)\s*{_SIGN}|[-−–].*[\w)](?: {_SIGN} |{_SIGN})")


def without_item_number(question: str) -> str:
    """A question that may or may not begin with an item's number is left as it is, for `item_fault`."""
    label = _LABEL.match(question)
    return question[label.end() :] if label and _is_item(label) else question


def item_fault(question: str) -> str | None:
    if (label := _LABEL.match(question)) and _is_item(label) is None:
        number = label["dotted"] or label["bracketed"]
        return f"{number} may be the item's number or part of the sum; remove it, or write a sign after it"
    return None


def _is_item(label: re.Match[str]) -> bool | None:
    """None if it could be either."""
    rest = label.string[label.end() :][:1000]
    if not rest or label["plain"]:
        return bool(rest)
    if _GOES_ON.match(rest):
        return None if label["dotted"] and rest[0] in "-−–" else False
    if label["dotted"] or label["bracketed"][-1] in ".:":
        return None if rest[0] in "-−–" and not label["gap"] else True
    if _FACTORS.fullmatch(rest):  # (2) (3)
        return False
    if not label["gap"]:
        return None if rest[0].isdigit() else bool(re.match("[A-Z][a-z]", rest))
    return None if _MAY_GO_ON.match(rest) and not _OWN_SUM.match(rest) else True
