"""Dolphin18K (Huang et al., 2016), whose release has annotations but no problem text."""

import hashlib
from bisect import bisect
from collections import defaultdict
from pathlib import Path
from typing import Any

from data_gen.download import fetch_json, fetch_text
from data_gen.sets import Fetched
from data_gen.word_problems import WordProblems
from lightning_calc.data.repeats import Repeats, text_key
from lightning_calc.errors import InputError
from lightning_calc.reading import decode, parse_json, read_bytes
from lightning_calc.text.problem import Problem

FOLDS = 5

Record = dict[str, Any]


def dolphin(eval_cleaned: Path | None = None) -> WordProblems:
    """T6 in five folds. Dev problems are the validation set; all other problems with text are `extra`."""
    dev, evaluation = (fetch_json(f"dolphin18k/{part}_urls.json") for part in ("dev", "eval"))
    texts = join_texts([*dev, *evaluation], fetch_json("dolphin18k/texts.json"))
    validation = [_problem(record, texts, "dev") for record in dev if _id(record) in texts]
    texts = {_id(record): record["text"] for record in fetch_json("dolphin18k/dev_cleaned.json")} | texts
    if eval_cleaned:
        texts |= read_texts(eval_cleaned, {_id(record) for record in evaluation})
    t6 = {
        kind: fetch_text(f"dolphin18k/eval_linear_{kind}_t6.txt").lower().split()
        for kind in ("manual", "auto")
    }
    kinds = {name: kind for kind, names in t6.items() for name in names}

    folds: list[list[Problem]] = [[] for _ in range(FOLDS)]
    others: list[Problem] = []
    for record in (record for record in (*dev, *evaluation) if texts.get(_id(record), "").strip()):
        problem = _problem(record, texts, kinds.get(_id(record), "other"))
        (folds[fold_of(problem.question)] if _id(record) in kinds else others).append(problem)
    tested = Repeats(problem.question for fold in folds for problem in fold)
    validation = [problem for problem in validation if problem.question not in tested]
    validated = Repeats(problem.question for problem in validation)
    extra = [p for p in others if p.equations and p.question not in tested and p.question not in validated]
    splits = {f"fold{index}": fold for index, fold in enumerate(folds)}
    published = {kind: len(names) for kind, names in t6.items()}
    return WordProblems(splits | {"validation": validation, "extra": extra}, published)


def dolphin_dev() -> WordProblems:
    """All dev problems that repeat none of T6 or of its validation set. Some have only an answer."""
    splits = dolphin().splits
    held_out = Repeats(p.question for name, split in splits.items() if name != "extra" for p in split)
    records = fetch_json("dolphin18k/dev_full.json")
    texts = {_id(record): record["text"] for record in records}
    problems = (_problem(record, texts, "other") for record in records)
    return WordProblems({"extra": [p for p in problems if p.question and p.question not in held_out]})


def fold_of(question: str) -> int:
    """This goes by the text alone, so equal texts stay together and adding problems moves none."""
    return int(hashlib.sha256(text_key(question).encode()).hexdigest(), 16) % FOLDS


def join_texts(records: list[Record], mirror: list[Record]) -> dict[str, str]:
    """The mirror keeps the release's order and equations, but not its ids.

    Where several records share the equations, the one between the neighbouring sure matches is taken.
    """
    places = defaultdict(list)
    for place, record in enumerate(records):
        places[_signature(*_annotation(record))].append(place)
    options = [places[_signature(",".join(row["unknowns"]), row["equations"])] for row in mirror]
    sure = [index for index, found in enumerate(options) if len(found) == 1]
    texts = {}
    for index, found in enumerate(options):
        if len(found) > 1:
            after = bisect(sure, index)
            low = options[sure[after - 1]][0] if after else -1
            high = options[sure[after]][0] if after < len(sure) else len(records)
            found = [place for place in found if low < place < high]
        if len(found) == 1:
            texts[_id(records[found[0]])] = mirror[index]["question"]
    return texts


def read_texts(path: Path, known: set[str]) -> dict[str, str]:
    """Reads a user's eval_cleaned.json. The official format and the paper's both have `id` and `text`."""
    records = parse_json(decode(read_bytes(path), path), path)
    if not isinstance(records, list):
        raise InputError(f"{path}: expected a JSON list of problems")
    texts = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict) or not all(isinstance(record.get(k), str) for k in ("id", "text")):
            raise InputError(f'{path}, problem {number}: needs the text fields "id" and "text"')
        if record["text"].strip():
            texts[_id(record)] = record["text"]
    if not texts.keys() & known:
        raise InputError(f"{path}: none of its ids is in Dolphin18K's evaluation set")
    return texts


def _id(record: Record) -> str:
    return record["id"].strip().lower()


def _annotation(record: Record) -> tuple[str, list[str]]:
    lines = [line.partition(":") for line in record["equations"].splitlines()]
    unknowns = ",".join(text for kind, _, text in lines if kind.strip() == "unkn")
    return unknowns, [text.strip() for kind, _, text in lines if kind.strip() == "equ"]


def _signature(unknowns: str, equations: list[str]) -> str:
    return "".join("|".join([unknowns, *equations]).split())


def _problem(record: Record, texts: dict[str, str], group: str) -> Problem:
    question = " ".join(texts[_id(record)].split())
    return Problem(question, record["ans"], group=group, equations=";".join(_annotation(record)[1]))


SETS = {
    "dolphin": Fetched(
        "Dolphin18K T6 in five folds", dolphin, {"eval_cleaned": "your own eval_cleaned.json"}
    ),
    "dolphin-dev": Fetched("the rest of Dolphin18K's dev set, to train on", dolphin_dev),
}
