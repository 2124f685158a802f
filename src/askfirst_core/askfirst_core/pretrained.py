"""Finds pretrained models."""

import os
from pathlib import Path


def model_source(name: str) -> str:
    """The copy that set-up downloaded, which loads without the network, or else the hub name."""
    cache = os.environ.get("ASKFIRST_CACHE")
    return str(folder) if cache and (folder := Path(cache, "models", name)).is_dir() else name
