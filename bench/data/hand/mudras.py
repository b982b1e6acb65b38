"""Ten single-hand Bharatanatyam mudras, each held as it is usually shown to a camera."""

from collections.abc import Mapping
from types import MappingProxyType

from .pose import Digit, Orientation, Pose

_FIST_INDEX = Digit(80, 102, 55, spread=-3, twist=-3)
_FIST_MIDDLE = Digit(80, 104, 55)
_FIST_RING = Digit(82, 104, 55, spread=2, twist=5)
_FIST_LITTLE = Digit(84, 100, 55, spread=4, twist=12)
_RAISED_LITTLE = Digit(-2, 2, 0, spread=-12)

MUDRAS: Mapping[str, Pose] = MappingProxyType(
    {
        # Full-blown lotus: the fingers fan out, each turned further in than the last.
        "Alapadma": Pose(
            thumb=Digit(8, -8, -14, spread=56, twist=-65),
            index=Digit(-4, 3, 2, spread=16),
            middle=Digit(14, 5, 2, spread=-7),
            ring=Digit(40, 8, 4, spread=-25),
            little=Digit(78, 10, 5, spread=-32),
            orientation=Orientation(roll=92, pitch=-4, yaw=0, arm_bearing=-5, arm_elevation=-25),
        ),
        # Crescent moon: Suchi with the thumb set free.
        "Chandrakala": Pose(
            thumb=Digit(8, -4, -14, spread=52, twist=-65),
            index=Digit(2, 0, -3, spread=0),
            middle=_FIST_MIDDLE,
            ring=_FIST_RING,
            little=_FIST_LITTLE,
            orientation=Orientation(roll=92, pitch=5, yaw=0, arm_bearing=-8, arm_elevation=-25),
        ),
        # Three straight fingers lean forward, and the thumb lies under them at the foot of the ring finger.
        "Chathura": Pose(
            thumb=Digit(19, 74, 45, spread=23, twist=-89),
            index=Digit(76, 12, 4, spread=-7),
            middle=Digit(76, 12, 4, spread=-1),
            ring=Digit(76, 12, 4, spread=4),
            little=_RAISED_LITTLE,
            orientation=Orientation(roll=2, pitch=6, yaw=0, arm_bearing=-10, arm_elevation=-50),
        ),
        # Swan's wing: as Chathura, but with the thumb beside the index finger.
        "Hamsapaksha": Pose(
            thumb=Digit(8, 45, 36, spread=46, twist=-68),
            index=Digit(76, 12, 4, spread=-7),
            middle=Digit(76, 12, 4, spread=-1),
            ring=Digit(76, 12, 4, spread=4),
            little=_RAISED_LITTLE,
            orientation=Orientation(roll=2, pitch=6, yaw=0, arm_bearing=-10, arm_elevation=-50),
        ),
        # Swan's beak: thumb and index finger meet at their tips, and the rest stand apart.
        "Hamsassya": Pose(
            thumb=Digit(50, 9, 4, spread=11, twist=-109),
            index=Digit(70, 38, 14, spread=0),
            middle=Digit(4, 2, 0, spread=4),
            ring=Digit(2, 2, 0, spread=-5),
            little=Digit(0, 2, 0, spread=-15),
            orientation=Orientation(roll=2, pitch=4, yaw=10, arm_bearing=-15, arm_elevation=-50),
        ),
        # Wood apple: the index finger curls over the tip of the upright thumb.
        "Kapitta": Pose(
            thumb=Digit(19, 16, 4, spread=18, twist=-85),
            index=Digit(16, 76, 56, spread=2),
            middle=_FIST_MIDDLE,
            ring=_FIST_RING,
            little=_FIST_LITTLE,
            orientation=Orientation(roll=2, pitch=6, yaw=-20, arm_bearing=-20, arm_elevation=-50),
        ),
        # Scissors: index and middle finger part front to back, and the thumb holds the other two down.
        "Kartharimukha": Pose(
            thumb=Digit(38, 33, 18, spread=5, twist=-83),
            index=Digit(-8, 0, 0, spread=-1),
            middle=Digit(32, 3, 0, spread=1),
            ring=Digit(72, 92, 35, spread=2, twist=5),
            little=Digit(76, 92, 40, spread=5, twist=12),
            orientation=Orientation(roll=6, pitch=0, yaw=-10, arm_bearing=-20, arm_elevation=-50),
        ),
        # Peak: a fist with the thumb straight up.
        "Shikara": Pose(
            thumb=Digit(14, -22, -16, spread=52, twist=-65),
            index=_FIST_INDEX,
            middle=_FIST_MIDDLE,
            ring=_FIST_RING,
            little=_FIST_LITTLE,
            orientation=Orientation(roll=88, pitch=62, yaw=0, arm_bearing=-12, arm_elevation=-52),
        ),
        # Needle: the index finger points, and the thumb lies across the others.
        "Suchi": Pose(
            thumb=Digit(38, 29, 37, spread=13, twist=-86),
            index=Digit(2, 0, -3, spread=0),
            middle=_FIST_MIDDLE,
            ring=_FIST_RING,
            little=_FIST_LITTLE,
            orientation=Orientation(roll=90, pitch=5, yaw=0, arm_bearing=-8, arm_elevation=-25),
        ),
        # Cockerel: Suchi held upright with the index finger hooked.
        "Tamrachuda": Pose(
            thumb=Digit(38, 29, 37, spread=13, twist=-86),
            index=Digit(-6, 46, 60, spread=0),
            middle=_FIST_MIDDLE,
            ring=_FIST_RING,
            little=_FIST_LITTLE,
            orientation=Orientation(roll=2, pitch=6, yaw=-12, arm_bearing=-20, arm_elevation=-50),
        ),
    }
)
