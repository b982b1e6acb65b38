import io
import random
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from conftest import write

from bench.data.sets.download import DataUnavailableError, Download
from bench.digest import files_digest
from bench.errors import UserError
from bench.experiment.compose import Composer

WANTED = {f"Training/a/{n}.jpg": random.Random(n).randbytes(20_000) for n in range(4)}
UNWANTED = {"README.md": b"x", "Training/b/0.jpg": b"x", "Training/a/../../../../escaped.jpg": b"x"}


def archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"repository-commit/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests += 1
            if served.folder:
                file = served.folder / self.path.removeprefix("/set.tar.gz/")
                served.status, served.body = (200, file.read_bytes()) if file.is_file() else (404, b"")
            self.send_response(served.status)
            self.send_header("Content-Length", str(len(served.body)))
            self.end_headers()
            self.wfile.write(served.body[: served.cut])

        def log_message(self, *_):
            pass

    monkeypatch.delenv("BENCH_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.body, served.cut, served.status, served.requests = archive(WANTED | UNWANTED), None, 200, 0
        served.folder = None
        served.url = f"http://127.0.0.1:{served.server_port}/set.tar.gz"
        threading.Thread(target=served.serve_forever, args=[0.01]).start()
        yield served
        served.shutdown()


@pytest.fixture
def download(server):
    for name, content in WANTED.items():
        Path("original", name).parent.mkdir(parents=True, exist_ok=True)
        Path("original", name).write_bytes(content)
    digest = files_digest(Path("original"), WANTED)
    return Download(folder="set", url=server.url, paths=("Training/a",), pattern="*.jpg", digest=digest)


def test_downloads_the_listed_paths_once(server, download):
    files = download.obtain()
    on_disk = {path.relative_to(files.root).as_posix(): path.read_bytes() for path in files.root.rglob("*.*")}
    assert on_disk == WANTED
    assert not list(Path().rglob("escaped.jpg"))
    assert download.obtain() == files
    assert server.requests == 1


@pytest.mark.parametrize(
    "fault",
    [
        {"cut": 50_000},
        {"cut": 0},
        {"status": 404},
        {"body": b"<html>Sign in to this network</html>"},
        {"body": archive(WANTED | {"Training/a/0.jpg": b"altered"})},
        {"body": archive(WANTED | {"Training/a/9.jpg": b"added"})},
        {"body": archive(dict(list(WANTED.items())[1:]))},
    ],
    ids=["cut off", "empty", "gone", "not an archive", "altered", "added", "missing"],
)
def test_a_bad_download_leaves_nothing_and_the_next_one_works(server, download, fault):
    sound = {key: getattr(server, key) for key in fault}
    vars(server).update(fault)
    with pytest.raises(DataUnavailableError, match=server.url):
        download.obtain()
    assert list(Path("data").iterdir()) == []
    vars(server).update(sound)
    assert set(download.obtain().names) == set(WANTED)


def test_offline_asks_no_server(server, download, monkeypatch):
    monkeypatch.setenv("BENCH_OFFLINE", "1")
    with pytest.raises(DataUnavailableError, match="BENCH_OFFLINE"):
        download.obtain()
    assert server.requests == 0


def test_a_copy_on_disk_is_checked_but_may_hold_system_files(download):
    root = download.obtain().root
    for name in (".DS_Store", "._0.jpg", "Thumbs.db"):
        write(root / "Training/a" / name, "x")
    assert set(download.obtain().names) == set(WANTED)
    write(root / "Training/a/0.jpg", "altered")
    with pytest.raises(UserError, match="not the published set set") as caught:
        download.obtain()
    assert not isinstance(caught.value, DataUnavailableError)  # so nothing falls back to synthetic data


def test_the_mudra_photos_download_to_the_catalogued_digest(server, real_data, bench, monkeypatch, tmp_path):
    root = real_data("kokul-mudras")
    server.body = archive(
        {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*.jpg")}
    )
    monkeypatch.setenv("BENCH_DATA", str(tmp_path / "fresh"))
    outcome = bench("budget=smoke", f"data.download.url={server.url}")
    assert outcome.status == 0
    assert "350 test samples in 35 groups" in outcome.out
    assert "96.80%" in outcome.out
    assert "synthetic" not in outcome.out


def test_guinevere_is_fetched_file_by_file(server, real_data, monkeypatch, tmp_path):
    root = real_data("guinevere")
    server.folder = root
    monkeypatch.setenv("BENCH_DATA", str(tmp_path / "fresh"))
    download = Download(
        **Composer().config(["task=identity"]).data.arguments["download"] | {"url": server.url}
    )
    assert len(download.obtain().names) == server.requests == 368


def test_a_missing_one_of_several_files_leaves_nothing(server, download):
    server.folder = Path("original").resolve()
    with pytest.raises(DataUnavailableError, match="404"):
        download.model_copy(update={"files": ("Training/a/{0,1,2,3,4}.jpg",)}).obtain()
    assert list(Path("data").iterdir()) == []
    assert set(
        download.model_copy(update={"files": ("Training/{a,b}/{0,1,2,3}.jpg",)}).obtain().names
    ) == set(WANTED)
