"""The ways to write out the solution of a probability question."""

from collections import Counter
from collections.abc import Callable

from data_gen.bags import Draw
from lightning_calc.text.problem import Step


def per_letter(draw: Draw) -> list[Step]:
    """Every line goes over all the letters, drawn or not, so that more draws do not make it longer."""
    ways = "P" if draw.ordered else "C"
    bag, wanted = Counter(draw.bag), Counter(draw.wanted)
    letters = sorted(bag | wanted)
    sums = (Step("+".join(f"{c}:{n[c]}" for c in letters), str(n.total())) for n in (bag, wanted))
    factors = "*".join(f"{c}:{ways}({bag[c]},{wanted[c]})" for c in letters)
    return [*sums, Step(f"{factors}/{ways}(#1,#2)", str(draw.probability))]


def article(draw: Draw) -> list[Step]:
    """Nakano's format: counts, their sum, the product rule, the orders and the answer."""
    answer = draw.probability
    if answer in (0, 1):
        return answer_only(draw)
    total = sum(draw.bag.values())
    left = Counter(draw.bag)
    factors = []
    for drawn, letter in enumerate(draw.letters):
        factors.append(f"({left[letter]}/{total - drawn})")
        left[letter] -= 1
    one_order = answer / draw.orders
    steps = [
        Step(" ".join(f"{letter}:{count}" for letter, count in draw.bag.items())),
        Step("+".join(map(str, draw.bag.values())), str(total)),
        Step("*".join(factors), str(one_order)),
    ]
    if draw.orders > 1:
        repeats = "*".join(f"{count}!" for count in draw.wanted.values() if count > 1)
        orders = f"{len(draw.letters)}!" + (f"/({repeats})" if repeats else "")
        steps += [Step(orders, str(draw.orders)), Step(f"{draw.orders}*{one_order}", str(answer))]
    return [*steps, Step(str(answer))]


def answer_only(draw: Draw) -> list[Step]:
    return [Step(str(draw.probability))]


STYLES: dict[str, Callable[[Draw], list[Step]]] = {
    "per-letter": per_letter,
    "article": article,
    "answer-only": answer_only,
}
