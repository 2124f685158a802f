"""Asks a small vision-language model on this machine what an unfamiliar object is."""

import re
from pathlib import Path

import cv2
import numpy as np
import torch
from transformers import AutoTokenizer, Idefics3ForConditionalGeneration

from askfirst_core.pretrained import model_source
from moka_affordance import colors
from moka_affordance.appearance import framed

MODEL = "HuggingFaceTB/SmolVLM-500M-Instruct"
_SIDE, _IMAGE_TOKENS = 512, 64  # Its native size; on smaller pictures it calls most things a book.
_PROMPT = Path(__file__).parent / "data" / "naming_prompt.txt"
_MAX_TOKENS = 8
_NOT_NAMES = {*colors.WORDS, "grey", "dark", "light", "and", "color", "colored", "object", "a", "an", "n"}


def noun_phrase(reply: str) -> str:
    """The plain words of a finished reply, less the colours, which are measured instead. May be empty."""
    sentence, finished, _ = reply.lower().partition(".")
    sentence = re.sub(r"^.*\b(picture|image|photo|model) of ", "", sentence)
    words = [word for word in re.findall(r"[a-z0-9][a-z0-9'-]*", sentence) if word not in _NOT_NAMES]
    return " ".join(words) if finished else ""


class LocalVlm:
    def __init__(self) -> None:
        source = model_source(MODEL)
        self._tokenizer = AutoTokenizer.from_pretrained(source)
        self._model = Idefics3ForConditionalGeneration.from_pretrained(source, dtype=torch.float32).eval()
        prompt = _PROMPT.read_text().strip().format(image="<image>" * _IMAGE_TOKENS)
        self._prompt = self._tokenizer(prompt, return_tensors="pt")

    def name(self, color: np.ndarray, mask: np.ndarray) -> str:
        widened = cv2.dilate(mask.astype(np.uint8), np.ones((7, 7), np.uint8))
        picture, weight = framed(color, widened, _SIDE)
        weight = cv2.GaussianBlur(weight, (0, 0), _SIDE / 80)[..., None]
        picture = weight * picture + (1 - weight) * np.median(picture[weight[..., 0] < 0.5], axis=0)
        pixels = torch.from_numpy(picture / 127.5 - 1).float().permute(2, 0, 1)[None, None]
        with torch.inference_mode():
            tokens = self._model.generate(
                **self._prompt,
                pixel_values=pixels,
                max_new_tokens=_MAX_TOKENS,
                do_sample=False,
                stop_strings=["."],
                tokenizer=self._tokenizer,
            )
        return noun_phrase(self._tokenizer.decode(tokens[0, self._prompt.input_ids.shape[1] :]))
