"""Clips, the chain from frames to the CNN-LSTM, and `score`."""

import csv
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import TINY, run_folders, write
from videos import film, scene

from bench.augment.geometry import horizontal_flip
from bench.data.folder import Folder
from bench.data.hand import MUDRAS, Performer, Scene, render
from bench.data.hand.scene import Background, View
from bench.data.images import ImageFiles
from bench.data.inputs import Inputs
from bench.data.sets.photo_clips import PhotoClips
from bench.errors import UserError
from bench.evaluation.predictions import read_predictions
from bench.experiment.compose import Composer
from bench.experiment.record import read_record
from bench.methods.stored import load_method
from bench.methods.track_views import motion_features, moved
from bench.methods.tracks import FOUND, MOTION_COLUMNS, PLACES, Track
from bench.networks.cnn_lstm import CnnLstm
from bench.scoring.similarity import Comparison, Performance, Segment, SegmentScore, total_score
from bench.training.objectives import SquaredError

PLUGINS = ["--config-dir", Path(__file__).parent / "plugins"]
SEGMENTER = ["task=hand_segmentation", *TINY, "data.performers=3"]
CLIPS = ["task=mudra_video", *TINY, "data.performers=3", "precision=fp32"]
FLOOR = ["segmenter.model=otsu", "segmenter.overrides=['data.performers=3']"]


def records(task):
    return [record for record in map(read_record, run_folders()) if record.task == task]


def test_a_missing_segmenter_is_trained_first_and_clips_are_tracked_once(bench, monkeypatch, tmp_path):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "own cache"))
    first = bench("-m", *CLIPS, *FLOOR, "model=cnn_lstm,cnn_lstm_frames")
    later = bench("-m", *CLIPS, *FLOOR, "model=cnn_lstm_mse,cnn_lstm_masks,frame_vote", "seed=1")
    assert (first.status, later.status) == (0, 0), first.err + later.err
    assert ("trained first" in first.out, "trained first" in later.out) == (True, False)
    [segmenter], by_model = records("hand_segmentation"), {one.model: one for one in records("mudra_video")}
    assert {
        name: one.fits[0].details["clips_tracked"] for name, one in by_model.items() if one.segmenter
    } == {
        **dict.fromkeys(["cnn_lstm_mse", "cnn_lstm_masks", "frame_vote"], 0),
        "cnn_lstm": 20,
    }
    assert by_model["cnn_lstm"].segmenter.id == by_model["cnn_lstm"].config["segmenter"] == segmenter.id
    assert "frame_accuracy" in by_model["frame_vote"].metrics["test"]
    by_epoch = by_model["cnn_lstm"].fits[0].history[0]
    assert {f"val_{name}" for name in ("accuracy", "precision", "recall", "f1", "auc")} <= by_epoch.keys()


def test_a_failed_segmenter_fails_the_run(bench):
    outcome = bench(*CLIPS, "segmenter.overrides=['data.performers=3','model.network.encoder=nothing']")
    assert (outcome.status, run_folders()) == (1, [])
    assert "Its segmenter" in outcome.err


def swipes(root="videos"):
    """Only the direction tells the classes apart. Lengths, sizes and rates all differ."""
    rng = np.random.default_rng(0)
    for number in range(24):
        xs = np.linspace(rng.integers(20, 50), rng.integers(110, 140), rng.integers(6, 20)).astype(int)
        frames = [scene(x, 30 + number).repeat(1 + number % 3, 0).repeat(1 + number % 3, 1) for x in xs]
        times = [0.1 * (1 + number % 4) * at for at in range(len(xs))]
        film(
            f"{root}/{'left' if number % 2 else 'right'}/{number}.mp4",
            frames[:: -1 if number % 2 else 1],
            times,
        )


@pytest.mark.figures
def test_motion_is_learnt_from_a_folder_and_the_model_stands_alone(bench):
    swipes("मुद्रा (1)")
    bench(*SEGMENTER, "model=otsu", "output_dir=my masks")
    own = [
        "task=mudra_video",
        "data=folder",
        "data.path=मुद्रा (1)",
        "budget=smoke",
        "device=cpu",
        "precision=fp32",
    ]
    missing = bench(*own)
    assert (missing.status, "hgr1 is not in" in missing.err, "segmenter.run" in missing.err) == (
        1,
        True,
        True,
    )

    outcome = bench(
        *own, f"segmenter.run={run_folders('my masks')[0]}", "model.budgets.smoke.images_seen=600"
    )
    assert outcome.status == 0, outcome.err
    shutil.rmtree("my masks")
    folder = Path(shutil.move(run_folders()[0], "moved"))
    assert read_record(folder).metrics["test"]["accuracy"] == 1
    assert (folder / "figures/keypoints.png").is_file()
    rows, dataset = read_predictions(folder), Folder(path="मुद्रा (1)").load("clip")
    ids = [sample.id for sample in dataset.samples]
    inputs = Inputs(dataset.inputs, np.array([ids.index(row.id) for row in rows]))
    scores = list(load_method(folder / "models/0", device="cpu").predict(inputs))
    np.testing.assert_allclose(scores, [list(row.scores.values()) for row in rows], atol=1e-5)


def test_a_long_large_video_gives_a_bounded_clip_that_covers_it():
    film("videos/a/long.mp4", [np.full((432, 768, 3), 2 * level, np.uint8) for level in range(120)])
    film("videos/b/short.MOV")
    shutil.copy("videos/b/short.MOV", "videos/b/copy.mov")
    dataset = Folder(path="videos", least_groups=1, video={"most_frames": 10}).load("clip")
    clip = dataset.inputs.read(0, None)
    assert (clip.shape, clip[0].mean() < 10, clip[-1].mean() > 200) == ((10, 216, 384, 3), True, True)
    assert len({sample.group for sample in dataset.samples}) == 2


def test_all_videos_that_do_not_open_are_named_before_training():
    film("videos/a/good.mp4")
    write("videos/a/empty.mp4", "")
    write("videos/b/text.mp4", "no video")
    with pytest.raises(UserError, match=r"(?s)empty\.mp4 is empty.*text\.mp4"):
        Folder(path="videos").load("clip")


def test_photo_clips_move_repeat_and_say_what_they_are(real_data):
    real_data("kokul-mudras")
    dataset = Composer().config(["task=mudra_video"]).data.build().load("clip")
    clip = dataset.inputs.read(3, 64)
    assert isinstance(dataset.inputs, PhotoClips)
    assert isinstance(dataset.inputs.whole, ImageFiles)
    assert ("simulated" in dataset.remark, len({sample.group for sample in dataset.samples})) == (True, 115)
    assert len({frame.tobytes() for frame in clip}) == 8
    np.testing.assert_array_equal(clip, dataset.inputs.read(3, 64))


def test_the_network_has_the_papers_shapes():
    settings = Composer().config(["task=mudra_video"]).model.arguments["network"]
    network = CnnLstm(10, 32, 4, 31, **{key: value for key, value in settings.items() if key != "_target_"})
    maps = torch.zeros(1, 4, 32, 32)
    assert [network.cnn[:depth](maps).shape[2:] for depth in (5, 7)] == [(32, 32), (16, 16)]
    assert (network.dense[0].out_features, network.head[0].p, network.head[1].out_features) == (512, 0.25, 54)


def test_the_papers_loss_on_worked_values():
    objective, layer = SquaredError(0, l2=0.1), torch.nn.Linear(2, 1)
    torch.nn.init.constant_(layer.weight, 3)
    assert float(objective.loss(torch.tensor([[1.0, 3.0]]).log(), torch.tensor([1]))) == pytest.approx(0.125)
    assert objective.penalty(layer).item() == pytest.approx(1.8)


def test_a_path_bridges_lost_frames_and_turns_with_the_pictures():
    motion = np.zeros((5, MOTION_COLUMNS), np.float32)
    motion[:, FOUND], motion[:, PLACES] = 1, np.linspace(0.2, 0.6, 5)[:, None]
    lost = motion * (np.arange(5) != 2)[:, None].astype(np.float32)
    np.testing.assert_allclose(motion_features(lost)[:, 1:], motion_features(motion)[:, 1:], atol=1e-5)
    flipped = moved(Track(np.zeros((5, 8, 8, 5), np.uint8), motion), horizontal_flip(8))
    np.testing.assert_allclose(flipped.motion[0, PLACES][:2], [0.8, 0.2], atol=1e-6)


def performance(shapes, seconds):
    return Performance(np.linspace(0, seconds, len(shapes) + 1), np.eye(4, dtype=np.float32)[shapes, :3])


def test_equations_9_and_10_on_worked_values():
    teacher = performance([0] * 10 + [1] * 10, 2)
    hurried = Comparison(teacher, performance([0] * 10 + [1] * 5, 1.5), beta=2)
    assert [hurried.score(Segment(*span)).timing for span in ((0, 1), (1, 2))] == pytest.approx([1, 0.5])
    wrong = Comparison(teacher, performance([0] * 10 + [2] * 5 + [3] * 5, 2), beta=2)  # 3 is no hand
    assert wrong.score(Segment(1, 2)).pose == pytest.approx(np.exp(-(2**0.5) / 2) / 2)
    assert wrong.worst_frames(1, [Segment(0, 2)]) == [15]
    assert wrong.score(Segment(5, 6)) is None
    span = Segment(0, 1)
    assert total_score(
        [SegmentScore(span, span, 0.5, 0.8), SegmentScore(span, span, 1, 0.2)]
    ) == pytest.approx(0.3)


@cache
def danced(first, second, frames):
    def frame(time):
        pose = MUDRAS[first].blend(MUDRAS[second], np.clip(4 * time - 1.5, 0, 1))
        view = Scene(View(turn=(20 * time, 0, 0)), background=Background((0.5, 0.55, 0.65)))
        return render(pose, Performer(), view, 96).image

    return [frame(time) for time in np.linspace(0, 1, frames)]


@pytest.fixture
def score(bench):
    bench(*PLUGINS, *SEGMENTER, "model=warm")
    film("teacher.mp4", danced("Alapadma", "Shikara", 24))

    def call(frames, *options):
        """With no frames, the teacher's own file: x264 does not always encode the same frames alike."""
        film("student.mp4", frames) if frames else shutil.copy("teacher.mp4", "student.mp4")
        outcome = bench(
            "score",
            run_folders()[0],
            "teacher.mp4",
            "student.mp4",
            "--out",
            "result",
            "--trust-code",
            *options,
        )
        rows = (
            list(csv.DictReader(Path("result/scores.csv").read_text().splitlines()))
            if not outcome.status
            else []
        )
        outcome.rows = rows
        outcome.means = [
            np.mean([float(row[name]) for row in rows or [{name: "nan"}]]) for name in ("pose", "timing")
        ]
        return outcome

    return call


def test_the_same_a_slowed_and_another_performance(score):
    assert score(None, "--every", "1").means == [1, 1]
    assert Path("result/moments.png").stat().st_size > 20_000
    slowed, other = (
        score(danced(*one)).means for one in (("Alapadma", "Shikara", 48), ("Suchi", "Hamsassya", 24))
    )
    assert (slowed[0] > 0.85, slowed[1]) == (True, pytest.approx(0.5, abs=0.05))
    assert (other[0] < 0.65, other[1] > 0.9) == (True, True)


def test_no_hand_gets_a_message_and_no_score(score):
    outcome = score([np.full((96, 96, 3), 140, np.uint8)] * 12)
    assert (outcome.status, "Pose" in outcome.out, Path("result").exists()) == (1, False, False)
    assert "a hand was found in 0 of the 12 frames read from student.mp4" in outcome.err


def test_named_segments_stay_text_and_a_users_file_is_kept(score):
    frames = danced("Alapadma", "Shikara", 24)
    write("parts.csv", "Lesson 1\nLabel;Start;End\n=1+1;0;1,2\nशिखर;0:01.2;\n")
    assert [row["segment"] for row in score(frames, "--segments", "parts.csv").rows] == ["'=1+1", "शिखर"]
    write("parts.csv", "start,end\n30,40\n")
    assert "line 2: the teacher's video ends at 2.4 s" in score(frames, "--segments", "parts.csv").err
    write("result/scores.csv", "mine")
    assert (score(frames).status, Path("result/scores.csv").read_text()) == (1, "mine")


def test_a_clip_model_scores_and_its_segmenter_is_not_trusted_blindly(bench):
    bench(*PLUGINS, *CLIPS, "segmenter.model=warm", "segmenter.overrides=['data.performers=3']")
    arguments = ["score", run_folders()[1], *[film("teacher.mp4", danced("Alapadma", "Shikara", 24))] * 2]
    assert "outside bench: skin_colour.Warm" in bench(*arguments).err
    assert bench(*arguments, "--trust-code").out.split("All")[1].split()[:3] == ["1.00"] * 3


def test_ingest_crops_by_a_segmenter(bench):
    bench(*PLUGINS, *SEGMENTER, "model=warm")
    frames = [scene(30 + 3 * at) for at in range(20)]
    for frame in frames:
        frame[10:90, 115:155] = (200, 10, 220)  # which a threshold prefers to the hand
    film("videos/a/one.mp4", frames)
    for out, options in {"plain": [], "masked": ["--segmenter", run_folders()[0], "--trust-code"]}.items():
        assert bench("ingest", "videos", "--out", out, *options).status == 0
    plain, masked = (
        [int(row["right"]) for row in csv.DictReader(Path(out, "manifest.csv").read_text().splitlines())]
        for out in ("plain", "masked")
    )
    assert max(masked) < 110 < min(plain)
