"""Knows how tables spell a problem: over several columns, as a chat, with options, or with decimal commas."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from lightning_calc.data.repeats import text_key
from lightning_calc.errors import InputError
from lightning_calc.symbolic.functions import FUNCTIONS, takes
from lightning_calc.tasks import Task
from lightning_calc.text.items import without_item_number
from lightning_calc.text.numbers import COMMA_DECIMAL, extract_numbers
from lightning_calc.text.numbers.latex import BALANCED
from lightning_calc.text.options import lettered, options_in
from lightning_calc.text.problem import MAX_QUESTION_LENGTH, normalize

Cells = Mapping[str, Any]

CHATS = ("messages", "conversations", "conversation")

_QUESTIONS = ("question", "questions", "problem", "problems", "instruction", "prompt")
# The columns that hold what is told before the question, and those that may hold a note instead.
_BODIES, _NOTES = ("body", "passage", "story", "premise", "stem"), ("context", "scenario", "background")
_REFERENCE = re.compile(
    r"\b(?:week|term|year|grade|class|level|stage|unit|chapter|section|lesson|module|page|paper|test|quiz"
    r"|exam|exercise|(?:work)?sheet|set|question|ch|pp?)s?\.? ?\d+(?:[-.–]\d+)?"
    r"|\b(?:19|20)\d\d (?:paper|exam|test)",
    re.IGNORECASE,
)
_BARE_SUM = re.compile(r"(?:what is|calculate|work out|evaluate)?(?=.*\d\D+\d)[\W\d_]+", re.IGNORECASE)
_BEARS_ON_A_SUM = re.compile(r"=|\b(?:base|mod|modulo|round\w*|nearest|places?|means)\b", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\bnumber(\d{1,3})\b")
_LETTER = re.compile(r"(?:option )?\(?([a-z])(?:[.)] ?(.*))?", re.IGNORECASE)
_GADGET = re.compile(r"<gadget[^<>]*>([^<>]*)</gadget>\s*<output>([^<>=]*)[^<>]*</output>")
_FINAL = re.compile(r"####([^#]*)\Z|<result>([^<>]*)</result>")  # as in GSM8K and Calc-X
_BOXED = re.compile(rf"\\boxed\s*\{{({BALANCED})\}}")
_CONCLUSION = re.compile(
    r".*(?:answer(?: is:?|:)|[-+*/×÷x] ?\$?[\d.,)]+ ?=)([^=\n]+?)\.?", re.DOTALL | re.IGNORECASE
)
_PAIR = re.compile(r"(?<![\w)])[(\[]-?\d+,\d+[)\]](?! ?[-+*/^])")  # a point or an interval
_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2},\d{3}(?![\d,.])")
_COMMA_NUMBER = re.compile(r"(?<![\d,.])(\d{1,3}(?:\.\d{3})+|\d+),(\d+)(?![\d,.])")


def question_names(column: str) -> tuple[str, ...]:
    """The headings to look for, best first. A column that the user has named has no others."""
    return _QUESTIONS if column == _QUESTIONS[0] else (column,)


def is_chat(cell: object) -> bool:
    turns = (
        [set(turn) if isinstance(turn, dict) else set() for turn in cell] if isinstance(cell, list) else []
    )
    return bool(turns) and all("role" in keys or keys >= {"from", "value"} for keys in turns)


def without_chat(cells: Cells) -> tuple[Cells, str | None]:
    """Makes the user's turn the question, and the assistant's the solution. Also returns any fault."""
    chats = [key for key, cell in cells.items() if is_chat(cell) and key in (*CHATS, "prompt", "completion")]
    if not chats or "question" in cells:
        return cells, None
    said: dict[str, list[str]] = {}
    for turn in (turn for key in chats for turn in cells[key]):
        role = text_key(normalize(str(turn.get("role", turn.get("from")))))
        content = turn.get("content", turn.get("value"))
        parts = content if isinstance(content, list) else [{"text": content or ""}]
        texts = [part.get("text") if isinstance(part, dict) else part for part in parts]
        if not all(isinstance(text, str) for text in texts):
            return cells, "the chat holds more than text"
        said.setdefault({"human": "user", "gpt": "assistant"}.get(role, role), []).append(
            "\n".join(map(str, texts))
        )
    asked, reply = said.get("user", []), "\n".join(said.get("assistant", []))
    made = {"question": "\n".join(asked)} | ({"steps": reply, "response": reply} if reply else {})
    fault = None if len(asked) == 1 else f"the chat has {len(asked)} turns of the user, and needs one"
    return made | dict(cells) | {chats[0]: made["question"]}, fault


def whole_question(cells: Cells, key: str) -> Any:
    """The cell under `key`, with the body, input and options that it lacks. One without text is unchanged."""
    question = cells.get(key)
    if not isinstance(question, str) or not question.strip():
        return question
    sum_alone = without_item_number(question).strip()
    for name, cell in reversed(list(cells.items())):
        if name != key and _is_told(name, cell, sum_alone) and text_key(cell) not in text_key(question):
            is_whole = text_key(cell).endswith(text_key(question))
            question = cell.strip() if is_whole else f"{cell.strip()} {without_item_number(question).strip()}"
    given = cells.get("input") if key == "instruction" else None  # as in Alpaca
    if given is not None and str(given).strip() not in ("", "<noinput>"):
        question = f"{question.strip()} {without_item_number(str(given)).strip()}"
    if (listed := _listed_options(cells)) and len(options_in(question)) != len(listed):
        question = "\n".join([question.strip(), *(f"{letter}) {text}" for letter, text in listed.items())])
    return with_numbers(question, cells)


def with_numbers(text: str, cells: Cells) -> str:
    """SVAMP's training files write number0, number1 and so on, and list the values under Numbers."""
    if not (listed := cells.get("numbers")):
        return text
    values = re.findall(r"[^\s,;'\"\[\]]+", str(listed))
    numbers = {str(i): re.sub(r"\.0+$", "", value) for i, value in enumerate(values) if len(value) < 100}
    return _PLACEHOLDER.sub(lambda found: numbers.get(found[1], found[0]), text)


def _is_told(name: str, cell: object, question: str) -> bool:
    """A tag such as "money", or a note such as "Homework for week 3", is no part of the question."""
    if name not in _BODIES + _NOTES or not isinstance(cell, str):
        return False
    if len(cell.split()) <= 2 and not re.search(r"[=.。,，]", cell):
        return False
    if name in _BODIES or _BEARS_ON_A_SUM.search(cell) or len(cell + question) > 2 * MAX_QUESTION_LENGTH:
        return True
    if _BARE_SUM.fullmatch(question):
        return False
    facts, references = _REFERENCE.subn("", cell)
    is_sentence = cell.strip().endswith((*".。:!",))
    return bool(extract_numbers(facts)) or (is_sentence and not (references and extract_numbers(question)))


def options(cells: Cells, question: str) -> dict[str, str]:
    """The options of a multiple-choice question by their letters, from the row or else from its text."""
    return _listed_options(cells) or options_in(question)


def chosen(answer: str, options: Mapping[str, str]) -> str | None:
    """The option that the answer names by its letter."""
    found = _LETTER.fullmatch(answer)
    option = options.get(found[1].upper()) if found else None
    return option if found and found[2] in (None, "", option) else None


def _listed_options(cells: Cells) -> dict[str, str]:
    listed = next(
        (cells[key] for key in ("options", "choices", "answer_option_list") if cells.get(key)), None
    )
    if listed is None:
        spread = {
            key[-1].upper(): str(cell).strip()
            for key, cell in cells.items()
            if re.fullmatch(r"(?:(?:option|choice)[ _]?)?[a-h]", key) and cell not in (None, "")
        }
        # Columns called a, b and c may be a formula's numbers, unless the row's key is a letter.
        is_choice = "A" in spread and any(
            key.startswith(("option", "choice")) or chosen(str(cell), spread) for key, cell in cells.items()
        )
        return spread if is_choice and len(spread) > 1 else {}
    if isinstance(listed, str):
        if not listed.startswith("["):
            return options_in(listed) or lettered(re.split(r"[;|\n]|, ", listed))
        listed = re.findall(r"""(?<=['"])[^'",\s][^'"]*(?=['"])""", listed) or listed.strip("[]").split(",")
    if isinstance(listed, dict):
        listed = listed.get("text") or [text for _, text in sorted(listed.items()) if text is not None]
    return lettered(listed) if isinstance(listed, list) else {}


def with_marks(steps: str) -> str:
    """Calc-X's calls of the calculator, as marks such as <<6*7=42>>."""

    def mark(call: re.Match[str]) -> str:
        return re.sub(r"(?<=\d)_(?=\d)", "", f"<<{call[1].strip()}={call[2].strip()}>>")

    return _GADGET.sub(mark, steps)


def worked_answer(text: str, task: Task) -> tuple[str, str]:
    """The working in a text, and the answer that it ends in."""
    if final := _FINAL.search(text):
        return text[: final.start()].strip(), (final[1] or final[2] or "").strip().partition("\n")[0]
    if (boxes := _BOXED.findall(text)) and re.search(r"[\w=]", _BOXED.sub("", text)):
        return text, "; ".join(dict.fromkeys(boxes))
    if (conclusion := _CONCLUSION.fullmatch(text[-200:])) and task.gold_fault(text):
        return text, conclusion[1].strip()
    return "", text


def without_final(steps: str) -> str:
    return re.split("####|<result>", steps)[0].strip()


def has_decimal_commas(answers: Sequence[tuple[str, str]], delimiter: str, strict: bool) -> bool:
    """1,250 is read as the file's other answers are written. Each comes after its place.

    Answers that come out of options or boxes are often lists, so only `strict` refuses commas beside points.
    """
    answers = [(place, text) for place, text in answers if not _PAIR.search(text)]
    commas = [(place, text) for place, text in answers if _COMMA_NUMBER.search(_THOUSANDS.sub("", text))]
    points = [(place, text) for place, text in answers if re.search(r"\.\d", _COMMA_NUMBER.sub("", text))]
    if commas and points and strict:
        (place, text), (other, other_text) = commas[0], points[0]
        raise InputError(
            f"{place}: the answer {text[:30]} has a decimal comma, and {other_text[:30]} in "
            f"{other} has a point; use points throughout, and `;` between values"
        )
    for place, text in answers if not commas and not points else ():
        if delimiter == ";" and _THOUSANDS.search(text):
            raise InputError(f"{place}: the comma in {text[:30]} may be a decimal one; use a point or none")
    return bool(commas) and not points


def answer_with_points(answer: str) -> str:
    if _PAIR.search(answer):
        return answer
    return _COMMA_NUMBER.sub(lambda m: f"{m[1].replace('.', '')}.{m[2]}", answer)


def with_points(question: str, solution: str) -> tuple[str, str]:
    """A comma in the question is a decimal one only if the solution calculates with that number."""
    if not COMMA_DECIMAL.search(solution):
        return question, solution
    pairs = set(_PAIR.findall(question))
    parting = _argument_commas(solution)
    parting |= {m.start() + m[0].index(",") for m in _PAIR.finditer(solution) if m[0] in pairs}
    used = {found[0] for found in COMMA_DECIMAL.finditer(solution) if found.end(1) not in parting}
    return (
        COMMA_DECIMAL.sub(lambda m: f"{m[1]}.{m[2]}" if m[0] in used else m[0], question),
        COMMA_DECIMAL.sub(lambda m: m[0] if m.end(1) in parting else f"{m[1]}.{m[2]}", solution),
    )


def _argument_commas(text: str) -> set[int]:
    """The places of the commas directly inside a function that takes several arguments."""
    places, inside = set(), [False]
    for found in re.finditer(r"(?<![A-Za-z_])([A-Za-z]\w{0,40}) ?\(|[(),]", text):
        if found[0] == "," and inside[-1]:
            places.add(found.start())
        elif found[0] == ")":
            inside = inside[:-1] or [False]
        elif found[0] != ",":
            inside.append(_takes_several(found[1] or ""))
    return places


def _takes_several(name: str) -> bool:
    return name == "sum" or (name in FUNCTIONS and any(takes(FUNCTIONS[name], n) for n in range(2, 9)))
