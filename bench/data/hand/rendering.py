"""From a pose, a performer and a scene to a picture with its ground truth."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from .flesh import flesh_out
from .geometry import Floats, attitude, triple
from .mudras import MUDRAS
from .performer import Performer
from .pose import Pose, draw_offsets
from .scene import Scene
from .shading import shade, wall
from .skeleton import articulate
from .skin import paint
from .surface import NOTHING, Canvas, rasterise

FOCAL_LENGTH = 2.0  # in picture widths

_SUPERSAMPLING = 2
_SMALLEST_CANVAS = 128  # any coarser and the gaps between fingers close up
_PERFORMER_STREAM, _TAKE_STREAM, _GRAIN_STREAM = range(1, 4)


@dataclass(frozen=True, eq=False)
class Rendering:
    """A picture and its ground truth.

    Joints run from the wrist through four each, root to tip, of thumb, index, middle, ring and little finger.
    The projection is weak perspective. Hidden joints have keypoints too.
    """

    image: NDArray[np.uint8]  # (size, size, 3) RGB
    mask: NDArray[np.bool_]  # (size, size), hand and arm
    joints: NDArray[np.float32]  # (21, 3) mm in camera space: x right, y down, z away
    keypoints: NDArray[np.float32]  # (21, 2) x and y in pixels, the first pixel's centre at (0, 0)


def render(pose: Pose, performer: Performer, scene: Scene, size: int) -> Rendering:
    """The performer holding `pose` in their own manner. The same arguments give the same picture."""
    if size < 1:
        raise ValueError(f"size must be at least 1 pixel, not {size}")
    view = scene.view
    skeleton = articulate(performer.interpret(pose), performer).turned(attitude(*view.turn))
    joints = skeleton.joints
    aim = (joints.min(axis=0) + joints.max(axis=0)) / 2 - (*view.shift, 0)
    field = view.distance / FOCAL_LENGTH

    canvas = _canvas(aim, field, max(size * _SUPERSAMPLING, _SMALLEST_CANVAS))
    surface = rasterise(flesh_out(skeleton, performer), canvas)
    skin = shade(surface, paint(surface, skeleton, performer), scene.light)
    solid = surface.part != NOTHING
    skin = np.asarray(cv2.copyTo(skin, solid.view(np.uint8)), np.float32)
    coverage = _shrink(solid.astype(np.float32), size)
    picture = _shrink(skin, size) + (1 - coverage[..., None]) * wall(scene.background, scene.light, coverage)

    in_camera = (joints - aim) * (1, -1, -1) + (0, 0, view.distance)
    keypoints = in_camera[:, :2] * size / field + (size - 1) / 2
    return Rendering(
        _develop(picture, scene), coverage >= 0.5, in_camera.astype(np.float32), keypoints.astype(np.float32)
    )


def photograph(mudra: str, performer: int, take: int, seed: int, size: int) -> Rendering:
    """One take of a mudra. The person depends only on `seed` and `performer`, and nothing on `size`."""
    pose, person, scene, _ = _take(mudra, performer, take, seed)
    return render(pose, person, scene, size)


def film(mudra: str, performer: int, take: int, seed: int, size: int, frames: int = 8) -> list[Rendering]:
    """The hand leaves some other mudra, forms this one by half time, and holds it while the view drifts."""
    pose, person, scene, rng = _take(mudra, performer, take, seed)
    before = list(MUDRAS.values())[rng.integers(len(MUDRAS))]
    turn, shift = rng.uniform(-8, 8, 3), rng.uniform(-15, 15, 2)
    renderings = []
    for time in np.linspace(-1, 1, frames):
        right, up = scene.view.shift + time * shift
        view = replace(scene.view, turn=triple(scene.view.turn + time * turn), shift=(right, up))
        shape = pose.blend(before, min(0, time) ** 2)
        renderings.append(render(shape, person, replace(scene, view=view), size))
    return renderings


def _take(
    mudra: str, performer: int, take: int, seed: int
) -> tuple[Pose, Performer, Scene, np.random.Generator]:
    if mudra not in MUDRAS:
        raise ValueError(f"unknown mudra {mudra!r}; choose from {', '.join(MUDRAS)}")
    person = Performer.draw(np.random.default_rng([_PERFORMER_STREAM, seed, performer]))
    rng = np.random.default_rng([_TAKE_STREAM, seed, performer, take, *mudra.encode()])
    return MUDRAS[mudra].offset(draw_offsets(rng)), person, Scene.draw(rng), rng


def _canvas(aim: Floats, field: float, pixels: int) -> Canvas:
    steps = (np.arange(pixels) - (pixels - 1) / 2) * field / pixels
    return Canvas((aim[0] + steps).astype(np.float32), (aim[1] - steps).astype(np.float32))


def _shrink(field: Floats, size: int) -> Floats:
    # The slight blur stands in for the lens, and hides the steps that so few samples a pixel leave.
    softened = cv2.GaussianBlur(field, (3, 3), 0.55)
    return np.asarray(cv2.resize(softened, (size, size), interpolation=cv2.INTER_AREA), np.float32)


def _develop(picture: Floats, scene: Scene) -> NDArray[np.uint8]:
    """Tint a (size, size, 3) picture by the light, add grain, and round to bytes."""
    rng = np.random.default_rng([_GRAIN_STREAM, scene.background.seed])
    grain = scene.background.grain * rng.standard_normal((*picture.shape[:2], 1), np.float32)
    exposed = picture * np.array(scene.light.colour, np.float32) + grain
    return np.asarray(255 * exposed.clip(0, 1) + 0.5, np.uint8)
