"""Script, run inside the runtime: download pretrained models. Arguments: list file, folder."""

import sys
from pathlib import Path

from huggingface_hub import snapshot_download

if __name__ == "__main__":
    list_file, folder = map(Path, sys.argv[1:])
    for name in list_file.read_text().split():
        print(name, flush=True)
        snapshot_download(
            name,
            local_dir=folder / name,
            allow_patterns=["*.json", "*.safetensors", "*.txt"],
            ignore_patterns=["onnx/*", "openvino/*"],
        )
