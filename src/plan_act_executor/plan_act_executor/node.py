"""The plan_act_executor node: execute_instruction, pause and teleoperation."""

import math
from pathlib import Path
from typing import Any, get_args

from askfirst_msgs.action import ExecuteInstruction
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from std_srvs.srv import SetBool

from askfirst_core.config import unknown
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.kinematics import RobotModel
from askfirst_core.limits import MAX_INSTRUCTION_CHARS
from askfirst_core.retries import interruptible
from askfirst_core.robot import load_robot
from askfirst_core.ros.conversions import option_to_msg
from askfirst_core.ros.nodes import NAMESPACE, declare_settings, reporting, run_node, stack_name
from askfirst_core.skills import load_skills
from askfirst_core.storage import state_dir
from askfirst_core.things import load_things
from plan_act_executor.choreography import Choreographer
from plan_act_executor.experience import Experience
from plan_act_executor.gate import SafetyGate
from plan_act_executor.hand import Hand
from plan_act_executor.jogger import Jogger
from plan_act_executor.loop import Run
from plan_act_executor.mover import Mover
from plan_act_executor.performer import Performer
from plan_act_executor.policy.policy import Policy
from plan_act_executor.preview import Preview
from plan_act_executor.ros.backends import connect
from plan_act_executor.ros.interlock import Interlock
from plan_act_executor.ros.lookout import DepthLookout
from plan_act_executor.ros.paths import PathDisplay
from plan_act_executor.ros.peers import RosPeers
from plan_act_executor.ros.policy_peers import PolicyPeers
from plan_act_executor.ros.task_board import TaskBoard
from plan_act_executor.ros.teleop import Teleop
from plan_act_executor.settings import Settings, StepPlanners
from plan_act_executor.steps.table import Knowledge
from plan_act_executor.task import Replanning, Task

Goal, Result = ExecuteInstruction.Goal, ExecuteInstruction.Result
_OUTCOMES = {
    Code.REFUSED: Result.REFUSED,
    Code.UNANSWERED: Result.UNANSWERED,
    Code.CANCELLED: Result.CANCELLED,
}


class ExecutorNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("plan_act_executor", namespace=NAMESPACE, **options)
        self._settings = settings = declare_settings(self, Settings)
        robot = load_robot(settings.robot)
        self._known = Knowledge(robot, load_skills(), load_things())
        self._planners = StepPlanners(settings, self._known)
        gate = SafetyGate(robot)
        planner, arm = connect(self, robot)
        waits = (self, settings.peer_timeout_s, settings.llm_picture)
        policy = Policy.load(Path(settings.policy).expanduser()) if settings.policy else None
        self._peers = PolicyPeers(*waits, policy, robot) if policy else RosPeers(*waits)
        record = state_dir("held") / f"{stack_name(self)}-{Path(settings.robot).stem}.json"
        hand, model = Hand(robot.gripper, arm, record), RobotModel(robot)
        # A simulated camera is slow, since rendering is what the simulator spends most on.
        lookout = DepthLookout(
            self, robot, arm.joints, settings.max_frame_age_s or (3.0 if robot.simulated else 0.5)
        )
        preview = Preview(model, gate, PathDisplay(self, robot.base_frame))
        past = state_dir("experience", lasting=True) / Path(settings.robot).stem
        self._mover = Mover(
            model, arm, gate, hand, lookout, preview, Experience(past, self.get_logger().warning)
        )
        self._body = Performer(self._known, Choreographer(robot, planner, gate), self._mover)
        chores = self._body.housekeeping
        self._commands = {
            Goal.PUT_DOWN: chores.put_down,
            Goal.RELEASE: chores.release,
            Goal.HOME: chores.home,
        }
        self.interlock = Interlock(self, robot)
        self._teleop = Teleop(self, self.interlock, Jogger(planner, self._mover), self._peers)
        self._board = TaskBoard(self)
        self.create_service(SetBool, "pause", self._pause)
        self._server = ActionServer(
            self,
            ExecuteInstruction,
            "execute_instruction",
            self._execute,
            goal_callback=self._admit,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )

    def _admit(self, _: ExecuteInstruction.Goal) -> GoalResponse:
        if not self.interlock.busy.acquire(blocking=False):
            return GoalResponse.REJECT
        self._mover.unpaused.set()
        return GoalResponse.ACCEPT

    def _pause(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        response.success, response.message = self.interlock.busy.locked(), "No task is running."
        if response.success:
            (self._mover.unpaused.clear if request.data else self._mover.unpaused.set)()
            response.message = "Paused; the arm halts and keeps its grip." if request.data else "Resumed."
        return response

    def _execute(self, handle: Any) -> ExecuteInstruction.Result:
        goal, result, task_id = handle.request, Result(), bytes(handle.goal_id.uuid).hex()

        def check() -> None:
            if not goal.dry_run:  # It moves nothing, so a stop that is in force does not concern it.
                self.interlock.check()
            if handle.is_cancel_requested:
                raise AskfirstError(Code.CANCELLED, "Cancelled; the arm holds still.")
            self._teleop.check()

        def publish(task: Task, stage: str, detail: str) -> None:
            step, steps = len(task.done) + bool(task.current), len(task.steps)
            self._board.show(task_id, task, stage, detail)
            handle.publish_feedback(
                ExecuteInstruction.Feedback(stage=stage, detail=detail, step=step, steps=steps)
            )

        replanning = goal.replanning or self._settings.replanning
        task = Task(
            goal.instruction or goal.command,
            self._peers,
            publish,
            check,
            goal.answer_timeout_s,
            replanning,
            goal.dry_run,
            lend_arm=self._teleop.lend_arm,
        )
        self._board.show(task_id, task, "start", "")
        self._teleop.attend(task)
        with reporting(self, result), interruptible(check):
            self._validate(goal)
            if not goal.dry_run:
                self.interlock.begin()
            command = self._commands.get(goal.command)
            result.status.message = (
                command(task) if command else Run(task, self._known, self._body, self._planners).run()
            )
            self._mover.experience.digest()
        done = Result.PLANNED if goal.dry_run else Result.DONE
        result.outcome = (
            done if result.status.code == "ok" else _OUTCOMES.get(result.status.code, Result.FAILED)
        )
        self._teleop.attend(None)
        self._board.end(task_id, task, result, counts=not goal.command)
        self.interlock.busy.release()
        result.plan, result.steps = (list(map(option_to_msg, steps)) for steps in (task.plan, task.done))
        result.questions, result.attempts, result.planner_calls = (
            task.questions,
            task.attempts,
            task.planner_calls,
        )
        if result.outcome == done:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return result

    def _validate(self, goal: ExecuteInstruction.Goal) -> None:
        if goal.command and goal.command not in self._commands:
            problem = f"an {unknown('command', goal.command, list(self._commands))}"
        elif goal.replanning and goal.replanning not in get_args(Replanning):
            problem = f"an {unknown('replanning', goal.replanning, list(get_args(Replanning)))}"
        elif goal.command and (goal.instruction or goal.dry_run):
            problem = "a command together with an instruction or a dry run"
        elif not (goal.command or goal.instruction.strip()):
            problem = "an empty instruction"
        elif len(goal.instruction) > MAX_INSTRUCTION_CHARS:
            problem = f"an instruction of more than {MAX_INSTRUCTION_CHARS} characters"
        elif not 0 <= goal.answer_timeout_s < math.inf:
            problem = "an answer_timeout_s that is negative or not finite"
        else:
            return
        raise AskfirstError(Code.BAD_INPUT, f"The goal has {problem}.")


def main() -> None:
    run_node(ExecutorNode, lambda node: node.interlock.halt())


if __name__ == "__main__":
    main()
