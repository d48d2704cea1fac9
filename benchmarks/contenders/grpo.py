"""One step of group-relative policy gradients, by each trainer's own loop, from the same adapter."""

import json
import re
import tempfile
from pathlib import Path
from typing import Any

import torch
from timing import Work

from contenders import THREADS
from lightning_calc.model.cpu import has_bfloat16

torch.set_num_threads(THREADS)

_PROBLEMS, _SAMPLES, _TEMPERATURE, _MAX_TOKENS = 8, 6, 0.7, 300


def ours(run: str, problems: str) -> Work:
    import pytorch_lightning as pl

    from lightning_calc import CalcModule, Problem, ProblemData, Reinforce, Reinforcement
    from lightning_calc.model.cpu import never_return_memory
    from lightning_calc.training import processes
    from lightning_calc.training.rounding import RoundFrozenLayers

    never_return_memory()  # as the command line does
    module = CalcModule.load_from_checkpoint(Path(run, "checkpoints/last.ckpt"))
    asked = [Problem(**row) for row in _rows(problems)]
    data = ProblemData.from_problems(train=asked, validation=asked, batch_size=_PROBLEMS, answers_only=True)
    drawing = {"samples": _SAMPLES, "source": "policy", "temperature": _TEMPERATURE}
    reinforce = Reinforce(Reinforcement(after_steps=0, baseline="group", **drawing))
    settings = processes.hardware("cpu", None, prefers_bfloat16=True)
    settings |= {"logger": False, "enable_checkpointing": False, "limit_val_batches": 0}

    def step() -> None:
        callbacks = [RoundFrozenLayers(), reinforce]
        pl.Trainer(max_steps=1, gradient_clip_val=1.0, callbacks=callbacks, **settings).fit(module, data)

    step()
    tokens = sum(len(sample.target.ids) for group in reinforce.groups for sample in group)
    return Work(step, _PROBLEMS * _SAMPLES, {"tokens": tokens / _PROBLEMS / _SAMPLES}, warm_up=lambda: None)


def trl(adapter: str, problems: str) -> Work:
    """Its model has no calculator, and writes each result itself."""
    import datasets
    from peft import AutoPeftModelForCausalLM
    from transformers import AutoTokenizer
    from trl import GRPOConfig, GRPOTrainer

    def is_right(completions: list[Any], answer: list[str], **_: Any) -> list[float]:
        found = (re.findall(r"[\d.]*\d", messages[0]["content"])[-1:] for messages in completions)
        return [float(last == [wanted]) for last, wanted in zip(found, answer, strict=True)]

    rows = [row | {"prompt": [{"role": "user", "content": row["question"]}]} for row in _rows(problems)]
    settings = GRPOConfig(
        tempfile.mkdtemp(),
        per_device_train_batch_size=_SAMPLES,
        gradient_accumulation_steps=_PROBLEMS,
        num_generations=_SAMPLES,
        temperature=_TEMPERATURE,
        max_completion_length=_MAX_TOKENS,
        max_steps=1,
        logging_steps=1,
        use_cpu=True,
        bf16=has_bfloat16(),
        gradient_checkpointing=False,  # Its default saves memory, at a third more work.
        save_strategy="no",
        report_to="none",
    )
    model = AutoPeftModelForCausalLM.from_pretrained(adapter, is_trainable=True)
    tokenizer = AutoTokenizer.from_pretrained(adapter)
    trainer = GRPOTrainer(model, is_right, settings, datasets.Dataset.from_list(rows), None, tokenizer)
    trainer.train()
    notes = {"tokens": trainer.state.log_history[0]["completions/mean_length"]}
    return Work(trainer.train, _PROBLEMS * _SAMPLES, notes, warm_up=lambda: None)


def _rows(problems: str) -> list[dict[str, str]]:
    lines = Path(problems).read_text(encoding="utf-8").splitlines()
    rows = map(json.loads, lines[:: len(lines) // _PROBLEMS][:_PROBLEMS])
    return [{"question": row["question"], "answer": row["answer"]} for row in rows]
