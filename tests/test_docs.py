"""Each guide is followed as it is written, at the smallest budget."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

from conftest import TINY, bench_process, run_folders, write
from pictures import hands
from videos import film

from bench.experiment.record import read_record

ROOT = Path(__file__).parents[1]


def follow(guide, bench, monkeypatch, small):
    """Write its files, and run its commands and its Python. RUN is the first run's folder."""
    text, first_run = (ROOT / "docs" / guide).read_text(encoding="utf-8"), None
    for name, language, block in re.findall(r"^(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", text, re.M | re.S):
        first_run = first_run or next(iter(run_folders()), None)
        block = block.replace("RUN", str(first_run))
        if name:
            write(name, block)
        elif language == "python":
            exec(block, {})
        for words in map(shlex.split, block.splitlines()) if language == "sh" else ():
            if words[1] != "-m":
                monkeypatch.setattr(sys, "argv", words[1:])
                runpy.run_path(words[1])
                continue
            outcome = bench(*words[3:], *([] if words[3].isalpha() else small))
            assert outcome.status == 0, outcome.err


def test_your_own_data(bench, monkeypatch, capsys):
    hands("my_photos")
    hands("other_photos", "xyz")
    shutil.copy("other_photos/Suchi/x_0.jpg", "photo.jpg")
    film("lesson.mp4")
    follow("own-data.md", bench, monkeypatch, ["budget=smoke", "device=cpu"])
    records = {record.model: record for record in map(read_record, run_folders())}
    assert (sum(records["gamnet"].split.groups.values()), records["fitted"].split.samples) == (
        8,
        {"test": 12},
    )
    [answer] = capsys.readouterr().out.split()
    assert f"other_photos/Suchi/x_0.jpg,{answer}," in Path("answers.csv").read_text()
    assert Path("model.onnx").stat().st_size > 10_000


def test_your_own_model(bench, monkeypatch):
    follow("own-model.md", bench, monkeypatch, TINY)
    del sys.modules["small_net"]
    guess, small = map(read_record, run_folders())
    assert small.fits[0].parameters == 32 * 76 + 10 * (36 * 32 + 1)
    assert (guess.metrics["test"]["accuracy"], guess.split.digest) == (0.1, small.split.digest)
    assert re.search(
        r"\| small.*\n\| guess|\| guess.*\n\| small", Path("outputs/report/README.md").read_text()
    )


def test_a_new_paper(monkeypatch):
    for folder in ("bench", "conf", "tasks"):
        shutil.copytree(ROOT / folder, folder)
    hands("my_photos")
    follow("new-paper.md", bench_process, monkeypatch, ["budget=smoke", "device=cpu"])
    page = Path("outputs/report/README.md").read_text()
    assert "97.50%" in page
    assert "not run" not in next(
        line for line in page.splitlines() if line.startswith("| The CNN beats k-NN")
    )


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("tasks/*/README.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M) if anchor else []
            slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert anchor in slugs or not anchor, (page.name, name, anchor)
