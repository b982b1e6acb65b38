import re
import sys
from pathlib import Path

from conftest import TINY, run_folders, write

from bench.experiment.record import read_record

DOCS = Path(__file__).parents[1] / "docs"


def test_the_own_network_guide_works(bench):
    guide = (DOCS / "extending.md").read_text(encoding="utf-8")
    for name, content in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)```", guide, re.M | re.S):
        write(name, content)
    [arguments] = re.findall(r"^python -m bench (.*)$", guide, re.M)
    outcome = bench(*arguments.split(), *TINY)
    del sys.modules["small_net"]
    assert outcome.status == 0
    assert read_record(run_folders()[0]).fits[0].parameters == 32 * 76 + 10 * (36 * 32 + 1)
