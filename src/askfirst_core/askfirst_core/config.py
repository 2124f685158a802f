"""Finds config/ and reads YAML files into validated models."""

import difflib
import os
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from askfirst_core.errors import AskfirstError, Code

MAX_FILE_BYTES = 1_000_000

Model = TypeVar("Model", bound=BaseModel)


class Strict(BaseModel):
    """Base of all that users write: keys may be in any letter case, and a misspelt one is an error."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, str_strip_whitespace=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        lowered = {str(key).strip().lower(): value for key, value in data.items()}
        if len(lowered) < len(data):
            raise ValueError("a key is given twice, in different letter case")
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in lowered.keys() - known:
            raise ValueError(unknown("key", key, known))
        return lowered


def unknown(kind: str, word: str, known: list[str]) -> str:
    """Words for a name that is not among the valid ones."""
    nearest = difflib.get_close_matches(word, known, n=1)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(known)}"
    return f"unknown {kind} '{word}' ({hint})"


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys, which would silently lose the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"'{key.value}' is given twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def config_dir() -> Path:
    """ASKFIRST_CONFIG, which the launcher sets, or the copy that colcon installed."""
    if folder := os.environ.get("ASKFIRST_CONFIG"):
        return Path(folder)
    from ament_index_python import get_package_share_path

    return get_package_share_path("askfirst") / "config"


def validated(model: type[Model], data: Any, source: str) -> Model:
    """`data` as a model, or a one-sentence error that names the source and the key."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f" #{part + 1}" if isinstance(part, int) else f", {part}" for part in first["loc"])
        problem = "expected keys with values" if first["type"] == "model_type" else first["msg"]
        raise AskfirstError(
            Code.BAD_INPUT, f"{source}{where}: {problem.removeprefix('Value error, ')}."
        ) from None


def load_yaml(model: type[Model], path: Path) -> Model:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise AskfirstError(Code.BAD_INPUT, f"{path} is larger than the limit of {MAX_FILE_BYTES} bytes.")
        data = yaml.load(content, _UniqueKeyLoader)
    except OSError as error:
        raise AskfirstError(Code.BAD_INPUT, f"Cannot read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise AskfirstError(
            Code.BAD_INPUT, f"{path}, line {line}: not valid YAML, {error.problem}."
        ) from None
    except yaml.YAMLError:
        raise AskfirstError(Code.BAD_INPUT, f"{path} is not UTF-8 text; save it as UTF-8.") from None
    return validated(model, data, str(path))
