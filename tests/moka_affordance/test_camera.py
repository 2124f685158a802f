import array

import numpy as np
import pytest
import rclpy
from geometry_msgs.msg import TransformStamped
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from transforms3d.affines import compose
from transforms3d.euler import euler2mat

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.ros.conversions import time_to_msg, transform_to_msg
from askfirst_core.ros.images import color_to_msg
from askfirst_core.ros.nodes import spinning
from askfirst_core.ros.qos import latched
from moka_affordance.ros.camera import Camera

WORLD_FROM_BASE = compose([1, 2, 0], euler2mat(0, 0, 0.5), np.ones(3))
WORLD_FROM_CAMERA = compose([2, 2, 1], euler2mat(2.5, 0.1, 1), np.ones(3))


@pytest.fixture
def camera(ros, robot):
    """camera(...) starts a driver with the given faults, and returns its client."""
    node, driver = (rclpy.create_node(name, context=ros) for name in ("client", "driver"))

    def start(depth_frame="optical", linked=True, silent=None, info_width=40):
        def header(frame):
            return Header(stamp=time_to_msg(5.0), frame_id=frame)

        depth = Image(header=header(depth_frame), height=30, width=40, step=80, encoding="16UC1")
        depth.data = array.array("B", np.full(1200, 800, "<u2").tobytes())
        messages = {
            robot.camera.color: color_to_msg(np.zeros((30, 40, 3), np.uint8), header("optical")),
            robot.camera.depth: depth,
            robot.camera.info: CameraInfo(
                height=30, width=info_width, k=[50.0, 0.0, 20.0, 0.0, 51.0, 15.0, 0.0, 0.0, 1.0]
            ),
        }
        links = [
            TransformStamped(header=header("world"), child_frame_id=child, transform=transform_to_msg(pose))
            for child, pose in ((robot.base_frame, WORLD_FROM_BASE), ("optical", WORLD_FROM_CAMERA))
        ]
        driver.create_publisher(TFMessage, "/tf_static", latched()).publish(
            TFMessage(transforms=links[: 1 + linked])
        )
        publishers = [
            (driver.create_publisher(type(m), t, qos_profile_sensor_data), m)
            for t, m in messages.items()
            if t != silent
        ]
        driver.create_timer(0.3, lambda: [publisher.publish(message) for publisher, message in publishers])
        return client

    client = Camera(node, robot)
    with spinning(node, driver):
        yield start


def test_a_frame_has_metres_intrinsics_and_its_pose_through_tf(camera):
    frame, _ = camera().frame(5.0, 10.0)
    assert frame.depth_m == pytest.approx(0.8)
    assert frame.intrinsics == (50, 51, 20, 15)
    assert frame.base_from_camera == pytest.approx(np.linalg.inv(WORLD_FROM_BASE) @ WORLD_FROM_CAMERA)


@pytest.mark.parametrize(
    ("faults", "not_before_s", "code", "cause"),
    [
        ({}, 9.0, Code.NO_FRAME, "4.0 s behind"),
        (
            {"silent": "camera/aligned_depth_to_color/image_raw"},
            0.0,
            Code.NO_FRAME,
            "aligned_depth.* 0 publishers",
        ),
        ({"depth_frame": "depth_optical"}, 0.0, Code.BAD_FRAME, "aligned depth"),
        ({"info_width": 32}, 0.0, Code.BAD_FRAME, "colour camera's info"),
        ({"linked": False}, 0.0, Code.NO_TRANSFORM, "optical"),
    ],
)
def test_a_faulty_camera_names_its_cause(camera, faults, not_before_s, code, cause):
    with pytest.raises(AskfirstError, match=cause) as caught:
        camera(**faults).frame(not_before_s, 2.5)
    assert caught.value.code is code


def test_frames_from_before_the_clock_jumped_back_do_not_pass_for_fresh(ros, robot):
    camera = Camera(node := rclpy.create_node("client", context=ros), robot)
    for stamp_s in (100.0, 5.0):
        for topic in (robot.camera.color, robot.camera.depth, robot.camera.info):
            camera._keep(topic, Image(header=Header(stamp=time_to_msg(stamp_s))))
    with pytest.raises(AskfirstError, match="behind the joints"):
        camera.frame(5.5, 0.01)
    node.destroy_node()
