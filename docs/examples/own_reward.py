"""REINFORCE with a reward that prefers short solutions. The data has a long and a short one for each sum."""

from collections.abc import Sequence

import pytorch_lightning as pl

from lightning_calc import TASKS, CalcModule, Problem, ProblemData, Reinforce, Reinforcement, Step, Task


@TASKS.register("brief")
class Brief(Task):
    def reward(self, problem: Problem, steps: Sequence[Step], answer: str | None) -> float:
        return self.is_correct(answer, problem.answer) / max(len(steps), 1)


problems = []
for a in range(1, 5):
    for b in range(1, 5):
        short = [Step(f"{a}+{b}", str(a + b))]
        long = [*short, Step("#1*1", str(a + b))]
        problems += [Problem(f"Add {a} and {b}.", str(a + b), steps) for steps in (short, long, long)]

pl.seed_everything(0)
module = CalcModule.from_recipe(
    "own-steps",
    task="brief",
    architecture={"width": 32, "feedforward": 64, "decoders": "l2r", "dropout": 0.0},
    optimization={"lr": 0.02, "warmup_steps": 5},
    decoding={"max_tokens": 15},
)
reinforce = Reinforce(Reinforcement(after_steps=80, lr=0.003))
trainer = pl.Trainer(max_steps=110, callbacks=[reinforce], logger=False, enable_checkpointing=False)
trainer.fit(module, ProblemData.from_problems(problems, batch_size=16))
print(module.solve("Add 2 and 3.")[0].steps)
