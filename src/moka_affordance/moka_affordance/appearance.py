"""DINOv2 features of an object's picture."""

import cv2
import numpy as np
import torch
from transformers import Dinov2Model

from askfirst_core.pretrained import model_source

MODEL = "facebook/dinov2-small"
_SIDE = 112
_MEAN, _SPREAD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


def framed(color: np.ndarray, mask: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The picture and the mask, as weights, in a square around the object."""
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    scale = side / (1.2 * max(width, height))
    shift = side / 2 - scale * np.array([left + (width - 1) / 2, top + (height - 1) / 2])
    warp = np.column_stack([np.eye(2) * scale, shift])
    picture = cv2.warpAffine(
        color, warp, (side, side), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return picture, cv2.warpAffine(mask.astype(np.float32), warp, (side, side))


def cutout(color: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The object alone, so that its neighbours do not lend it their name."""
    picture, weight = framed(color, mask, _SIDE)
    weight = weight[..., None]
    backdrop = 70 if color[mask].mean() > 150 else 200
    return (weight * picture + (1 - weight) * backdrop).astype(np.uint8)


class AppearanceEncoder:
    def __init__(self) -> None:
        # Where the processor has it, half precision is twice as fast. It moves a likeness by under 0.01.
        dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
        self._model = Dinov2Model.from_pretrained(model_source(MODEL), dtype=dtype).eval()

    def __call__(self, cutouts: list[np.ndarray]) -> np.ndarray:
        """Unit vectors, one row a cutout."""
        batch = torch.from_numpy((np.stack(cutouts) / 255 - _MEAN) / _SPREAD).float().permute(0, 3, 1, 2)
        with torch.inference_mode():
            return torch.nn.functional.normalize(self._model(batch).pooler_output.float()).numpy()
