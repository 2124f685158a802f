"""One try at one step: ground it in a fresh frame, plan the motions, move, and look again."""

import time
from collections.abc import Sequence

import numpy as np

from askfirst_core.affordance import Affordance
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.hazards import Hazards
from askfirst_core.options import Option
from askfirst_core.relations import rests_on
from askfirst_core.scene import Box, SceneObject
from plan_act_executor.choreography import Choreographer
from plan_act_executor.effects import achieved
from plan_act_executor.fits import released, spare_m
from plan_act_executor.housekeeping import Housekeeping
from plan_act_executor.mover import Mover
from plan_act_executor.slides import require_harmless
from plan_act_executor.steps.table import Knowledge
from plan_act_executor.task import Task

_FLUSH_M = 0.005
_JOSTLED_M = 0.03
_SAME_POSE = 0.01  # In any entry of the matrix.


class Performer:
    def __init__(self, known: Knowledge, choreographer: Choreographer, mover: Mover) -> None:
        self._known, self._choreographer, self._mover = known, choreographer, mover
        self._hazards = Hazards(known.things)
        self.housekeeping = Housekeeping(known.robot, choreographer, mover)

    def get_ready(self, task: Task) -> None:
        self.housekeeping.get_ready(task)

    def perform(self, task: Task, step: Option, failed: list[Affordance]) -> list[SceneObject]:
        """Returns the look that confirms the effect. A way that does not work is added to `failed`."""
        before, affordances = task.peers.ground(task, step)
        self._mover.lookout.remember(task.seen_s)  # What came after that frame is in no plan.
        item = next(one for one in before if one.id == step.object_id)
        closing, started = self._known.effect(step) == "closed", time.monotonic()
        affordance, moves = self._choreographer.step(
            self._mover.arm.state().joints_rad,
            sorted(affordances, key=lambda one: _shared_poses(one, failed)),
            [one for one in before if not (closing and _stowed(one, item))],
            task.check,
        )
        require_harmless(self._hazards, self._known.effect(step), item, affordance, before)
        points = (f"{k.role} {k.mark} at {np.round(k.position_m, 3).tolist()}" for k in affordance.keypoints)
        task.report("ground", "; ".join(points))
        task.report("plan", f"{len(moves)} motions planned and checked in {time.monotonic() - started:.2f} s")
        let_go = released(item, affordance)
        container = next((one for one in before if one.id == step.target_id and one.hollow), None)
        doubt = self._tight_fit(item, let_go, container) if let_go and container else ""
        try:
            swept = [*_sweep(item, affordance), *_jostled(container, item, before)]
            self._mover.run(task, moves, swept, (step.object_id, step.target_id, step.tool_id), doubt)
            task.report("verify", "looking again")
            after = task.peers.look(task, skip_names=True)
            if not achieved(self._known.skills[step.skill], step, before, after, self._known.robot):
                raise AskfirstError(Code.NOT_VERIFIED, "The camera does not show the result.")
        except AskfirstError as error:
            failed.append(affordance)
            task.peers.tell(step, affordance, error)
            raise
        task.peers.tell(step, affordance, None)
        if let_go and not container:  # A container guides what is dropped in it.
            self._note_placing(let_go, after)
        return after

    def _tight_fit(self, item: SceneObject, let_go: Box, container: SceneObject) -> str:
        if not (container.rim_m and container.box):
            return ""
        error_m = self._mover.experience.placing_error_m(let_go, container.box.bottom_m)
        if error_m <= (room_m := max(spare_m(let_go, container), 0)):
            return ""
        return (
            f"The {item.name} has {1000 * room_m:.0f} mm to spare in the {container.name}, "
            f"and may land {1000 * error_m:.0f} mm off."
        )

    def _note_placing(self, let_go: Box, after: list[SceneObject]) -> None:
        boxes = [one.box for one in after if one.box and one.box.outside_m(np.array(let_go.center_m)) < 0]
        if rested := max(boxes, key=lambda box: box.top_m, default=None):
            self._mover.experience.note_placing(let_go, rested)


def _stowed(content: SceneObject, container: SceneObject) -> bool:
    """Whether it lies below the rim. It then goes in with the drawer, ahead of the hand."""
    if not (container.rim_m and content.box):
        return False
    return rests_on(content, container) and content.box.top_m < container.rim_m[0][2] + _FLUSH_M


def _shared_poses(affordance: Affordance, failed: Sequence[Affordance]) -> int:
    return sum(
        np.allclose(mine.base_from_tool, theirs.base_from_tool, atol=_SAME_POSE)
        for other in failed
        for mine, theirs in zip(affordance.waypoints, other.waypoints, strict=False)
    )


def _sweep(item: SceneObject, affordance: Affordance) -> list[Box]:
    """Where an object that is pushed, pulled or swung, rather than carried, may get to."""
    if affordance.held_id == item.id or not item.box:
        return []
    touches = [one.base_from_tool[:3, 3] for one in affordance.waypoints if item.id in one.touching]
    side = 2 * max(item.box.size_m)
    return [Box(tuple(center.tolist()), (side, side, item.box.size_m[2])) for center in touches]


def _jostled(target: SceneObject | None, item: SceneObject, seen: list[SceneObject]) -> list[Box]:
    """What is in a container may shift, tip over or ride up the wall when something joins it."""
    if not (target and target.box and item.box):
        return []
    tops_m = [one.box.top_m for one in seen if one.box and rests_on(one, target)]
    if not tops_m:
        return []
    (x, y, _), (length, width, _) = target.box.center_m, target.box.size_m
    height_m = max(*tops_m, target.box.top_m) + _JOSTLED_M - target.box.bottom_m
    size_m = (length + 2 * _JOSTLED_M, width + 2 * _JOSTLED_M, height_m)
    return [Box((x, y, target.box.bottom_m + height_m / 2), size_m, target.box.yaw_rad)]
