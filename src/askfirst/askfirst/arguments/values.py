"""Reads the values of options as people type them."""

import argparse
import contextlib
import math
import re


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0 up")
    return int(text)


def count(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) <= 1_000_000):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to 1,000,000")
    return int(text)


def positive(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")


def share(text: str) -> float:
    try:
        value = round(float(text[:-1]) / 100, 12) if text.endswith("%") else float(text)
    except ValueError:
        value = -1
    if not 0 < value < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not between 0 and 1; write a share as 0.85 or 85%")
    return value


def intrinsics(text: str) -> list[float]:
    if len(words := re.findall(r"[^\s,;\[\]()]+", text)) != 4:
        raise argparse.ArgumentTypeError(f"'{text}' is not four numbers, FX,FY,CX,CY")
    return list(map(positive, words))


def pixel(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"[\s\[(]*(\d{1,6})(?:\.\d*)?[\s,;x]+(\d{1,6})(?:\.\d*)?[\s\])]*", text)):
        raise argparse.ArgumentTypeError(f"'{text}' is not a pixel, U,V from the top left")
    return int(found[1]), int(found[2])
