"""The motions that are no step of a task: going home, putting a held object down, and letting go."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from askfirst_core.affordance import OPENING_MARGIN_M, Affordance, Waypoint
from askfirst_core.arm_state import ArmState
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile
from askfirst_core.scene import Box, SceneObject
from plan_act_executor.choreography import Choreographer, Move
from plan_act_executor.motion import Held, World
from plan_act_executor.mover import Mover
from plan_act_executor.obstacles import is_the_load, obstacles
from plan_act_executor.task import Task

_HELD = "held"
_GRID_M = 0.02
_ROOM_M = 0.045  # For the fingers to open in.
_HOVER_M = 0.035
_RELEASE_GAP_M = 0.003
_RETREAT_M = 0.025  # Beyond where a load would hover.
_LOW_M = 0.1  # Above the tool.
_SPOTS = 6
_ADVICE = "run put-down, or take it and run release"


class Housekeeping:
    def __init__(self, robot: RobotProfile, choreographer: Choreographer, mover: Mover) -> None:
        self._robot, self._choreographer, self._mover = robot, choreographer, mover

    def get_ready(self, task: Task) -> None:
        """An interrupted task may have left an object in the hand, or the arm hiding a second reading."""
        if self._mover.hand.holding():
            if not self._mover.hand.load():
                raise AskfirstError(
                    Code.STILL_HOLDING, "The gripper holds something; take it and run release."
                )
            try:
                task.choose("I am still holding something. Shall I put it down first?", ["put it down"])
            except AskfirstError as error:
                task.check()
                if error.code in (Code.UNANSWERED, Code.CANCELLED):
                    raise AskfirstError(
                        Code.STILL_HOLDING, f"The gripper holds something; {_ADVICE}."
                    ) from None
                raise
            self.put_down(task)
        self.retreat(task)

    def home(self, task: Task) -> str:
        if self._mover.hand.holding():
            raise AskfirstError(Code.STILL_HOLDING, f"The gripper holds something; {_ADVICE}.")
        self.retreat(task)
        return "The arm is at home."

    def release(self, task: Task) -> str:
        task.check()
        self._mover.hand.open(self._robot.gripper.max_width_m)
        return "The gripper is open."

    def retreat(self, task: Task) -> None:
        while not (state := self._mover.arm.state()).near(self._robot.arm.home):
            try:
                moves = self._way_home(task, state, self._look(task))
            except AskfirstError as error:
                if error.code not in (Code.NO_PLAN, Code.UNSAFE_MOTION):
                    raise
                self._await_room(task, error)
            else:
                self._mover.run(task, moves)
                return

    def _way_home(self, task: Task, state: ArmState, seen: list[SceneObject]) -> list[Move]:
        """Straight up from whatever is at the fingers, then home."""
        raised, waypoints = self._mover.model.base_from_tool(state.joints_rad), []
        clear_m = self._clear_m(seen) + _RETREAT_M
        if raised[2, 3] < clear_m - 0.01:
            raised[2, 3] = clear_m
            waypoints.append(Waypoint("retreat", raised, touching=self._at_hand(state, seen)))
        way = Affordance([], waypoints, width_m=state.width_m - OPENING_MARGIN_M)
        return self._choreographer.step(state.joints_rad, [way], seen, task.check)[1]

    def _at_hand(self, state: ArmState, seen: list[SceneObject], load: Held | None = None) -> tuple[str, ...]:
        """Low things that the hand seems to be in or against. It hides half of a bowl that it is in, and the
        half that is seen gets a wall where there is none. Going straight up leaves them."""
        tool_m = self._mover.model.base_from_tool(state.joints_rad)[:3, 3]
        return tuple(
            item.id
            for item in seen
            if item.box
            and item.box.top_m < tool_m[2] + _LOW_M
            and (
                (not item.hollow and item.box.outside_m(tool_m) < 0)
                or self._mover.gate.touches(state.joints_rad, World(obstacles([item]), state.width_m, load))
            )
        )

    def _await_room(self, task: Task, blocked: AskfirstError) -> None:
        problem = f"I could not go home. {blocked.message} Clear the way, or jog the arm out."
        try:
            task.choose(f"{problem} Shall I try again?", ["try again"])
        except AskfirstError as silence:
            if silence.code is Code.UNANSWERED:
                raise AskfirstError(blocked.code, problem) from None
            raise

    def put_down(self, task: Task) -> str:
        mover = self._mover
        if not mover.hand.holding():
            return "The gripper holds nothing."
        if not (load := mover.hand.load()):
            raise AskfirstError(
                Code.STILL_HOLDING, "I do not know the shape of what I hold; take it and run release."
            )
        near_m = self._carried(load)[2].center_m[:2]
        self._carry(task, load, self._out_of_view)
        self._carry(task, load, partial(self._to_free_spots, near_m))
        return "It is on the table."

    def _carried(self, load: Held) -> tuple[ArmState, np.ndarray, Box]:
        state = self._mover.arm.state()
        tool = self._mover.model.base_from_tool(state.joints_rad)
        return state, tool, load.box(tool)

    def _carry(
        self,
        task: Task,
        load: Held,
        ways: Callable[[np.ndarray, Box, list[SceneObject]], list[list[Waypoint]]],
    ) -> None:
        """Looks, lifts the load clear, and takes the first of the ways that can be planned."""
        state, tool, box = self._carried(load)
        seen = [item for item in self._look(task) if not is_the_load(item, box)]
        lifted = _moved(tool, box, box.center_m[:2], max(self._clear_m(seen), box.bottom_m + 0.01))
        start = [
            Waypoint("hold", tool, touching=(_HELD, *(item.id for item in seen))),
            Waypoint("lift", lifted, grip="close", touching=self._at_hand(state, seen, load.core())),
        ]
        affordances = [Affordance([], start + way, _HELD, state.width_m) for way in ways(tool, box, seen)]
        _, moves = self._choreographer.step(
            state.joints_rad, affordances, [*seen, SceneObject(_HELD, _HELD, box)], task.check
        )
        if not any(move.first == "open" for move in moves):
            moves.pop()  # The way home is for an empty hand.
        # The first move only shows the choreographer where the object was taken, and would open the fingers.
        self._mover.run(task, [replace(moves[1], first=""), *moves[2:]])

    def _out_of_view(self, tool: np.ndarray, *_: object) -> list[list[Waypoint]]:
        """What the arm hides would pass for a free spot."""
        pose = tool.copy()
        pose[:3, 3] = self._mover.model.base_from_tool(np.array(self._robot.arm.home))[:3, 3]
        return [[Waypoint("uncover", pose, straight=False)]]

    def _to_free_spots(
        self, near_m: Sequence[float], tool: np.ndarray, box: Box, seen: list[SceneObject]
    ) -> list[list[Waypoint]]:
        clear_m, at = self._clear_m(seen), partial(_moved, tool, box)
        return [
            [
                Waypoint("pre_contact", at(spot, clear_m), straight=False),
                Waypoint("target", at(spot, self._robot.table_height_m + _RELEASE_GAP_M)),
                Waypoint("post_contact", at(spot, clear_m + box.size_m[2]), grip="open", touching=(_HELD,)),
            ]
            for spot in self._free_spots(near_m, box, seen)
        ]

    def _clear_m(self, seen: list[SceneObject]) -> float:
        return max([self._robot.table_height_m, *(box.top_m for box in _boxes(seen))]) + _HOVER_M

    def _look(self, task: Task) -> list[SceneObject]:
        seen = task.peers.look(task, skip_names=True)
        self._mover.lookout.remember()
        return seen

    def _free_spots(self, near_m: Sequence[float], box: Box, seen: list[SceneObject]) -> np.ndarray:
        """The nearest first. They keep to the middle of the workspace, which the camera sees."""
        low, high = (
            np.add(self._robot.workspace.min[:2], 0.13),
            np.subtract(self._robot.workspace.max[:2], 0.13),
        )
        spots = np.mgrid[low[0] : high[0] : _GRID_M, low[1] : high[1] : _GRID_M].reshape(2, -1).T
        for other in _boxes(seen):
            spots = spots[other.outside_m(spots) > np.hypot(*box.size_m[:2]) / 2 + _ROOM_M]
        if not len(spots):
            raise AskfirstError(
                Code.NO_ROOM, "There is no free spot on the table; clear one, or run release."
            )
        return spots[np.linalg.norm(spots - near_m, axis=1).argsort()[: 5 * _SPOTS : 5]]


def _moved(tool: np.ndarray, box: Box, xy_m: Sequence[float], bottom_m: float) -> np.ndarray:
    """The tool's pose that has its load there."""
    pose = tool.copy()
    pose[:3, 3] += [*np.subtract(xy_m, box.center_m[:2]), bottom_m - box.bottom_m]
    return pose


def _boxes(seen: list[SceneObject]) -> list[Box]:
    return [item.box for item in seen if item.box]
