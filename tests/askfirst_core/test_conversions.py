import array

import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import Image
from transforms3d.affines import compose
from transforms3d.euler import euler2mat

from askfirst_core.errors import AskfirstError
from askfirst_core.ros import conversions
from askfirst_core.ros.images import color_from_msg, depth_from_msg
from askfirst_core.scene import Box, SceneObject


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


def test_quaternions_are_in_ros_order():
    quarter_about_z = conversions.pose_to_msg(
        compose([0, 0, 0], euler2mat(0, 0, 1.0), np.ones(3))
    ).orientation
    assert (quarter_about_z.x, quarter_about_z.z, quarter_about_z.w) == pytest.approx(
        (0, np.sin(0.5), np.cos(0.5))
    )
    pose = compose([1, 2, 3], euler2mat(0.3, -0.7, 2.0), np.ones(3))
    assert conversions.pose_from_msg(sent(conversions.pose_to_msg(pose))) == pytest.approx(pose)


def test_ints_and_numpy_scalars_survive_the_wire():
    item = SceneObject("a", "red bowl", Box((1, np.float32(0.5), 0), (1, 2, 3), 1), True, ((1, 1, 1),))
    assert conversions.object_from_msg(sent(conversions.object_to_msg(item))) == item


def image(pixels, encoding, padding=0):
    rows = [row.tobytes() + bytes(padding) for row in pixels]
    return Image(
        height=len(rows),
        width=pixels.shape[1],
        step=len(rows[0]),
        encoding=encoding,
        is_bigendian=int(pixels.dtype.byteorder == ">"),
        data=array.array("B", b"".join(rows)),
    )


@pytest.mark.parametrize(
    ("kind", "encoding", "scale"), [("<u2", "16UC1", 1000), (">u2", "16UC1", 1000), ("<f4", "32FC1", 1)]
)
def test_depth_is_metres_whatever_the_encoding(kind, encoding, scale):
    metres = np.array([[0.5, 1.25], [0.0, 2.0]])
    assert depth_from_msg(image((metres * scale).astype(kind), encoding, padding=4)) == pytest.approx(metres)


def test_bgr_becomes_rgb():
    assert color_from_msg(image(np.uint8([[[1, 2, 3]], [[4, 5, 6]]]), "bgr8", padding=1)).tolist() == [
        [[3, 2, 1]],
        [[6, 5, 4]],
    ]


def test_another_encoding_is_refused_by_name():
    with pytest.raises(AskfirstError, match="mono8"):
        depth_from_msg(image(np.uint8([[1]]), "mono8"))
