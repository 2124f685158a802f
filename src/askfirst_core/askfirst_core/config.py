"""Finds config/ and reads YAML files into validated models."""

import difflib
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, get_args

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.yaml_text import parse_yaml

MAX_FILE_BYTES = 1_000_000
_QUOTED_CHARS = 100


def _keyword(value: Any) -> Any:
    return re.sub(r"[\s-]+", "_", value.strip().lower()) if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return re.split("[,;]", value) if isinstance(value, str) else value


AS_KEYWORD = BeforeValidator(_keyword)  # "Left of" is left_of.
AS_LIST = BeforeValidator(_listed)  # The brackets may be left out.
Words = Annotated[tuple[str, ...], AS_LIST]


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
        # First, since a later version's new keys would pass for slips.
        if "version" in lowered and "version" in cls.model_fields:
            lowered["version"] = _known_version(lowered["version"], cls.model_fields["version"].annotation)
        if slip := cls._slip(lowered):
            raise ValueError(slip)
        return lowered

    @classmethod
    def _slip(cls, keys: Collection[str]) -> str:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        return next((unknown("key", key, known) for key in keys if key not in known), "")


def _known_version(given: Any, literal: Any) -> int:
    for version in get_args(literal):
        if str(given).strip() in (str(version), f"{version}.0"):
            return version
    raise ValueError(
        f"its version is '{given}', and this askfirst reads only version {get_args(literal)[-1]}"
    )


def unknown(kind: str, word: str, known: list[str]) -> str:
    """Words for a name that is not among the valid ones."""
    word = word[:_QUOTED_CHARS]
    nearest = difflib.get_close_matches(word.lower(), known, n=1)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(known)}"
    return f"unknown {kind} '{word}' ({hint})"


def config_dir() -> Path:
    """ASKFIRST_CONFIG, which the launcher sets, or the copy that colcon installed."""
    if folder := os.environ.get("ASKFIRST_CONFIG"):
        return Path(folder)
    from ament_index_python import get_package_share_path

    return get_package_share_path("askfirst") / "config"


def validated[Model: BaseModel](model: type[Model], data: Any, source: str) -> Model:
    """`data` as a model, or a one-sentence error that names the source and the key."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f" #{part + 1}" if isinstance(part, int) else f", {part}" for part in first["loc"])
        problem = first["msg"]
        if first["type"] in ("model_type", "dict_type"):
            problem = (
                "it is empty, and needs keys with values" if data is None else "expected keys with values"
            )
        elif first["type"] == "literal_error" and isinstance(first["input"], str):
            problem = unknown("value", first["input"], re.findall("'(.*?)'", first["ctx"]["expected"]))
        raise AskfirstError(
            Code.BAD_INPUT, f"{source}{where}: {problem.removeprefix('Value error, ')}."
        ) from None


def load_yaml[Model: BaseModel](model: type[Model], path: Path) -> Model:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise AskfirstError(Code.BAD_INPUT, f"{path} is larger than the limit of {MAX_FILE_BYTES} bytes.")
        data = parse_yaml(content)
    except OSError as error:
        raise AskfirstError(Code.BAD_INPUT, f"Cannot read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = "use spaces in place of the tab" if r"'\t'" in str(error.problem) else error.problem
        raise AskfirstError(Code.BAD_INPUT, f"{path}, line {line}: not valid YAML, {problem}.") from None
    except yaml.YAMLError:
        raise AskfirstError(Code.BAD_INPUT, f"{path} is not UTF-8 text; save it as UTF-8.") from None
    return validated(model, data, str(path))
