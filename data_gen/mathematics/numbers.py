"""Divisors, primes, remainders, place value, rounding and bases."""

import math
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from data_gen.mathematics.definitions import operands
from data_gen.mathematics.draft import Draft, Module, Value, with_composed, wordings, written
from lightning_calc.symbolic.calls.words import MISSPELLINGS, words_for
from lightning_calc.symbolic.functions import FUNCTIONS

_REBASE = wordings(
    rebase=(
        "[{n}] (base [{old}]) to base [{new}]",
        "Convert [{n}] (base [{old}]) to base [{new}].",
        "What is [{n}] (base [{old}]) in base [{new}]?",
    )
)


def _asked(*subjects: str) -> list[str]:
    return [form % subject for subject in subjects for form in ("Calculate the %s.", "What is the %s?")]


_OF_BOTH = " of [{p}] and [{q}]"
_REMAINDER = wordings(mod=_asked("remainder when [{p}] is divided by [{q}]"))
_GCD = wordings(
    gcd=_asked(*(f"{a} common {b}{_OF_BOTH}" for a in ("greatest", "highest") for b in ("divisor", "factor")))
)
_LCM = wordings(lcm=_asked(*(f"{a} common multiple{_OF_BOTH}" for a in ("least", "lowest", "smallest"))))
_LCD = wordings(lcd=[*_asked(f"common denominator{_OF_BOTH}"), f"Find the common denominator{_OF_BOTH}."])
_FACTOR = wordings(
    divides=("Is [{factor}] a factor of [{n}]?", "Does [{factor}] divide [{n}]?"),
    ismultiple="Is [{n}] a multiple of [{factor}]?",
)
_EVEN = wordings(iseven="Is [{n}] even?")
_PRIME = wordings(isprime=("Is [{n}] prime?", "Is [{n}] a prime number?"))
_COMPOSITE = wordings(iscomposite=("Is [{n}] composite?", "Is [{n}] a composite number?"))
_PRIME_FACTORS = wordings(
    primefactors=("What are the prime factors of [{n}]?", "List the prime factors of [{n}].")
)
_DIGIT = wordings(digit="What is the [{place}] digit of [{n}]?")
_ROUND = ("Round [{n}] to %s.", "What is [{n}] rounded to %s?")
_TO_STEP = wordings(nearest=[form % "the nearest [{to}]" for form in _ROUND])
_TO_INTEGER = wordings(nearest=[form % "the nearest integer" for form in _ROUND])
_TO_PLACES = wordings(
    places=[f % f"[{{to}}] {unit}{{s}}" for f in _ROUND for unit in ("decimal place", "dp")]
)

_PLACES = ["units", "tens", "hundreds"] + [
    lead + scale for scale in ("thousands", "millions", "billions") for lead in ("", "ten ", "hundred ")
]
_MISSPELLED = {right: wrong for wrong, right in MISSPELLINGS.items()}


def misspelled(word: str) -> str:
    """As the data set has it."""
    return _MISSPELLED.get(word, word)


def in_words(n: int, gap: str) -> str:
    words = list(map(misspelled, words_for(n)))
    if 100 < n < 1000 and n % 100:
        words.insert(2, "and")
    return gap.join(words)


def in_base(n: int, base: int) -> str:
    if n < 0:
        return f"-{in_base(-n, base)}"
    return f"{in_base(n // base, base) if n >= base else ''}{n % base:x}"


def _base_conversion(d: Draft) -> None:
    (old, new), n = d.rng.sample(range(2, 17), 2), d.integer(d.size - 2.4)
    d.say(_REBASE, in_base(n, new), n=in_base(n, old), old=old, new=new)


def _small_and_rest(d: Draft) -> tuple[float, float]:
    small = 1 + d.rng.random() * d.size / 3
    return small, max(0, d.size - small)


def _div_remainder(d: Draft) -> None:
    small, rest = _small_and_rest(d)
    remainder, (quotient, above) = d.natural(small), (d.natural(size, 1) for size in d.shares(rest, 2))
    divisor = remainder + above
    p, q = operands(d, [quotient * divisor + remainder, divisor], d.extra, inline=True)
    d.say(_REMAINDER, remainder, p=p, q=q)


def _coprime(d: Draft, size: float, least: float = 0) -> tuple[int, int]:
    a, b = (d.natural(share, 1) for share in d.shares(size, 2, least))
    common = math.gcd(a, b)
    return a // common, b // common


def _gcd(d: Draft) -> None:
    small, rest = _small_and_rest(d)
    common, (a, b) = d.natural(small, 1), _coprime(d, max(1, rest))
    p, q = operands(d, [a * common, b * common], d.extra)
    d.say(_GCD, common, p=p, q=q)


def _lcm(d: Draft) -> None:
    shared = d.shares(d.size, 3)[0]
    common, (a, b) = d.natural(shared, 1), _coprime(d, d.size - shared, 1)
    pair = [a * common, b * common]
    choices, values = (_LCM, pair) if d.coin() else (_LCD, [_with_denominator(d, n) for n in pair])
    p, q = operands(d, values, d.extra, inline=True)
    d.say(choices, a * b * common, p=p, q=q)


def _with_denominator(d: Draft, denominator: int) -> Value:
    while math.gcd(numerator := d.nonzero(2.4), denominator) > 1:
        pass
    return Fraction(numerator, denominator)


def _is_factor(d: Draft) -> None:
    small, rest = _small_and_rest(d)
    # Only 2 has the wording "even", which must not be rare.
    factor = 2 if d.coin(0.1) else d.natural(small, 2)
    remainder = 0 if d.coin() else d.between(1, factor - 1)
    [n] = operands(d, [factor * d.natural(rest, 1) + remainder], d.extra, inline=True)
    d.say(_FACTOR + _EVEN * (factor == 2), not remainder, factor=factor, n=n)


def _prime_from(n: int) -> int:
    is_prime = FUNCTIONS["isprime"]
    while n < 2 or (n > 13 and math.gcd(n, 30030) > 1) or not is_prime(n):  # The gcd is the faster test.
        n += 1
    return n


def _is_prime(d: Draft) -> None:
    """A composite number has only two prime factors, so it does not give itself away."""
    a, b = (d.natural(size, 2) for size in d.shares(d.size + math.log10(max(1, 2.3 * d.size)), 2))
    prime = d.coin()
    [n] = operands(d, [_prime_from(a * b) if prime else _prime_from(a) * _prime_from(b)], d.extra, True)
    choices, result = (_PRIME, prime) if d.coin() else (_COMPOSITE, not prime)
    d.say(choices, result, n=n)


def _list_prime_factors(d: Draft) -> None:
    """Each factor takes a random share of the digits that are left, much as those of a random number do."""
    room, primes = d.natural(max(1, d.size), 2), []
    while room > 1:
        primes.append(_prime_from(int(room ** d.rng.random())))
        room //= primes[-1]
    [n] = operands(d, [math.prod(primes)], d.extra, inline=True)
    d.say(_PRIME_FACTORS, ", ".join(map(str, sorted(set(primes)))), n=n)


def _place_value(d: Draft) -> None:
    digits = str(value := d.natural(d.size, 1))
    place = d.between(0, len(digits) - 1)
    [n] = operands(d, [value], d.extra, inline=True)
    d.say(_DIGIT, digits[~place], place=_PLACES[place], n=n)


def _round_number(d: Draft) -> None:
    exponent, kept = d.between(-7, 6), 1 + d.rng.random() * d.size / 2
    dropped = math.ceil(max(1, d.size - kept))
    value = Decimal(d.integer(kept + dropped)).scaleb(exponent - dropped)
    result = written(value.quantize(Decimal(1).scaleb(exponent), ROUND_HALF_UP))
    [n] = operands(d, [value if value % 1 else int(value)], d.extra)
    choices = _TO_STEP if exponent > 0 else _TO_INTEGER if exponent == 0 and d.coin() else _TO_PLACES
    to = 10**exponent if exponent > 0 else -exponent
    d.say(choices, result, n=n, to=in_words(to, " ") if d.coin() else to, s="s" * (to != 1))


MODULES = {"base_conversion": Module(_base_conversion)} | with_composed(
    div_remainder=_div_remainder,
    gcd=_gcd,
    is_factor=_is_factor,
    is_prime=_is_prime,
    lcm=_lcm,
    list_prime_factors=_list_prime_factors,
    place_value=_place_value,
    round_number=_round_number,
)
