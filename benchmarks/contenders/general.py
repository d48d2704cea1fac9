"""The bundled `general` model, greedy, on the same school questions in each engine.

Every engine has the same merged weights and stops at the end token, so all write nearly the same tokens.
Each function imports its own libraries, so that a contender's memory is its own.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from timing import CHECKOUT, Work

from contenders import THREADS

_GROUP = 48  # questions of similar length in a batch, as in our search
MAX_TOKENS = 80


def questions(count: int) -> list[str]:
    lines = (CHECKOUT / "data_gen/school/validation.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line)["question"] for line in lines[:: len(lines) // count][:count]]


def save(folder: Path) -> None:
    """Writes `general` as a peft adapter, as a merged model, and for CTranslate2 and llama.cpp."""
    import ctranslate2
    import peft
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from contenders import llama_cpp
    from lightning_calc.inference import storage

    description, weights = storage.read("general")
    base, revision = description["base"]["base"], description["base"]["revision"]
    lora = peft.LoraConfig(r=16, lora_alpha=32, target_modules="all-linear", revision=revision)
    model = AutoModelForCausalLM.from_pretrained(base, revision=revision, dtype="float32")
    model = peft.get_peft_model(model, lora)
    assert not model.base_model.load_state_dict(weights, strict=False).unexpected_keys
    model.save_pretrained(folder / "adapter")
    model.merge_and_unload().save_pretrained(folder / "merged")
    AutoTokenizer.from_pretrained(base, revision=revision).save_pretrained(folder / "merged")
    ctranslate2.converters.TransformersConverter(str(folder / "merged")).convert(
        str(folder / "ct2"), quantization="int8"
    )
    llama_cpp.save(folder)


def batches_of(count: int, together: bool) -> list[list[str]]:
    ordered, size = sorted(questions(count), key=len), _GROUP if together else 1
    return [ordered[start : start + size] for start in range(0, count, size)]


def answering(answer: Callable[[list[str]], object], batches: list[list[str]]) -> Work:
    count = sum(map(len, batches))
    return Work(lambda: list(map(answer, batches)), count, warm_up=lambda: answer(batches[0][:4]))


def prompt(question: str) -> str:
    return f"<|im_start|>{question}\n"


def ours(folder: str, count: int, together: bool, beam: int = 1) -> Work:
    import torch

    from lightning_calc import Solver

    torch.set_num_threads(THREADS)
    solver, batches = Solver.load("general"), [questions(count)] if together else batches_of(count, together)
    return answering(lambda batch: solver.solve(batch, beam=beam), batches)


def generate(folder: str, count: int, together: bool) -> Work:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    torch.set_num_threads(THREADS)
    tokenizer = AutoTokenizer.from_pretrained(f"{folder}/merged", padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(f"{folder}/merged", dtype="float32")

    def answer(batch: list[str]) -> None:
        inputs = tokenizer(list(map(prompt, batch)), padding=True, return_tensors="pt")
        model.generate(**inputs, do_sample=False, max_new_tokens=MAX_TOKENS)

    return answering(answer, batches_of(count, together))


def ct2(folder: str, count: int, together: bool) -> Work:
    sys.modules |= {"torch": None, "transformers": None}
    import ctranslate2
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(f"{folder}/merged/tokenizer.json")
    generator = ctranslate2.Generator(f"{folder}/ct2", compute_type="int8", intra_threads=THREADS)

    def answer(batch: list[str]) -> None:
        prompts = [tokenizer.encode(prompt(question)).tokens for question in batch]
        generator.generate_batch(prompts, max_length=MAX_TOKENS, include_prompt_in_result=False)

    return answering(answer, batches_of(count, together))


def script(folder: Path) -> None:
    """What a user of transformers and peft would write to answer one question."""
    from peft import AutoPeftModelForCausalLM
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder / "merged")
    model = AutoPeftModelForCausalLM.from_pretrained(folder / "adapter", local_files_only=True)
    inputs = tokenizer(prompt(questions(1)[0]), return_tensors="pt")
    print(tokenizer.decode(model.generate(**inputs, do_sample=False, max_new_tokens=MAX_TOKENS)[0]))


if __name__ == "__main__":
    {"save": save, "script": script}[sys.argv[1]](Path(sys.argv[2]))
