"""Things that the simulator does to a task midway, as a careless person or a slippery object would."""

import contextlib
from dataclasses import replace

import numpy as np
from gz.msgs11.entity_factory_pb2 import EntityFactory
from gz.msgs11.pose_pb2 import Pose

from askfirst_core.errors import AskfirstError
from askfirst_core.scene import Vector
from askfirst_sim.gazebo import Gazebo
from askfirst_sim.layouts import scattered
from askfirst_sim.long_judge import in_place
from askfirst_sim.long_tasks import LongTask, ahead_of
from askfirst_sim.templates import templates

# Each with the motion of the step during which it strikes.
KINDS = {
    "missed_grasp": "grasp",
    "drop": "pre_contact",
    "moved_object": "home",
    "undone_step": "home",
    "vanished_object": "home",
    "moved_target": "home",
    "covered_object": "home",
}
_OUT_OF_VIEW_M = (0.0, 0.85)
_FOREARM = "forearm"


class Disturber:
    def __init__(self, gazebo: Gazebo, task: LongTask, rng: np.random.Generator) -> None:
        self._gazebo, self._task, self._rng = gazebo, task, rng
        self._bodies = {body.name: body for body in task.bodies}
        self.touched: set[str] = set()
        self.taken = ""

    def strike(self, kind: str, tool_m: np.ndarray) -> str:
        """Returns the kind that it was: one that the scene does not allow gives way to another."""
        task, poses, parts = self._task, self._gazebo.true_poses(), self._gazebo.part_poses()
        wanted = [name for group in task.groups for name in group.items]
        nearest = min(wanted, key=lambda name: np.linalg.norm(poses[name][:2, 3] - tool_m[:2]))
        placed = {group: in_place(task, group, poses, parts) for group in task.groups}
        to_do = [group for group in task.groups if len(placed[group]) < group.count]

        def bare(name: str) -> bool:
            solids = [other for other in poses if other != name and not self._bodies[other].shape.hollow]
            offsets = np.reshape([poses[other][:3, 3] - poses[name][:3, 3] for other in solids], (-1, 3))
            reach_m = 0.08 if self._bodies[name].shape.hollow else 0.025
            return not ((np.hypot(*offsets[:, :2].T) < reach_m) & (offsets[:, 2] > -0.015)).any()

        waiting = [
            name for group in to_do for name in group.items if name not in placed[group] and bare(name)
        ]
        done = [name for names in placed.values() for name in names if bare(name)]
        empty = [g.target for g in to_do if bare(g.target) and not self._bodies[g.target].shape.part]
        flat = [name for name in waiting if name.endswith("block") and poses[name][2, 3] < 0.022]
        idle = [
            n
            for n in poses
            if n.endswith(("block", "can"))
            and n not in wanted
            and bare(n)
            and all(n != g.target for g in task.groups)
        ]
        if kind == "moved_target" and empty:
            with contextlib.suppress(AskfirstError):  # A crowded table has no room for a container.
                self._relocate(empty[0])
                return kind
        if KINDS[kind] != "home":
            self._relocate(nearest)
        elif kind == "covered_object" and flat and idle:
            x, y, z = poses[flat[0]][:3, 3]
            self._put(idle[0], (x, y), 2 * z)
        elif kind == "vanished_object" and waiting:
            self.taken = waiting[0]
            self._put(self.taken, _OUT_OF_VIEW_M)
        elif kind == "moved_object" and waiting:
            self._relocate(waiting[0])
        else:
            self._relocate(next((name for name in done if name != nearest), nearest))
            return "undone_step"
        return kind

    def give_back(self) -> None:
        name, self.taken = self.taken, ""
        self._relocate(name)

    def _relocate(self, name: str) -> None:
        """To a free spot, away from where it was."""
        now = [
            replace(
                self._bodies[other],
                xy_m=tuple(pose[:2, 3]),
                yaw_rad=float(np.arctan2(pose[1, 0], pose[0, 0])),
            )
            for other, pose in self._gazebo.true_poses().items()
        ]
        lanes = [ahead_of(body) for body in now if body.shape.part]
        [moved] = scattered([self._bodies[name]], self._rng, 0.04, avoiding=[*now, *lanes])
        self._put(name, moved.xy_m)

    def _put(self, name: str, xy_m: tuple[float, float], base_m: float = 0.0) -> None:
        self.touched.add(name)
        position = {"x": xy_m[0], "y": xy_m[1], "z": base_m + self._bodies[name].height_m / 2 + 0.001}
        self._gazebo.request(
            "set_pose", Pose(name=self._gazebo.models[name], position=position, orientation={"w": 1})
        )


def add_forearm(gazebo: Gazebo) -> None:
    """Under the table, until it reaches in. It is only seen: the arm could pass through it."""
    gazebo.request(
        "create", EntityFactory(sdf=templates.get_template("forearm.sdf.jinja").render(name=_FOREARM))
    )


def reach_in(gazebo: Gazebo, hand_m: Vector | None) -> None:
    """Puts the hand there, with the forearm level and coming from across the table; None withdraws it."""
    position = dict(zip("xyz", hand_m or (0.3, 0, -0.5), strict=True))
    gazebo.request("set_pose", Pose(name=_FOREARM, position=position, orientation={"w": 1}))
