from datetime import timedelta
from pathlib import Path

import pytest
from conftest import TINY, run_folders, write

from bench.evaluation.predictions import Prediction, write_predictions
from bench.experiment.record import read_record
from bench.report.claims import all_claims
from bench.report.entries import Entry, Run
from bench.report.pages import markdown_code, markdown_text
from bench.report.verdicts import verdict


@pytest.fixture
def add_run(bench):
    """Write a run of 20 test samples with chosen scores, from a real record."""
    bench(*TINY, "output_dir=template")
    template = read_record(run_folders("template")[0])

    def add(
        name,
        test,
        val=0.5,
        seed=0,
        lr=1,
        synthetic=False,
        code="a",
        days_old=0,
        model="gamnet",
        protocol="strict",
    ):
        record = template.model_copy(deep=True)
        record.id, record.seed, record.model, record.code.digest = name, seed, model, code
        record.protocol = protocol
        record.data.synthetic, record.data.digest = synthetic, str(synthetic)
        record.config |= {"seed": seed, "lr": lr, "model": model}
        record.finished -= timedelta(days_old)
        record.metrics["test"]["accuracy"], record.metrics["val"]["accuracy"] = test, val
        folder = Path("outputs", name)
        folder.mkdir(parents=True)
        record.write(folder)
        write_predictions([Prediction(str(n), "a", "ab"[n >= 20 * test], str(n)) for n in range(20)], folder)

    return add


def report(bench):
    assert bench("report").status == 0
    return Path("outputs/report/README.md").read_text().split("\n## ")[1].split("###")[1:]


def test_seeds_are_averaged_beside_the_published_row(bench, add_run):
    add_run("a", 0.9)
    add_run("b", 0.8, seed=1)
    paper, board = report(bench)
    assert "| **GAMNet, published** | 97.09% | 96.72% | 96.80% | – | 0.969 | 0.938 | 0.941 |" in paper
    assert "2 seeds" in paper
    assert "| 85.0% |" in paper
    assert "Not comparable" in paper
    assert "`python -m bench experiment=gamnet-cnn`" in paper
    assert "python -m bench -m " in board
    assert "seed=0,1`" in board


def test_the_recipe_beside_the_paper_is_chosen_on_validation_data(bench, add_run):
    add_run("a", test=0.95, val=0.6)
    add_run("b", test=0.75, val=0.7, lr=2)
    paper, board = report(bench)
    assert "| 75.0% |" in paper
    assert "95.0%" not in paper
    assert board.index("| 95.0% |") < board.index("| 75.0% |")


def test_a_leaky_run_does_not_hide_the_strict_one(bench, add_run):
    add_run("a", test=0.95, val=0.99, protocol="paper")
    add_run("b", test=0.75, val=0.7, lr=2)
    paper = report(bench)[0]
    assert "| 75.0% |" in paper
    assert "| 95.0% |" in paper


def test_synthetic_runs_meet_neither_the_paper_nor_real_runs(bench, add_run):
    add_run("a", 0.55)
    add_run("b", 0.95, val=0.9, synthetic=True)
    paper, real, synthetic = report(bench)
    assert "| 95.0% |" not in paper + real
    assert "(synthetic)" in synthetic
    assert "| 95.0% |" in synthetic


def test_runs_of_older_code_are_marked_and_not_averaged_in(bench, add_run):
    add_run("a", 0.95, val=0.9, code="old", days_old=1)
    add_run("b", 0.55)
    paper, board = report(bench)
    assert "| 55.0% |" in paper
    assert "older code | 95.0% |" in board


def test_a_users_text_stays_text(bench, add_run):
    add_run("a", 0.5, model="<script>|*x*")
    assert r"\<script\>\|\*x\*" in report(bench)[1]
    assert "<script>" not in Path("outputs/report/index.html").read_text()
    assert markdown_text("gamnet_literal _x_") == r"gamnet_literal \_x\_"
    assert markdown_code("a`b|c") == r"`` a`b\|c ``"


@pytest.mark.parametrize("name", ["record.json", "predictions.csv"])
def test_a_damaged_run_is_named_and_the_rest_is_written(bench, add_run, name):
    add_run("a", 0.9)
    add_run("b", 0.8, seed=1)
    path = Path("outputs/b", name)
    path.write_text(path.read_text()[:100])
    outcome = bench("report")
    assert (outcome.status, str(path) in outcome.err) == (1, True)
    assert "90.0%" in Path("outputs/report/index.html").read_text()


def test_a_users_own_readme_is_not_overwritten(bench, add_run):
    add_run("a", 0.9)
    write("README.md", "mine")
    assert bench("report", "--out", ".").status == 1
    assert Path("README.md").read_text() == "mine"


@pytest.mark.parametrize(
    ("model", "right", "setting", "expected"),
    [
        ("lso_dcnn", 1.0, {}, "accuracy exceeded"),
        ("lso_dcnn", 0.9, {}, "accuracy reproduced"),
        ("lso_dcnn", 0.7, {}, "accuracy not reached at smoke"),
        ("lso_dcnn", 0.7, {"budget": "paper"}, "accuracy fell short"),
        ("lso_dcnn", 1.0, {"protocol": "strict"}, "not comparable"),
        ("knn", 0.7, {}, "F1 exceeded"),
    ],
)
def test_verdicts(model, right, setting, expected):
    record = read_record(Path(__file__).parent / "stored/format-1")
    record = record.model_copy(update={"protocol": "paper", "budget": "smoke"} | setting)
    record.data.name = "sl-digits"
    rows = [Prediction(str(n), "ab"[n % 2], "ab"[(n + (n >= 200 * right)) % 2], str(n)) for n in range(200)]
    claims = all_claims()["sign_digits"]
    [claim] = [row for row in claims.rows if model in row.models]
    found = verdict(claims.paper, claim, Entry((Run(record, rows),), outdated=False))
    assert found.removesuffix(" (data and split inferred)") == expected
    assert ("inferred" in found) == (expected != "not comparable")
