"""Script: install conda-forge packages. Arguments: spec file, prefix, package cache."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(specs: list[str], prefix: Path, cache: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=cache / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    print(f"{len(records)} packages, {sum(r.size or 0 for r in records) / 1e9:.1f} GB", flush=True)
    await rattler.install(records, prefix, cache_dir=cache, execute_link_scripts=False, show_progress=False)


if __name__ == "__main__":
    spec_file, prefix, cache = map(Path, sys.argv[1:])
    asyncio.run(install(spec_file.read_text().split(), prefix, cache))
