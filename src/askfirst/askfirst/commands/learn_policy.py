"""askfirst learn dataset and policy: MOKA's distillation, from successful episodes."""

import argparse
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from askfirst.collecting import successful
from askfirst.recorded_runs import demonstrations_in, recording_in
from askfirst.report import Report, progress
from askfirst_core.episodes.library import Library
from askfirst_core.episodes.reading import Episode
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.kinematics import RobotModel
from askfirst_core.robot import load_robot
from askfirst_learning.policy.cloning import clone
from askfirst_learning.policy.lerobot_files import write_dataset
from plan_act_executor.steps.table import Knowledge


def dataset(arguments: argparse.Namespace) -> Report:
    paths, out = successful(Library(arguments.episodes)), arguments.out.resolve()
    if out.exists() and any(out.iterdir()):
        raise AskfirstError(Code.BAD_INPUT, f"{out} is not empty; choose a new folder.")
    name, draft = _robot_of(paths), out.with_name(f".{out.name}.part")
    robot = load_robot(name)
    shutil.rmtree(draft, ignore_errors=True)
    recordings = (recording_in(path, robot) for path in _counted(paths))
    count = write_dataset(recordings, robot, Path(name).stem, arguments.fps, draft)
    draft.rename(out)
    return Report([{"episodes": count, "dataset": str(out)}], f"{count} episodes are in {out}")


def distil(library: Library, path: Path, steps: int, seed: int) -> dict[str, float]:
    started, paths = time.process_time(), successful(library)
    known = Knowledge.load(_robot_of(paths))
    model = RobotModel(known.robot)
    demonstrations = [one for each in _counted(paths) for one in demonstrations_in(each, model, known)]
    if not demonstrations:
        raise AskfirstError(Code.BAD_INPUT, f"No episode in {library.folder} shows a whole pick and place.")
    path.parent.mkdir(parents=True, exist_ok=True)
    clone(demonstrations, known.robot, known.things, path, steps, seed, progress)
    return {"demonstrations": len(demonstrations), "cpu_minutes": (time.process_time() - started) / 60}


def policy(arguments: argparse.Namespace) -> Report:
    path = arguments.out.resolve() / "policy.pt"
    if path.exists():
        raise AskfirstError(Code.BAD_INPUT, f"{path} exists; choose another --out.")
    facts = distil(Library(arguments.episodes), path, arguments.steps, arguments.seed)
    return Report(
        [{"policy": str(path), **facts}],
        f"Cloned from {facts['demonstrations']} steps. Run it with: --set plan_act_executor.policy={path}",
    )


def _robot_of(paths: list[Path]) -> str:
    names = set()
    for path in paths:
        with Episode(path) as episode:
            names.add(episode.summary.robot)
    if len(names) > 1:
        raise AskfirstError(
            Code.BAD_INPUT, f"The episodes are of several robots: {', '.join(sorted(names))}."
        )
    return names.pop()


def _counted(paths: list[Path]) -> Iterator[Path]:
    for number, path in enumerate(paths, 1):
        yield path
        if number % 10 == 0:
            progress(f"{number} of {len(paths)} episodes read")
