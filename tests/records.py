"""Runs with chosen answers, made from a real record."""

from datetime import timedelta
from pathlib import Path

import numpy as np

from bench.evaluation.predictions import Prediction, write_predictions
from bench.experiment.record import read_record

TEMPLATE = read_record(Path(__file__).parent / "stored" / "format-1")
SAMPLES = 200


def add_run(
    test,
    *overrides,
    val=0.5,
    seed=0,
    code="a",
    days_old=0,
    seconds=10,
    classes=("a", "b"),
    root="outputs",
    **choices,
):
    """The first `test` of the samples are right. `choices` are the record's: model, protocol and so on."""
    choices = {
        "task": "mudra",
        "model": "gamnet",
        "data": "kokul-mudras",
        "protocol": "strict",
        "budget": "quick",
    } | choices
    record = TEMPLATE.model_copy(
        deep=True, update={key: value for key, value in choices.items() if key != "data"}
    )
    words = [*(f"'{key}={value}'" for key, value in choices.items()), *overrides, f"seed={seed}"]
    record.id = f"{len(list(Path().glob('*/*/record.json'))):012}"
    record.seed, record.code.digest, record.command = seed, code, " ".join(["python -m bench", *words])
    record.data.name = record.data.digest = choices["data"]
    record.data.synthetic, record.data.classes = choices["data"] == "rendered", classes
    record.split.digest, record.split.samples["test"] = choices["protocol"], SAMPLES
    record.config |= {"seed": seed, "protocol": {"name": choices["protocol"]}, "overrides": list(overrides)}
    record.config |= {"choices": {key: value for key, value in choices.items() if key != "protocol"}}
    record.finished -= timedelta(days_old)
    record.timings["fit"] = seconds
    right = np.arange(SAMPLES) < round(SAMPLES * test)
    record.metrics["test"]["accuracy"], record.metrics["val"]["accuracy"] = right.mean(), val
    record.per_class = {name: {"precision": test, "recall": test, "f1": test} for name in classes}
    rows = [
        Prediction(
            str(n),
            classes[n % 2],
            classes[(n + 1 - hit) % 2],
            str(n % 100),
            scores={f"score:{classes[0]}": 0.5},
        )
        for n, hit in enumerate(right.tolist())
    ]
    folder = Path(root, record.id)
    folder.mkdir(parents=True)
    record.write(folder)
    write_predictions(rows, folder)
    return folder
