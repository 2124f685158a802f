"""Behaviour cloning. Every demonstration is shown turned, mirrored, shifted and recoloured."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn.functional import cross_entropy, smooth_l1_loss

from askfirst_core.robot import RobotProfile
from askfirst_core.storage import write_atomically
from askfirst_core.things import Things
from askfirst_learning.policy.demonstrations import Demonstration
from plan_act_executor.policy.keyframes import keyframes
from plan_act_executor.policy.network import YAWS, Network
from plan_act_executor.policy.policy import Policy, tokens
from plan_act_executor.policy.view import HEIGHT_UNIT_M, to_cells

_BATCH = 8
_SIDE = 144  # Cells of a training crop.
_MARGIN = 16
_RECOLOURED = 0.85  # Those are shown without their colour words.
_BLUR_CELLS, _BLUR_YAWS = 0.8, 0.5
_STEPS_BETWEEN_SAVES = 200


def clone(
    demonstrations: Sequence[Demonstration],
    robot: RobotProfile,
    things: Things,
    path: Path,
    steps: int,
    seed: int,
    say: Callable[[str], None],
) -> None:
    """On a GPU if there is one. An interrupted run goes on from its last checkpoint."""
    torch.manual_seed(seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    vocabulary = sorted(set().union(*(tokens(one.description) for one in demonstrations)))
    colours = {token for token in vocabulary if things.group.get(token.split()[0]) == "colour"}
    network = Network(len(vocabulary)).to(device, memory_format=torch.channels_last)
    policy = Policy(network, vocabulary, sorted({one.skill for one in demonstrations}))
    optimizer = torch.optim.AdamW(network.parameters(), 8e-3, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda at: min((at + 1) / 50, 1 - at / steps))
    parts, checkpoint = (network, optimizer, schedule), path.with_suffix(".part")
    run = [len(demonstrations), steps, seed, vocabulary]
    if checkpoint.exists() and (saved := torch.load(checkpoint, device))["run"] == run:
        for part, state in zip(parts, saved["states"], strict=True):
            part.load_state_dict(state)
    for step in range(schedule.last_epoch, steps):
        rng, samples = np.random.default_rng([seed, step]), []
        for index in rng.integers(len(demonstrations), size=_BATCH):
            one, recoloured = demonstrations[index], rng.random() < _RECOLOURED
            said = tokens(one.description) - (colours if recoloured else set())
            samples.append((policy.encode(said), *map(torch.from_numpy, _shown(one, robot, recoloured, rng))))
        loss = _loss(network, *(torch.stack(column).to(device) for column in zip(*samples, strict=True)))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        if (step + 1) % _STEPS_BETWEEN_SAVES == 0:
            say(f"step {step + 1} of {steps}: loss {loss.item():.2f}")
            torch.save({"run": run, "states": [part.state_dict() for part in parts]}, content := io.BytesIO())
            write_atomically(checkpoint, content.getvalue())
    policy.save(path)
    checkpoint.unlink(missing_ok=True)


def _shown(
    one: Demonstration, robot: RobotProfile, recoloured: bool, rng: np.random.Generator
) -> list[np.ndarray]:
    """A crop, and the cells, yaws and measures of the two contacts in it."""
    contacts = keyframes(one.poses)
    cells = to_cells(np.array([contact.xy_m for contact in contacts]), robot)
    angle, mirror = rng.uniform(-np.pi, np.pi), rng.choice([1, -1])
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * [1, mirror]
    cells = cells @ turn.T
    low, high = _MARGIN - cells.min(axis=0), _SIDE - _MARGIN - cells.max(axis=0)
    shift = low + rng.random(2) * (high - low)
    # OpenCV counts columns first.
    view = cv2.warpAffine(
        one.view, np.column_stack([turn[::-1, ::-1], shift[::-1]]), (_SIDE, _SIDE), flags=cv2.INTER_NEAREST
    )
    if recoloured:
        seen, colour = view[..., :3].any(axis=-1, keepdims=True), view[..., rng.permutation(3)]
        view[..., :3] = seen * np.where(rng.random(3) < 0.3, 1 - colour, colour) * rng.uniform(0.6, 1.2, 3)
    yaws = [(angle + mirror * contact.yaw_rad) * YAWS / np.pi for contact in contacts]
    measures = [[*(contact.heights_m - robot.table_height_m), one.width_m] for contact in contacts]
    arrays = (view, (cells + shift).clip(0, _SIDE - 1), yaws, np.divide(measures, HEIGHT_UNIT_M))
    return [np.asarray(array, np.float32) for array in arrays]


def _loss(network: Network, *batch: torch.Tensor) -> torch.Tensor:
    words, views, cells, yaws, measures = batch
    maps = network(views, words)
    along = -((torch.arange(_SIDE, device=views.device) - cells[..., None]) ** 2) / (2 * _BLUR_CELLS**2)
    places = (along[:, :, 0, :, None] + along[:, :, 1, None, :]).flatten(2).softmax(-1)
    apart = (torch.arange(YAWS, device=views.device) - yaws[..., None] + YAWS / 2) % YAWS - YAWS / 2
    turns = (-(apart**2) / (2 * _BLUR_YAWS**2)).softmax(-1)
    # Yaws and measures are read where the place is, or a little off.
    rows, columns = ((cells + torch.randn_like(cells)).round().long().clamp(0, _SIDE - 1) // 2).unbind(-1)
    at = (torch.arange(len(views))[:, None], torch.arange(2), slice(None), rows, columns)
    return (
        cross_entropy(maps.places.flatten(2).flatten(0, 1), places.flatten(0, 1))
        + cross_entropy(maps.yaws[at].flatten(0, 1), turns.flatten(0, 1))
        + 3 * smooth_l1_loss(maps.measures[at], measures, beta=0.05)
    )
