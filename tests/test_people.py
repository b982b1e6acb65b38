"""`task=identity`: recordings, the sensor's view, the protocols and the methods."""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import run_folders, write
from sklearn.decomposition import PCA
from videos import film, scene

from bench.data.dataset import Sample
from bench.data.folder import Folder
from bench.data.hand import record
from bench.data.inputs import Inputs
from bench.data.joints import NAMES, PALM, acting_hand, by_hand, centred, is_seen, resampled
from bench.data.joints.view import draw_frame
from bench.data.rendered import Rendered
from bench.errors import UserError
from bench.evaluation.predictions import UNKNOWN, read_predictions
from bench.experiment.compose import Composer
from bench.experiment.plan import Planner
from bench.experiment.record import read_record
from bench.matching.matchers import Centroid, Recordings
from bench.matching.reductions import Discriminant, Pca
from bench.methods.stored import load_method
from bench.networks.layer_outputs import LayerOutputs

PEOPLE = [
    "task=identity",
    "data=rendered",
    "data.repetitions=4",
    "budget=smoke",
    "device=cpu",
    "precision=fp32",
]
SMALL = ["model.features.name=test_resnet", "model.features.pretrained=false"]
RIGHT_HAND = [f"{joint}_{axis}" for joint in NAMES for axis in "xyz"]


def by_model():
    return {read_record(folder).model: folder for folder in run_folders()}


def test_resampling_follows_time_and_invents_no_hand():
    def recording(rate):
        seconds = 1000 + np.arange(rate + 1) / rate
        joints = np.ones((rate + 1, 32, 3)) * (seconds - 999)[:, None, None]
        joints[seconds < 1000.5, :16] = 0
        return resampled(seconds, joints)

    slow, fast = recording(56), recording(116)
    np.testing.assert_allclose(slow, fast, atol=1e-5)
    assert (len(slow), slow[slow > 0].min(), is_seen(slow).sum(axis=0).tolist()) == (51, 1, [26, 51])


def test_centring_removes_position_alone():
    joints = record("wave", 0, 0, 0)
    elsewhere = np.where(joints != 0, joints + np.float32([80, -30, 10]), 0)
    np.testing.assert_allclose(centred(elsewhere), centred(joints), atol=1e-3)
    assert acting_hand(centred(joints))[:, PALM].mean(axis=0) == pytest.approx([0, 200, 0], abs=1e-2)
    assert not by_hand(centred(joints))[:, 0].any()


def test_the_view_shows_a_hand_where_it_is():
    def middle(shift):
        joints = centred(record("clench", 0, 0, 0)[:1])[0]
        joints[16:] += shift
        return np.argwhere((draw_frame(joints, 112) != draw_frame(0 * joints, 112)).any(axis=2)).mean(axis=0)

    assert middle((0, 0, 0)) == pytest.approx([56, 56], abs=8)
    assert middle((100, 0, 0)) - middle((0, 0, 0)) == pytest.approx([0, 100 / 540 * 112], abs=2)
    assert middle((0, 100, 0))[0] < middle((0, 0, 0))[0] - 10


def table(joints, heading=str, separator=",", seconds=1, millimetres=1):
    rows = [[frame / 50 / seconds, *own[16:].ravel() / millimetres] for frame, own in enumerate(joints)]
    lines = [map(heading, ["time", *RIGHT_HAND]), *((f"{value:.7f}" for value in row) for row in rows)]
    return "".join(separator.join(line) + "\n" for line in lines)


def read(text, **units):
    write("tables/a/wave/1.csv", text)
    units_of_table = {"seconds": 1e-3, "millimetres": 1000} if units else {}
    write("tables/b/wave/1.csv", table(record("wave", 1, 0, 0)[:20], **units_of_table))
    return Folder(path="tables", least_groups=1, joints=units).load("joints").inputs.read(0, None)


def test_joint_tables_as_people_save_them():
    joints = record("wave", 0, 0, 0)[:20]
    spelt = table(
        joints, lambda name: f"Right {name.replace('_', ' ').upper()} (mm)" if "_" in name else "Time (s)"
    )
    for text in (
        table(joints),
        "\ufeffSession 1\n\n" + spelt,
        table(joints, separator=";").replace(".", ","),
    ):
        np.testing.assert_allclose(read(text), joints, atol=1e-3)
    other_units = table(joints, seconds=1e-3, millimetres=1000)
    np.testing.assert_allclose(read(other_units, time_unit="ms", length_unit="m"), joints, atol=1e-3)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda joints: table(joints, seconds=1e-3), "time_unit"),
        (lambda joints: table(joints, millimetres=1000), "length_unit"),
        (lambda joints: table(joints).replace("ringtip_y", "other"), "line 2: .* no 'right ringtip y'"),
        (lambda joints: table(joints).replace("0.0400000", "soon"), "line 4: 'soon' under time"),
        (lambda joints: table(0 * joints), "shows no hand"),
        (lambda joints: table(joints[:1]), "a row for each frame"),
    ],
)
def test_a_bad_joint_table_is_explained(spoil, message):
    with pytest.raises(UserError, match=message):
        read(spoil(record("wave", 0, 0, 0)[:20]))


def folds(*overrides, repetitions=12):
    config = Composer().config(["task=identity", *overrides])
    ids = [
        (person, action, take) for person in "abc" for action in "xy" for take in range(1, repetitions + 1)
    ]
    samples = [Sample(f"{p}/{a}/take {t}", p, f"{p}/{a}/{t}", subset=a) for p, a, t in ids]
    return [
        (fold, {part: [ids[index] for index in indices] for part, indices in fold.parts.items()})
        for fold in config.protocol.build().folds(samples, config.split)
    ]


@pytest.mark.parametrize(
    ("protocol", "fits"), [("strict", 1), ("paper", 2), ("unseen_action", 2), ("unseen_person", 3)]
)
def test_every_protocol_enrols_the_earlier_half_and_tests_the_later(protocol, fits):
    found = folds(f"protocol={protocol}")
    assert len(found) == fits
    for fold, parts in found:
        enrolled = parts["train"] + parts["val"]
        assert ({take for *_, take in enrolled}, {take for *_, take in parts["test"]}) == (
            set(range(1, 7)),
            set(range(7, 13)),
        )
        assert (bool(parts["val"]), len(set(enrolled))) == (protocol != "paper", len(enrolled))
        actions, tested = ({action for _, action, _ in own} for own in (enrolled, parts["test"]))
        assert actions.isdisjoint(tested) == (protocol == "unseen_action")
        assert {person for person, *_ in enrolled} == set("abc") - {fold.stranger}


def test_less_enrolment_is_nested_and_k_fold_tests_everything_once():
    (_, few), (_, more) = (folds(f"protocol.enrolled={count}")[0] for count in (2, 5))
    assert Counter(person for person, *_ in few["train"]) == dict.fromkeys("abc", 2)
    assert (set(few["train"]) < set(more["train"]), few["test"]) == (True, more["test"])
    assert set(Counter(one for _, parts in folds("split.folds=3") for one in parts["test"]).values()) == {1}
    with pytest.raises(UserError, match="nothing to test"):
        folds(repetitions=1)


def test_pca_and_centroids_on_known_values():
    rng = np.random.default_rng(0)
    frames, labels = rng.normal(size=(30, 8)).astype(np.float32), np.arange(30) % 2
    np.testing.assert_allclose(
        Pca(dimensions=3).fit(frames, labels, 0)(frames), PCA(3).fit_transform(frames), atol=1e-4
    )
    assert Pca(dimensions=90).fit(frames[:5], labels[:5], 0).matrix.shape == (8, 4)

    train = Recordings([np.float32([[0, 0], [2, 0]]), np.float32([[1, 6], [1, 10]])], np.array([0, 1]))
    enrolled = Centroid().enrol(train, train, 2, 0)
    [answer] = enrolled.answers([np.float32([[4, 1], [4, 7]])])
    assert answer.scores * enrolled.spread == pytest.approx([-5, -5])
    assert answer.by_frame.argmax(axis=1).tolist() == [0, 1]


def test_the_discriminant_evens_out_each_persons_own_variation():
    rng, labels = np.random.default_rng(0), np.arange(600) % 3
    frames = (rng.normal(size=(600, 5)) @ rng.normal(size=(5, 5)) + labels[:, None] ** 2).astype(np.float32)
    reduced = Discriminant(shrinkage=1e-9, emphasis=1).fit(frames, labels, 0)(frames)
    within = np.mean([np.cov(reduced[labels == one].T, ddof=0) for one in range(3)], axis=0)
    np.testing.assert_allclose(within, np.eye(5), atol=1e-2)


def test_fc1_and_fc2_are_vggs_own_and_any_layer_can_stand_in():
    with torch.no_grad():
        vgg, images = LayerOutputs(0, 32, "fc1", name="vgg11", pretrained=False), torch.rand(1, 3, 32, 32)
        backbone, found = vgg.tapped.backbone, vgg(images)
        maps = torch.nn.functional.adaptive_avg_pool2d(backbone.model.features(backbone.scaled(images)), 7)
        fc1 = backbone.model.pre_logits.fc1(maps).relu()
        torch.testing.assert_close(found[:, vgg.columns["fc1"]], fc1.flatten(1))
        torch.testing.assert_close(
            found[:, vgg.columns["fc2"]], backbone.model.pre_logits.fc2(fc1).relu().flatten(1)
        )
    assert LayerOutputs(0, 32, "layer1", name="resnet18", pretrained=False).columns["other"] == slice(64)
    with pytest.raises(UserError, match="Did you mean 'layer1'"):
        LayerOutputs(0, 32, "layr1", name="test_resnet", pretrained=False)


def test_methods_share_features_and_stored_ones_repeat_their_scores(bench, monkeypatch, tmp_path):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "own cache"))
    assert bench(*PEOPLE, *SMALL, "model=dtw_fc1", "protocol=paper").status == 0
    stored = sorted(Path("own cache/items").rglob("values.bin"))
    outcome = bench("-m", *PEOPLE, *SMALL, "model=dtw_fc2_pca,centroid_fc1", "protocol=paper")
    assert (outcome.status, sorted(Path("own cache/items").rglob("values.bin"))) == (0, stored), outcome.err
    tuned = ["model=vgg16_frames", "model.network.name=test_resnet", "model.network.pretrained=false"]
    assert (
        bench(*PEOPLE, *tuned).status == bench("-m", *PEOPLE, "model=geometric_knn,hand_profile").status == 0
    )

    dataset = Rendered(performers=115, takes=1, seed=0, repetitions=4).load("joints")
    ids = [sample.id for sample in dataset.samples]
    for model, run in by_model().items():
        folder, rows = Path(shutil.move(run, model)), read_predictions(Path(model))[:6]
        found = read_record(folder)
        scores = load_method(folder / "models/0", device="cpu").predict(
            Inputs(dataset.inputs, np.array([ids.index(row.id) for row in rows]))
        )
        np.testing.assert_allclose(
            list(scores), [list(row.scores.values())[:4] for row in rows], rtol=2e-3, atol=1e-4
        )
        assert found.shortcut.model == "palm_position"
        assert len(list(folder.rglob("weights.safetensors"))) <= 1
    assert read_record(Path("dtw_fc1")).fits[3].seconds["features"] > 0


def test_pca_sees_training_frames_alone(bench):
    bench(*PEOPLE, *SMALL, "model=centroid_fc1")
    [job] = Planner(Composer()).plan([*PEOPLE, *SMALL, "model=centroid_fc1"], multirun=False).jobs
    method = load_method(job.folder / "models/0", device="cpu")
    frames = np.concatenate(
        method.features.of(Inputs(job.data.dataset.inputs, job.data.folds[0].parts["train"]))
    )
    np.testing.assert_allclose(method.projection.mean, frames.mean(axis=0), rtol=1e-4, atol=1e-7)


@pytest.mark.figures
def test_strangers_are_rejected_by_a_threshold_from_validation_data(bench):
    outcome = bench(*PEOPLE, "model=hand_profile", "protocol=unseen_person")
    [folder] = run_folders()
    found, rows = read_record(folder), read_predictions(folder)
    for row in rows:
        details = found.fits[row.fold].details
        assert (row.label == UNKNOWN) == row.id.startswith(details["stranger"])
        assert np.isnan(row.scores[f"score:{details['stranger']}"])
        assert (row.prediction == UNKNOWN) == (
            np.nanmax(list(row.scores.values())[:4]) < details["reject_below"]
        )
    assert found.metrics["test"]["stranger_eer"] < 0.4
    assert f"{found.metrics['test']['strangers_rejected']:.1%}" in outcome.out
    assert {"det", "actions", "confusion"} <= {path.stem for path in (folder / "figures").iterdir()}


def test_shuffled_labels_fall_to_chance_and_rank_apart(bench):
    bench("-m", *PEOPLE, "model=hand_profile", "protocol=paper,shuffled_labels")
    found = {one.protocol: one for one in map(read_record, run_folders())}
    assert (
        found["shuffled_labels"].metrics["test"]["accuracy"]
        < 0.45
        < 0.8
        < found["paper"].metrics["test"]["accuracy"]
    )
    assert found["shuffled_labels"].split.digest != found["paper"].split.digest
    assert "keeps none" in bench(*PEOPLE, "model=hand_profile", "protocol=paper", "search=random").err


def test_a_folder_of_tables_runs_and_fills_the_papers_tables(bench):
    for person in range(3):
        for action in ("wave", "tap"):
            for take in range(6):
                write(f"people/<{person}>/{action}/{take}.csv", table(record(action, person, take, 0)[:30]))
    own = ["task=identity", "data=folder", "data.path=people", "budget=smoke", "device=cpu"]
    assert bench("-m", *own, *SMALL, "experiment=identity-dtw-fc1", "preprocess=none,centred").status == 0
    assert bench("-m", *own, "model=hand_profile", "protocol.enrolled=1,2,4").status == 0
    bench("report")
    page = Path("outputs/report/README.md").read_text()
    [moved] = [one for one in map(read_record, run_folders()) if one.preprocess]
    ours = next(line for line in page.splitlines() if line.startswith("| ours: dtw_fc1"))
    assert (
        f"| {moved.shortcut.accuracy:.1%} | {moved.metrics['test']['accuracy']:.1%} | not comparable" in ours
    )
    for words in (
        "DTW on FC1, by action and person",
        "| 2,613 | – | – | 9,011 | 11,624 |",
        "| Model | 1 | 2 | 4 |",
    ):
        assert words in page
    assert not any("<0>" in path.read_text() for path in Path("outputs/report").rglob("*.html"))


def test_a_folder_of_videos_takes_the_methods_that_need_no_joints(bench):
    for person, height in {"low": 70, "high": 25}.items():
        for take in range(4):
            film(
                f"people/{person}/swipe/{take}.mp4",
                [scene(20 + take + 10 * at, height) for at in range(8 + take)],
            )
    own = ["task=identity", "data=folder", "data.path=people", "budget=smoke", "device=cpu"]
    refused = bench(*own, "model=geometric_knn")
    assert (refused.status, "does not fit task=identity on videos" in refused.err) == (1, True)
    assert bench(*own, *SMALL, "model=dtw_fc1").status == 0
    found = read_record(run_folders()[0])
    assert (found.metrics["test"]["accuracy"], found.shortcut) == (1, None)
    film("people/low/loose.mp4")
    assert "<person>/<action>/<file>" in bench(*own).err


def test_guinevere(real_data):
    real_data("guinevere")
    [job] = Planner(Composer()).plan(["task=identity"], multirun=False).jobs
    dataset, [fold] = job.data.dataset, job.data.folds
    assert (dataset.classes, len({sample.subset for sample in dataset.samples})) == (
        ("01", "02", "03", "04"),
        17,
    )
    assert [len(indices) for indices in fold.parts.values()] == [156, 28, 184]
    two_hands = dataset.inputs.read(0, None)
    assert (len(two_hands), bool(is_seen(two_hands).all())) == (pytest.approx(40, abs=3), True)
