"""Script: install conda-forge packages. Arguments: prefix, package cache, spec file, constraint files."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(prefix: Path, cache: Path, specs: Path, *constraints: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        specs.read_text().split(),
        constraints=[pin for file in constraints for pin in file.read_text().split()],
        gateway=rattler.Gateway(cache_dir=cache / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    print(f"{len(records)} packages, {sum(r.size or 0 for r in records) / 1e9:.1f} GB", flush=True)
    await rattler.install(records, prefix, cache_dir=cache, execute_link_scripts=False, show_progress=False)
    # Gazebo and its Python bindings each bring the same messages' descriptors, and log every double.
    (prefix / "share/gz/protos/gz-msgs11.gz_desc").unlink(missing_ok=True)


if __name__ == "__main__":
    asyncio.run(install(*map(Path, sys.argv[1:])))
