import numpy as np
import pytest
import torch
from conftest import TINY, run_folders

from bench.data.hand import photograph
from bench.data.inputs import Inputs
from bench.evaluation.predictions import read_predictions
from bench.experiment.compose import Composer
from bench.experiment.plan import Planner
from bench.experiment.record import read_record
from bench.methods.stored import load_method
from bench.training.hardware import fast_depthwise_gradients
from bench.training.objectives import Overlap

TASK = ["task=hand_segmentation", *TINY]
SCRATCH = ["model.network.pretrained=false", "precision=fp32"]


@pytest.mark.figures
def test_a_segmenter_learns_and_shows_its_best_and_worst(bench):
    small = ["model=smp", "model.network.encoder=test_resnet", "model.budgets.smoke.images_seen=800"]
    outcome = bench(*TASK, *SCRATCH, *small, "augmentation=light", "optimizer.lr=0.01")
    assert outcome.status == 0, outcome.err
    [folder] = run_folders()
    record, exhibits = read_record(folder), np.load(folder / "exhibits.npz")
    assert (record.model, record.metrics["test"]["f1"] > 0.85) == ("unet_test_resnet", True)
    each = sorted(row.scores["tp"] / (128**2 - row.scores["tn"]) for row in read_predictions(folder))
    assert exhibits["overlay_scores"].tolist() == pytest.approx([*each[::-1][:6], *each[:6]])
    assert {"overlays", "contact-sheet", "curves"} <= {path.stem for path in (folder / "figures").iterdir()}
    bench("report")
    assert "from scratch" in (folder.parent / "report/README.md").read_text()

    shot = photograph("Suchi", 99, 0, 0, 64)
    [matte] = load_method(folder / "models/0").predict(Inputs.of([shot.image]))
    assert ((matte > 0.5) == shot.mask).mean() > 0.93


@pytest.mark.parametrize(
    "model", ["model=effunet_b0 model.budgets.smoke.image_height=32", "model=smp model.network.decoder=fpn"]
)
def test_other_shapes_and_decoders_are_scored_at_the_masks_own_size(bench, model):
    outcome = bench(
        *TASK, *SCRATCH, *model.split(), "data.performers=3", "model.budgets.smoke.images_seen=10"
    )
    assert outcome.status == 0, outcome.err
    assert {sum(row.scores.values()) for row in read_predictions(run_folders()[0])} == {128 * 128}


def test_the_papers_size_and_a_size_that_cannot_work(bench):
    sizes = Composer().config(["experiment=natya-effunet-b7", "budget=paper"]).effective()["sizes"]
    assert (sizes["image_size"], sizes["image_height"]) == (320, 224)
    assert "multiple of 32, such as 96" in bench(*TASK, "model.budgets.smoke.image_size=100").err


def test_the_floor_needs_no_training(bench):
    assert bench(*TASK, "model=otsu").status == 0
    assert read_record(run_folders()[0]).metrics["test"]["iou"] > 0.6


def test_the_loss_on_worked_values():
    loss = Overlap().loss(torch.zeros(1, 2, 2), torch.tensor([[[True, False], [False, False]]]))
    assert float(loss) == pytest.approx(np.log(2) + 1 - (2 * 0.5 + 1) / (2 + 1 + 1))


def test_clutter_moves_the_mask_with_the_hand_and_sometimes_leaves_none():
    quiet = ["dye=0", "background=1", "no_hand=0.2", "noise.gaussian.probability=0"]
    clutter = Composer().config(["augmentation=clutter", *(f"augmentation.{one}" for one in quiet)])
    masks = np.stack([photograph("Alapadma", 0, 0, 0, 64).mask] * 60)
    images = (masks[..., None] * np.array([0, 150, 0])).astype(np.uint8)
    views, moved = clutter.augmentation.build().with_masks(images, masks, np.random.default_rng(0))
    assert 4 <= (~moved.any(axis=(1, 2))).sum() <= 24
    is_green = views.argmax(axis=3) == 1
    assert is_green[moved].mean() > 0.85 > 0.3 > is_green[~moved].mean()


def test_depthwise_layers_change_precision_only_while_training():
    layer, maps = torch.nn.Conv2d(4, 4, 5, groups=4), torch.rand(1, 4, 6, 6)
    exact = layer(maps)
    with torch.autocast("cpu", torch.bfloat16):
        with fast_depthwise_gradients(layer, torch.device("cpu"), bf16=True):
            assert torch.equal(layer(maps), exact)
        assert layer(maps).dtype == torch.bfloat16


def test_hgr1_is_split_by_subject_and_skin_is_true(real_data):
    real_data("hgr1")
    [job] = Planner(Composer()).plan(["task=hand_segmentation"], multirun=False).jobs
    dataset, [fold] = job.data.dataset, job.data.folds
    subjects = [{dataset.samples[index].group for index in indices} for indices in fold.parts.values()]
    assert (len(dataset.samples), [len(own) for own in subjects], len(set.union(*subjects))) == (
        899,
        [6, 2, 4],
        12,
    )
    shares = [dataset.masks.read(index, 32).mean() for index in range(0, 899, 30)]
    assert 0.05 < np.median(shares) < 0.4
    assert dataset.masks.read(5, None).shape == dataset.inputs.read(5, None).shape[:2]
