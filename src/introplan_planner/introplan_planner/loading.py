"""Builds a planner from a folder: the shipped one, or one that `learn planner` or `label` wrote."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

from askfirst_core.config import load_yaml
from askfirst_core.hazards import Hazards
from askfirst_core.skills import load_skills
from askfirst_core.things import load_things
from introplan_planner.calibration import CALIBRATION_FILE, FAMILIAR_FILE, Calibration
from introplan_planner.english import DATA
from introplan_planner.local.scorer import Language, LocalScorer
from introplan_planner.local.weights import load_weights, save_weights
from introplan_planner.planner import Planner


def load_planner(folder: Path = DATA) -> tuple[Planner, Language]:
    things, skills = load_things(), load_skills()
    language = Language(things, folder)
    planner = Planner(LocalScorer(language, skills), skills, Hazards(things))
    if (folder / CALIBRATION_FILE).exists():
        calibration = load_yaml(Calibration, folder / CALIBRATION_FILE)
        embeddings = load_weights(folder / FAMILIAR_FILE)["embeddings"].astype(np.float32)
        planner = replace(planner, calibration=calibration, familiar=embeddings)
    return planner, language


def save_calibration(planner: Planner, folder: Path) -> None:
    assert planner.calibration
    save_weights(folder / FAMILIAR_FILE, {"embeddings": planner.familiar.astype(np.float16)})
    (folder / CALIBRATION_FILE).write_text(yaml.safe_dump(planner.calibration.model_dump(), sort_keys=False))
