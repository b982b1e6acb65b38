"""Classifiers of feature vectors. Each imports its library only when it is fitted or loaded."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol
from zipfile import ZIP_DEFLATED, BadZipFile

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.errors import UserError
from bench.settings import Settings

SKOPS_FILE = "classifier.skops"
XGBOOST_FILE = "classifier.json"
TRUSTED_TYPES = ["sklearn.tree._tree.Tree"]
"""Beyond those that skops trusts by itself."""

Features = NDArray[np.float32]


@dataclass(frozen=True)
class Labelled:
    features: Features
    """(samples, F)"""
    labels: NDArray[np.int64]


class Fitted(Protocol):
    def probabilities(self, features: Features) -> NDArray[np.float32]:
        """(samples, F) → (samples, classes)."""

    def save(self, folder: Path) -> None: ...


class Classifier(Settings):
    """The `_target_` of a model's `classifier`."""

    @abstractmethod
    def fit(self, train: Labelled, val: Labelled, classes: int, seed: int) -> Fitted: ...

    @abstractmethod
    def load(self, folder: Path, classes: int) -> Fitted: ...


@dataclass(frozen=True)
class FittedEstimator:
    estimator: Any
    classes: int

    def probabilities(self, features: Features) -> NDArray[np.float32]:
        scores = np.zeros((len(features), self.classes), np.float32)
        scores[:, self.estimator.classes_] = self.estimator.predict_proba(features)
        return scores

    def save(self, folder: Path) -> None:
        import skops.io

        skops.io.dump(self.estimator, folder / SKOPS_FILE, compression=ZIP_DEFLATED, compresslevel=1)


class Estimator(Classifier):
    """One of scikit-learn's."""

    @abstractmethod
    def estimator(self, seed: int, samples: int) -> Any: ...

    def fit(self, train: Labelled, val: Labelled, classes: int, seed: int) -> Fitted:
        return FittedEstimator(
            self.estimator(seed, len(train.labels)).fit(train.features, train.labels), classes
        )

    def load(self, folder: Path, classes: int) -> Fitted:
        import skops.io

        try:
            return FittedEstimator(skops.io.load(folder / SKOPS_FILE, trusted=TRUSTED_TYPES), classes)
        except (OSError, BadZipFile, KeyError, TypeError) as error:
            raise UserError(f"Cannot read the classifier in {folder}: {error}") from error


class RandomForest(Estimator):
    trees: int = Field(ge=1, le=10_000)
    min_samples_leaf: int = Field(ge=1)

    def estimator(self, seed: int, samples: int) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(
            self.trees, min_samples_leaf=self.min_samples_leaf, n_jobs=-1, random_state=seed
        )


class LogisticRegression(Estimator):
    c: float = Field(ge=1e-9)
    """The inverse of the L2 penalty."""
    iterations: int = Field(ge=1)

    def estimator(self, seed: int, samples: int) -> Any:
        from sklearn import linear_model

        return linear_model.LogisticRegression(C=self.c, max_iter=self.iterations)


class Neighbours(Estimator):
    k: int = Field(ge=1)

    def estimator(self, seed: int, samples: int) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier(min(self.k, samples), weights="distance", algorithm="brute")


@dataclass(frozen=True)
class FittedBooster:
    booster: Any

    def probabilities(self, features: Features) -> NDArray[np.float32]:
        return np.asarray(self.booster.inplace_predict(features), np.float32)

    def save(self, folder: Path) -> None:
        (folder / XGBOOST_FILE).write_bytes(self.booster.save_raw("json"))


class XGBoost(Classifier):
    rounds: int = Field(ge=1, le=100_000)
    patience: int = Field(ge=1)
    """Stop after this many rounds in which the validation loss has not fallen."""
    learning_rate: float = Field(ge=1e-4, le=1)
    max_depth: int = Field(ge=1, le=32)
    colsample: float = Field(ge=0.001, le=1)
    """The share of the features that each tree sees."""
    bins: int = Field(ge=2, le=1024)

    def fit(self, train: Labelled, val: Labelled, classes: int, seed: int) -> Fitted:
        import xgboost

        settings = {
            "objective": "multi:softprob",
            "num_class": classes,
            "learning_rate": self.learning_rate,
            "max_depth": self.max_depth,
            "colsample_bytree": self.colsample,
            "max_bin": self.bins,
            "seed": seed,
        }
        learnt = xgboost.QuantileDMatrix(train.features, train.labels, max_bin=self.bins)
        checked = xgboost.DMatrix(val.features, val.labels)
        stop = xgboost.callback.EarlyStopping(rounds=self.patience, min_delta=1e-4, save_best=True)
        return FittedBooster(
            xgboost.train(
                settings, learnt, self.rounds, evals=[(checked, "val")], callbacks=[stop], verbose_eval=False
            )
        )

    def load(self, folder: Path, classes: int) -> Fitted:
        import xgboost

        try:
            return FittedBooster(xgboost.Booster(model_file=bytearray((folder / XGBOOST_FILE).read_bytes())))
        except (OSError, xgboost.core.XGBoostError) as error:
            raise UserError(f"Cannot read the classifier in {folder}: it is missing or damaged.") from error
