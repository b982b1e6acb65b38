"""An articulated right hand that performs ten Bharatanatyam mudras, rendered with NumPy and OpenCV."""

from .actions import ACTIONS, record
from .mudras import MUDRAS
from .performer import Performer
from .pose import Pose
from .rendering import Rendering, film, photograph, render
from .scene import Scene

__all__ = [
    "ACTIONS",
    "MUDRAS",
    "Performer",
    "Pose",
    "Rendering",
    "Scene",
    "film",
    "photograph",
    "record",
    "render",
]
