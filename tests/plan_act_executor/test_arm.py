"""Stopping, and faults of the controller, the robot and the executor."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from askfirst_msgs.msg import Status
from std_msgs.msg import Empty, Float64, UInt8
from std_srvs.srv import SetBool

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.ros.waiting import call
from askfirst_core.storage import RESTARTED_VARIABLE
from plan_act_executor.motion import Halt
from plan_act_executor.ros.brake import Brake


def code_of(action, *arguments):
    with pytest.raises(AskfirstError) as caught:
        action(*arguments)
    return caught.value.code


@pytest.mark.parametrize(("tick_s", "cause"), [(0.05, "did not follow"), (0.0, "clock stopped")])
def test_a_stuck_arm_is_told_to_hold_and_is_not_tried_again(rig, tick_s, cause):
    cell = rig()
    cell.controller.speed, cell.controller.tick_s = 0.0, tick_s
    with pytest.raises(AskfirstError, match=cause) as caught:
        cell.swing(5.0)
    assert caught.value.code is Code.ARM_FAULT
    sent, hold, *_ = cell.controller.commands
    assert len(sent.points) == 100
    assert [list(point.positions) for point in hold.points] == [cell.controller.robot.arm.home]
    assert code_of(cell.swing, 1.0) is Code.DISARMED


def test_a_pause_that_comes_with_a_fault_does_not_hide_it(rig):
    cell = rig()
    cell.controller.speed, cell.controller.tick_s = 0.0, 0.1

    def paused_once_braked():
        if len(cell.controller.commands) > 1:
            raise Halt(Code.CANCELLED, "")

    assert code_of(cell.swing, 5.0, paused_once_braked) is Code.ARM_FAULT


def test_a_motion_is_not_offered_for_resuming_after_the_clock_has_jumped_back(rig):
    cell = rig()
    cell.controller.now_s = 100.0
    cell.until(lambda: cell.arm.state().stamp_s > 100)

    def stale_frame():
        if cell.controller.commands:
            cell.controller.now_s = 1.0
            cell.until(lambda: cell.arm.state().stamp_s < 100)
            raise Halt(Code.CANCELLED, "")

    with pytest.raises(AskfirstError, match="jumped back"):
        cell.swing(5.0, stale_frame)


def test_a_lowered_speed_slider_is_no_fault(rig):
    cell = rig("arm: {speed_slider: slider}")
    slider = cell.node.create_publisher(Float64, "slider", 1)
    cell.node.create_timer(0.02, lambda: slider.publish(Float64(data=10.0)))
    cell.controller.speed, cell.controller.tick_s = 0.1, 0.1
    cell.swing(1.0)
    assert cell.controller.joints == pytest.approx(np.add(cell.controller.robot.arm.home, 0.5))


def test_stop_reports_rest_and_latches_until_the_arm_is_armed(rig):
    cell = rig()
    with ThreadPoolExecutor() as pool:
        motion = pool.submit(code_of, cell.swing, 5.0, cell.interlock.check)
        cell.until(lambda: cell.controller.progress_s > 0.3 and cell.controller.commands)
        reply = cell.stop()
    assert reply.success and reply.message.startswith("At rest")
    assert motion.result() is Code.CANCELLED
    assert cell.controller.joints[0] < 0.25
    for attempt in (cell.interlock.begin, lambda: cell.swing(1.0), lambda: cell.arm.grip(0.0)):
        assert code_of(attempt) is Code.DISARMED
    assert cell.set_armed().success
    cell.interlock.begin()
    cell.swing(0.3, cell.interlock.check)


def test_a_halt_that_was_sent_before_the_task_began_does_not_end_it(rig):
    cell, sent_ns = rig(), time.time_ns()
    cell.interlock.begin()
    cell.interlock._on_halt(Status(code="arm_fault"), {"source_timestamp": sent_ns})
    cell.interlock.check()
    assert cell.stop().success and cell.set_armed().success
    assert code_of(cell.interlock.check) is Code.CANCELLED


def test_stop_says_when_it_cannot_confirm_rest(rig):
    cell = rig()
    cell.controller.reports = False
    reply = cell.stop()
    assert not reply.success and "emergency stop" in reply.message


def test_the_watchdog_halts_the_arm_200_ms_after_the_last_heartbeat(rig):
    cell = rig()
    beat = cell.node.create_publisher(Empty, "heartbeat", 1)
    assert call(cell.node.create_client(SetBool, "watch_motion"), SetBool.Request(data=True)).success
    for _ in range(20):
        beat.publish(Empty())
        last_s = cell.controller.now_s
        time.sleep(0.03)
    assert not cell.controller.commands
    cell.until(lambda: cell.controller.commands)
    assert 0.15 < cell.controller.now_s - last_s < 0.4
    with pytest.raises(AskfirstError, match="heartbeat stopped"):
        cell.interlock.begin()


def test_a_protective_stop_disarms_and_must_be_cleared_on_the_robot_first(rig):
    cell = rig("arm: {health: {topic: mode, type: std_msgs/msg/UInt8, field: data, ok: [1, 2]}}")
    mode, publisher = UInt8(data=2), cell.node.create_publisher(UInt8, "mode", 1)
    cell.node.create_timer(0.02, lambda: publisher.publish(mode))
    cell.swing(0.2, cell.interlock.check)

    def trip_on_the_way():
        if len(cell.controller.commands) > 1:
            mode.data = 3
        cell.interlock.check()

    with pytest.raises(AskfirstError, match="stopped itself") as caught:
        cell.swing(5.0, trip_on_the_way)
    assert caught.value.code is Code.ARM_FAULT
    assert not cell.set_armed().success
    mode.data = 1
    assert code_of(cell.interlock.begin) is Code.DISARMED
    cell.until(lambda: cell.set_armed().success)


@pytest.mark.parametrize(
    ("changes", "watchdog", "cause"), [("gazebo:", True, "starts"), ("", False, "watchdog")]
)
def test_nothing_moves_on_fresh_hardware_or_without_the_watchdog(rig, changes, watchdog, cause):
    cell = rig(changes, watchdog)
    with pytest.raises(AskfirstError, match=cause):
        cell.swing(1.0)
    assert not cell.controller.commands


def test_the_arm_is_never_told_to_hold_at_a_position_that_it_has_left(rig):
    cell = rig(watchdog=False)
    brake = Brake(cell.node, cell.controller.robot, cell.arm.joints)
    cell.controller.reports = False
    cell.until(lambda: cell.arm.joints.silent_s() > 0.6)
    cell.controller.joints[0] = 0.5
    brake.apply()
    cell.controller.reports = True
    cell.until(lambda: brake.catch_up() or cell.controller.commands)
    assert [command.points[0].positions[0] for command in cell.controller.commands] == [0.5]


def test_states_from_before_the_clock_jumped_back_are_forgotten(rig):
    cell = rig(watchdog=False)
    cell.controller.now_s = 100.0
    cell.until(lambda: cell.arm.state().stamp_s > 100)
    cell.controller.now_s = 1.0
    cell.until(lambda: cell.arm.state().stamp_s < 100)
    assert cell.arm.joints.nearest(100.0).stamp_s < 50


def test_a_restarted_watchdog_is_disarmed_even_in_simulation(rig, monkeypatch):
    monkeypatch.setenv(RESTARTED_VARIABLE, "1")
    with pytest.raises(AskfirstError, match="watchdog was restarted"):
        rig().swing(1.0)
