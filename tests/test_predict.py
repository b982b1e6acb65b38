"""Using a fitted model: `predict`, calibration, other data, outside predictions and `export`."""

import csv
import json
import shutil
from pathlib import Path

import av
import numpy as np
import onnxruntime
import pytest
from conftest import bench_process, run_folders, write
from pictures import hands, pattern, save
from PIL import Image
from scipy.special import softmax
from test_clips import swipes
from test_people import SMALL, table
from videos import film, scene

from bench.data.hand import photograph
from bench.data.hand.actions import record as perform
from bench.errors import UserError
from bench.evaluation.calibration import calibrate
from bench.evaluation.predictions import Prediction, read_predictions
from bench.experiment.record import read_record
from bench.predict import load
from bench.predict.timelines import timeline

OWN = ["data=folder", "data.path=set", "budget=smoke", "device=cpu", "precision=fp32"]
SCRATCH = "model.network.pretrained=false"
STORED = Path(__file__).parent / "stored"


def fitted(bench, *overrides):
    """The run's folder, moved away from where it was made."""
    outcome = bench(*OWN, *overrides)
    assert outcome.status == 0, outcome.err
    folder = Path(shutil.move(run_folders()[-1], "moved (1)"))
    shutil.rmtree("outputs")
    return folder


def predicted(bench, folder, *arguments):
    outcome = bench("predict", folder, *arguments, "--csv", "answers.csv")
    assert outcome.status == 0, outcome.err
    return list(csv.DictReader(Path("answers.csv").read_text(encoding="utf-8").splitlines()))


def assert_as_recorded(bench, folder, fold=0):
    rows = {row["id"]: row for row in predicted(bench, folder, "set", "--fold", fold)}
    record = read_record(folder)
    for row in (row for row in read_predictions(folder) if row.fold == fold):
        assert rows[row.id]["prediction"] == row.prediction
        fit = next(fit for fit in record.fits if fit.fold == fold and fit.subset in ("", row.subset))
        if fit.calibration and rows[row.id]["confidence"]:
            scores = np.array([row.scores[f"score:{name}"] for name in record.data.classes])
            expected = fit.calibration.probabilities(scores[~np.isnan(scores)]).max()
            assert float(rows[row.id]["confidence"]) == pytest.approx(expected, abs=2e-3)


def masked_hands():
    for number in range(10):
        shot = photograph("Suchi", number, 0, 0, 80)
        save(f"set/images/{number}.jpg", shot.image[:64])
        save(f"set/masks/{number}.png", shot.mask[:64])


@pytest.mark.parametrize(
    "model", ["model=gamnet preprocess=localise", "model=knn split.folds=2", "model=lso_dcnn search=none"]
)
def test_pictures(bench, model):
    hands("set")
    assert_as_recorded(bench, fitted(bench, *model.split()))


def test_masks_are_written_at_the_photos_size_and_can_be_scored_as_external(bench):
    masked_hands()
    folder = fitted(bench, "task=hand_segmentation", "model=otsu")
    predicted(bench, folder, *Path("set/images").iterdir())
    outside = ["task=hand_segmentation", "model=external", "model.predictions=answers.csv"]
    assert bench(*OWN, *outside).status == 0
    assert read_predictions(run_folders()[0]) == read_predictions(folder)
    assert load(folder).predict("set/images/0.jpg").mask.shape == (64, 80)
    rows = predicted(bench, folder, film("moving.mp4"), "--annotate", "--out", "drawn")
    assert ([row["prediction"] for row in rows], Path("drawn/moving.annotated.mp4").is_file()) == (
        ["hand"],
        True,
    )


def test_clips_whole_and_in_windows(bench):
    swipes("set")
    segmenter = bench(
        "task=hand_segmentation", "data=rendered", "data.performers=3", "model=otsu", "output_dir=masks"
    )
    assert segmenter.status == 0
    line = [
        "task=mudra_video",
        f"segmenter.run={run_folders('masks')[0]}",
        "model.budgets.smoke.images_seen=600",
    ]
    folder = fitted(bench, *line)
    shutil.rmtree("masks")
    assert_as_recorded(bench, folder)
    there = [scene(x) for x in range(30, 130, 10)]
    rows = predicted(bench, folder, film("both.mp4", there + there[::-1]), "--window", "1")
    assert [(row["prediction"], row["start"], row["end"]) for row in rows] == [
        *[("right", "0.00", "1.00"), ("left", "1.00", "2.00")]
    ]
    assert "ONNX cannot" in bench("export", folder, "--out", "x.onnx").err
    assert not Path("x.onnx").exists()


@pytest.mark.parametrize(
    "model", [["model=dtw_fc1", "protocol=paper", *SMALL], ["model=hand_profile", "protocol=unseen_person"]]
)
def test_people(bench, model):
    for person in range(3):
        for action in ("wave", "tap"):
            for take in range(4):
                write(f"set/{person}/{action}/{take}.csv", table(perform(action, person, take, 0)[:30]))
    folder = fitted(bench, "task=identity", *model)
    assert_as_recorded(bench, folder)
    refused = bench("predict", folder, shutil.copy("set/0/tap/0.csv", "loose.csv"))
    assert (refused.status, "--action" in refused.err or "--fold" in refused.err) == (1, True)


def test_a_timeline_an_annotated_video_and_bad_files(bench):
    looks = {"one": pattern(0), "=two": pattern(1)}
    for number in range(20):
        label = list(looks)[number % 2]
        save(f"set/{label}/{number}.png", looks[label] // 2 + pattern(number + 9) // 3)
    folder = fitted(bench, "model=logistic_regression")
    frames = [looks["one"]] * 20 + [looks["=two"]] * 20
    frames[10] = looks["=two"]
    film("new/lesson.mp4", frames)
    write("new/broken.jpg", "no")
    save("new/good.jpg", looks["one"])
    outcome = bench("predict", folder, "new", "--csv", "answers.csv", "--annotate", "--out", "drawn")
    assert (outcome.status, "broken.jpg" in outcome.err, "Traceback" in outcome.err) == (1, True, False)
    rows = [row[:2] + row[3:] for row in csv.reader(Path("answers.csv").read_text().splitlines())]
    assert rows[1:] == [
        ["good.jpg", "one", "", ""],
        ["lesson.mp4", "one", "0.00", "2.00"],
        ["lesson.mp4", "'=two", "2.00", "4.00"],
    ]
    with av.open("drawn/lesson.annotated.mp4") as video:
        assert [frame.time for frame in video.decode()] == pytest.approx(np.arange(40) / 10)

    model = load(folder)
    assert [stretch.prediction for stretch in timeline(model, "new/lesson.mp4")] == ["one", "=two"]
    assert model.predict(looks["=two"]) == model.predict(Image.fromarray(looks["=two"]))
    with pytest.raises(UserError, match="uint8 RGB"):
        model.predict(looks["one"] / 255)
    write("labels.csv", "path,label\n")
    assert bench("predict", folder, "new/good.jpg", "--csv", "labels.csv").status == 1
    assert Path("labels.csv").read_text() == "path,label\n"


def test_a_released_run_predicts_without_lightning_and_says_that_it_is_not_calibrated():
    hands("set", "a")
    outcome = bench_process("predict", STORED / "format-1", "set", python_options=["-X", "importtime"])
    assert (outcome.status, len(outcome.out.splitlines()), "not calibrated" in outcome.err) == (0, 4, True)
    assert not any(name in outcome.err for name in ("lightning", "torchmetrics", "scipy"))


@pytest.mark.parametrize(
    "distort", [lambda logits: softmax(3 * logits, axis=1), lambda logits: 500 * logits - 9e3]
)
def test_calibration_recovers_the_true_probabilities(distort):
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(4000, 3))
    truth, scores = softmax(logits, axis=1), distort(logits)
    rows = [
        Prediction(
            "", str(rng.choice(3, p=chances)), "", "", scores={f"score:{at}": own[at] for at in range(3)}
        )
        for chances, own in zip(truth, scores, strict=True)
    ]
    assert np.abs(calibrate(rows).probabilities(scores) - truth).mean() < 0.015


def test_a_few_right_answers_give_no_certainty():
    rows = [Prediction("", "a", "a", "", scores={"score:a": 0.7, "score:b": 0.3})] * 8
    assert calibrate(rows).probabilities(np.array([0.7, 0.3]))[0] == pytest.approx(0.9, abs=0.01)


def test_a_model_on_other_data_may_answer_with_any_of_its_classes(bench):
    hands("set", classes=("Alapadma", "Suchi", "Shikara"))
    folder = fitted(bench, "model=knn")
    hands("other", "xyz")
    Path("other/Suchi").rename("other/SUCHI")
    line = ["model=fitted", f"model.run={folder}", "data=folder"]
    assert bench(*line, "data.path=other").status == 0
    expected = {row["id"]: row["prediction"].lower() for row in predicted(bench, folder, "other")}
    assert {row.id: row.prediction.lower() for row in read_predictions(run_folders()[0])} == expected
    assert "shikara" in expected.values()
    assert bench("report").status == 0
    assert "this very data" in bench(*line, "data.path=set").err
    hands("other", "x", ["Kapitta"])
    assert "does not know the classes Kapitta" in bench(*line, "data.path=other").err


def test_outside_predictions_are_checked_and_an_edit_gives_a_new_run(bench):
    hands("set")
    folder = fitted(bench, "model=logistic_regression")
    line, text = (
        [*OWN, "model=external", "model.predictions=mine.csv"],
        (folder / "predictions.csv").read_text(),
    )
    write("mine.csv", text)
    assert bench(*line, f"model.split={folder}/split.csv").status == 0
    assert read_record(run_folders()[0]).metrics["test"] == pytest.approx(read_record(folder).metrics["test"])
    rows = [f"C:\\set\\{row.id};{row.label.upper()}" for row in read_predictions(folder)]
    write("mine.csv", "\n".join(["ID;Prediction", *rows]))
    assert "100.0%" in bench(*line, f"model.split={folder}/split.csv").out
    assert "another split" in bench(*line, f"model.split={folder}/split.csv", "split.seed=1").err
    for spoilt, message in {"": "no prediction for 1 of", f"{rows[0]}x": "is not a class"}.items():
        write("mine.csv", "\n".join(["ID;Prediction", spoilt, *rows[1:]]))
        assert message in bench(*line).err
    assert len(run_folders()) == 2


@pytest.mark.parametrize(
    "model",
    [
        "model=lso_dcnn search=none",
        "model=random_forest search=none model.classifier.trees=5 model.classifier.min_samples_leaf=3",
        "model=logistic_regression search=none split.folds=2",
        "model=knn search=none",
        f"task=hand_segmentation model=smp model.network.encoder=test_resnet model.name=tiny {SCRATCH}",
    ],
)
def test_onnx_takes_pictures_of_any_size(bench, model):
    masked_hands() if "segmentation" in model else hands("set")
    folder = fitted(bench, *model.split())
    outcome = bench("export", folder, "--out", "model.onnx")
    assert outcome.status == 0, outcome.err
    session, original = onnxruntime.InferenceSession("model.onnx"), load(folder)
    assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == list(original.classes)
    assert str(Path(__file__).parents[1]).encode() not in Path("model.onnx").read_bytes()
    differences = []
    for number, size in enumerate([(20, 90), (200, 150), (64, 64), (97, 131), (40, 24)]):
        pixels = np.asarray(Image.fromarray(photograph("Suchi", number, 0, 1, 64).image).resize(size))
        [[answer]], expected = session.run(None, {"images": pixels[None]}), original.predict(pixels)
        if expected.mask is None:
            differences.append(np.abs(answer - list(expected.probabilities.values())).max())
        else:
            differences.append(((answer > 0.5) != expected.mask).mean())
    assert np.median(differences) < 0.01


def test_an_export_that_differs_is_not_written(bench, monkeypatch):
    hands("set")
    folder = fitted(bench, "model=logistic_regression")
    monkeypatch.setattr("bench.export.graphs._calibrated", lambda scores, _: scores.flip(1))
    outcome = bench("export", folder, "--out", "model.onnx")
    assert (outcome.status, "differ" in outcome.err, Path("model.onnx").exists()) == (1, True, False)
