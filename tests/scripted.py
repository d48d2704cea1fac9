"""Stand-ins for the panel's models, which say what a test has written for them."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from conftest import solution_format

from lightning_calc import InputError, Step
from lightning_calc.decoding.ranking import Candidate
from lightning_calc.decoding.settings import Decoding
from lightning_calc.formats.prompt import AS_EQUATIONS
from lightning_calc.inference import panel, solver, storage
from lightning_calc.inference.panel import Panel, Stage
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model import cpu
from lightning_calc.text.problem import question_fault

WORKED, EQUATIONS = solution_format("worked"), solution_format("equations")

# Alone, the first solution has a chance of 0.5. Each member that agrees adds about 3 to its log-odds.
_WEIGHTS = {"general": 3, "equations": 3, "samples": 4, "general against": -2, "equations against": -2}
PANEL = Panel(
    [Stage("general", _WEIGHTS, 0.9), Stage("equations", _WEIGHTS, 0.7), Stage("samples", _WEIGHTS, 1)], 0.6
)


def steps_of(text):
    parts = (line.partition(" =>") for line in text.split("\n"))
    return [Step(line, WORKED.call(line, []) if is_call else None) for line, is_call, _ in parts]


def candidate(question, text, format=WORKED, score=-0.01):
    return Candidate(*format.finish(question, steps_of(text)), score, "l2r", task=format.task)


@dataclass
class Scripted(Reasoner):
    """`script` has what each member writes for any question. `asked` gets the members as they are heard."""

    script: dict = field(default_factory=dict)
    asked: list = field(default_factory=list)
    directions = ("l2r",)

    def fault(self, question):
        return question_fault(question)

    refusal = fault

    def candidates(self, questions, sample=False, temperature=None):
        found = {question: [] for question in questions}
        for question in questions:
            member = "samples" if sample else "first" if self.format.explains else "general"
            member = "equations" if question.startswith(AS_EQUATIONS) else member
            self.asked.append((member, question.removeprefix(AS_EQUATIONS)))
            texts = self.script[member] if sample else [self.script[member]]
            found[question] += [candidate(question, text, self.format) for text in texts]
            for count in range(len(steps := steps_of(texts[0])) if self.watch else 0):
                self.watch(steps[: count + 1])
        return found


def install(monkeypatch, missing=(), **script):
    """Makes these `auto`, after `arithmetic`. Returns the list of what the members are asked."""
    asked, load = [], storage.load
    models = {
        name: Scripted(None, format, Decoding(), script=script, asked=asked)
        for name, format in (("tutor", WORKED), ("general", EQUATIONS))
    }

    def scripted_load(name, *how):
        if name in missing:
            raise InputError(f"{name}: its base cannot be downloaded")
        return models.get(name) or load(name, *how)

    Path("weights.json").write_text(json.dumps(asdict(PANEL)))
    monkeypatch.setattr(panel, "SETTINGS", Path("weights.json"))
    monkeypatch.setattr(solver, "_AUTO_ORDER", ("arithmetic", *models))
    monkeypatch.setattr(storage, "bundled", lambda: ["arithmetic", *models])
    monkeypatch.setattr(storage, "load", scripted_load)
    monkeypatch.setattr(cpu, "free_memory", lambda: 10**11)
    return asked
