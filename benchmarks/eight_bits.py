"""Prints how far 8 bits move a base's next-token distributions from those of 32 bits, in this CPU's kernels.

python benchmarks/eight_bits.py 135M 360M 1.7B
"""

import sys

import torch
from transformers import AutoTokenizer

from lightning_calc.model import cpu
from lightning_calc.model.language_model.network import LanguageModel
from lightning_calc.model.language_model.rounding import divergence
from lightning_calc.model.language_model.tokenizer import SHIFT

_WORKED = {  # model-written, and unlike the text on which the layers are rounded
    "A farmer plants 14 rows of 23 trees. A storm fells a seventh of them. How many are left standing?": (
        "There are 14 * 23 = 322 trees in all.\nThe storm fells 322 / 7 = 46 of them.\n"
        "That leaves 322 - 46 = 276 trees.\nThe answer is 276."
    ),
    "Nadia is three times as old as her brother. In 5 years she will be twice as old. How old is she now?": (
        "Let her brother be b years old, so that Nadia is 3b.\nIn five years, 3b + 5 = 2(b + 5).\n"
        "This gives b = 5, and so Nadia is 15 years old."
    ),
    "A train leaves at 9:40 and covers 210 km at 84 km per hour. When does it arrive?": (
        "To find the time, we divide the distance by the speed:\n\n210 / 84 = 2.5 hours\n\n"
        "Two hours and 30 minutes after 9:40 is **12:10**."
    ),
}


def texts(network: LanguageModel) -> list[torch.Tensor]:
    """Each worked problem in our own layout, and in the base's chat template."""
    tokenizer, found = AutoTokenizer.from_pretrained(network.folder), []
    for question, solution in _WORKED.items():
        turns = [{"role": "user", "content": question}, {"role": "assistant", "content": solution}]
        found += [
            f"{tokenizer.bos_token}{question}\n{solution}",
            tokenizer.apply_chat_template(turns, tokenize=False),
        ]
    return [SHIFT + torch.tensor([tokenizer(text).input_ids]) for text in found]


def trained(network: LanguageModel, inputs: list[torch.Tensor]) -> torch.Tensor:
    return torch.cat(
        [network.run(ids, torch.arange(ids.size(1))[None], use_cache=False).logits[0, 1:] for ids in inputs]
    )


@torch.no_grad()
def row(size: str) -> str:
    base = f"HuggingFaceTB/SmolLM2-{size}-Instruct"
    network = LanguageModel(base).eval()
    inputs = texts(network)
    exact = trained(network, inputs)
    network = LanguageModel(base).eval()
    with torch.autocast("cpu", torch.bfloat16, enabled=cpu.has_bfloat16()):
        network.round_frozen()
        training = divergence(exact, trained(network, inputs))
    merged = LanguageModel.for_solving(network.describe(), network.state_dict(), exact=False)
    solving = divergence(exact, torch.cat([merged.logits(merged.read(t[0].tolist())[1:]) for t in inputs]))
    cells = [
        f"{found:.4f}" + ("" if is_rounded else ", in 32 bits")
        for found, is_rounded in ((solving, merged.int8), (training, not network.needs_32_bits))
    ]
    return f"| SmolLM2-{size} | {'VNNI' if cpu.has_vnni() else 'AVX2'} | {len(exact)} | {' | '.join(cells)} |"


if __name__ == "__main__":
    for size in sys.argv[1:]:
        print(row(size), flush=True)
