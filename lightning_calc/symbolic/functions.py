"""The calculator's functions, which take and return exact numbers. Users add theirs to `FUNCTIONS`."""

import inspect
import math
import operator
import re
import statistics
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache

from lightning_calc.registry import Registry
from lightning_calc.symbolic.arithmetic import Number, apply, bounded, check_power
from lightning_calc.symbolic.errors import CalculatorError, NotRational, too_large
from lightning_calc.symbolic.tokens import NAME

_OWN = "C P abs ceil floor gcd isprime lcm max median min mod pi round sqrt sum whole".split()
_MAX_PRIME_DIGITS = 24
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)

FUNCTIONS: Registry[Callable[..., Number]] = Registry(
    "calculator function", {name: f"{__name__}:_{name.lower()}" for name in _OWN}
)
PREDICATES = ("whole", "isprime")  # these may stand alone among equations, as conditions
COMPARISONS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}

_OPENING = re.compile(rf"({NAME})\s*[(\[]")
_BRACKET_OR_COMMA = re.compile(r"[()\[\],]")


def functions_in(text: str) -> set[str]:
    """The registered functions that a text calls. The text may be prose, and need not parse."""
    return {
        match[1]
        for match in _OPENING.finditer(text)
        if is_function(match[1], _BRACKET_OR_COMMA.findall(text, match.end() - 1))
    }


def is_function(name: str, following: Sequence[str]) -> bool:
    """Tells the call P(5,2) from the product P(1+r), given the tokens from the opening bracket on."""
    if len(name) > 1 or _holds_comma(following):
        return name != "pi" and name in FUNCTIONS
    # Going through the names does not look for installed plugins, which x(3+4) must not wait for.
    return name not in FUNCTIONS.built_in and name in iter(FUNCTIONS)


@lru_cache(maxsize=1024)
def takes(function: Callable[..., Number], count: int) -> bool:
    """Whether its signature allows that many arguments."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # Some functions written in C have no signature, and will object when called.
        pass
    return True


def call(name: str, arguments: Sequence[Number]) -> Number:
    """An argument that is an integer is passed as an `int`."""
    if name in COMPARISONS:
        return COMPARISONS[name](*arguments)
    try:
        value = FUNCTIONS[name](*[a.numerator if a.denominator == 1 else a for a in arguments])
    except CalculatorError:
        raise
    except ZeroDivisionError:
        raise CalculatorError("division_by_zero", f"division by zero in {name}") from None
    except (ArithmeticError, TypeError, ValueError) as error:
        raise CalculatorError("domain", f"{name}: {str(error)[:150] or type(error).__name__}") from None
    if not isinstance(value, Number):
        raise CalculatorError("domain", f"{name} returned a {type(value).__name__}, not an int or a Fraction")
    return bounded(value)


def factorial(n: Number) -> Number:
    return bounded(_p(_natural(n, "factorial"), n))


def integer(value: Number, what: str) -> int:
    if value.denominator != 1:
        raise CalculatorError("domain", f"{what} of a non-integer")
    return value.numerator


def _natural(value: Number, what: str) -> int:
    if (n := integer(value, what)) < 0:
        raise CalculatorError("domain", f"{what} of a negative number")
    return n


def _holds_comma(tokens: Sequence[str]) -> bool:
    depth = 0
    for token in tokens:
        if token in "([":
            depth += 1
        elif token in ")]" and not (depth := depth - 1):
            return False
        elif depth == 1 and "," in token:
            return True
    return False


def _p(a: Number, b: Number) -> int:
    n, k = _natural(a, "P"), _natural(b, "P")
    if k > n:
        return 0
    check_power(n - k // 2, k // 2)
    return math.perm(n, k)


def _c(a: Number, b: Number) -> int:
    n, k = _natural(a, "C"), _natural(b, "C")
    if k > n:
        return 0
    k = min(k, n - k)
    check_power(n // max(k, 1), k)
    return math.comb(n, k)


def _gcd(first: Number, *rest: Number) -> Fraction:
    """Of fractions, it is the largest number of which each is a whole multiple."""
    numerators, denominators = zip(*(value.as_integer_ratio() for value in (first, *rest)), strict=True)
    return Fraction(math.gcd(*numerators), math.lcm(*denominators))


def _lcm(first: Number, *rest: Number) -> Fraction:
    numerators, denominators = zip(*(value.as_integer_ratio() for value in (first, *rest)), strict=True)
    return Fraction(math.lcm(*numerators), math.gcd(*denominators))


def _min(first: Number, *rest: Number) -> Number:
    return min((first, *rest))


def _max(first: Number, *rest: Number) -> Number:
    return max((first, *rest))


def _median(first: Number, *rest: Number) -> Fraction:
    return statistics.median(map(Fraction, (first, *rest)))


def _round(value: Number, places: Number = 0) -> Number:
    """A half goes away from zero, as at school."""
    if places.denominator != 1:
        raise ValueError("the number of places is not an integer")
    scale = apply("^", 10, places)
    size = Fraction(math.floor(max(value, -value) * scale + Fraction(1, 2)), scale)
    return -size if value < 0 else size


def _sqrt(value: Number) -> Number:
    return apply("^", value, Fraction(1, 2))


def _pi() -> Number:
    raise NotRational("pi is not a rational number")


def _sum(*terms: Number) -> Number:
    """Takes the terms that sum(k,from,to,term) stands for."""
    total: Number = 0
    for term in terms:
        total = apply("+", total, term)
    return total


def _whole(value: Number) -> bool:
    return value.denominator == 1 and value >= 0


def _isprime(value: Number) -> bool:
    """The Miller-Rabin test, which makes no mistakes with these bases below 3.3e24."""
    if value >= 10**_MAX_PRIME_DIGITS:
        raise too_large(f"{_MAX_PRIME_DIGITS} digits for isprime")
    if not isinstance(value, int) or value <= _PRIMES[-1]:
        return value in _PRIMES
    twos = ((value - 1) & (1 - value)).bit_length() - 1
    odd = (value - 1) >> twos
    return all(
        pow(base, odd, value) == 1 or any(pow(base, odd << i, value) == value - 1 for i in range(twos))
        for base in _PRIMES
    )


_abs, _ceil, _floor, _mod = abs, math.ceil, math.floor, operator.mod
