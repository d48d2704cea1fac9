"""Trains a model on a list of problems, saves it, and asks it a question."""

import pytorch_lightning as pl

from lightning_calc import CalcModule, Problem, ProblemData, Solver, Step

pl.seed_everything(0)
problems = [
    Problem(f"Add {a} and {b}.", str(a + b), [Step(f"{a}+{b}", str(a + b))])
    for a in range(30)
    for b in range(30)
]
module = CalcModule.from_recipe("own-steps")
trainer = pl.Trainer(max_steps=200, logger=False)
trainer.fit(module, ProblemData.from_problems(train=problems[50:], validation=problems[:50]))
print(trainer.callback_metrics["val/loss"], trainer.callback_metrics["val/accuracy"])

trainer.save_checkpoint("mine.ckpt")
CalcModule.load_from_checkpoint("mine.ckpt", map_location="cpu", strict=True)
[solution] = Solver.load("mine.ckpt").solve(["Add 4 and 9."])
print(solution.steps, solution.answer)
