"""Real model servers on loopback, for tests and benchmarks on a machine with no endpoint."""

import contextlib
import http.client
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.model_client import Endpoint
from askfirst_core.ports import free_port
from askfirst_core.storage import cache_dir

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SMALL_VLM = "HuggingFaceTB/SmolVLM-500M-Instruct"
_READY_TIMEOUT_S = 180


@contextlib.contextmanager
def llama_server(name: str = SMALL_MODEL) -> Iterator[Endpoint]:
    """llama.cpp's server, which gives log-probabilities, enforces schemas, and reads pictures for a VLM."""
    from askfirst_learning import gguf_files  # Imports torch.

    folder = model_folder(name)
    command = ["llama-server", "-m", str(gguf_files.language_model(folder)), "-c", "8192", "-np", "4"]
    # One thread: its workers spin while they wait, which is very slow on a busy machine.
    command += ["-t", "1", "-fa", "on", "--no-webui"]
    if name == SMALL_VLM:
        command += ["--mmproj", str(gguf_files.vision_encoder(folder))]
    with _serving(command, name) as endpoint:
        yield endpoint


@contextlib.contextmanager
def transformers_server(name: str = SMALL_MODEL) -> Iterator[Endpoint]:
    """Hugging Face's server, which gives no log-probabilities. It needs the training libraries."""
    folder = str(model_folder(name))
    with _serving(
        ["transformers", "serve", folder, "--device", "cpu", "--dtype", "float32"], folder
    ) as endpoint:
        yield endpoint


@contextlib.contextmanager
def _serving(command: list[str], model: str) -> Iterator[Endpoint]:
    port = free_port()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", str(port)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # With the training libraries.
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


def model_folder(name: str) -> Path:
    """Of a model on the hub, or of one that was tuned here."""
    from huggingface_hub import snapshot_download

    if (Path(name) / "model.safetensors").exists():
        return Path(name)
    folder = cache_dir("models") / name
    if not (folder / ".finished").exists():
        snapshot_download(
            name, local_dir=folder, allow_patterns=["*.json", "*.safetensors"], ignore_patterns=["*/*"]
        )
        (folder / ".finished").touch()
    return folder
