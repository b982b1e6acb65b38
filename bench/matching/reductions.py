"""Linear maps of frame features, learnt from training frames alone."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.settings import Settings

Features = NDArray[np.float32]


@dataclass(frozen=True)
class Projection:
    mean: Features
    """(F,)"""
    matrix: Features
    """(F, K); or (F,) factors, which leave the features apart."""

    def __call__(self, frames: Features) -> Features:
        """Equation 4 of the gesture-identity paper."""
        centred = frames - self.mean
        return np.asarray(
            centred @ self.matrix if self.matrix.ndim == 2 else centred * self.matrix, np.float32
        )


class Reduction(Settings):
    """The `_target_` of a model's `reduction`."""

    @abstractmethod
    def fit(self, frames: Features, labels: NDArray[np.int64], seed: int) -> Projection: ...


class Pca(Reduction):
    dimensions: int = Field(ge=1)
    """Or as many as the training frames span, if that is fewer."""

    def fit(self, frames: Features, labels: NDArray[np.int64], seed: int) -> Projection:
        from sklearn.decomposition import PCA

        kept = max(1, min(self.dimensions, len(frames) - 1, frames.shape[1]))
        fitted = PCA(kept, random_state=seed).fit(frames)
        return Projection(fitted.mean_, fitted.components_.T)


class Standardise(Reduction):
    def fit(self, frames: Features, labels: NDArray[np.int64], seed: int) -> Projection:
        deviations = frames.std(axis=0)
        factors = 1 / np.where(deviations > 1e-6, deviations, np.inf)  # a constant feature is dropped
        return Projection(frames.mean(axis=0), factors.astype(np.float32))


class Discriminant(Reduction):
    """Makes each person's own variation equal in all directions, so that what stays the same counts most."""

    shrinkage: float = Field(ge=1e-9, le=1)
    """Toward features that are independent."""
    emphasis: float = Field(ge=1, le=1000)
    """A further factor on the directions in which the enrolled people's means differ."""

    def fit(self, frames: Features, labels: NDArray[np.int64], seed: int) -> Projection:
        standard = Standardise().fit(frames, labels, seed)
        values, (people, person_of) = standard(frames).astype(float), np.unique(labels, return_inverse=True)
        means = np.stack([values[labels == person].mean(axis=0) for person in people])
        within = np.atleast_2d(np.cov(values - means[person_of], rowvar=False, ddof=0))
        variances, directions = np.linalg.eigh(within)
        matrix = directions / np.sqrt((1 - self.shrinkage) * variances.clip(min=0) + self.shrinkage)
        between = np.linalg.svd((means - means.mean(axis=0)) @ matrix, False)[2][: len(people) - 1]
        matrix += (self.emphasis - 1) * matrix @ between.T @ between
        return Projection(standard.mean, (standard.matrix[:, None] * matrix).astype(np.float32))
