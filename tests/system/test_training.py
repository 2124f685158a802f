"""From a shard in Gazebo to training data, and to a policy that the executor runs."""

import json
import pkgutil
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from askfirst.arguments import parse
from askfirst.collecting import collect
from askfirst.recorded_runs import demonstrations_in
from askfirst_core.errors import AskfirstError
from askfirst_core.kinematics import RobotModel
from askfirst_core.options import Option
from askfirst_core.pictures import from_jpeg
from askfirst_sim.place_tasks import place_task
from askfirst_sim.tables import as_seen
from plan_act_executor.policy.policy import Policy
from plan_act_executor.steps.table import Knowledge

pytestmark = pytest.mark.gazebo
SHARD = 100
TASK = place_task(SHARD, 0)


def learn(*words):
    arguments = parse(["learn", *map(str, words)])
    return pkgutil.resolve_name(arguments.handler)(arguments).records[0]


@pytest.fixture(scope="module")
def episodes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("episodes")
    for _ in range(2):  # The second time, nothing is left to do.
        assert (
            learn("collect", "place", "--episodes", folder, "--shard", SHARD, "--count", 1)["successful"] == 1
        )
    assert len(list(folder.glob("*.mcap"))) == 1
    return folder


@pytest.fixture(scope="module")
def policy(episodes, tmp_path_factory):
    return learn(
        "policy", "--episodes", episodes, "--out", tmp_path_factory.mktemp("policy"), "--steps", 100
    )["policy"]


def test_a_run_becomes_chats_with_each_step_tied_to_its_motions(episodes, tmp_path):
    counts = learn("plans", "--episodes", episodes, "--out", tmp_path, "--expansion", 2)
    assert (counts["plans"], counts["expansion"]) == (2, 2)
    before, after = (json.loads(line) for line in (tmp_path / "plans.jsonl").read_text().splitlines())
    assert [turn["role"] for turn in before["messages"]] == ["system", "user", "assistant"]
    assert [len(json.loads(one["messages"][-1]["content"])["steps"]) for one in (before, after)] == [1, 0]
    actions = json.loads((tmp_path / "actions.jsonl").read_text())["actions"]
    assert actions["grasp"] < actions["lift"] < actions["target"]
    with pytest.raises(AskfirstError, match="other episodes or settings"):
        learn("plans", "--episodes", episodes, "--out", tmp_path, "--expansion", 3)


def test_an_episode_that_the_judge_faulted_is_not_learned_from(episodes, tmp_path):
    shutil.copytree(episodes, tmp_path / "copy")
    (path,) = tmp_path.glob("copy/shard-*.jsonl")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"faults": ["bowl moved 40 mm"]}) + "\n")
    with pytest.raises(AskfirstError, match="no successful episode"):
        learn("dataset", "--episodes", tmp_path / "copy", "--out", tmp_path / "out")


def test_the_dataset_has_pictures_states_and_the_next_state_as_each_action(episodes, tmp_path):
    learn("dataset", "--episodes", episodes, "--out", tmp_path)
    info, rows = json.loads((tmp_path / "meta/info.json").read_text()), pd.read_parquet(tmp_path / "data")
    assert set(rows) == set(info["features"]) and len(rows) == info["total_frames"] > 20
    states, actions = (np.stack(rows[name]) for name in ("observation.state", "action"))
    assert (actions[:-1] == states[1:]).all() and np.ptp(states[:, -1]) > 0.01
    assert from_jpeg(rows["observation.images.camera"][0]["bytes"]).shape == (600, 800, 3)
    assert list(pd.read_parquet(tmp_path / "meta/tasks.parquet").index) == [TASK.instruction]


def test_the_executor_repeats_the_task_with_the_cloned_policy(policy, tmp_path):
    (trial,) = collect(partial(place_task, SHARD), 1, tmp_path / "trials.jsonl", 2, {"policy": policy})
    assert not trial["faults"] and "policy" in trial["stages"]


def test_a_policy_that_reaches_for_another_object_moves_nothing(episodes, policy):
    known = Knowledge.load()
    (shown,) = demonstrations_in(next(episodes.glob("*.mcap")), RobotModel(known.robot), known)
    seen, (group,) = list(map(as_seen, TASK.bodies)), TASK.groups
    step = Option("put_in", group.items[0], group.target, shown.description)
    assert Policy.load(policy).affordances(shown.view, step, seen, known.robot)
    with pytest.raises(AskfirstError, match="something else"):
        Policy.load(policy).affordances(shown.view, replace(step, object_id=seen[1].id), seen, known.robot)
    with pytest.raises(AskfirstError, match="is no policy"):
        Policy.load(next(episodes.glob("*.mcap")))
