import os
import resource

import pytest
from askfirst_msgs.msg import TaskState
from rclpy.serialization import serialize_message
from rosbags.highlevel import AnyReader

from askfirst_console.recording import Recording
from askfirst_console.ros.definitions import definition, type_name
from askfirst_core.episodes.library import Library
from askfirst_core.episodes.reading import Episode
from askfirst_core.errors import AskfirstError


@pytest.fixture
def library(tmp_path):
    return Library(str(tmp_path))


def write(recording, detail, bulky=False):
    cdr = serialize_message(TaskState(detail=detail))
    recording.write("/task", type_name(TaskState), definition(TaskState), cdr, bulky)
    recording.flush()


def details(path):
    with Episode(path) as episode:
        return [event.message.detail for event in episode.events("TaskState")]


def test_a_file_cut_at_any_point_gives_what_was_written_and_is_mended_for_other_tools(library, tmp_path):
    recording = Recording(library, 1e9, print)
    recording.begin("a" * 8, instruction="sweep", robot="arm")
    [path], sizes = library.paths(), []
    for word in ("one", "two", "three"):
        write(recording, word)
        sizes.append(path.stat().st_size)
    assert not list(library.summaries())  # It is still being written.
    content = path.read_bytes()
    recording.end()
    for size in range(sizes[0], sizes[2], 7):
        path.write_bytes(content[:size])
        assert details(path) in (["one"], ["one", "two"], ["one", "two", "three"])
        assert len(details(path)) >= sum(size >= whole for whole in sizes)
    path.write_bytes(content)
    [summary] = library.summaries()
    assert (summary.instruction, summary.outcome) == ("sweep", "interrupted")
    with AnyReader([path]) as bag:
        assert bag.message_count == 3


def test_the_cap_takes_the_oldest_but_never_labelled_kept_or_foreign_files(library, tmp_path):
    problems = []
    (tmp_path / "mine.mcap").write_bytes(b"x" * 10**6)
    recording = Recording(library, 200_000, problems.append)
    for number in range(8):
        recording.begin(f"{number:08}", instruction="sweep", robot="arm")
        write(recording, os.urandom(30_000).hex(), bulky=True)
        if number == 0:
            recording.note(labelled=True)
        recording.end()
        if number == 1:
            library.keep(library.paths()[-1].stem, True)
    assert [path.stem[-1] for path in library.paths()][:2] == ["0", "1"]
    assert 2 < len(library.paths()) < 8 and not any(problems)
    assert sum(path.stat().st_size for path in library.paths()) < 200_000
    assert (tmp_path / "mine.mcap").exists()

    full = Recording(library, 10_000, problems.append)
    full.begin("f" * 8, instruction="sweep", robot="arm")
    write(full, "a frame", bulky=True)
    write(full, "a decision")
    full.end()
    assert "max_gb" in problems[-1]
    assert [len(details(path)) for path in library.paths()] == [1, 1, 1]


def test_what_is_decided_on_a_full_disk_is_written_once_there_is_room(library):
    problems, limits = [], resource.getrlimit(resource.RLIMIT_FSIZE)
    recording = Recording(library, 1e9, problems.append)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300, limits[1]))
    try:
        recording.begin("a" * 8, instruction="sweep", robot="arm")
        write(recording, "a decision")
        write(recording, "a frame", bulky=True)
        recording.note(outcome="done")
        recording.end()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "make room" in problems[-1] and not list(library.summaries())
    recording.flush()
    assert [one.outcome for one in library.summaries()] == ["done"]
    assert (details(library.paths()[0]), problems[-1]) == (["a decision"], "")


def test_a_folder_that_cannot_be_written_is_reported(tmp_path):
    (tmp_path / "file").touch()
    problems = []
    recording = Recording(Library(str(tmp_path / "file" / "episodes")), 1e9, problems.append)
    recording.begin("a" * 8, instruction="sweep", robot="arm")
    write(recording, "one")
    assert "not recorded" in problems[-1]


@pytest.mark.parametrize("content", [b"", b"a text file", b"\x89MCAP0\r\n" + bytes(range(200))])
def test_a_file_that_is_no_episode_is_named(tmp_path, content):
    (tmp_path / "x.mcap").write_bytes(content)
    with pytest.raises(AskfirstError, match=r"x\.mcap"):
        Episode(tmp_path / "x.mcap")
