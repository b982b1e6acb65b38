"""Features, then a classifier: the LSO-DCNN paper's method and all of its baselines."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.data.cache import evenly_spaced, in_order
from bench.errors import DivergedError
from bench.methods.base import SHEET_PICTURES, Examples, FitReport, Inputs, Method
from bench.methods.classifiers import Classifier, Fitted, Labelled
from bench.methods.extractors import Extractor
from bench.methods.settings import Device, FeatureSettings, Setup

SAMPLES_AT_ONCE = 8192


class FeatureMethod(Method):
    fitted: Fitted

    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        super().__init__(setup, device)
        settings = FeatureSettings(**arguments)
        self.extractor: Extractor = settings.features.build(setup, device)
        self.classifier: Classifier = settings.classifier.build()

    def fit(self, train: Examples, val: Examples) -> FitReport:
        report = self.extractor.fit(train, val)
        learnt, checked = self._labelled(train), self._labelled(val)
        self.fitted = self.classifier.fit(learnt, checked, len(self.setup.classes), self.setup.seed)
        samples, features = learnt.features.shape
        details = report.details | {"classifier_samples": samples, "features": features}
        exhibits = report.exhibits
        if "trained_on" not in exhibits:
            exhibits = exhibits | self._some_pictures(train)
        return replace(report, details=details, exhibits=exhibits)

    def predict(self, inputs: Inputs) -> Iterable[NDArray[np.float32]]:
        for block in in_order(len(inputs), SAMPLES_AT_ONCE):
            yield from self.fitted.probabilities(self.extractor.of(inputs.select(block)))

    def save(self, folder: Path) -> None:
        self.extractor.save(folder)
        self.fitted.save(folder)

    def load(self, folder: Path) -> None:
        self.extractor.load(folder)
        self.fitted = self.classifier.load(folder, len(self.setup.classes))

    def _some_pictures(self, train: Examples) -> dict[str, NDArray[Any]]:
        shown = evenly_spaced(len(train.labels), SHEET_PICTURES)
        inputs = train.inputs.select(shown).preprocessed(self.setup.preprocess)
        pictures = inputs.arrays(self.setup.required_sizes().image_size)
        return {"trained_on": np.stack(list(pictures)), "trained_on_labels": train.labels[shown]}

    def _labelled(self, examples: Examples) -> Labelled:
        """No more samples than the budget's `images_seen`, spread over the classes."""
        count = len(examples.labels)
        kept = min(count, self.setup.required_sizes().images_seen or count)
        spread = np.arange(kept) * count // kept
        chosen = np.sort(np.argsort(examples.labels, kind="stable")[spread])
        features = self.extractor.of(examples.inputs.select(chosen))
        if not np.isfinite(features).all():
            raise DivergedError("Some features are not finite numbers.")
        return Labelled(features, examples.labels[chosen])
