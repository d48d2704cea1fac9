"""`general` in llama.cpp, in 8 bits. Its `llama-server` must be on the PATH, and listens on loopback."""

import atexit
import json
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from timing import Work

from contenders import THREADS
from contenders.general import MAX_TOKENS, answering, batches_of, prompt

_ROOM = 256  # tokens for each question and its solution


def save(folder: Path) -> None:
    """Writes the merged model in `folder` as a GGUF file."""
    import gguf
    from safetensors.numpy import load_file

    config, tokenizer = (
        json.loads((folder / "merged" / name).read_text(encoding="utf-8"))
        for name in ("config.json", "tokenizer.json")
    )
    writer = gguf.GGUFWriter(folder / "general.gguf", "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_parameters"]["rope_theta"])
    vocabulary, special = tokenizer["model"]["vocab"], {token["id"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types([kinds.CONTROL if i in special else kinds.NORMAL for i in range(len(vocabulary))])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    names, eight_bits = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]),
        gguf.GGMLQuantizationType.Q8_0,
    )
    for name, weight in load_file(folder / "merged/model.safetensors").items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # llama.cpp turns neighbours, not halves
            halves = weight.reshape(-1, 2, config["head_dim"] // 2, weight.shape[1])
            weight = halves.swapaxes(1, 2).reshape(weight.shape)
        known = names.get_name(name, [".weight"])
        if weight.ndim == 1:
            writer.add_tensor(known, weight)
        else:
            writer.add_tensor(known, gguf.quantize(weight, eight_bits), raw_dtype=eight_bits)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def general(folder: str, count: int, together: bool) -> Work:
    batches, opener = batches_of(count, together), build_opener(ProxyHandler({}))
    slots = len(batches[0])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {"model": f"{folder}/general.gguf", "host": "127.0.0.1", "port": port, "threads": THREADS}
    options |= {"parallel": slots, "ctx-size": slots * _ROOM, "cache-ram": 0}
    line = ["llama-server", *(part for key, value in options.items() for part in (f"--{key}", str(value)))]
    server = subprocess.Popen(line, stdout=subprocess.DEVNULL)
    atexit.register(lambda: (server.terminate(), server.wait()))

    def answer(questions: list[str]) -> list[str]:
        body = {"prompt": list(map(prompt, questions)), "n_predict": MAX_TOKENS, "cache_prompt": False}
        body |= {"samplers": ["top_k"], "top_k": 1}
        request = Request(f"http://127.0.0.1:{port}/completion", json.dumps(body).encode())
        found = json.load(opener.open(request))
        return [each["content"] for each in (found if len(questions) > 1 else [found])]

    while server.poll() is None:
        with suppress(OSError):  # until it has loaded the model
            opener.open(f"http://127.0.0.1:{port}/health")
            break
        time.sleep(0.1)
    # The server starts a waiting question as soon as a slot is free, so it gets all of them at once.
    asked = [[question for batch in batches for question in batch]] if together else batches
    return answering(answer, asked)
