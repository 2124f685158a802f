import json
import os
import platform
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from askfirst.runtime import install
from askfirst.runtime.layout import WORKSPACE, Runtime


def test_an_interrupted_set_up_resumes_where_it_stopped(tmp_path, monkeypatch):
    def stage(name, script):
        return install.Stage(
            name, ["sh", "-c", f"echo {name} >> {tmp_path}/ran; {script}"], {}, tmp_path / name
        )

    plan = [stage("first", "true"), stage("second", f"test -e {tmp_path}/online || (echo no network; false)")]
    monkeypatch.setattr(install, "stages", lambda *_: plan)
    runtime = Runtime(tmp_path, tmp_path, tmp_path, tmp_path)
    with pytest.raises(install.SetupError, match=r"second failed \(no network\)"):
        install.ensure(runtime)
    (tmp_path / "online").touch()
    install.ensure(runtime)
    install.ensure(runtime)
    assert (tmp_path / "ran").read_text().split() == ["first", "second", "second"]


@pytest.mark.parametrize(
    ("fact", "value"), [("machine", "aarch64"), ("system", "Darwin"), ("libc_ver", ("glibc", "2.17"))]
)
def test_an_unsupported_platform_gets_one_sentence(monkeypatch, fact, value):
    monkeypatch.setattr(platform, fact, lambda: value)
    with pytest.raises(install.SetupError, match=r"^The runtime needs x86-64 Linux [^\n]*\.$"):
        install.require_supported_platform()


def test_a_sourced_ros_installation_does_not_leak_in(monkeypatch):
    for name in ("PYTHONPATH", "LD_LIBRARY_PATH", "AMENT_PREFIX_PATH", "GZ_CONFIG_PATH"):
        monkeypatch.setenv(name, "/opt/ros/humble")
    assert "/opt/ros/humble" not in Runtime.locate().environment().values()


def test_help_and_usage_errors_need_no_runtime(tmp_path):
    def run(*words):
        environment = {**os.environ, "ASKFIRST_CACHE": str(tmp_path / "cache")}
        return subprocess.run(
            [sys.executable, WORKSPACE / "run", *words], env=environment, capture_output=True, text=True
        )

    assert "--answer" in run("demo", "--help").stdout
    wrong = run("demo", "--seed", "x", "--json")
    assert (wrong.returncode, json.loads(wrong.stdout)["error"]) == (2, "bad_input")
    assert not (tmp_path / "cache").exists()


def test_the_wheel_gives_the_same_command_outside_the_checkout(tmp_path):
    def run(*command, **options):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)

    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", WORKSPACE, check=True)
    (wheel,) = tmp_path.glob("askfirst-*.whl")
    assert any(name.endswith("config/robots/panda_sim.yaml") for name in zipfile.ZipFile(wheel).namelist())
    run(*pip, "install", "--no-index", "--target", "site", wheel, check=True)
    environment = {key: value for key, value in os.environ.items() if key != "ASKFIRST_CONFIG"}
    words = ["plan", "put the block in the bowl", "--objects", "red block,green bowl", "--json"]
    planned = run(
        tmp_path / "site/bin/askfirst", *words, env={**environment, "PYTHONPATH": str(tmp_path / "site")}
    )
    assert json.loads(planned.stdout)["decision"] == "act"


def test_the_simulator_and_its_bindings_are_pinned_exactly():
    data = Path(__file__).parents[2] / "src/askfirst/askfirst/runtime/data"
    gazebo = [spec for spec in (data / "conda.txt").read_text().split() if spec.startswith("gz-")]
    assert gazebo and all(re.fullmatch(r"[a-z\d-]+=\d+\.\d+\.\d+", spec) for spec in gazebo)
