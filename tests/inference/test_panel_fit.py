"""benchmarks/panel.py, from hearing scripted models to the weights that `auto` reads."""

import sys
from pathlib import Path

import pytest
import scripted

from benchmarks import panel as script
from lightning_calc import Problem, Solver
from lightning_calc.data import stored
from lightning_calc.inference.panel import Panel

RIGHT, WRONG = "So: 3 * 4 =>\nAnswer: n = 12", "So: 3 + 4 =>\nAnswer: n = 7"
# How often each script is heard, always for questions whose answer is 12.
HEARINGS = [
    (30, {"first": RIGHT, "general": "x=12", "equations": "x=12", "samples": [RIGHT] * 4}),
    (6, {"first": RIGHT, "general": "x=1", "equations": "x=12", "samples": [RIGHT, WRONG] * 2}),
    (8, {"first": WRONG, "general": "x=12", "equations": "x=12", "samples": [RIGHT] * 3 + [WRONG]}),
    (6, {"first": WRONG, "general": "none", "equations": "x=1/0", "samples": [WRONG, "So.", "So.", "So."]}),
    (1, {"first": "So.", "general": "x=2", "equations": "x=3", "samples": ["So."] * 4}),
    (1, {"first": "Answer: none", "general": "x=12", "equations": "x=3", "samples": ["Answer: Leo"] * 4}),
]
SCRIPTS = {
    f"Story {kind}, telling {n}?": said for kind, (count, said) in enumerate(HEARINGS) for n in range(count)
}


@pytest.fixture
def asked(monkeypatch):
    candidates = scripted.Scripted.candidates

    def by_question(self, questions, *how):
        found = {}
        for question in questions:
            self.script = SCRIPTS[question[question.index("Story") :]]
            found |= candidates(self, [question], *how)
        return found

    monkeypatch.setattr(scripted.Scripted, "candidates", by_question)
    monkeypatch.setattr(script, "SETTINGS", Path("weights.json"))
    groups = ("gsm8k", "draw", "forms")
    rows = [Problem(question, "12", group=groups[n % 3]).to_row() for n, question in enumerate(SCRIPTS)]
    stored.write(Path("data/panel"), {"validation": [rows]}, {})
    return scripted.install(monkeypatch)


def command(line):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["panel.py", *line.split()])
        script.main()


def test_the_fitted_weights_give_what_is_agreed_and_withhold_the_rest(asked, capsys):
    for members in "first general equations", "samples":
        for part in "0/2", "1/2", "0/1":
            command(f"hear {members} --part {part}")
    assert len(asked) == len(set(asked))
    assert 0 < sum(member == "samples" for member, _ in asked) < len(SCRIPTS) / 2
    command("fit --write")
    out, err = capsys.readouterr()
    assert "| people | 35 | 68.6 | 77.1 |" in out and not err
    stages = Panel.load().stages
    assert [stage.member for stage in stages] == list(script.SETTLED) and stages[0].weights["general"] > 0
    found = Solver.load().solve(f"Story {kind}, telling 0?" for kind in (0, 2, 3, 4))
    assert [solution.answer for solution in found] == ["12", "12", None, None]


def test_a_fit_makes_do_with_what_has_been_heard(asked, capsys):
    with pytest.raises(SystemExit, match="holds too little"):
        command("fit")
    command("hear first general --part 0/2")
    command("hear equations --part 0/4")
    with Path("runs/panel/first-1.jsonl").open("a") as file:
        file.write('{"member": "fi')
    command("fit --write")
    assert "equations has not heard" in capsys.readouterr().err
    assert [(stage.member, stage.settled) for stage in Panel.load().stages] == [
        ("general", script.SETTLED["general"]),
        ("equations", 1),
    ]
