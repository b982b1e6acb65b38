from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bench.data.cache import cached_items, cached_rows
from bench.data.images import read_image
from bench.errors import UserError


@dataclass
class Counting:
    digest: str
    reads: int = 0

    def __len__(self):
        return 70

    def read(self, index, size):
        self.reads += 1
        return np.full((1 + index % 3, size, 3), index, np.float32)


@pytest.fixture(autouse=True)
def own_cache(isolated, monkeypatch, tmp_path):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))


def test_rows_of_unequal_length_come_back_whole():
    source, order = Counting("a"), np.array([69, 0, 65, 1])
    for row, index in zip(cached_rows(source, 4).select(order), order, strict=True):
        np.testing.assert_array_equal(row, source.read(index, 4), strict=True)


def test_decodes_once_for_each_content_and_size():
    cached_rows(Counting("a"), 4)
    for digest, size, decodes in [("a", 4, False), ("b", 4, True), ("a", 5, True)]:
        cached_rows(source := Counting(digest), size)
        assert bool(source.reads) == decodes


@pytest.mark.parametrize("name", ["values.bin", "index.json"])
def test_a_cut_off_cache_is_rebuilt(name):
    cached_rows(Counting("a"), 4)
    [path] = Path("cache").rglob(name)
    path.write_bytes(path.read_bytes()[:100])
    assert cached_rows(Counting("a"), 4)[69].max() == 69


def test_an_item_is_computed_once_and_again_if_its_shard_is_damaged(monkeypatch):
    monkeypatch.setattr("bench.data.cache.SAMPLES_IN_A_SHARD", 2)
    computed = []

    def squares(keys):
        def compute(positions):
            computed.extend(keys[at] for at in positions)
            return (np.array([keys[at] ** 2]) for at in positions)

        return [int(row[0]) for row in cached_items("squares", keys, compute)]

    assert squares([3, 1, 3, 2]) == [9, 1, 9, 4]
    assert squares([2, 5, 1]) == [4, 25, 1]
    assert computed == [3, 1, 2, 5]
    for path in Path("cache").rglob("values.bin"):
        path.write_bytes(b"x")
    assert squares([5, 1]) == [25, 1]


@pytest.mark.parametrize("size", [None, 8])
def test_images_are_upright_rgb(size):
    pixels = np.zeros((64, 64, 3), np.uint8)
    pixels[:, :32, 0] = 255
    exif = Image.Exif()
    exif[0x0112] = 6  # turn clockwise: the left half goes to the top
    Image.fromarray(pixels).save("मुद्रा (1).jpg", exif=exif, quality=95)
    image = read_image(Path("मुद्रा (1).jpg"), size)
    np.testing.assert_allclose([image[0, -1], image[-1, 0]], [[255, 0, 0], [0, 0, 0]], atol=8)


def test_an_unreadable_image_is_named():
    Path("broken.jpg").write_bytes(b"no image")
    with pytest.raises(UserError, match=r"broken\.jpg"):
        read_image(Path("broken.jpg"), 8)
