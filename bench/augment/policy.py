"""What an augmentation policy is."""

from abc import abstractmethod
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from bench.augment.view import Matrix, View
from bench.settings import Settings


class Policy(Protocol):
    """The `_target_` of an augmentation config."""

    def __call__(self, images: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
        """A fresh view of each of (B, H, W, 3) RGB images, drawn from `rng` alone."""


class Augmentation(Settings):
    """A policy that takes clips and masks too."""

    @abstractmethod
    def apply(self, view: View, rng: np.random.Generator) -> View:
        """Change one sample, without writing into its arrays.

        What is drawn from `rng` must not depend on the pixels, or one sample would sway the next.
        """

    def draw_matrix(self, width: int, height: int, rng: np.random.Generator) -> Matrix:
        """The policy's geometry alone, for what is not a photo."""
        return np.eye(3)

    def __call__(self, images: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
        """A fresh view of each of (B, H, W, 3) images or (B, T, H, W, 3) clips."""
        no_masks = np.empty((len(images), 0, *images.shape[-3:-1]), np.bool_)
        return self.with_masks(images, no_masks, rng)[0]

    def with_masks(
        self, images: NDArray[np.uint8], masks: NDArray[np.bool_], rng: np.random.Generator
    ) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """Views, and masks that moved with them: (B, H, W), or (B, T, H, W) for one a frame."""
        clips = images if images.ndim == 5 else images[:, None]
        stacks = masks if masks.ndim == 4 else masks[:, None]
        count, length, height, width, _ = clips.shape
        if stacks.shape not in [(count, each, height, width) for each in (0, 1, length)]:
            raise ValueError(f"Masks of shape {masks.shape} do not fit images of shape {images.shape}.")
        views, moved = np.empty(clips.shape, clips.dtype), np.empty(stacks.shape, np.bool_)
        for index in range(count):
            view = self.apply(View(list(clips[index]), list(stacks[index].astype(bool, copy=False))), rng)
            for time, frame in enumerate(view.frames):
                views[index, time] = frame
            for time, mask in enumerate(view.masks):
                moved[index, time] = mask
        return views.reshape(images.shape), moved.reshape(masks.shape)


class Unchanged(Augmentation):
    def apply(self, view: View, rng: np.random.Generator) -> View:
        return view
