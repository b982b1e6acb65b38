"""What users stored with a release must open in every later one. Never regenerate the folders in stored/."""

from pathlib import Path

import numpy as np
import pytest

from bench.experiment.record import finished_record
from bench.methods.base import Inputs
from bench.methods.stored import load_method

FORMAT_1 = Path(__file__).parent / "stored" / "format-1"


class Ramp:
    digest = "ramp"

    def __len__(self):
        return 1

    def read(self, index, size):
        return (np.arange(size * size * 3) % 251).astype(np.uint8).reshape(size, size, 3)


def test_a_format_1_record_opens_and_is_reported(bench):
    record = finished_record(FORMAT_1)
    assert (record.format, record.model, record.split.samples["test"]) == (1, "gamnet", 10)
    assert bench("report", FORMAT_1, "--out", "site").status == 0
    assert f"| {record.metrics['test']['accuracy']:.1%} |" in Path("site/README.md").read_text()


def test_a_format_1_model_gives_the_scores_that_it_gave_when_stored():
    [scores] = load_method(FORMAT_1 / "models/0", device="cpu").predict(Inputs(Ramp(), np.array([0])))
    assert scores[:4] == pytest.approx([0.097027, 0.106205, 0.099221, 0.084468], abs=1e-5)


@pytest.mark.parametrize(
    ("model", "answer", "score"),
    [
        ("knn", 8, 0.16047),
        ("logistic_regression", 8, 0.12875),
        ("random_forest", 5, 0.33333),
        ("lso_dcnn", 0, 0.16057),
    ],
)
def test_a_stored_classifier_gives_the_answer_that_it_gave(model, answer, score):
    method = load_method(FORMAT_1.with_name("format-1-models") / model, device="cpu")
    [scores] = method.predict(Inputs(Ramp(), np.array([0])))
    assert (scores.argmax(), scores.max()) == (answer, pytest.approx(score, abs=1e-4))
