"""A merged model in llama.cpp. Its programs must be on the PATH, and its server listens on loopback."""

import atexit
import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from timing import Work

from contenders import THREADS
from contenders.engines import GROUP, Job, answering, jobs

KINDS = "Q8_0", "Q4_0"  # the closest to our precision, and the fastest

_OPENER = build_opener(ProxyHandler({}))


def save(folder: Path) -> None:
    """Writes the merged model in `folder` as a GGUF file of each kind."""
    if not shutil.which("llama-quantize"):
        return
    import gguf
    from safetensors.numpy import load_file

    config, tokenizer = (
        json.loads((folder / "merged" / name).read_text(encoding="utf-8"))
        for name in ("config.json", "tokenizer.json")
    )
    writer = gguf.GGUFWriter(full := folder / "full.gguf", "llama")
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
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weight in load_file(folder / "merged/model.safetensors").items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # llama.cpp turns neighbours, not halves
            halves = weight.reshape(-1, 2, config["head_dim"] // 2, weight.shape[1])
            weight = halves.swapaxes(1, 2).reshape(weight.shape)
        writer.add_tensor(names.get_name(name, [".weight"]), weight)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    for kind in KINDS:
        subprocess.run(["llama-quantize", full, folder / f"{kind}.gguf", kind], check=True)
    full.unlink()


@contextmanager
def serving(model: Path, slots: int, room: int) -> Iterator[str]:
    """Runs the server with `room` tokens in each slot, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    threads = min(THREADS, int(os.environ.get("OMP_NUM_THREADS", THREADS)))
    options = {"model": model, "host": "127.0.0.1", "port": port, "threads": threads}
    options |= {"parallel": slots, "ctx-size": slots * room, "cache-ram": 0}
    line = ["llama-server", *(part for key, value in options.items() for part in (f"--{key}", str(value)))]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError):  # until it has loaded the model
                    _OPENER.open(f"http://127.0.0.1:{port}/health")
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def served(folder: str, count: int, together: bool, kind: str) -> Work:
    asked, stack = jobs(folder, count), ExitStack()
    slots, room = min(count, GROUP) if together else 1, max(len(j.prompt) + j.written for j in asked) + 2
    url = stack.enter_context(serving(Path(folder, f"{kind}.gguf"), slots, room))
    atexit.register(stack.close)

    def complete(job: Job) -> None:
        body = {"prompt": job.prompt, "n_predict": job.written, "ignore_eos": True, "cache_prompt": False}
        body |= {"samplers": ["top_k"], "top_k": 1}
        request = Request(f"{url}/completion", json.dumps(body).encode())
        assert json.load(_OPENER.open(request))["tokens_predicted"] == job.written

    def answer(batch: list[Job]) -> None:
        with ThreadPoolExecutor(slots) as clients:  # A waiting question starts as soon as a slot is free.
            list(clients.map(complete, batch))

    return answering(answer, asked, count if together else 1)
