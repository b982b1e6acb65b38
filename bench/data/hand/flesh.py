"""The flesh on a skeleton, as groups of tapered capsules that melt into each other."""

from typing import NamedTuple

import numpy as np

from .geometry import Floats, X, Z, direction
from .performer import Performer
from .skeleton import Skeleton

# In mm, at each digit's four joints, from the thumb on.
DIGIT_RADII = np.array(
    [
        (15.0, 12.0, 10.6, 9.0),
        (11.2, 9.8, 8.5, 7.6),
        (11.2, 10.0, 8.7, 7.8),
        (10.6, 9.4, 8.2, 7.3),
        (9.8, 8.5, 7.5, 6.7),
    ]
)

# Start, end and their radii, in mm on the average palm.
_PALM_PADS = (
    ((-19, 22, 3), (-29, 54, 4), 16.0, 13.0),  # hypothenar mound
    ((25, 89, 3), (4, 96, 1), 9.0, 9.0),  # the ridge under the fingers
    ((4, 96, 1), (-16, 91, 2), 8.0, 8.0),
    ((-16, 90, 2), (-31, 79, 5), 8.5, 8.5),
)
_CARPUS = np.array([(12, 12, -2), (3, 12, -5), (-5, 12, -5), (-13, 12, -2)])


class Capsule(NamedTuple):
    start: Floats
    end: Floats
    start_radius: float
    end_radius: float


class Part(NamedTuple):
    capsules: list[Capsule]
    softness: float  # mm over which its capsules melt together
    slack: float = 0.0  # mm over which its skin evens out bumps


def flesh_out(skeleton: Skeleton, performer: Performer) -> list[Part]:
    """The five digits from the thumb on, then palm and arm as one part."""
    girth = performer.hand_size * performer.thickness
    radii = DIGIT_RADII * girth
    digits = [
        Part([Capsule(*joints[bone : bone + 2], *radius[bone : bone + 2]) for bone in bones], softness=1.0)
        for joints, radius, bones in zip(skeleton.digits, radii, [(1, 2), *4 * [(0, 1, 2)]], strict=True)
    ]
    trunk = (
        _palm(skeleton, girth) + _thenar(skeleton, girth) + _sockets(skeleton, radii) + _arm(skeleton, girth)
    )
    return [*digits, Part(trunk, softness=3.5, slack=7.0)]


def _palm(skeleton: Skeleton, girth: float) -> list[Capsule]:
    axes = skeleton.palm_axes
    metacarpals = [
        Capsule(axes @ carpal, knuckle, 13 * girth, radius * girth)
        for carpal, knuckle, radius in zip(_CARPUS, skeleton.digits[1:, 0], DIGIT_RADII[1:, 0], strict=True)
    ]
    pads = [Capsule(axes @ start, axes @ end, a * girth, b * girth) for start, end, a, b in _PALM_PADS]
    return metacarpals + pads


def _thenar(skeleton: Skeleton, girth: float) -> list[Capsule]:
    """The thumb's metacarpal, its mound, and the web that ties it to the index finger."""
    axes = skeleton.palm_axes
    root, knuckle = skeleton.digits[0, :2]
    return [
        Capsule(root, knuckle, DIGIT_RADII[0, 0] * girth, DIGIT_RADII[0, 1] * girth),
        Capsule(axes @ (11, 24, 9), 0.6 * knuckle + 0.4 * (axes @ (10, 40, 12)), 16 * girth, 13 * girth),
        Capsule(axes @ (18, 52, 0), 0.5 * (knuckle + axes @ (22, 45, 0)), 11 * girth, 11 * girth),
        Capsule(axes @ (25, 70, 1), knuckle, 8 * girth, 8 * girth),
    ]


def _sockets(skeleton: Skeleton, radii: Floats) -> list[Capsule]:
    """Stubs that narrow inside each digit, so that it grows out of the palm without a seam."""
    return [
        Capsule(joints[bone], joints[bone : bone + 2].mean(axis=0), 0.9 * radius[bone], 0.8 * radius[bone])
        for joints, radius, bone in zip(skeleton.digits, radii, (1, 0, 0, 0, 0), strict=True)
    ]


def _arm(skeleton: Skeleton, girth: float) -> list[Capsule]:
    elbow = skeleton.elbow
    # Two capsules side by side make the wrist wider than it is deep.
    across, back = 8 * skeleton.palm_axes[:, X], -3 * skeleton.palm_axes[:, Z]
    wrist = [
        Capsule(back + side, 0.6 * elbow + side / 2, 18 * girth, 30 * girth) for side in (across, -across)
    ]
    # The forearm may point away from the camera, so it is the upper arm that has to leave the frame.
    shoulder = elbow + 400 * direction(5, 0)
    return [
        *wrist,
        Capsule(0.1 * elbow, elbow, 17 * girth, 39 * girth),
        Capsule(elbow, shoulder, 37 * girth, 44 * girth),
    ]
