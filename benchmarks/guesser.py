"""Trains the bundled guesser on the worked solutions and on bare equations, and stores its weights."""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from data_gen.worked.equations import as_equations
from data_gen.worked.records import SOLUTIONS, read_solutions
from lightning_calc import Problem
from lightning_calc.formats.prompt import AS_EQUATIONS, Prompt
from lightning_calc.inference import storage
from lightning_calc.model.cpu import has_bfloat16, never_return_memory
from lightning_calc.model.hugging_face import locate
from lightning_calc.model.language_model.guesser import WEIGHTS, Guesser
from lightning_calc.model.language_model.llama_files import LlamaFiles
from lightning_calc.text.targets import Target, encode_steps
from lightning_calc.text.tokenizer import START, Tokenizer

_TEXTS, _EQUATIONS, _HELD_OUT = 2000, 5000, 320
_BATCH, _RATE = 32, 0.004


def examples() -> tuple[list[Target], list[str]]:
    """Whole texts as `tutor` and `general` see them, and the text of each token. Both have one tokenizer."""
    general, tutor = (storage.read(model)[0] for model in ("general", "tutor"))
    files = LlamaFiles(locate(general["base"]["base"], general["base"]["revision"])[0])
    worked = [problem for path in sorted(SOLUTIONS.glob("*.jsonl")) for problem in read_solutions(path)]
    asked = as_equations("school", _EQUATIONS, 1, 0)
    bare = [Problem(p.question.removeprefix(AS_EQUATIONS), p.answer, p.steps) for p in asked[::2]]
    found = []
    for prompt, problems in (Prompt.parse(tutor["prompt"]), worked + asked[1::2]), (Prompt(), bare):
        tokenizer = files.tokenizer(prompt)
        found += [_whole(tokenizer, problem) for problem in problems]
    return found, tokenizer.tokens


def _whole(tokenizer: Tokenizer, problem: Problem) -> Target:
    question = [*tokenizer.encode_question(problem.question).ids, START]
    solution = encode_steps(tokenizer, problem.steps, "l2r")
    return Target(question + solution.ids, [False] * len(question) + solution.loss_mask)


def batches(texts: list[Target], rng: Random) -> list[list[Target]]:
    ordered = sorted(texts, key=lambda text: len(text.ids) * rng.uniform(1, 1.2))
    found = [ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH)]
    return rng.sample(found, len(found))


def log_chances(guesser: Guesser, kinds: Tensor, batch: list[Target]) -> Tensor:
    """Of each token that the model writes: as a usual one, or as a copy of any of its earlier places."""
    tokens = pad_sequence([torch.tensor(text.ids) for text in batch], True, -1)
    written = pad_sequence([torch.tensor(text.loss_mask) for text in batch], True)
    start = min(text.ids.index(START) for text in batch)
    with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16()):
        logits = guesser(tokens[:, :-1], kinds[tokens[:, :-1]], start)
    rows, places = written[:, start + 1 :].nonzero().T
    logs, wanted = logits[rows, places].float().log_softmax(-1), tokens[rows, start + 1 + places, None]
    known, copies = len(guesser.texts), logs[:, len(guesser.texts) :]
    usual = logs.gather(1, kinds[wanted].clamp(max=known - 1)).masked_fill(kinds[wanted] >= known, -1e4)
    copies = copies.masked_fill(tokens[rows, : copies.size(1)] != wanted, -1e4)
    found = torch.cat([usual, copies], dim=1).logsumexp(1)
    return found[found > -1e3]  # The others are unknown and new.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args, rng = parser.parse_args(), Random(0)
    torch.manual_seed(0)
    never_return_memory()
    texts, spellings = examples()
    rng.shuffle(texts)
    held, train = texts[:_HELD_OUT], texts[_HELD_OUT:]
    counts = Counter(spellings[token] for text in train for token in sorted(set(text.ids)))
    guesser = Guesser([text for text, _ in counts.most_common(_TEXTS)])
    torch.nn.init.normal_(guesser.embedding.weight, std=0.3)
    kinds = torch.tensor(guesser.kinds(spellings))
    optimizer = torch.optim.AdamW(guesser.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    steps = args.epochs * len(batches(train, rng))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _RATE, steps, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    for epoch in range(args.epochs):
        for batch in batches(train, rng):
            optimizer.zero_grad()
            (-log_chances(guesser.train(), kinds, batch).mean()).backward()
            torch.nn.utils.clip_grad_norm_(guesser.parameters(), 1.0)
            optimizer.step()
            schedule.step()
        with torch.no_grad():
            logs = torch.cat([log_chances(guesser.eval(), kinds, batch) for batch in batches(held, rng)])
        print(f"Epoch {epoch + 1}: loss {-logs.mean():.3f}, mean chance {logs.exp().mean():.3f}", flush=True)
    guesser.save(args.out)


if __name__ == "__main__":
    main()
