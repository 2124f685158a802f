import os

import rclpy

from askfirst.isolation import isolated


def test_two_runs_share_neither_domain_nor_partition(monkeypatch):
    monkeypatch.setenv("ROS_DISCOVERY_SERVER", "127.0.0.1:11811")
    before = dict(os.environ)
    with isolated():
        first = dict(os.environ)
        with isolated():
            for name in ("ROS_DOMAIN_ID", "GZ_PARTITION"):
                assert len({before[name], first[name], os.environ[name]}) == 3
    assert "ROS_DISCOVERY_SERVER" not in first
    assert dict(os.environ) == before


def test_a_domain_with_a_stranger_on_it_is_left_alone():
    with isolated():
        taken, context = os.environ["ROS_DOMAIN_ID"], rclpy.Context()
        context.init()
        stranger = rclpy.create_node("stranger", context=context)
    try:
        with isolated():
            assert os.environ["ROS_DOMAIN_ID"] != taken
    finally:
        stranger.destroy_node()
        context.shutdown()
