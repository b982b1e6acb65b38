"""Changes to test photos, for the robustness table.

Each differs in kind or in reach from what DMAug and Light train on, or the table would reward recall of them.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.augment.background import around_the_hand, over
from bench.augment.geometry import rotation, translation, warp
from bench.augment.noise import NORMAL_QUANTILES, random_bytes
from bench.augment.scenery import stretched
from bench.augment.view import WHITE, Matrix, Matte, Pixels, View
from bench.vision.hands import hand_matte

LEVELS = (1, 2, 3)

LAMPS = np.array([(1, 0.6, 0.2), (0.3, 0.6, 1), (1, 0.3, 0.9), (0.4, 1, 0.5)])
"""The gains in red, green and blue of an oil lamp and of three stage lights."""


def lamp_and_shadow(image: Pixels, strength: float, rng: np.random.Generator) -> Pixels:
    """A coloured lamp from one side, and the soft edge of a shadow across the picture."""
    tint = 1 + strength * (LAMPS[rng.integers(len(LAMPS))] - 1)
    falloff = 1 + strength * _slope(32, rng)
    shadow = 1 - 0.7 * strength * np.clip(12 * (_slope(32, rng) - rng.uniform(-0.1, 0.2)), 0, 1)
    gains = ((falloff * shadow)[..., None] * tint).astype(np.float32)
    return cv2.multiply(image, cv2.resize(gains, image.shape[:2]), dtype=cv2.CV_8U)


def motion_or_defocus(image: Pixels, length: float, rng: np.random.Generator) -> Pixels:
    """Smear each point along a line, or over a disc two thirds as wide."""
    half = length * len(image) / 2
    width = 2 * int(half + 1) + 1
    # Both edges fade over one pixel, so that the levels stay apart on small pictures.
    along = _slope(width, rng) * (width - 1)
    across = np.rot90(along)
    if rng.random() < 0.5:
        kernel = np.clip(half + 0.5 - abs(along), 0, 1) * np.clip(1 - abs(across), 0, 1)
    else:
        kernel = np.clip(2 * half / 3 + 0.5 - np.hypot(along, across), 0, 1)
    return cv2.filter2D(image, -1, kernel / kernel.sum())


def shot_noise_and_jpeg(image: Pixels, camera: tuple[int, int], rng: np.random.Generator) -> Pixels:
    """Noise that grows with the light, then compression. `camera` is photons in white, and quality."""
    photons, quality = camera
    # Poisson's variance with a normal's shape, which is several times as fast to draw.
    spread = cv2.LUT(image, np.sqrt(np.arange(WHITE + 1, dtype=np.float32) * WHITE / photons))
    noise = spread * cv2.LUT(random_bytes(image, rng), NORMAL_QUANTILES.astype(np.float32))
    bgr = cv2.cvtColor(cv2.add(image, noise, dtype=cv2.CV_8U), cv2.COLOR_RGB2BGR)
    _, encoded = cv2.imencode(".jpg", bgr, (cv2.IMWRITE_JPEG_QUALITY, quality))
    decoded = cv2.imdecode(encoded, cv2.IMREAD_COLOR)
    assert decoded is not None
    return cv2.cvtColor(decoded, cv2.COLOR_BGR2RGB)


def patterned_cloth(image: Pixels, cloth: tuple[float, int], rng: np.random.Generator) -> Pixels:
    """Checks, dots or rings behind the hand. `cloth` is their opacity, and how often they repeat."""
    opacity, repeats = cloth
    side = len(image)
    along = _slope(side, rng) * np.float32(2 * np.pi * repeats)
    across = np.rot90(along)
    match rng.integers(3):
        case 0:
            wave = np.sin(along) * np.sin(across)
        case 1:
            wave = np.cos(along) + np.cos(across) - 0.7
        case _:
            wave = np.sin(np.sqrt(along**2 + across**2))
    dark, bright = (stretched(rng.uniform(low, low + 125, (2, 2, 3)), (side, side)) for low in (0, 130))
    pattern = over(bright, np.clip(0.5 + 3 * wave, 0, 1), dark)
    view = around_the_hand(View([image], []), lambda frame, hand: over(pattern, opacity * (1 - hand), frame))
    return view.frames[0]


def displaced(image: Pixels, distance: float, rng: np.random.Generator) -> Pixels:
    """Move the picture along an axis: where the hand has room, or else toward its arm."""
    step = round(distance * len(image))
    hand = hand_matte(image) > 0.5
    # Each move, with the mask turned so that its first rows are those that leave the frame.
    moves = [((0, -step), hand), ((0, step), hand[::-1]), ((-step, 0), hand.T), ((step, 0), hand.T[::-1])]

    def harm(index: int) -> tuple[bool, int, int]:
        leaving = moves[index][1][: max(1, step)]
        lost, arm_width = int(leaving.sum()), int(leaving[0].sum())
        return lost > 0, -arm_width, lost

    best = min(rng.permutation(len(moves)).tolist(), key=harm)  # chance settles a tie
    return _moved(image, translation(*moves[best][0]))


def turned(image: Pixels, degrees: float, rng: np.random.Generator) -> Pixels:
    return _moved(image, rotation(len(image), len(image), degrees * rng.choice((-1, 1))))


def shrunk(image: Pixels, scale: float, rng: np.random.Generator) -> Pixels:
    """Only smaller: a hand that fills its photo would lose its fingers if enlarged."""
    return _moved(image, rotation(len(image), len(image), 0, scale))


def _moved(image: Pixels, matrix: Matrix) -> Pixels:
    """Bicubic, where training is bilinear. The border repeats: a plain fill would sever the arm as well."""
    return warp(image, matrix, cv2.INTER_CUBIC)


def _slope(side: int, rng: np.random.Generator) -> Matte:
    """(side, side) distances from the centre along a random direction, as fractions of the side."""
    angle = rng.uniform(0, 2 * np.pi)
    axis = np.linspace(-0.5, 0.5, side, dtype=np.float32)
    return axis * float(np.cos(angle)) + axis[:, None] * float(np.sin(angle))


CORRUPTIONS: dict[str, tuple[Callable[..., Pixels], tuple[object, object, object]]] = {
    "light": (lamp_and_shadow, (0.3, 0.55, 0.8)),
    "blur": (motion_or_defocus, (0.025, 0.045, 0.065)),
    "noise": (shot_noise_and_jpeg, ((200, 50), (60, 30), (20, 15))),
    "background": (patterned_cloth, ((0.4, 3), (0.7, 5), (1.0, 8))),
    "position": (displaced, (0.08, 0.14, 0.2)),
    "rotation": (turned, (20, 30, 40)),
    "scale": (shrunk, (0.8, 0.65, 0.5)),
}
"""Each change, with its magnitude at each level. Lengths are fractions of the side."""

CHANGES = tuple(CORRUPTIONS)


def corrupt(image: NDArray[np.uint8], change: str, level: int, rng: np.random.Generator) -> NDArray[np.uint8]:
    """An (S, S, 3) RGB image under one of `CHANGES`, at one of `LEVELS`."""
    if change not in CHANGES or level not in LEVELS:
        raise ValueError(
            f"There is no change '{change}' at level {level}. Choose from {CHANGES} and {LEVELS}."
        )
    corruption, magnitudes = CORRUPTIONS[change]
    return corruption(image, magnitudes[LEVELS.index(level)], rng)
