from pathlib import Path

import pytest
from conftest import bench_process, write

from bench.experiment.compose import Composer
from bench.experiment.plan import Planner


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("modle=gamnet", "Did you mean 'model'?"),
        ("model=gamnte", "Did you mean 'gamnet'?"),
        ("model=GAMNet", "Did you mean 'gamnet'?"),
        ("task=mudras", "Did you mean 'mudra'?"),
        ("budget=quik", "Did you mean 'quick'?"),
        ("data=kokul", "Did you mean 'kokul-mudras'?"),
        ("experiment=nothing", "There is no experiment=nothing."),
        ("lr=0.1", "Did you mean 'optimizer.lr'?"),
        ("optimiser.lr=0.1", "Did you mean 'optimizer.lr'?"),
        ("model=cnn model.network.hiden=3", "Did you mean 'model.network.hidden'?"),
        ("+optimizer.weight_decy=1", "Did you mean 'weight_decay'?"),
        ("+model.network.gam.sigmaa=1", "Did you mean 'sigma'?"),
        ("+sead=1", "Did you mean 'seed'?"),
        ("device=cdua", "Did you mean 'cuda'?"),
        ("model.network.gam.reduction=summ", "Did you mean 'sum'?"),
        ("seed=-1", "seed=-1 is out of range. The nearest valid value is 0."),
        ("split.val_fraction=15", "The nearest valid value is 0.9."),
        (
            "model.network.dropout=2",
            "model.network.dropout=2 is out of range. The nearest valid value is 0.95.",
        ),
        ("augmentation.rotation=400", "augmentation.rotation=400 is out of range"),
        ("model.budgets.quick.image_size=16", "The nearest valid value is 22."),
        ("optimizer.lr=nan", "optimizer.lr=nan"),
        ("seed=one", "seed=one"),
        ("model=timm", "model.name="),
        ("seed=0,1", "Add -m"),
        ("-m seed=0,-1", "out of range"),
        ("-m model=glob(nothing*)", "empty"),
        ("lsit", "Did you mean 'list'?"),
        ("task.kind=clip", "model=gamnet does not fit task=mudra"),
        ("search=lion_swarm search.trials=3", "Set search.trials above 4"),
        ("search=tpe model.space.lr.key=optimizer.rate", "which has no 'rate'"),
        ("search=tpe model.space.lr.key=model.adam_lr", "changes nothing that this run uses"),
        ("search=tpe model.space.lr.low=0", "A log range needs a low above 0"),
        ("search=tpe model.space.lr.high=99", "The nearest valid value is 10"),
        ("search=tpe optimizer.lr=0.1 optimizer.weight_decay=0", "nothing to tune"),
        ("preprocess=centred", "for samples of the kind joints"),
        ("task=identity preprocess=localise", "for samples of the kind image"),
        ("task=mudra_video data=rendered segmenter.model=cnn", "does not fit task=hand_segmentation"),
        ("task=mudra_video data=rendered segmenter.run=nowhere", "nowhere is not a run's folder"),
        ("model=knn model.classifier.k=0", "The nearest valid value is 1"),
        ("data=rendered model.network._target_=no_such_module.Net", "no such module"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(bench, arguments, message):
    outcome = bench(*arguments.split())
    assert outcome.status == 1
    assert message in outcome.err
    assert len(outcome.err.splitlines()) <= 3
    assert not Path("outputs").exists()


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["seed=-1"], ["--cfg", "job"], ["report"]])
def test_answers_without_torch(arguments):
    imported = bench_process(*arguments, python_options=["-X", "importtime"]).err.split()
    assert "bench.errors" in imported
    assert "torch" not in imported


def test_every_option_composes():
    composer = Composer()
    for group in (
        "task",
        "model",
        "data",
        "preprocess",
        "augmentation",
        "optimizer",
        "protocol",
        "budget",
        "search",
        "logger",
    ):
        for overrides in composer.expand([f"{group}=glob(*)", "model.name=resnet18"], multirun=True):
            path = ["data.path=."] * bool({"data=folder", "data=csv"} & {*overrides})
            path += ["model.predictions=x"] * ("model=external" in overrides)
            if {"model=fitted", "protocol=test_only"} & {*overrides}:
                path += ["model=fitted", "model.run=x"]
            path += ["task=identity"] * ("preprocess=centred" in overrides)
            assert composer.config([*overrides, *path]).model.name == "resnet18"


def test_list_shows_what_fits_each_task(bench):
    outcome = bench("list")
    assert outcome.status == 0
    for word in ("mudra", "gamnet_literal", "kokul-mudras", "Downloaded on first use", "adamw"):
        assert word in " ".join(outcome.out.split())


@pytest.mark.parametrize("folder", ["my runs (1)", "मुद्रा", "a,b", "${x}", "it's", "a\\b", "123"])
def test_any_folder_name_is_taken_as_typed(folder):
    composer = Composer()
    [overrides] = composer.expand([f"output_dir={folder}"], multirun=False)
    assert composer.config(overrides).output_dir == folder


@pytest.mark.parametrize(("name", "lr"), [("resnet50.a1_in1k", 1e-3), ("vgg16_bn", 1e-3), ("vgg16", 1e-4)])
def test_a_backbones_learning_rate_follows_its_family(name, lr):
    assert Composer().config(["model=timm", f"model.name={name}"]).optimizer.lr == lr


def plan(*arguments, config_dir=None):
    return Planner(Composer(config_dir)).plan(["data=rendered", *arguments], multirun=True)


def test_auto_is_the_models_own_recipe_and_runs_once():
    [job] = plan("augmentation=auto,light", "optimizer=auto,adam", "model.network.gam.alpha=1,1.0").jobs
    assert (job.config.augmentation.name, job.config.optimizer.name) == ("light", "adam")


def test_a_group_that_does_not_apply_is_no_part_of_the_identity():
    assert len(plan("model.uses=[budget]", "optimizer=adam,sgd", "augmentation=none,light").jobs) == 1
    assert len(plan("optimizer=adam,sgd", "augmentation=none,light").jobs) == 4


def test_a_named_experiment_never_falls_back_to_synthetic_data(bench):
    write("mine/experiment/row.yaml", "# @package _global_\ndefaults:\n  - override /model: cnn")
    outcome = bench("--config-dir", "mine", "experiment=row")
    assert (outcome.status, "kokul-mudras is not in" in outcome.err) == (1, True)


def test_a_sweep_skips_what_does_not_fit():
    write("mine/model/unet.yaml", "name: unet\nfits: [mask]\n_target_: unet.Unet")
    planned = plan("model=unet,cnn", config_dir=Path("mine"))
    assert [job.config.model.name for job in planned.jobs] == ["cnn"]
    [reason] = planned.skipped
    assert reason.startswith("model=unet does not fit task=mudra. These do: best, cnn, ")
