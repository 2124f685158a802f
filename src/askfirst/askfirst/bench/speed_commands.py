"""The commands that need no stack, on the usual input and on ten times as much."""

import json
import os
import random
import shutil
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np

from askfirst.bench.kept import Figures
from askfirst.bench.meters import command_cost
from askfirst.bench.speed_stack import INSTRUCTION, SIZES, data_home, names
from askfirst.recorded import frame_of
from askfirst_core.episodes.reading import Episode
from askfirst_learning.planner.tabletop import tabletop_examples
from introplan_planner.files.datasets import as_line

_OBJECTS, _KNOWLEDGE, _CALIBRATION, _SCORES, _BATCH = 8, 100, 200, 400, 40


def figures(seed: int, out: Path) -> Figures:
    """It reads the episodes that the timing of the stack has left."""
    helps = [command_cost("help", os.environ, "--help") for _ in range(5)]
    found: Figures = sorted(helps, key=lambda cost: cost["help_s"])[2]
    for suffix, scale in SIZES.items():
        shutil.rmtree(folder := out / f"commands{suffix}", ignore_errors=True)
        folder.mkdir()
        shell, episode = os.environ | data_home(out, suffix), out / "task.mcap"
        objects = [
            f"{name} {number}" for number, name in enumerate(islice(cycle(names(40)), scale * _OBJECTS))
        ]
        color, depth, camera, click = _frame(episode, scale, folder)
        frame, lessons = (color, depth, "--intrinsics", camera), folder / "lessons"
        knowledge, calibration, scores, batch = _texts(seed, scale, folder)
        fit = ("--knowledge", knowledge, "--calibration", calibration, "--out", folder / "planner")
        commands = {
            "plan": ("plan", INSTRUCTION, "--objects", ",".join(objects)),
            "plan_batch": ("plan", "--batch", batch),
            "calibrate": ("calibrate", "--scores", scores, "--coverage", 0.85),
            "learn_planner": ("learn", "planner", *fit),
            "see_unnamed": ("see", *frame, "--no-names", "--out", folder),
            "see": ("see", *frame, "--instruction", INSTRUCTION, "--out", folder),
            "teach": ("teach", "thing", "--frame", *frame, "--click", click, "--lessons", lessons),
            "episodes": ("episodes",),
            "replay": ("replay", episode),
            "learn_use": ("learn", "use", "--folder", folder / "learned"),
            "learn_dataset": ("learn", "dataset", "--out", folder / "dataset"),
        }
        for name, words in commands.items():
            found |= {f"{key}{suffix}": cost for key, cost in command_cost(name, shell, *words).items()}
    return found


def _frame(path: Path, scale: int, folder: Path) -> tuple[Path, Path, str, str]:
    """The simulated camera's, with `scale` times the pixels; its intrinsics; and a pixel on an object."""
    with Episode(path) as episode:
        scene = next(episode.events("Scene")).message
        frame = frame_of(episode, scene)
    assert frame
    zoom, color, depth = np.sqrt(scale), folder / "color.png", folder / "depth.png"
    millimetres = np.nan_to_num(1000 * frame.depth_m).round().astype(np.uint16)
    for file, image in ((color, frame.color[..., ::-1]), (depth, millimetres)):
        cv2.imwrite(str(file), cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST))
    region = scene.objects[0].region
    click = (region.x_offset + region.width / 2, region.y_offset + region.height / 2)
    camera, pixel = (",".join(str(zoom * value) for value in values) for values in (frame.intrinsics, click))
    return color, depth, camera, pixel


def _texts(seed: int, scale: int, folder: Path) -> list[Path]:
    rng = random.Random(seed)
    scored = (
        {"scores": {"a": (p := rng.random()), "b": 1 - p}, "correct": ["a"]} for _ in range(scale * _SCORES)
    )
    asked = [{"instruction": f"{INSTRUCTION} {n}", "objects": names(_OBJECTS)} for n in range(scale * _BATCH)]
    contents = {
        "knowledge": map(as_line, tabletop_examples(scale * _KNOWLEDGE, 2 * seed)),
        "calibration": map(as_line, tabletop_examples(_CALIBRATION, 2 * seed + 1)),
        "scores": (f"{json.dumps(one)}\n".encode() for one in scored),
        "batch": (f"{json.dumps(one)}\n".encode() for one in asked),
    }
    for name, lines in contents.items():
        (folder / f"{name}.jsonl").write_bytes(b"".join(lines))
    return [folder / f"{name}.jsonl" for name in contents]
