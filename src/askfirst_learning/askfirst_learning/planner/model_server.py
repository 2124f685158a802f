"""Real model servers on loopback, for tests and benchmarks on a machine with no endpoint."""

import contextlib
import http.client
import json
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.model_client import Endpoint
from askfirst_core.storage import cache_dir

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_READY_TIMEOUT_S = 180


@contextlib.contextmanager
def llama_server(name: str = SMALL_MODEL) -> Iterator[Endpoint]:
    """llama.cpp's server, which gives log-probabilities and enforces schemas."""
    # One thread: its workers spin while they wait, which is very slow on a busy machine.
    command = [
        "llama-server",
        "-m",
        str(_as_gguf(name)),
        "-c",
        "8192",
        "-np",
        "4",
        "-t",
        "1",
        "-fa",
        "on",
        "--no-webui",
    ]
    with _serving(command, name) as endpoint:
        yield endpoint


@contextlib.contextmanager
def transformers_server(name: str = SMALL_MODEL) -> Iterator[Endpoint]:
    """Hugging Face's server, which gives no log-probabilities."""
    folder = str(_downloaded(name))
    with _serving(
        ["transformers", "serve", folder, "--device", "cpu", "--dtype", "float32"], folder
    ) as endpoint:
        yield endpoint


@contextlib.contextmanager
def _serving(command: list[str], model: str) -> Iterator[Endpoint]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", str(port)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        try:
            deadline = time.monotonic() + _READY_TIMEOUT_S
            while not _healthy(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise AskfirstError(Code.UNAVAILABLE, f"{command[0]} did not start: {log.read()[-300:]}")
                time.sleep(0.1)
            yield Endpoint(url=f"http://127.0.0.1:{port}/v1", model=model, timeout_s=120)
        finally:
            process.kill()
            process.wait()


def _healthy(port: int) -> bool:
    with (
        contextlib.suppress(OSError),
        contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=1)) as link,
    ):
        link.request("GET", "/health")
        return link.getresponse().status == 200
    return False


def _downloaded(name: str) -> Path:
    from huggingface_hub import snapshot_download

    folder = cache_dir("models") / name
    if not (folder / ".finished").exists():
        snapshot_download(
            name, local_dir=folder, allow_patterns=["*.json", "*.safetensors"], ignore_patterns=["*/*"]
        )
        (folder / ".finished").touch()
    return folder


def _as_gguf(name: str) -> Path:
    """A SmolLM2 checkpoint in llama.cpp's format, at 8 bits."""
    folder = _downloaded(name)
    path = folder / "v1-q8_0.gguf"
    if path.exists():
        return path
    import gguf
    from safetensors.torch import load_file

    config, chat, tokenizer = (
        json.loads((folder / f"{file}.json").read_text())
        for file in ("config", "tokenizer_config", "tokenizer")
    )
    writer = gguf.GGUFWriter(draft := path.with_suffix(".part"), "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    vocabulary, special = (
        tokenizer["model"]["vocab"],
        {token["content"] for token in tokenizer["added_tokens"]},
    )
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for key, tensor in load_file(folder / "model.safetensors").items():
        array = tensor.float().numpy()
        if key.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring pairs in a head, where transformers rotates its two halves.
            array = array.reshape(-1, 2, head_size // 2, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if array.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(
            str(names.get_name(key, [".weight"])),
            gguf.quantize(np.ascontiguousarray(array), kind),
            raw_dtype=kind,
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return draft.replace(path)
