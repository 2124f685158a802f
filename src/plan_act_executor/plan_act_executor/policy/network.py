"""A small U-Net that is told the step in words. For each cell it scores a grasp and a release there."""

from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import interpolate, relu

YAWS = 12  # Over half a turn, since the fingers are alike.
_WIDTHS = (12, 24, 40, 48)
_MEASURES = 4  # Three heights and the fingers' width.


class Maps(NamedTuple):
    """Each is (batch, grasp and release, ..., rows, columns)."""

    places: torch.Tensor
    yaws: torch.Tensor
    measures: torch.Tensor


def _layer(before: int, after: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(before, after, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU())


class Network(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        a, b, c, d = _WIDTHS
        self.down = nn.ModuleList(
            [
                _layer(4, a),
                nn.Sequential(_layer(a, b, 2), _layer(b, b)),
                nn.Sequential(_layer(b, c, 2), _layer(c, c)),
                nn.Sequential(_layer(c, d, 2), _layer(d, d), _layer(d, d, dilation=2)),
            ]
        )
        self.across = nn.ModuleList([nn.Conv2d(d, c, 1), nn.Conv2d(c, b, 1), nn.Conv2d(b, a, 1)])
        self.up = nn.ModuleList([_layer(c, c), _layer(b, b), _layer(a, a)])
        self.told = nn.ModuleList([nn.Linear(words, 2 * width) for width in (c, b)])
        self.places = nn.Conv2d(a, 2, 3, padding=1)
        self.rest = nn.Conv2d(b, 2 * (YAWS + _MEASURES), 1)

    def forward(self, views: torch.Tensor, words: torch.Tensor) -> Maps:
        """`views` is (batch, rows, columns, 4). Yaws and measures come at half the resolution."""
        levels = [views.permute(0, 3, 1, 2)]
        for layer in self.down:
            levels.append(layer(levels[-1]))
        features, outputs = levels.pop(), []
        for depth, (across, up) in enumerate(zip(self.across, self.up, strict=True)):
            features = interpolate(across(features), scale_factor=2, mode="bilinear") + levels.pop()
            if depth < len(self.told):
                scale, shift = self.told[depth](words)[..., None, None].chunk(2, dim=1)
                features = relu(features * (1 + scale) + shift)
            outputs.append(features := up(features))
        rest = self.rest(outputs[1]).unflatten(1, (2, -1))
        return Maps(self.places(features), rest[:, :, :YAWS], rest[:, :, YAWS:])
