"""An articulated right hand that performs ten Bharatanatyam mudras, rendered with NumPy and OpenCV."""

from .mudras import MUDRAS
from .performer import Performer
from .pose import Pose
from .rendering import Rendering, photograph, render
from .scene import Scene

__all__ = ["MUDRAS", "Performer", "Pose", "Rendering", "Scene", "photograph", "render"]
