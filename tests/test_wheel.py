import subprocess
import sys
import zipfile
from pathlib import Path

from conftest import TINY, bench_process, run_folders, write


def test_the_wheel_runs_beside_a_users_conf_and_tasks(monkeypatch, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("site")
    assert [path.name for path in Path("site").iterdir() if path.suffix != ".dist-info"] == ["bench"]

    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    for name in ("conf.py", "tasks.py"):
        write(name, "raise SystemExit('a file of the user was imported')")
    where = [sys.executable, "-c", "from bench.locations import shipped; print(shipped('conf'))"]
    assert subprocess.check_output(where, text=True).strip() == str(tmp_path / "site/bench/conf")
    assert bench_process(*TINY).status == 0
    assert len(run_folders()) == 1
    assert bench_process("report").status == 0
    assert "96.72%" in Path("outputs/report/tasks/mudra.html").read_text()
    assert Path("outputs/report/assets/site.js").is_file()
