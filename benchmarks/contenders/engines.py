"""A stored language model, greedy, on the same school questions in each engine.

Every engine has the same merged weights. The peers have no calculator, so each is made to write as many
tokens as ours chose for that question. Each function imports its own libraries, to keep memory apart.
"""

import json
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from timing import CHECKOUT, Work

from contenders import THREADS

GROUP = 64  # questions of similar length in a peer's batch

_STORY = "Mia has 12 apples and eats 3. How many are left?"  # For this, `auto` loads both language models.


class Job(NamedTuple):
    prompt: list[int]  # in the base's own ids
    written: int


def questions(count: int) -> list[str]:
    lines = (CHECKOUT / "data_gen/school/validation.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line)["question"] for line in lines[:: len(lines) // count][:count]]


def save(model: str, folder: str) -> None:
    """Writes the model as a peft adapter, merged, and for CTranslate2 and llama.cpp."""
    import ctranslate2
    import peft
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from contenders import llama_cpp
    from lightning_calc.files import replacing
    from lightning_calc.inference import storage

    description, weights = storage.read(model)
    base, revision = description["base"]["base"], description["base"]["revision"]
    rank, alpha = description["backbone"].get("rank", 16), description["backbone"].get("alpha", 32)
    lora = peft.LoraConfig(r=rank, lora_alpha=alpha, target_modules="all-linear", revision=revision)
    network = AutoModelForCausalLM.from_pretrained(base, revision=revision, dtype="float32")
    network = peft.get_peft_model(network, lora)
    assert not network.base_model.load_state_dict(weights, strict=False).unexpected_keys
    with replacing(Path(folder)) as draft:
        network.save_pretrained(draft / "adapter")
        network.merge_and_unload().save_pretrained(draft / "merged")
        del network
        AutoTokenizer.from_pretrained(base, revision=revision).save_pretrained(draft / "merged")
        converter = ctranslate2.converters.TransformersConverter(str(draft / "merged"))
        converter.convert(str(draft / "ct2"), quantization="int8")
        llama_cpp.save(draft)


def plan(model: str, folder: str, count: str) -> None:
    """Writes the peers' jobs, from our solutions."""
    from lightning_calc.files import write_json
    from lightning_calc.text.tokenizer import START

    reasoner, jobs = _reasoner(model), []
    for ranking in reasoner.solve(questions(int(count))):
        ids = [*reasoner.tokenizer.encode_question(ranking.question).ids, START]
        jobs.append(Job(reasoner.network.subword_of[ids].tolist(), sum(ranking.winner.target.loss_mask)))
    write_json(Path(folder, f"jobs-{count}.json"), jobs)


def jobs(folder: str | Path, count: int) -> list[Job]:
    return [Job(*job) for job in json.loads(Path(folder, f"jobs-{count}.json").read_text())]


def answering(answer: Callable[[Any], object], asked: Sequence[Any], size: int) -> Work:
    batches = [asked[start : start + size] for start in range(0, len(asked), size)]
    return Work(lambda: list(map(answer, batches)), len(asked), warm_up=lambda: answer(batches[0][:4]))


def ours(model: str, count: int, together: bool) -> Work:
    """`auto` keeps its own beams."""
    import torch

    from lightning_calc import Solver

    torch.set_num_threads(THREADS)
    answer = partial(Solver.load(model).solve, beam=None if model == "auto" else 1)
    work = answering(answer, questions(count), count if together else 1)
    return Work(work.run, count, warm_up=lambda: answer([_STORY]))


def generate(folder: str, count: int, together: bool) -> Work:
    import torch
    from transformers import AutoModelForCausalLM

    torch.set_num_threads(THREADS)
    model = AutoModelForCausalLM.from_pretrained(f"{folder}/merged", dtype="float32")

    def answer(batch: list[Job]) -> None:
        [(prompt, written)] = batch
        ids, length = torch.tensor([prompt]), {"min_new_tokens": written, "max_new_tokens": written}
        found = model.generate(ids, attention_mask=torch.ones_like(ids), do_sample=False, **length)
        assert found.size(1) == len(prompt) + written

    return answering(answer, jobs(folder, count), 1)


def ct2(folder: str, count: int, together: bool) -> Work:
    sys.modules |= {"torch": None, "transformers": None}
    import ctranslate2

    vocabulary = json.loads(Path(folder, "ct2/vocabulary.json").read_text(encoding="utf-8"))
    generator = ctranslate2.Generator(f"{folder}/ct2", compute_type="int8", intra_threads=THREADS)

    def answer(batch: list[Job]) -> None:
        left = [job.written for job in batch]

        def is_done(step: Any) -> bool:
            left[step.batch_id] -= 1
            return not left[step.batch_id]

        prompts = [[vocabulary[token] for token in job.prompt] for job in batch]
        most = max(len(job.prompt) + job.written for job in batch)
        generator.generate_batch(
            prompts, min_length=most, max_length=most, include_prompt_in_result=False, callback=is_done
        )
        assert not any(left)

    return answering(
        answer, sorted(jobs(folder, count), key=lambda job: len(job.prompt)), GROUP if together else 1
    )


def bandwidth() -> Work:
    """An item is a byte that is read from memory."""
    import torch

    torch.set_num_threads(THREADS)
    values = torch.ones(2**28)
    return Work(values.sum, values.nbytes)


def script(folder: str, until: str) -> None:
    """What a user of transformers and peft would write to answer one question, or to see its first `line`."""
    import torch
    from peft import AutoPeftModelForCausalLM
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(f"{folder}/merged")
    model = AutoPeftModelForCausalLM.from_pretrained(f"{folder}/adapter", local_files_only=True)
    [(prompt, written)] = jobs(folder, 1)
    ids, ends = torch.tensor([prompt]), tokenizer("\n").input_ids if until == "line" else []
    options = {"max_new_tokens": written, "eos_token_id": [tokenizer.eos_token_id, *ends]}
    found = model.generate(input_ids=ids, attention_mask=torch.ones_like(ids), do_sample=False, **options)
    print(tokenizer.decode(found[0, len(prompt) :]), flush=True)


def write(model: str, length: str) -> None:
    """Samples `length` tokens for one question. A greedy text would soon repeat itself, and be guessed."""
    import numpy as np

    from lightning_calc.decoding.search import search
    from lightning_calc.text.tokenizer import END

    reasoner = _reasoner(model)
    endless = np.arange(len(reasoner.tokenizer.tokens))[None] != END
    given = reasoner.network, "l2r", reasoner.read(questions(1)), 1, None, 1, int(length)
    [[found]] = search(*given, lambda *_: endless, sample=True, seeds=[0])
    assert len(found.target.ids) == int(length)


def _reasoner(model: str) -> Any:
    from dataclasses import replace

    import torch

    from lightning_calc.inference import storage

    torch.set_num_threads(THREADS)
    reasoner = storage.load(model, "auto")
    return replace(reasoner, decoding=replace(reasoner.decoding, beam=1))


if __name__ == "__main__":
    {"save": save, "plan": plan, "script": script, "write": write}[sys.argv[1]](*sys.argv[2:])
