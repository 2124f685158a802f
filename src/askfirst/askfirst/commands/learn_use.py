"""askfirst learn use, list, undo and export: what the operator's answers and corrections have taught."""

import argparse
import time
from functools import cache
from pathlib import Path

import numpy as np

from askfirst.dialogue import printable
from askfirst.recorded import Naming, namings_in, uses_in
from askfirst.report import Report, progress
from askfirst_core.config import unknown
from askfirst_core.episodes.library import Library
from askfirst_core.episodes.reading import Episode
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import load_robot
from askfirst_core.storage import data_dir, write_atomically
from askfirst_learning.use.learner import MEMORY_FILE, Learner, exclusive
from askfirst_learning.use.uses import with_corrections
from introplan_planner.files.datasets import as_line
from introplan_planner.loading import in_force
from introplan_planner.planner import Planner
from moka_affordance.detection import Detector
from moka_affordance.lessons import Lessons, plain_name
from moka_affordance.naming import UNKNOWN, Namer
from moka_affordance.teaching import lesson_from

_BETWEEN_SAVES = 50  # Episodes.
_namer = cache(Namer)


def use(arguments: argparse.Namespace) -> Report:
    folder, library = _folder(arguments), Library(arguments.episodes)
    if arguments.episodes and not library.folder.is_dir():
        raise AskfirstError(Code.BAD_INPUT, f"There is no folder {library.folder}.")
    with exclusive(folder):
        learner = Learner(folder, progress)
        given = {
            "base": arguments.planner and in_force(arguments.planner).resolve(),
            "audit": arguments.audit,
        }
        if given["base"] and given["base"].is_relative_to(folder.resolve()):
            raise AskfirstError(
                Code.BAD_INPUT, "--planner is what learning begins from; leave it out to go on."
            )
        learner.memory = memory = learner.memory.model_copy(
            update={k: v for k, v in given.items() if v is not None}
        )
        progress(f"Beginning from a planner with the calibration: {learner.base.basis}")
        fresh = [one for one in library.summaries() if one.id not in memory.episodes]
        for number, summary in enumerate(reversed(fresh), 1):
            progress(printable(f"Episode {number} of {len(fresh)}: {summary.instruction}"))
            try:
                with Episode(library.path(summary.id)) as episode:
                    uses = uses_in(episode)
                    taught = set(filter(None, (_teach(one, summary.robot) for one in namings_in(episode))))
            except AskfirstError as error:
                progress(f"It is left out. {error.message}")
                continue
            memory.taught.update(taught)
            memory.uses.extend(uses)
            memory.episodes.add(summary.id)
            if taught or number % _BETWEEN_SAVES == 0:
                learner.save()
        learner.save()
        update = learner.update(force=bool(arguments.planner))
        return _listed(learner, update.planner, update.kept_back)


def list_(arguments: argparse.Namespace) -> Report:
    return _listed(*_opened(arguments))


def undo(arguments: argparse.Namespace) -> Report:
    word = " ".join(arguments.word.lower().split())
    _opened(arguments)
    with exclusive(_folder(arguments)):
        learner, planner = _opened(arguments)
        memory = learner.memory
        if word not in (known := sorted({*planner.glossary, *memory.taught})):
            problem = f"There is an {unknown('word', word, known)}" if known else "Nothing has been learned"
            raise AskfirstError(Code.BAD_INPUT, f"{problem}.")
        if word in memory.taught:
            Lessons(data_dir("lessons")).forget(word)
            memory.taught.remove(word)
        memory.forgotten[word] = time.time()
        learner.save()
        return _listed(learner, learner.update(force=True).planner)


def export(arguments: argparse.Namespace) -> Report:
    uses = with_corrections(sorted(_opened(arguments)[0].memory.uses, key=lambda one: one.at))
    lines = [as_line(one.example) for one in uses if one.told and one.example]
    if arguments.file.exists():
        raise AskfirstError(Code.BAD_INPUT, f"{arguments.file} exists; name a new file.")
    write_atomically(arguments.file, b"".join(lines))
    return Report(
        [{"file": str(arguments.file), "examples": len(lines)}],
        f"{len(lines)} examples are in {arguments.file}",
    )


def _teach(naming: Naming, robot_name: str) -> str:
    """A kind that it already knows keeps its name, and the glossary may learn the word."""
    robot, frame, box = load_robot(robot_name), naming.frame, naming.item.box
    seen = Detector(robot)(frame, np.array(robot.arm.home), robot.gripper.max_width_m)
    there = [one for one in seen if box and np.allclose(one.box.center_m, box.center_m, atol=0.01)]
    if len(there) != 1 or _namer().recognize(frame.color, there) != [UNKNOWN]:
        return ""
    _namer().lessons.add(lesson_from(frame, there, naming.name, _namer().encoder)[0])
    return plain_name(naming.name)


def _folder(arguments: argparse.Namespace) -> Path:
    return (arguments.folder or data_dir("learned")).expanduser()


def _opened(arguments: argparse.Namespace) -> tuple[Learner, Planner]:
    folder = _folder(arguments)
    if not ((folder / MEMORY_FILE).exists() and (planner := (learner := Learner(folder, progress)).current)):
        raise AskfirstError(Code.BAD_INPUT, f"Nothing has been learned in {folder}; run learn use first.")
    return learner, planner


def _listed(learner: Learner, planner: Planner, kept_back: str = "") -> Report:
    memory = learner.memory
    record = {
        "folder": str(learner.folder),
        "words": dict(planner.glossary),
        "objects": sorted(memory.taught),
        "uses": len(memory.uses),
        "audits": sum(one.audit for one in memory.uses),
        "calibration": planner.basis,
        "kept_back": kept_back,
    }
    lines = [
        *(f"word    {word}: {meaning}" for word, meaning in planner.glossary.items()),
        *(f"object  {name}" for name in sorted(memory.taught)),
        *[f"{kept_back} They are kept back."] * bool(kept_back),
        f"From {record['uses']} instructions, {record['audits']} of them spot checks.",
        f"Calibration: {planner.basis}.",
        f"Use it with: up --set introplan_planner.planner={learner.folder}",
    ]
    return Report([record], "\n".join(map(printable, lines)))
