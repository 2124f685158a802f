"""Writes recordings in LeRobot's dataset format 3.0. lerobot itself needs an older huggingface_hub."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.pictures import from_jpeg
from askfirst_core.robot import RobotProfile
from askfirst_learning.policy.demonstrations import Recording

_CAMERA, _STATE, _ACTION = "observation.images.camera", "observation.state", "action"
_DATA = "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
_CHUNK = 1000
_INDEXES = ("frame_index", "episode_index", "index", "task_index")


def write_dataset(
    recordings: Iterable[Recording], robot: RobotProfile, name: str, fps: int, folder: Path
) -> int:
    """Each row has the newest picture and the arm's state; its action is the next row's state.

    Returns the number of episodes.
    """
    tasks, motions = dict[str, int](), list[np.ndarray]()
    episodes, colours, shapes = [], [], set()
    for number, one in enumerate(one for one in recordings if one.frames and one.states):
        stamps, pictures = zip(*one.frames, strict=True)
        ticks = np.arange(max(stamps[0], one.states[0].stamp_s), one.states[-1].stamp_s + 2 / fps, 1 / fps)
        measured = np.array([[state.stamp_s, *state.joints_rad, state.width_m] for state in one.states]).T
        motion = np.column_stack([np.interp(ticks, measured[0], row) for row in measured[1:]]).astype(
            np.float32
        )
        rows, first = np.arange(len(ticks) - 1), sum(map(len, motions))
        shown = np.searchsorted(stamps, ticks[:-1], side="right") - 1
        place = dict(zip(("chunk_index", "file_index"), divmod(number, _CHUNK), strict=True))
        columns = {
            _CAMERA: [{"bytes": pictures[index], "path": ""} for index in shown],
            _STATE: list(motion[:-1]),
            _ACTION: list(motion[1:]),
            "timestamp": (rows / fps).astype(np.float32),
            "frame_index": rows,
            "episode_index": number,
            "index": first + rows,
            "task_index": tasks.setdefault(one.instruction, len(tasks)),
        }
        _save(pd.DataFrame(columns), folder / _DATA.format(**place))
        episodes.append(
            {"episode_index": number, "tasks": [one.instruction], "length": len(rows)}
            | {f"data/{key}": value for key, value in place.items()}
            | {"dataset_from_index": first, "dataset_to_index": first + len(rows)}
            | {f"meta/episodes/{key}": 0 for key in place}
        )
        motions.append(motion[:-1])
        shapes.add((picture := from_jpeg(pictures[len(pictures) // 2])).shape)
        colours.append(picture[::16, ::16].reshape(-1, 3) / 255)
    if len(shapes) != 1:
        problem = "pictures of several sizes" if shapes else "no camera frames"
        raise AskfirstError(Code.BAD_INPUT, f"The successful episodes hold {problem}.")

    joints = {
        "dtype": "float32",
        "shape": [motions[0].shape[1]],
        "names": [*robot.arm.joints, "gripper_width"],
    }
    features = {
        _CAMERA: {"dtype": "image", "shape": list(shapes.pop()), "names": ["height", "width", "channels"]},
        _STATE: joints,
        _ACTION: joints,
        "timestamp": {"dtype": "float32", "shape": [1], "names": None},
    } | {key: {"dtype": "int64", "shape": [1], "names": None} for key in _INDEXES}
    info = {
        "codebase_version": "v3.0",
        "robot_type": name,
        "total_episodes": len(episodes),
        "total_frames": sum(map(len, motions)),
        "total_tasks": len(tasks),
        "chunks_size": _CHUNK,
        "data_files_size_in_mb": 100,
        "video_files_size_in_mb": 200,
        "fps": fps,
        "splits": {"train": f"0:{len(episodes)}"},
        "data_path": _DATA,
        "video_path": None,
        "features": features,
    }
    stats = dict.fromkeys((_STATE, _ACTION), _statistics(np.vstack(motions)))
    stats[_CAMERA] = _statistics(np.vstack(colours)[..., None, None])
    _save(pd.DataFrame(episodes), folder / "meta/episodes/chunk-000/file-000.parquet")
    _save(pd.DataFrame({"task_index": tasks.values()}, index=list(tasks)), folder / "meta/tasks.parquet")
    (folder / "meta/stats.json").write_text(json.dumps(stats))
    (folder / "meta/info.json").write_text(json.dumps(info, indent=2))
    return len(episodes)


def _statistics(rows: np.ndarray) -> dict[str, Any]:
    moments = {name: getattr(rows, name)(axis=0).tolist() for name in ("min", "max", "mean", "std")}
    quantiles = {f"q{at:02}": np.percentile(rows, at, axis=0).tolist() for at in (1, 10, 50, 90, 99)}
    return moments | quantiles | {"count": [len(rows)]}


def _save(table: pd.DataFrame, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_parquet(path)
