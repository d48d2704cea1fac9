"""The wordings of a probability question that keep its meaning, and those that a model can follow.

Both look at a question's layout, in which B stands for a bag in braces, W for a bag written as a word,
N for the number of draws, S for a sequence and C for one wanted count.
"""

import re

from lightning_calc.tasks.wording import Reading, stray_word

EXAMPLE = "'Two letters picked without replacement from aab. What is prob of sequence ab?'"
HOLDER = "(?:bag|box|jar|hat|urn|string|word|set|multiset|collection)"
MANNER = re.compile(
    r"\b(?:(?:with |there is )?no replacement"
    r"|without (?:replacement|replacing|being replaced|returning them|putting (?:them )?back)"
    r"|(?:(?:they|the letters) are )?not (?:replaced|put back))\b"
)
WORDS = frozenset(
    """after an and are assume assuming at bag be been box calculate can chance chances choose chooses
    choosing chosen collection compute consider containing contains could determine draw drawing drawn draws
    end ending evaluate exact exactly find for form from get getting give given has hat have he holding holds
    how if imagine in is it jar know letter letters likelihood likely make me multiset need now obtain
    obtaining of out outcome pick picked picking picks please prob probability probable pull pulled random
    randomly remove removed result sample sampled sampling see seeing select selected selecting selects
    sequence set she so someone state string suppose take taken takes taking tell that the them then they to
    turn uniformly up urn want we were what when where will with word work would you""".split()
)
_HARMLESS = WORDS | set('BWNSC.,?!;:"()-')
_PHRASES = re.compile(  # These are harmless, although their words alone are not.
    rf"what ' s|\ba (?={HOLDER})|\bi (?=[a-z]{{3}})|one (?:at a time|by one|after another)"
    r"|(?<=C )in any order|(?<=S )(?:\" )?in that order"
)
_VERB = r"\b(?:pick|draw|choos|chos|select|tak|sampl|pull|remov|get|obtain)[a-z]*"
_COUNTS = re.compile(rf"C(?:(?: ,)?(?: and)?(?: {_VERB})?(?: exactly)? C)*")
_NO_EVENT = re.compile(  # Counts that the bag holds are what is left in it, and not what is picked.
    r"(?:\b(?:contain[a-z]*|hold[a-z]*|has|from|what|(?<!up )with|(?:bag|box|jar|hat|urn) (?:is|of))|!)"
    r" (?:exactly )?(?:the )?(?:sequence|C)\b"
    r"|[SC] (?:are|is|will be|end up) in (?:the|a)\b"
    r"|C (?:, )?(?:in turn|one after another|one by one|one at a time)"  # This may ask for an order.
)
_BAG_LETTERS = re.compile(r"letters (?:(?:of|in) (?:the word )?|are )?(?:\" )?[BW]")

# A model of few wordings tells the bag from the event by the words in front of each, so it needs these.
_BEFORE_EVENT = re.compile(
    r"(?:^|(?:prob[a-z]*|chance|likelihood) (?:of|that)|likely is|it is|replacement give"
    r"|\b(?:to|i|you|we) [a-z]+) ?(?:[a-z]+ing )?(?:exactly |the )?(?:sequence (?:\" )?S|C)"
)
_BEFORE_BAG = re.compile(
    r"(?:(?:^|\b(?:letters?|picked|drawn|chosen|selected|taken|sampled|random|randomly|them)"
    r" |\breplac[a-z]+ |no replacement \) )(?:from|out of) (?:(?:the|a) [a-z]+ (?:of |with |containing )?)?"
    r"|\b(?:bag|box) (?:contains|holds|has) |^(?:[a-z]+ have |consider the string ))(?:the letters )?"
    r"(?:W|(?:\" )?B)"
)
_DRAW_AFTER_EVENT = re.compile(r"[SC].*ing N")


def meaning_fault(layout: str) -> str | None:
    """Why the words around the bag and the event may ask for something else, if they may."""
    rest = MANNER.sub("", _PHRASES.sub("", layout))
    if reason := stray_word(rest, _HARMLESS):
        return reason
    if len(_COUNTS.findall(layout)) + layout.count("S") != 1 or _NO_EVENT.search(layout):
        return "expected one event and no condition, as in 'sequence ab' or 'picking 1 a and 1 b'"
    if "N" not in layout and ("letters" in _BAG_LETTERS.sub("", rest) or len(re.findall(_VERB, rest)) > 1):
        return f"say how many letters are picked, as in {EXAMPLE}"
    return None


def order_fault(reading: Reading) -> str | None:
    """Why a model that was trained on a few orders of clauses would misread the question, if it would."""
    if spelled := re.search(r"(\w+)\*", reading.layout("*")):
        return f"this model would count the letters of {spelled[1]!r} there; word it like {EXAMPLE}"
    plain = reading.layout()
    if not (_BEFORE_EVENT.search(plain) and _BEFORE_BAG.search(plain)) or _DRAW_AFTER_EVENT.search(plain):
        return f"this model would mix up the bag and the event; word it like {EXAMPLE}"
    return None
