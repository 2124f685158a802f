"""Examples from a spreadsheet saved as CSV. Each listed object with each listed target is a valid step."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

from askfirst_core.config import validated
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import NONE
from introplan_planner.files.records import MAX_STEPS, Record
from introplan_planner.files.text import FENCE, at, misspelt, split_names

_REQUIRED = {"instruction", "objects"}
_LABELS = {"object", "target"}
_COPIED = ("id", "instruction", "objects", "places", "task", "category")
_COLUMNS = (*_COPIED, *_LABELS, "skill", "tool", "intended_object", "intended_target")


def table_records(text: str, path: Path) -> Iterator[tuple[str, Record]]:
    lines = text.split("\n")
    skipped, delimiter, header = _find_header(lines, path)
    rows = csv.reader(
        io.StringIO("\n".join(lines[skipped:])), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        for row in rows:
            where = f"{path}, line {skipped + rows.line_num}"
            if not "".join(row).strip() or list(map(_column, row)) == header or row == [FENCE]:
                continue
            if "".join(row[len(header) :]).strip():
                raise AskfirstError(
                    Code.BAD_INPUT, f"{where} has more cells than the header; put quotes round lists."
                )
            cells = dict.fromkeys(header, "") | dict(zip(header, map(str.strip, row), strict=False))
            with at(where):
                fields = _fields(cells)
            yield where, validated(Record, fields, where)
    except csv.Error as error:
        raise AskfirstError(
            Code.BAD_INPUT, f"{path}, line {skipped + rows.line_num}: not valid CSV ({error})."
        ) from None


def _find_header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:20], 1):
        for delimiter in ",;\t|":
            header = list(map(_column, line.split(delimiter)))
            if _REQUIRED.issubset(header):
                if twice := next((name for name in header if name and header.count(name) > 1), None):
                    raise AskfirstError(Code.BAD_INPUT, f"{path} has two columns named '{twice}'.")
                if slip := misspelt(header, _COLUMNS):
                    raise AskfirstError(Code.BAD_INPUT, f"{path}, line {number}: {slip}.")
                return number, delimiter, header
    raise AskfirstError(
        Code.BAD_INPUT,
        f"{path} is not JSON Lines, IntroPlan's text, or CSV with the columns instruction and objects.",
    )


def _column(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))


def _fields(cells: dict[str, str]) -> dict[str, object]:
    skill = cells.get("skill", "")

    def steps(objects: str, targets: str) -> list[dict[str, str]]:
        every = product(
            split_names(objects), split_names(targets) or [""], split_names(cells.get("tool", "")) or [""]
        )
        return [
            {"skill": skill, "object": moved, "target": target, "tool": tool}
            for moved, target, tool in islice(every, MAX_STEPS + 1)  # Enough for the record to refuse.
        ]

    fields: dict[str, object] = {key: cells[key] for key in _COPIED if key in cells}
    if NONE in (skill.lower(), cells.get("object", "").lower()):
        fields["valid"] = []
    elif cells.get("object") and (skill or "target" in cells):
        fields["valid"] = steps(cells["object"], cells.get("target", ""))
        fields["intended"] = steps(
            cells.get("intended_object", ""), cells.get("intended_target") or cells.get("target", "")
        )
    return fields
