"""The published rows, the paper protocol, robustness, and the figures of a run."""

import csv
from pathlib import Path

import numpy as np
import pytest
from conftest import TINY, run_folders
from PIL import Image

from bench.data.inputs import Inputs, Views
from bench.data.rendered import Rendered
from bench.evaluation.predictions import Prediction, read_predictions
from bench.experiment.compose import Composer
from bench.experiment.record import read_record
from bench.figures.insides import redundant_filters
from bench.figures.outcomes import confusion_counts
from bench.methods.stored import load_method
from bench.report.claims import all_claims

ROWS = [(task, claim) for task, claims in all_claims().items() for claim in claims.rows]


def table(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


@pytest.mark.parametrize(("task", "claim"), ROWS, ids=[claim.experiment for _, claim in ROWS])
def test_each_published_row_has_its_experiment(task, claim):
    for budget in ("smoke", "quick", "paper"):
        config = Composer().config([f"experiment={claim.experiment}", f"budget={budget}"])
        assert (config.task.name, config.model.name, config.protocol.name) == (task, claim.models[0], "paper")
        assert (config.misfit, config.budget) == (None, budget)


def test_each_experiment_is_a_published_row():
    assert sorted(Composer().options("experiment")) == sorted(claim.experiment for _, claim in ROWS)


@pytest.mark.parametrize(
    "experiment", ["gamnet-vgg16", "gamnet-efficientnet", "dance-resnet50", "dance-densenet121"]
)
def test_a_row_trains(bench, experiment):
    small = ["task=mudra", "protocol.augment_to=100", "model.budgets.smoke.images_seen=32", "precision=fp32"]
    outcome = bench(f"experiment={experiment}", *TINY, *small, "model.network.pretrained=false")
    assert outcome.status == 0, outcome.err


def test_dance_form_has_no_stand_in_and_takes_no_hands(bench):
    assert "github.com/Mrutyunjay01" in bench("task=dance_form").err
    assert "These do: csv, folder, hackerearth-dance" in bench("task=dance_form", "data=rendered").err


def test_the_paper_protocol_splits_copies_and_augments_no_further(bench):
    assert bench(*TINY, "protocol=paper", "protocol.augment_to=600", "augmentation=dmaug").status == 0
    [folder] = run_folders()
    record, split = read_record(folder), table(folder / "split.csv")
    assert record.split.samples == {"train": 480, "val": 120, "test": 20}
    assert len({(row["id"], row["view"]) for row in split}) == 620
    assert {row.view for row in read_predictions(folder)} == {0}
    assert (record.augmentation, load_method(folder / "models/0").setup.augmentation.name) == (
        "dmaug",
        "none",
    )


def test_a_copy_is_the_same_picture_wherever_it_is_asked_for():
    source, dmaug = (
        Rendered(performers=3, takes=1, seed=0).load("image").inputs,
        Composer().config(["augmentation=dmaug"]).augmentation,
    )
    plain, *copies = Inputs(source, np.array([4, 4, 4]), Views(np.array([0, 1, 2]), dmaug)).arrays(32)
    again = Inputs(source, np.array([9, 4])).copies(dmaug, 2).arrays(32)
    np.testing.assert_array_equal(plain, source.read(4, 32))
    np.testing.assert_array_equal([again[1], again[3]], copies)
    assert len({picture.tobytes() for picture in (plain, *copies)}) == 3


def test_k_fold_tests_every_sample_once(bench):
    assert "over 4 folds" in bench(*TINY, "split.folds=4").out
    [folder] = run_folders()
    rows = read_predictions(folder)
    assert len(rows) == len({row.id for row in rows}) == 80
    assert {row.fold for row in rows} == {fit.fold for fit in read_record(folder).fits} == {0, 1, 2, 3}


@pytest.mark.figures
def test_robustness_and_figures(bench):
    outcome = bench(*TINY, "robustness=true")
    [folder] = run_folders()
    record, trials = read_record(folder), table(folder / "robustness.csv")
    assert list(record.robustness) == [
        "none",
        "light",
        "blur",
        "noise",
        "background",
        "position",
        "rotation",
        "scale",
    ]
    assert len(trials) == 20 * (1 + 7 * 3)
    worst = [
        row["label"] == row["prediction"] for row in trials if (row["change"], row["level"]) == ("scale", "3")
    ]
    assert record.robustness["scale"][2] == np.mean(worst)
    assert "Background" in outcome.out
    bench("report")
    assert "### Robustness on rendered (synthetic)" in Path("outputs/report/README.md").read_text()

    drawn = {path.stem: np.asarray(Image.open(path)) for path in (folder / "figures").iterdir()}
    assert set(drawn) == {
        "confusion",
        "contact-sheet",
        "curves",
        "features",
        "filters",
        "mistakes",
        "robustness",
        "weights",
    }
    assert all(pixels.std() > 10 for pixels in drawn.values())
    exhibits, network = np.load(folder / "exhibits.npz"), load_method(folder / "models/0").network
    assert exhibits["features"].shape == (10, 64)  # the Gam values
    kept = [row["epoch"] for row in record.fits[0].history].index(record.fits[0].details["chosen_epoch"])
    squares = sum(weight.detach().square().sum() for weight in network.parameters() if weight.ndim > 1)
    assert record.fits[0].history[kept]["weight_norm"] == pytest.approx(float(squares) ** 0.5, rel=1e-4)


def test_the_contact_sheet_shows_the_first_batch_that_was_trained_on(bench, monkeypatch):
    from bench.training.loop import Training

    seen, step = [], Training.training_step
    monkeypatch.setattr(
        Training, "training_step", lambda self, batch: seen.append(batch) or step(self, batch)
    )
    bench(*TINY, "augmentation=dmaug")
    exhibits = np.load(run_folders()[0] / "exhibits.npz")
    np.testing.assert_array_equal(exhibits["trained_on"], seen[0][0])
    np.testing.assert_array_equal(exhibits["trained_on_labels"], seen[0][1])


def test_confusion_rows_are_the_true_classes():
    rows = [Prediction("", label, predicted, "") for label, predicted in ("aa", "ab", "ab", "bb")]
    assert confusion_counts(rows, "ab").tolist() == [[1, 2], [0, 1]]


def test_a_scaled_filter_is_redundant_and_an_opposite_one_is_not():
    one, other = np.random.default_rng(0).normal(size=(2, 3, 3, 3))
    assert redundant_filters(np.stack([one, other, 2 * one, -other, 3 * one])) == 2
