import os

import pytest

from askfirst.isolation import isolated
from askfirst.training_libraries import require_training_libraries

os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"
require_training_libraries()


@pytest.fixture(scope="session", autouse=True)
def private_network():
    """No test can reach the domain that the shell names."""
    with isolated():
        yield


@pytest.fixture
def ros():
    """An rclpy context on a domain of its own, for nodes made with context=ros."""
    import rclpy

    with isolated():
        context = rclpy.Context()
        context.init()
        yield context
        context.try_shutdown()


@pytest.fixture(scope="module", autouse=True)
def private_data(tmp_path_factory):
    """No test reads or adds to what the user has taught."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield
