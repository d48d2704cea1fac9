"""`generate` on Marian, which is the papers' plain transformer."""

import torch
from timing import Work
from transformers import MarianConfig, MarianMTModel

from contenders import SHAPES, THREADS, VOCABULARY, WRITTEN_TOKENS, random_questions

torch.set_num_threads(THREADS)
torch.manual_seed(0)


def decoding(shape: str, batch: int, beam: int) -> Work:
    size = SHAPES[shape]
    config = MarianConfig(
        vocab_size=VOCABULARY,
        d_model=size.width,
        encoder_layers=size.encoder_layers,
        decoder_layers=size.decoder_layers,
        encoder_attention_heads=size.heads,
        decoder_attention_heads=size.heads,
        encoder_ffn_dim=size.feedforward,
        decoder_ffn_dim=size.feedforward,
        activation_function="relu",
        scale_embedding=True,
        pad_token_id=0,
        decoder_start_token_id=2,
        eos_token_id=3,
        forced_eos_token_id=None,
    )
    model, questions = MarianMTModel(config).eval(), random_questions(batch)
    length = {"min_new_tokens": WRITTEN_TOKENS, "max_new_tokens": WRITTEN_TOKENS}

    @torch.inference_mode()
    def run() -> None:
        written = model.generate(torch.tensor(questions), num_beams=beam, do_sample=False, **length)
        assert written.size(1) == 1 + WRITTEN_TOKENS

    return Work(run)
