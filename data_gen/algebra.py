"""DRAW-1K (Upadhyay and Chang, 2017) and ALG514 (Kushman et al., 2014), which share a format."""

from typing import Any

from data_gen.download import fetch_json, fetch_text
from data_gen.sets import Fetched
from data_gen.word_problems import WordProblems, printed
from lightning_calc.text.problem import Problem


def draw() -> WordProblems:
    lists = {"train": "train", "validation": "dev", "test": "test"}
    return _split("draw1k/draw.json", {name: f"draw1k/draw-{file}.txt" for name, file in lists.items()})


def alg514() -> WordProblems:
    return _split("alg514/kushman.json", {f"fold{i}": f"alg514/kushman-fold-{i}.txt" for i in range(5)})


def _split(file: str, lists: dict[str, str]) -> WordProblems:
    # DRAW-1K holds one problem twice under one index, which its lists name once.
    problems = {str(record["iIndex"]): _problem(record) for record in fetch_json(file)}
    return WordProblems({name: [problems[i] for i in fetch_text(ids).split()] for name, ids in lists.items()})


def _problem(record: dict[str, Any]) -> Problem:
    answer = "; ".join(map(printed, record["lSolutions"]))
    return Problem(record["sQuestion"], answer, equations=";".join(record["lEquations"]))


SETS = {"draw": Fetched("DRAW-1K", draw), "alg514": Fetched("ALG514 in its five folds", alg514)}
