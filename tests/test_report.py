import csv
import re
import shutil
from itertools import product
from pathlib import Path

import pytest
from conftest import TINY, run_folders, write
from records import add_run

from bench.evaluation.predictions import read_predictions
from bench.experiment.compose import Composer
from bench.report.arithmetic import inconsistencies, nearest_counts
from bench.report.claims import Counted, all_claims
from bench.report.comparisons import Judged, judge
from bench.report.entries import gather
from bench.report.runs import read_runs
from bench.report.text_formats import latex_text, markdown_code, markdown_text

SITE = Path("outputs/report")


def report(bench, task="mudra"):
    """The task's Markdown tables, by the first word of their titles."""
    outcome = bench("report")
    assert outcome.status == 0, outcome.err
    found = {}
    for table in (
        (SITE / "README.md").read_text().split(f"\n## {task}\n")[1].split("\n## ")[0].split("### ")[1:]
    ):
        found[table.split()[0]] = found.get(table.split()[0], "") + table
    return found


def verdicts():
    return {one.comparison.says: one for one in judge(all_claims(), gather(read_runs([Path("outputs")])[0]))}


def files(root):
    return {path.relative_to(root): path.read_bytes() for path in Path(root).rglob("*") if path.is_file()}


def test_seeds_are_averaged_beside_the_published_row(bench):
    add_run(0.9)
    add_run(0.8, seed=1)
    tables = report(bench)
    assert (
        "| **GAMNet, published** | 97.09% | 96.72% | 96.80% | – | 0.969 | 0.938 | 0.941 |" in tables["Ours"]
    )
    for words in (
        "2 seeds",
        "| 85.0% |",
        "Not comparable",
        "| not run | `python -m bench experiment=gamnet-cnn`",
    ):
        assert words in tables["Ours"]
    assert "python -m bench -m " in tables["Leaderboard"]
    assert "seed=0,1`" in tables["Leaderboard"]


def test_the_recipe_beside_the_paper_is_never_chosen_on_test_data(bench):
    add_run(0.95, val=0.6)
    add_run(0.75, val=0.7, augmentation="dmaug")
    tables = report(bench)
    assert ("| 75.0% |" in tables["Ours"], "95.0%" in tables["Ours"]) == (True, False)
    assert tables["Leaderboard"].index("| 95.0% |") < tables["Leaderboard"].index("| 75.0% |")


def test_a_row_with_a_search_needs_that_search(bench):
    add_run(0.95, val=0.9, task="sign_digits", model="lso_dcnn", search="tpe")
    add_run(0.75, val=0.7, task="sign_digits", model="lso_dcnn", search="lion_swarm")
    ours = report(bench, "sign_digits")["Ours"]
    assert ("| 75.0% |" in ours, "95.0%" in ours) == (True, False)


def test_both_protocols_are_shown_with_their_difference(bench):
    add_run(0.95, val=0.99, protocol="paper")
    add_run(0.75, val=0.7)
    tables = report(bench)
    assert ("| 75.0% |" in tables["Ours"], "| 95.0% |" in tables["Ours"]) == (True, True)
    assert "| 99.0% | 70.0% | 95.0% (" in tables["paper"]
    assert "| +20.0 |" in tables["paper"]
    assert tables["Leaderboard"].count("Leaderboard on") == 2


def test_one_recipe_at_two_budgets_has_two_names(bench):
    for protocol in ("paper", "strict"):
        add_run(0.75, protocol=protocol, budget="quick")
        add_run(0.85, protocol=protocol, budget="paper")
    tables = report(bench)
    for title in ("Leaderboard", "paper", "Ours"):
        rows = re.findall(r"^\| ((?:ours: )?gamnet[^|]*)\|.*?([78]5\.0%)", tables[title], re.MULTILINE)
        assert {score for name, score in rows if "budget=paper" in name} == {"85.0%"}


def test_synthetic_runs_meet_neither_the_paper_nor_real_runs(bench):
    add_run(0.55)
    add_run(0.95, val=0.9, data="rendered")
    add_run(0.25, data="rendered", model="cnn")
    tables = report(bench)
    real, synthetic = tables["Leaderboard"].split("Leaderboard")[1:]
    assert "| 95.0% |" not in tables["Ours"] + real
    assert ("(synthetic)" in synthetic, "| 95.0% |" in synthetic) == (True, True)
    assert verdicts()["GAMNet beats the CNN"].verdict == "not run"


def test_runs_of_older_code_are_marked_and_not_averaged_in(bench):
    add_run(0.95, val=0.9, code="old", days_old=1)
    add_run(0.55)
    tables = report(bench)
    assert "| 55.0% |" in tables["Ours"]
    assert "older code | 95.0% |" in tables["Leaderboard"]


@pytest.mark.parametrize(
    ("model", "right", "setting", "expected"),
    [
        ("lso_dcnn", 1.0, {}, "accuracy exceeded (data and split inferred)"),
        ("lso_dcnn", 0.9, {}, "accuracy reproduced (data and split inferred)"),
        ("lso_dcnn", 0.7, {}, "accuracy not reached at quick (data and split inferred)"),
        ("lso_dcnn", 0.7, {"budget": "paper"}, "accuracy fell short (data and split inferred)"),
        ("lso_dcnn", 1.0, {"protocol": "strict"}, "not comparable"),
        ("lso_dcnn", 1.0, {"data": "folder"}, "not comparable"),
        ("knn", 0.7, {}, "F1 exceeded (data and split inferred)"),
    ],
)
def test_verdicts_on_numbers(bench, model, right, setting, expected):
    add_run(
        right,
        **{
            "task": "sign_digits",
            "data": "sl-digits",
            "protocol": "paper",
            "search": "lion_swarm",
            "model": model,
        }
        | setting,
    )
    [row] = [line for line in report(bench, "sign_digits")["Ours"].splitlines() if "1 seed" in line]
    assert f"| {expected} |" in row


def test_verdicts_on_comparisons_and_the_sentence_made_of_them(bench):
    for model, score in {"gamnet": 0.8, "cnn": 0.79, "vgg16": 0.6, "resnet18": 0.97}.items():
        add_run(score, model=model)
    found = verdicts()
    assert [
        found[f"GAMNet beats {name}"].verdict for name in ("the CNN", "VGG-16", "ResNet-18", "EfficientNet")
    ] == [*("no detectable difference", "holds", "reversed", "not run")]
    assert found["GAMNet beats VGG-16"].p > found["GAMNet beats VGG-16"].difference.p
    report(bench)
    assert (
        "Of its 10 comparisons, 1 holds (GAMNet beats VGG-16), 1 is reversed (GAMNet beats ResNet-18), 1 "
        "shows no "
        "detectable difference and 7 have not been run." in (SITE / "index.html").read_text()
    )


def test_a_comparison_takes_the_pair_that_is_alike_in_all_else():
    add_run(0.99, val=0.99, augmentation="dmaug")
    add_run(0.98, "optimizer.lr=0.1", val=0.99)
    add_run(0.7)
    add_run(0.9, model="cnn")
    add_run(0.1, model="cnn", protocol="paper")
    assert [entry.mean("test") for entry in verdicts()["GAMNet beats the CNN"].pair] == [0.7, 0.9]


def test_a_baseline_on_cropped_hands_meets_a_rival_on_cropped_hands():
    add_run(0.9, val=0.9)
    add_run(0.7, preprocess="localise")
    add_run(0.8, model="vgg16", preprocess="localise")
    assert [entry.mean("test") for entry in verdicts()["GAMNet beats VGG-16"].pair] == [0.7, 0.8]


def test_claims_of_cost_and_of_a_margin(bench):
    paper = {"task": "identity", "data": "guinevere", "protocol": "paper"}
    for model, (score, seconds) in {
        "dtw_fc1": (0.8, 1),
        "dtw_fc1_pca": (0.795, 1),
        "centroid_fc1": (0.5, 30),
        "vgg16_frames": (0.5, 50),
    }.items():
        add_run(score, model=model, seconds=seconds, **paper)
    found = verdicts()
    assert found["PCA costs DTW less than 5 points"].verdict == "holds"
    assert found["PCA centroid takes under half the time of VGG-16"].verdict == "needs the paper's budget"
    assert "two hours or more" in report(bench, "identity")["Comparisons"]
    for model, seconds in {"centroid_fc1": 30, "vgg16_frames": 50}.items():
        add_run(0.5, model=model, seconds=seconds, budget="paper", **paper)
    assert verdicts()["PCA centroid takes under half the time of VGG-16"].verdict == "does not hold"
    assert "two hours or more" not in report(bench, "identity")["Comparisons"]


def test_each_comparisons_command_runs_both_of_its_sides():
    composer = Composer()
    for task, claims in all_claims().items():
        for comparison in claims.comparisons:
            words = Judged(task, comparison).command.replace("'", "").split()[4:-1]
            configs = [composer.config(job) for job in composer.expand(words, multirun=True)]
            assert [config.misfit for config in configs] == [None, None]
            assert configs[0].effective() != configs[1].effective()


def test_effects_are_means_over_complete_settings_only(bench):
    for model, base in {"gamnet": 0.6, "cnn": 0.8}.items():
        for augmentation, gain in {"none": 0, "light": 0.1}.items():
            add_run(base + gain, model=model, augmentation=augmentation)
    add_run(1, model="resnet18", augmentation="light")
    effects = report(bench)["The"]
    for row in ("| model=cnn | 85.0% |", "| augmentation=light | 80.0% |", "| +5.0 | 2 | 2 |"):
        assert row in effects
    assert "resnet18" not in effects


def test_a_gap_between_settings_does_not_widen_an_effects_interval(bench):
    for model, (augmentation, score) in product(("gamnet", "cnn"), {"none": 0.6, "light": 0.9}.items()):
        add_run(score, model=model, augmentation=augmentation)
    low, high = re.search(r"model=cnn \| 75.0% \| (.+?)–(.+?)%", report(bench)["The"]).groups()
    assert 60 < float(low) < 75 < float(high) < 90


@pytest.mark.parametrize("stray", [0.1, 0.9])
def test_a_single_earlier_run_does_not_displace_a_sweeps_seeds(bench, stray):
    for seed in range(3):
        add_run(0.5, augmentation="none", seed=seed)
        add_run(0.7, "robustness=true", augmentation="light", seed=seed)
    add_run(stray, augmentation="light")
    assert "| augmentation=light | 70.0% |" in report(bench)["The"]


def test_arithmetic_finds_the_impossible_figures_and_no_others():
    found = [line.split(":")[0] for claims in all_claims().values() for line in inconsistencies(claims)]
    assert sorted(found) == [
        *(
            "Table 1, CNN",
            "Table 1, EfficientNet",
            "Table 1, GAMNet",
            "Table 1, LSO-DCNN",
            "Table 1, ResNet18",
        ),
        *(
            "Table 2, DenseNet121, Mohiniyattam",
            "Table 2, LSO-DCNN",
            "Table 3, Proposed approach (8 classes)",
        ),
    ]
    assert nearest_counts(Counted(accuracy=0.968, decimals=4, samples=492)) == (476, 477)
    assert nearest_counts(Counted(accuracy=0.9675, decimals=4, samples=492)) == ()


def test_every_published_row_appears_with_its_table(bench):
    add_run(0.5)
    for task, claims in all_claims().items():
        page = "".join(report(bench, task).values())
        for row in (*claims.rows, *claims.quoted):
            assert markdown_text(row.name) in page
            assert (row.table or claims.paper.table) in page


def test_a_users_text_stays_text_everywhere(bench):
    folder = add_run(0.5, model="=1+1", task="<script>/../x", classes=("<script>", "=1+1"))
    add_run(0.5, model="<script>|*x*%\\input", task="<script>/../x", classes=("<script>", "=1+1"))
    assert r"\<script\>\|\*x\*" in report(bench, r"\<script\>/../x")["Leaderboard"]
    assert not any("<script>" in page.read_text() for page in SITE.rglob("*.html"))
    [table] = SITE.glob("tables/script*leaderboard*.csv")
    for path in (table, folder / "predictions.csv"):
        cells = [cell for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row]
        assert (
            any(cell.startswith("'=1+1") for cell in cells),
            any(cell.startswith("=") for cell in cells),
        ) == (True, False)
    assert {row.label for row in read_predictions(folder)} == {"<script>", "=1+1"}
    assert (
        r"\textless{}script\textgreater{}\textbar{}{*}x{*}\%\textbackslash{}input"
        in table.with_suffix(".tex").read_text()
    )
    assert latex_text("a_b & 5% $x^2$") == r"a\_b \& 5\% \$x\textasciicircum{}2\$"
    assert markdown_text("gamnet_literal _x_") == r"gamnet_literal \_x\_"
    assert markdown_code("a`b|c") == r"`` a`b\|c ``"


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("record.json", lambda text: text[:100]),
        ("record.json", lambda text: text.replace('"fit"', '"fat"')),
        ("predictions.csv", lambda text: text[:100]),
        ("predictions.csv", lambda text: text.replace("0,a,a", "0,a,b")),
        ("predictions.csv", lambda text: ""),
    ],
)
def test_a_damaged_run_is_named_and_the_rest_is_written(bench, name, spoil):
    add_run(0.9)
    path = add_run(0.8, seed=1) / name
    path.write_text(spoil(path.read_text()))
    outcome = bench("report")
    assert (outcome.status, str(path) in outcome.err) == (1, True)
    assert "90.0%" in (SITE / "index.html").read_text()


def test_the_same_records_give_the_same_bytes_wherever_they_lie(bench):
    folders = [
        add_run(0.5 + number / 10, model=model) for number, model in enumerate(("gamnet", "cnn", "vgg16"))
    ]
    for number, folder in enumerate(folders):
        shutil.copytree(folder, f"elsewhere/{9 - number}")
    bench("report", "--out", "one")
    bench("report", "elsewhere", "--out", "other")
    assert files("one") == files("other")


@pytest.mark.parametrize("name", ["README.md", "assets/style.css"])
def test_a_users_own_file_is_not_overwritten(bench, name):
    add_run(0.9)
    write(f"mine/{name}", "mine")
    assert bench("report", "--out", "mine").status == 1
    assert files("mine") == {Path(name): b"mine"}


def test_a_rebuild_removes_its_own_stale_pages_and_nothing_else(bench):
    add_run(0.9)
    gone = add_run(0.8, model="cnn")
    report(bench)
    write(SITE / "runs/notes.txt", "mine")
    shutil.rmtree(gone)
    report(bench)
    assert sorted(path.name for path in (SITE / "runs").iterdir()) == ["000000000000.html", "notes.txt"]


@pytest.mark.figures
def test_no_picture_of_the_data_is_promoted_or_published(bench):
    bench(*TINY, "robustness=true")
    [folder] = run_folders()
    assert "Left out 1 run: synthetic" in bench("promote").out
    record = folder / "record.json"
    record.write_text(record.read_text().replace('"synthetic": true', '"synthetic": false'))
    assert bench("promote").status == 0
    safe = {f"{name}.png" for name in ("features", "filters", "robustness", "weights")}
    assert {path.name for path in files("reports/records")} == {
        "record.json",
        "predictions.csv.gz",
        "robustness.csv.gz",
        *safe,
    }

    bench("report", "--out", "local")
    bench("report", "--out", "public", "--public")
    bench("report", "reports/records", "--out", "promoted")
    local, public, promoted = (
        {path.name.split("-", 1)[1] for path in Path(site).rglob("*.png")}
        for site in ("local", "public", "promoted")
    )
    assert (local - safe, public, promoted) == ({"mistakes.png", "contact-sheet.png"}, safe, safe)
    assert Path("promoted/README.md").read_text() == Path("local/README.md").read_text()


def test_promoting_replaces_older_records_and_keeps_your_own_data_back(bench):
    add_run(0.7, code="old", days_old=1, root="before")
    add_run(0.6, model="cnn", root="before")
    bench("promote", "before")
    add_run(0.8)
    add_run(0.9, "data.path=/home/asha/photos", data="folder")
    assert "Added 1 run to reports/records, and removed 1" in bench("promote").out
    assert "Added 0 runs" in bench("promote").out
    assert sorted(run.tally.score for run in read_runs([Path("reports/records")])[0]) == [0.6, 0.8]
    assert "Added 1 run" in bench("promote", "--own-data").out


def test_drift_fails_only_beyond_the_interval(bench):
    add_run(0.8, root="before")
    bench("promote", "before")
    add_run(0.78, code="new", root="near")
    add_run(0.1, model="cnn", root="near")
    add_run(0.6, code="new", root="far")
    near, far = bench("drift", "near"), bench("drift", "far")
    assert (near.status, "within" in near.out, "no record" in near.out) == (0, True, True)
    assert (far.status, "Drifted: task=mudra model=gamnet" in far.err) == (1, True)


def test_the_committed_markdown_is_not_stale(bench):
    committed = Path(__file__).parents[1] / "reports"
    assert bench("report", committed / "records", "--out", "site", "--public").status == 0
    assert Path("site/README.md").read_text("utf-8") == (committed / "README.md").read_text("utf-8"), (
        "make reports"
    )


def test_entries_with_the_very_same_answers_rank_together(bench):
    for model in ("gamnet", "cnn", "knn"):
        add_run(1.0, model=model)
    assert bench("report").status == 0
    assert Path("outputs/report/README.md").read_text().count("| unclear |") == 2
