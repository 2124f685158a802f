import pytest

from introplan_planner.loading import load_planner


@pytest.fixture(scope="session")
def planner():
    return load_planner()
