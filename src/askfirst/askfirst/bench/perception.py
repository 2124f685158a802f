"""bench perception: segmentation, marks and names on public RGB-D frames."""

import argparse
import json
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image
from scipy.optimize import linear_sum_assignment

from askfirst.looking import decide_by_looking
from askfirst.report import progress
from askfirst_core.errors import AskfirstError, Code
from introplan_planner.loading import load_planner
from moka_affordance import marks
from moka_affordance.frame_files import read_frame
from moka_affordance.frames import Intrinsics
from moka_affordance.naming import Namer
from moka_affordance.phrases import PhraseFinder
from moka_affordance.snapshot import find_objects

_MOSD_INTRINSICS = Intrinsics(525, 525, 319.5, 239.5)
_FIRST_OBJECT_LABEL = 2
_MATCH_IOU = 0.5


def run(arguments: argparse.Namespace, out: Path) -> dict[str, Any]:
    if not (arguments.data and any(arguments.data.glob("rgbd/mosd/*-label.png"))):
        raise AskfirstError(
            Code.BAD_INPUT, "Give --data, a folder with rgbd/mosd in it; see docs/benchmarks.md."
        )
    rooms = arguments.data / "rgbd" / "uoc"
    labels = sorted(arguments.data.glob("rgbd/mosd/*-label.png"))
    return mosd_figures(labels) | (_rooms(rooms, out) if rooms.is_dir() else {})


def mosd_figures(labels: list[Path], *method: Any) -> dict[str, Any]:
    """`method` is as find_objects takes it."""
    matched = objects = found = 0
    segment_s, marks_s = [], []
    for path in labels:
        color, depth = (path.with_name(path.name.replace("label", part)) for part in ("color", "depth"))
        frame, truth = read_frame(color, depth, _MOSD_INTRINSICS), np.asarray(Image.open(path))
        started = time.perf_counter()
        snapshot = find_objects(frame, *method)
        segment_s.append(time.perf_counter() - started)

        started = time.perf_counter()
        proposed = [
            marks.propose(snapshot.frame, item.mask, letter)
            for item, letter in zip(snapshot.objects, "PQ", strict=False)
        ]
        marks.draw(frame.color, [(item.described().name, item.mask) for item in snapshot.objects], proposed)
        marks_s.append(time.perf_counter() - started)

        true_masks = [truth == label for label in np.unique(truth[truth >= _FIRST_OBJECT_LABEL])]
        overlaps = [
            [(true & item.mask).sum() / (true | item.mask).sum() for item in snapshot.objects]
            for true in true_masks
        ]
        matched, objects, found = (
            matched + _matches(overlaps),
            objects + len(true_masks),
            found + len(snapshot.objects),
        )
    return {
        "frames": len(segment_s),
        "recall": matched / objects,
        "precision": matched / max(found, 1),
        "segment_ms": 1000 * float(np.median(segment_s)),
        "marks_ms": 1000 * float(np.median(marks_s)),
    }


def _rooms(folder: Path, out: Path) -> dict[str, Any]:
    """Uncropped frames, each with rough named boxes. Every name is asked for as an instruction."""
    camera = json.loads((folder / "camera_params.json").read_text())
    intrinsics = Intrinsics(*(camera[key] for key in ("fx", "fy", "x_offset", "y_offset")))
    name, planner, find = Namer(), load_planner(), PhraseFinder()
    matched, right, wrong_acts, acts = 0, [], 0, 0
    for stem, boxes in json.loads((folder / "model_labelled_boxes_xyxy.json").read_text()).items():
        progress(f"Naming the objects of frame {stem}")
        frame = read_frame(folder / f"{stem}-color.png", folder / f"{stem}-depth.png", intrinsics)
        snapshot = find_objects(frame)
        frame, seen = snapshot.frame, snapshot.objects
        seen = [replace(item, kind=kind) for item, kind in zip(seen, name(frame.color, seen), strict=True)]
        Image.fromarray(marks.draw(frame.color, [(item.described().name, item.mask) for item in seen])).save(
            out / f"{stem}.png"
        )
        overlaps = [[_box_iou(box, item.mask) for item in seen] for box in boxes.values()]
        matched += _matches(overlaps)
        for phrase, row in zip(boxes, overlaps, strict=True):
            decision = decide_by_looking(f"Pick up the {phrase}.", frame.color, seen, planner, find)
            meant = {item.id for item, iou in zip(seen, row, strict=True) if iou >= _MATCH_IOU}
            right.append(bool(decision.offered) and decision.offered[0].object_id in meant)
            wrong_acts += decision.verdict == "act" and not right[-1]
            acts += decision.verdict == "act"
    return {
        "room_recall": matched / len(right),
        "phrases": len(right),
        "phrase_accuracy": float(np.mean(right)),
        "phrase_wrong_act": wrong_acts / len(right),
        "phrase_acts_alone": acts / len(right),
    }


def _matches(overlaps: list[list[float]]) -> int:
    hits = np.array(overlaps, ndmin=2) >= _MATCH_IOU
    return int(hits[linear_sum_assignment(hits, maximize=True)].sum())


def _box_iou(box_xyxy: list[int], mask: np.ndarray) -> float:
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    low, high = np.array(box_xyxy[:2]), np.array(box_xyxy[2:])
    shared = (np.minimum(high, (left + width, top + height)) - np.maximum(low, (left, top))).clip(0).prod()
    return float(shared / ((high - low).prod() + width * height - shared))
