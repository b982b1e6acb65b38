"""Blending, compositing and synthesis: GAMNet's equations 12 to 14."""

from collections.abc import Callable
from typing import Annotated

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.augment.chance import OneOf, Option, Range, Share
from bench.augment.scenery import lettering, scene
from bench.augment.view import Matte, Pixels, View
from bench.vision.hands import hand_matte


def blend(first: Pixels, second: Pixels, alpha: float) -> Pixels:
    """Equation 12."""
    return cv2.addWeighted(first, alpha, second, 1 - alpha, 0)


def over(front: Pixels, matte: Matte, back: Pixels) -> Pixels:
    """A blend with a weight for each pixel."""
    return cv2.blendLinear(front, back, matte, 1 - matte)


def composite(foreground: Pixels, background: Pixels, alpha: float, mask: NDArray[np.bool_]) -> Pixels:
    """Equation 13 where `mask` is 1, and the background where it is 0."""
    return over(foreground, np.float32(alpha) * mask, background)


def synthesise(
    hand: Pixels, hand_alpha: Matte, text: Pixels, text_alpha: Matte, background: Pixels
) -> Pixels:
    """Equation 14, with the text behind the hand, so that the three mattes add up to 1.

    A_obj = hand_alpha,  A_tex = (1 − hand_alpha) text_alpha,  A_bg = (1 − hand_alpha) (1 − text_alpha)
    """
    return over(hand, hand_alpha, over(text, text_alpha, background))


def around_the_hand(view: View, paint: Callable[[Pixels, Matte], Pixels]) -> View:
    """Repaint each frame, given its hand's matte: the true mask, if there is one."""
    if view.masks:
        mattes = [mask.astype(np.float32) for mask in view.masks] * (len(view.frames) // len(view.masks))
    else:
        mattes = [hand_matte(frame) for frame in view.frames]
    # A frame with no matte would become bare scenery under a gesture's label. Its whole clip then stays,
    # so that the background does not flicker.
    if not all(matte.any() for matte in mattes):
        return view
    return View([paint(*pair) for pair in zip(view.frames, mattes, strict=True)], view.masks)


class Blend(Option):
    alpha: Range[Share]
    """The photo's weight. The low end keeps the hand visible."""

    def apply(self, view: View, rng: np.random.Generator) -> View:
        return view.repainted(blend, scene(view.size, rng), rng.uniform(*self.alpha))


class Composite(Option):
    alpha: Range[Share]
    """The hand's opacity."""

    def apply(self, view: View, rng: np.random.Generator) -> View:
        background, alpha = scene(view.size, rng), rng.uniform(*self.alpha)
        return around_the_hand(view, lambda frame, matte: composite(frame, background, alpha, matte > 0.5))


class Synthesis(Option):
    text_lines: int = Field(ge=0, le=100)
    text_height: Range[Annotated[float, Field(gt=0, le=1)]]
    """A fraction of the side."""

    def apply(self, view: View, rng: np.random.Generator) -> View:
        background, height = scene(view.size, rng), rng.uniform(*self.text_height) * view.side
        ink, coverage = lettering(view.size, self.text_lines, height, rng)
        return around_the_hand(view, lambda frame, matte: synthesise(frame, matte, ink, coverage, background))


class Background(OneOf):
    blend: Blend
    composite: Composite
    synthesis: Synthesis
