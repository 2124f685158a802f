import pytest

from introplan_planner.loading import load_planner


@pytest.fixture(scope="session")
def shipped():
    return load_planner()


@pytest.fixture(scope="session")
def planner(shipped):
    return shipped[0]


@pytest.fixture(scope="session")
def language(shipped):
    return shipped[1]
