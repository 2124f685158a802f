"""askfirst see: perception on a saved frame."""

import argparse
import time
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image
from transforms3d.quaternions import mat2quat

from askfirst.report import Report, progress
from askfirst_core.affordance import Affordance
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import Region, load_robot
from askfirst_core.skills import load_skills
from moka_affordance import marks
from moka_affordance.frame_files import read_frame
from moka_affordance.frames import Intrinsics
from moka_affordance.grounding import Grounding, ground, setting_for
from moka_affordance.measurement import Detection
from moka_affordance.snapshot import Snapshot, find_objects


def run(arguments: argparse.Namespace) -> Report:
    if arguments.instruction is not None and arguments.no_names:
        raise AskfirstError(Code.BAD_INPUT, "An instruction needs names; leave out --no-names.")
    frame = read_frame(
        arguments.color, arguments.depth, Intrinsics(*arguments.intrinsics), arguments.depth_unit
    )
    arguments.out.mkdir(parents=True, exist_ok=True)
    started = time.perf_counter()
    if arguments.sam:
        from moka_affordance import sam

        progress("Segmenting with SAM, which takes up to a minute")
        snapshot = find_objects(frame, sam.segment, sam.WORKING_PIXELS)
    else:
        snapshot = find_objects(frame)
    record: dict[str, Any] = {"segment_ms": round(1000 * (time.perf_counter() - started), 1)}
    seen, color = snapshot.objects, snapshot.frame.color
    if not arguments.no_names:
        from moka_affordance.naming import Namer  # Takes seconds, as does the planner below.

        progress(f"Naming {len(seen)} objects; each unfamiliar one takes a few seconds")
        seen = [replace(item, kind=kind) for item, kind in zip(seen, Namer()(color, seen), strict=True)]
    camera_from_support = np.linalg.inv(snapshot.frame.base_from_camera)
    record["objects"] = [_object(item, camera_from_support) for item in seen]
    lines = [f"{item.id:>2}  {item.described().name}" for item in seen] or [
        "No objects stand on the surface in view. For flat or piled things, try --sam."
    ]

    chosen: tuple = ()
    if arguments.instruction is not None:
        said, grounding = _follow(arguments.instruction, snapshot, seen)
        record |= said | _targets(grounding.affordances[0] if grounding else None, camera_from_support)
        lines.append(f"{said['decision']}: {said['message']}")
        chosen = (grounding.marks, grounding.affordances[0].keypoints) if grounding else ()

    Image.fromarray(snapshot.labels()).save(arguments.out / "labels.png", compress_level=1)
    marked = marks.draw(frame.color, [(item.described().name, item.mask) for item in seen], *chosen)
    Image.fromarray(marked).save(arguments.out / "marked.png", compress_level=1)
    return Report([record], "\n".join([*lines, f"labels.png and marked.png are in {arguments.out}"]))


def _follow(
    instruction: str, snapshot: Snapshot, seen: list[Detection]
) -> tuple[dict[str, Any], Grounding | None]:
    """The decision, and its likeliest reading grounded. Nothing moves, so a question is only reported."""
    from askfirst.looking import decide_by_looking
    from introplan_planner.loading import load_planner
    from moka_affordance.phrases import PhraseFinder

    decision = decide_by_looking(instruction, snapshot.frame.color, seen, load_planner(), PhraseFinder())
    if not decision.offered:
        return {"decision": decision.verdict.value, "message": decision.reason}, None
    step = decision.offered[0]
    said: dict[str, Any] = {
        "decision": decision.verdict.value,
        "message": decision.question or step.description,
        "object": step.object_id,
    }
    # No robot is placed in a saved frame, so anywhere on the support will do.
    x, y = snapshot.outline_m.T
    support = Region(min=(x.min(), y.min(), 0), max=(x.max(), y.max(), 1))
    robot = load_robot().model_copy(
        update={"workspace": support, "delivery_zone": support, "table_height_m": 0.0}
    )
    skill = load_skills()[step.skill]
    try:
        return said, ground(snapshot.frame, skill, setting_for(skill, step, seen, robot))
    except AskfirstError as error:
        return said | {"error": error.code, "message": f"{said['message']} ({error.message})"}, None


def _object(item: Detection, camera_from_support: np.ndarray) -> dict[str, Any]:
    rows, columns = np.nonzero(item.mask)
    return {
        "id": item.id,
        "label": int(item.id),
        "name": item.described().name,
        "box_xyxy": [int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1],
        "center": _point(camera_from_support, item.box.center_m),
        "size": np.round(item.box.size_m, 4).tolist(),
        "hollow": bool(item.rim_m),
    }


def _targets(affordance: Affordance | None, camera_from_support: np.ndarray) -> dict[str, Any]:
    if not affordance:
        return {"keypoints": [], "targets": []}
    keypoints = [
        {
            "role": k.role,
            "mark": k.mark,
            "pixel": list(map(int, k.pixel)),
            "position": _point(camera_from_support, k.position_m),
        }
        for k in affordance.keypoints
    ]
    targets = []
    for phase, pose in ((waypoint.phase, waypoint.base_from_tool) for waypoint in affordance.waypoints):
        rotation = dict(
            zip("wxyz", mat2quat((camera_from_support @ pose)[:3, :3]).round(5).tolist(), strict=True)
        )
        targets.append(
            {"phase": phase, "position": _point(camera_from_support, pose[:3, 3]), "orientation": rotation}
        )
    return {"keypoints": keypoints, "targets": targets}


def _point(pose: np.ndarray, point: Any) -> list[float]:
    return (pose @ [*point, 1])[:3].round(4).tolist()
