"""Writes language models and encoders that are small enough to train in a test."""

import torch

_TEXT = ["Add 12 and 345 -> x=(12+345)*2;y=round(x/pi) => So <<1+2=3>> it is.\nnone 37 47 1250 sum"] * 3


def save_language_model(family, folder, layers=1, width=32, dtype="float32", subwords=None):
    """GPT-2 has byte-level subwords and learnt positions. Llama here has SentencePiece's, and rotary ones."""
    import tokenizers
    import transformers
    from tokenizers import decoders, models, pre_tokenizers, trainers

    splitter = tokenizers.Tokenizer(models.BPE())
    if (subwords or family) == "gpt2":
        splitter.pre_tokenizer, splitter.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
    else:
        parts = [pre_tokenizers.Metaspace(prepend_scheme="first"), pre_tokenizers.Split("\n", "isolated")]
        splitter.pre_tokenizer = pre_tokenizers.Sequence([*parts, pre_tokenizers.Digits(True)])
        splitter.decoder = decoders.Metaspace(prepend_scheme="first")
        alphabet = [*map(chr, range(33, 127)), "\n", "é"]
    trainer = trainers.BpeTrainer(special_tokens=["<end>"], initial_alphabet=alphabet, show_progress=False)
    splitter.train_from_iterator(_TEXT, trainer)
    transformers.PreTrainedTokenizerFast(tokenizer_object=splitter, eos_token="<end>").save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {
        "vocab_size": splitter.get_vocab_size() + 3,
        "initializer_range": 6.4 / width,
        "bos_token_id": 0,
        "eos_token_id": 0,
    }
    if family == "gpt2":
        config = transformers.GPT2Config(n_embd=32, n_layer=layers, n_head=2, n_positions=80, **sizes)
    else:
        shape = {
            "num_hidden_layers": layers,
            "num_attention_heads": 2 * layers,
            "num_key_value_heads": layers,
        }
        config = transformers.LlamaConfig(hidden_size=width, intermediate_size=width, **shape, **sizes)
    transformers.AutoModelForCausalLM.from_config(config, dtype=dtype).save_pretrained(folder)
    return folder


def save_encoder(folder):
    import transformers

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "add", "and", "take", "from", "."]
    pieces += [prefix + digit for digit in "0123456789" for prefix in ("", "##")]
    transformers.BertTokenizer({piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.BertModel(
        transformers.BertConfig(vocab_size=len(pieces), **sizes, max_position_embeddings=40)
    ).save_pretrained(folder)
