"""Gives the simulated arm and camera the ROS topics of real ones. No true pose of an object passes here."""

import array
import time
from functools import partial
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from gz.msgs11 import image_pb2, joint_trajectory_pb2, model_pb2
from gz.transport14 import Node as GazeboNode
from gz.transport14 import SubscribeOptions
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory

from askfirst_core.kinematics import RobotModel
from askfirst_core.robot import DEFAULT_ROBOT, load_robot
from askfirst_core.ros.conversions import transform_to_msg
from askfirst_core.ros.nodes import NAMESPACE, run_node
from askfirst_core.ros.qos import latched
from askfirst_sim import camera, topics
from askfirst_sim.ros.controllers import Controllers

_JOINT_RATE_HZ = 40
_JOINT_PERIOD_S = 0.02
_QUIET_S = 0.3


class Bridge(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("gazebo_bridge", namespace=NAMESPACE, **options)
        robot = load_robot(self.declare_parameter("robot", DEFAULT_ROBOT).value)
        # Gazebo counts the arm's angles from home.
        self._zeros = dict.fromkeys(robot.gripper.joints, 0.0) | dict(
            zip(robot.arm.joints, robot.arm.home, strict=True)
        )
        self._reported = (0.0, 0.0)
        self._joints = self.create_publisher(JointState, robot.joint_states, 10)
        self._time = self.create_publisher(Clock, "/clock", 10)
        self._color = self.create_publisher(Image, robot.camera.color, qos_profile_sensor_data)
        self._depth = self.create_publisher(Image, robot.camera.depth, qos_profile_sensor_data)
        self._info = self.create_publisher(CameraInfo, robot.camera.info, qos_profile_sensor_data)
        mount = TransformStamped(
            header=Header(frame_id=robot.base_frame),
            child_frame_id=camera.FRAME,
            transform=transform_to_msg(camera.base_from_camera()),
        )
        self._wrist = RobotModel(robot) if robot.camera.mount else None
        if self._wrist:  # Where the camera sits on the wrist is for hand-eye calibration to find.
            self._tf = self.create_publisher(TFMessage, "/tf", 10)
        else:
            self.create_publisher(TFMessage, "/tf_static", latched()).publish(TFMessage(transforms=[mount]))

        self._gazebo = GazeboNode()
        arm, gripper = (
            partial(
                _command, self._zeros, self._gazebo.advertise(topic, joint_trajectory_pb2.JointTrajectory)
            )
            for topic in (topics.ARM, topics.GRIPPER)
        )
        self._controllers = Controllers(self, robot, arm, gripper)
        throttled = SubscribeOptions()
        throttled.msgs_per_sec = _JOINT_RATE_HZ
        self._gazebo.subscribe(model_pb2.Model, topics.JOINTS, self._on_joints, throttled)
        self._gazebo.subscribe(image_pb2.Image, f"{topics.CAMERA}/image", self._on_color)
        self._gazebo.subscribe(image_pb2.Image, f"{topics.CAMERA}/depth_image", self._on_depth)

    def disconnect(self) -> None:
        for topic in self._gazebo.subscribed_topics():
            self._gazebo.unsubscribe(topic)

    def _on_joints(self, model: model_pb2.Model) -> None:
        # By the simulated clock, or the slower Gazebo ran the more of the processor its listeners would take.
        now = (model.header.stamp.sec + model.header.stamp.nsec * 1e-9, time.monotonic())
        if 0 <= now[0] - self._reported[0] < _JOINT_PERIOD_S and now[1] - self._reported[1] < _QUIET_S:
            return
        self._reported = now
        joints = [joint for joint in model.joint if joint.name in self._zeros]
        state = JointState(
            header=_header(model),
            name=[joint.name for joint in joints],
            position=[joint.axis1.position + self._zeros[joint.name] for joint in joints],
            velocity=[joint.axis1.velocity for joint in joints],
        )
        self._time.publish(Clock(clock=state.header.stamp))
        self._joints.publish(state)
        self._controllers.update(state)
        if self._wrist:
            robot, angles = self._wrist.profile, dict(zip(state.name, state.position, strict=True))
            pose = self._wrist.base_from(robot.camera.mount, np.array([angles[j] for j in robot.arm.joints]))
            link = TransformStamped(
                header=_header(model, robot.base_frame),
                child_frame_id=robot.camera.mount,
                transform=transform_to_msg(pose),
            )
            self._tf.publish(TFMessage(transforms=[link]))

    def _on_color(self, image: image_pb2.Image) -> None:
        fx, fy, cx, cy = camera.intrinsics()
        info = CameraInfo(header=_header(image, camera.FRAME), width=image.width, height=image.height)
        info.k = [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]
        info.p = [fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0]
        info.r = np.eye(3).ravel()
        info.distortion_model, info.d = "plumb_bob", [0.0] * 5
        self._info.publish(info)
        self._color.publish(_image(image, "rgb8", image.data))

    def _on_depth(self, image: image_pb2.Image) -> None:
        depth_m = np.frombuffer(image.data, np.float32).reshape(image.height, image.width)
        self._depth.publish(_image(image, *camera.encoded(depth_m)))


def _header(message: Any, frame: str = "") -> Header:
    return Header(stamp=Time(sec=message.header.stamp.sec, nanosec=message.header.stamp.nsec), frame_id=frame)


def _image(source: image_pb2.Image, encoding: str, data: bytes) -> Image:
    image = Image(
        header=_header(source, camera.FRAME), width=source.width, height=source.height, encoding=encoding
    )
    image.step, image.data = len(data) // source.height, array.array("B", data)
    return image


def _command(zeros: dict[str, float], controller: Any, trajectory: JointTrajectory) -> None:
    command = joint_trajectory_pb2.JointTrajectory(joint_names=trajectory.joint_names)
    offsets = [zeros[name] for name in trajectory.joint_names]
    for point in trajectory.points:
        positions = np.subtract(point.positions, offsets)
        when = {"sec": point.time_from_start.sec, "nsec": point.time_from_start.nanosec}
        command.points.add(positions=positions, velocities=point.velocities, time_from_start=when)
    controller.publish(command)


def main() -> None:
    run_node(Bridge, Bridge.disconnect, threaded=False)


if __name__ == "__main__":
    main()
