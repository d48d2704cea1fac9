import json
from pathlib import Path

import pytest
import torch
from conftest import QUIET, json_lines, run

from lightning_calc import FORMATS, TASKS, TOOLS, InputError, Problem, Solver, Step
from lightning_calc.decoding.search import search
from lightning_calc.decoding.settings import Decoding
from lightning_calc.formats.spans.tokenizer import SpanTokenizer
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.batch import Targets
from lightning_calc.model.dual_decoder.spans import SpanPointer
from lightning_calc.model.loss import log_likelihoods

FORMAT = FORMATS["spans"](TASKS["exact"](), TOOLS["symbolic"]())
SHAPE = {"width": 16, "heads": 2, "feedforward": 16, "encoder_layers": 1, "decoder_layers": 2}
PROBLEMS = [
    Problem("Add 1 and 2.", "3", [Step("add(1, 2)")]),
    Problem("Let a = 1 + 2. Let b = a + 2. Is b prime?", "True", [Step("let(a = 1 + 2)")]),
    Problem("Sort 3, 1, 2.", "1, 2, 3", [Step("ascending(3, 1, 2)")]),
]


@pytest.mark.parametrize("direction", ["l2r", "r2l"])
@pytest.mark.parametrize("beam", [1, 5])
def test_the_search_of_a_padded_batch_scores_as_one_pass_over_each_question_does(direction, beam):
    torch.manual_seed(0)
    tokenizer = SpanTokenizer.from_problems(FORMAT.targets(PROBLEMS))
    network = SpanPointer(tokenizer, Architecture(**SHAPE, positions="rotary")).eval()
    network.embedding.weight.data *= 0.1  # so that pointers are chosen, and beams are reordered
    reasoner, questions = Reasoner(network, FORMAT, Decoding()), [p.question for p in PROBLEMS]
    found = search(network, direction, reasoner.read(questions), len(questions), None, beam, 6)
    assert any(token >= network.size for own in found for each in own for token in each.target.ids[:-1])
    for question, hypotheses in zip(questions, found, strict=True):
        targets = Targets.pad([each.target for each in hypotheses])
        logits = network.decode(direction, targets.inputs, reasoner.read([question]))
        scores = [each.score for each in hypotheses]
        assert log_likelihoods(logits, targets).tolist() == pytest.approx(scores, abs=1e-3)


def test_the_heads_of_the_plain_dual_decoder_are_refused():
    with pytest.raises(InputError, match="span_pointer has no"):
        SpanPointer(SpanTokenizer.from_problems([]), Architecture(**SHAPE, copy_head=True))


def test_the_recipe_learns_and_a_release_gets_a_row_for_each_module():
    rows = [
        {"question": question, "steps": f"{call}({a}, {b})={answer}", "answer": str(answer)}
        for a in range(10, 20)
        for b in range(5)
        for question, call, answer in [
            (f"Add {a} and {b}.", "add", a + b),
            (f"Subtract {a} from {b}.", "deduct", b - a),
        ]
    ]
    Path("own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    small = [f"--model.architecture.{key}={value}" for key, value in SHAPE.items()]
    small += ["--model.optimization.warmup_steps=5", "--model.optimization.lr=0.03", "--data.batch_size=8"]
    small += ["--model.task=exact", "--trainer.max_steps=80", "--data.path=own.jsonl"]
    assert run("fit", "--config=mathematics", "--run_dir=fit", *small, *QUIET) == 0
    assert run("export", "fit", "model") == 0
    [solution] = Solver.load("model").solve("Subtract 1000000 from 0.5.", min_confidence=0)
    assert solution.steps == ["deduct(1000000, 0.5)=-999999.5"]

    files = {
        "interpolate/arithmetic__add": "Add 100 and 200.\n300\n",
        "interpolate/numbers__is_prime": "Is 7 prime?\nTrue\n",
        "extrapolate/arithmetic__add_big": "Add 100000 and 1.\n100001\n",
        "train-easy/arithmetic__add": "Add 1 and 1.\n2\n",
    }
    for name, text in files.items():
        Path("release", name).parent.mkdir(parents=True, exist_ok=True)
        Path("release", f"{name}.txt").write_text(text)
    assert run("test", "--ckpt_path=fit", "--data.test_files=release", "--run_dir=test", *QUIET) == 0
    correct = {row["set"]: row["correct"] for row in json_lines(Path("test/predictions.jsonl").read_text())}
    assert correct == dict(zip(files, [True, False, True], strict=False))
    assert run("report", "test", "--output=report.html") == 0
    page = Path("report.html").read_text()
    assert "numbers__is_prime" in page and "arithmetic__add_big" in page and "mean of 2 sets" in page
