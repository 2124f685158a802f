"""Where the runtime lives, and the environment that its programs run in."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).resolve().parent / "data"
WORKSPACE = DATA.parents[4]
SITE_PACKAGES = "lib/python3.14/site-packages"

# A sourced ROS or Gazebo installation, or another Python, must not leak into the runtime.
_FOREIGN = ("PYTHON", "LD_LIBRARY_PATH", "AMENT_", "CMAKE_", "COLCON_", "GZ_", "IGN_", "RMW_", "_ROS_WHEELS")


def digest(files: Iterable[Path]) -> str:
    """A short name for the contents of some files."""
    return hashlib.sha256(b"".join(f.name.encode() + f.read_bytes() for f in sorted(files))).hexdigest()[:10]


@dataclass(frozen=True)
class Runtime:
    """Folders are named after what they were built from, so that checkouts can share one cache."""

    cache: Path
    prefix: Path
    interfaces: Path
    tools: Path  # llama-server, for tests and benchmarks. Its libraries conflict with PyTorch's.

    @classmethod
    def locate(cls) -> "Runtime":
        user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        cache = Path(os.environ.get("ASKFIRST_CACHE") or user_cache / "askfirst").resolve()
        prefix = cache / f"env-{digest([DATA / 'conda.txt', DATA / 'conda-constraints.txt'])}"
        sources = [f for f in (WORKSPACE / "src" / "askfirst_msgs").rglob("*") if f.is_file()]
        tools = cache / f"tools-{digest([DATA / 'conda-tools.txt'])}"
        return cls(cache, prefix, prefix / "interfaces" / digest(sources), tools)

    @property
    def python(self) -> Path:
        return self.prefix / "bin" / "python"

    @property
    def training(self) -> Path:
        """Apart from the rest, since other libraries would import these wherever they could."""
        return self.prefix / "training" / digest([DATA / "training.txt"])

    def environment(self) -> dict[str, str]:
        installed = self.interfaces / "install"
        packages = sorted(p.parent for p in (WORKSPACE / "src").glob("*/setup.py"))
        return {
            **{key: value for key, value in os.environ.items() if not key.startswith(_FOREIGN)},
            "PATH": _joined(self.prefix / "bin", self.tools / "bin", os.environ.get("PATH", os.defpath)),
            "PYTHONPATH": _joined(*packages, installed / SITE_PACKAGES),
            "PYTHONNOUSERSITE": "1",
            "LD_LIBRARY_PATH": str(installed / "lib"),
            "AMENT_PREFIX_PATH": _joined(installed, self.prefix),
            "CMAKE_PREFIX_PATH": str(self.prefix),
            "CONDA_PREFIX": str(self.prefix),
            "OGRE2_RESOURCE_PATH": str(self.prefix / "lib" / "OGRE-Next"),
            "MKL_INTERFACE_LAYER": "LP64,GNU",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            "ASKFIRST_CACHE": str(self.cache),
            "ASKFIRST_CONFIG": os.environ.get("ASKFIRST_CONFIG") or str(WORKSPACE / "config"),
        }


def _joined(*folders: Path | str) -> str:
    return os.pathsep.join(map(str, folders))
