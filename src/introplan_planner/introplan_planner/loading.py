"""A planner's folder: the shipped one, or one that `learn planner` or `label` wrote."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Literal

import yaml
from pydantic import Field, StringConstraints, field_validator

from askfirst_core.config import AS_KEYWORD, Strict, load_yaml
from askfirst_core.encoder import shared_encoder
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.hazards import Hazards
from askfirst_core.model_client import ModelClient
from askfirst_core.skills import load_skills
from askfirst_core.storage import write_atomically
from askfirst_core.things import load_things
from askfirst_uncertainty.certificates import Certificates
from askfirst_uncertainty.registry import DEFAULT, name_of
from introplan_planner.calibration import Calibration
from introplan_planner.english import DATA
from introplan_planner.estimators import estimator_for, known_estimator
from introplan_planner.files.text import json_records, read_text
from introplan_planner.llm.knowledge import KnowledgeFile
from introplan_planner.llm.methods import LlmSettings
from introplan_planner.llm.scorer import LlmScorer
from introplan_planner.local.adaptation import Adaptation
from introplan_planner.local.scorer import READER_FILE, Language, LocalScorer
from introplan_planner.local.weights import load_weights, save_weights
from introplan_planner.planner import Planner

PLANNER_FILE, EXAMPLES_FILE = "planner.yaml", "calibrated_on.jsonl"
CURRENT = "current"  # In a folder that learn use keeps, a link to the planner in force.
_ADAPTATION_FILE, _KNOWLEDGE_FILE = "adaptation.npz", "knowledge.json"
_CERTIFICATES_FILE = "certificates.npz"
_Words = Annotated[str, StringConstraints(pattern=r"[^\W_]", max_length=100)]


class PlannerFile(Strict):
    version: Literal[1]
    adapted: bool = False
    estimator: Annotated[str, AS_KEYWORD] = DEFAULT
    llm: LlmSettings | None = None
    calibration: Calibration | None = None
    learned: tuple[str, ...] = ()
    glossary: dict[_Words, _Words] = Field(default_factory=dict)
    audit: float = Field(0.0, ge=0, le=1)

    _known = field_validator("estimator")(known_estimator)


def local_planner(weights: Path = DATA) -> Planner:
    """Neither adapted nor calibrated."""
    things, skills = load_things(), load_skills()
    language = Language(things, weights)
    return Planner(LocalScorer(language, skills), language, skills, Hazards(things))


def in_force(folder: Path | None) -> Path:
    """Resolved once, so that a swap cannot fall between two files."""
    folder = folder.expanduser() if folder else DATA
    return (folder / CURRENT).resolve() if (folder / CURRENT).exists() else folder


def load_planner(folder: Path | None = None, cache: Path | None = None) -> Planner:
    """`cache` keeps a model's replies, for work that may be resumed."""
    folder = in_force(folder)
    if not (folder / PLANNER_FILE).is_file():
        raise AskfirstError(Code.BAD_INPUT, f"{folder} holds no planner; make one with learn planner --out.")
    saved = load_yaml(PlannerFile, folder / PLANNER_FILE)
    planner = local_planner(folder if (folder / READER_FILE).exists() else DATA)
    adaptation = (
        Adaptation(load_weights(folder / _ADAPTATION_FILE), shared_encoder()) if saved.adapted else None
    )
    local = LocalScorer(planner.language, planner.skills, adaptation)
    estimator = estimator_for(saved.estimator, saved.llm)
    if estimator.needs == "training":
        estimator.restore(load_weights(folder / f"{saved.estimator}.npz"))
    planner = replace(planner, scorer=local, estimator=estimator, learned=frozenset(saved.learned))
    planner = replace(planner, glossary=saved.glossary, audit=saved.audit)
    if saved.llm:
        path = folder / _KNOWLEDGE_FILE
        cases = [
            case for _, file in json_records(KnowledgeFile, read_text(path), path) for case in file.cases
        ]
        client = ModelClient(saved.llm.endpoint, cache)
        scorer = LlmScorer(saved.llm, client, local, planner.skills, cases)
        scorer.probe(estimator.needs == "logprobs")
        planner = replace(planner, scorer=scorer)
    if saved.calibration:
        arrays = load_weights(folder / _CERTIFICATES_FILE)
        reference = arrays.pop("reference")
        certificates = Certificates(**arrays) if arrays else None
        planner = replace(
            planner, calibration=saved.calibration, certificates=certificates, reference=reference
        )
    return planner


def require_replaceable(folder: Path) -> PlannerFile | None:
    """What the folder holds. A planner that this version cannot read may be a later one's, and is kept."""
    if (folder / CURRENT).exists():
        raise AskfirstError(Code.BAD_INPUT, f"{folder} belongs to learn use; choose another folder.")
    if not (folder / PLANNER_FILE).exists():
        return None
    try:
        return load_yaml(PlannerFile, folder / PLANNER_FILE)
    except AskfirstError as error:
        raise AskfirstError(
            error.code, f"{error.message.removesuffix('.')}; it is left alone, so choose another folder."
        ) from None


def save_planner(planner: Planner, folder: Path) -> None:
    require_replaceable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    scorer = planner.scorer
    llm = scorer if isinstance(scorer, LlmScorer) else None
    local = llm.local if llm else scorer
    assert isinstance(local, LocalScorer)
    if planner.language.folder != DATA or (folder / READER_FILE).exists():  # Or stale weights would stay.
        for name in planner.language.files:
            write_atomically(folder / name, (planner.language.folder / name).read_bytes())
    if local.adaptation:
        save_weights(folder / _ADAPTATION_FILE, local.adaptation.arrays)
    if llm:
        write_atomically(
            folder / _KNOWLEDGE_FILE,
            KnowledgeFile(cases=llm.knowledge.cases).model_dump_json(indent=1).encode(),
        )
    if planner.calibration:
        arrays = asdict(planner.certificates) if planner.certificates else {}
        save_weights(folder / _CERTIFICATES_FILE, arrays | {"reference": planner.reference})
    if planner.estimator.needs == "training":
        save_weights(folder / f"{name_of(planner.estimator)}.npz", planner.estimator.arrays())
    saved = PlannerFile(
        version=1,
        adapted=bool(local.adaptation),
        estimator=name_of(planner.estimator),
        llm=llm.settings if llm else None,
        calibration=planner.calibration,
        learned=tuple(sorted(planner.learned)),
        glossary=dict(planner.glossary),
        audit=planner.audit,
    )
    write_atomically(folder / PLANNER_FILE, yaml.safe_dump(saved.model_dump(), sort_keys=False).encode())
