"""Find a catalogued data set on disk, or download it, and check its content either way."""

import os
import re
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatchcase
from http.client import HTTPException
from itertools import product
from pathlib import Path, PurePosixPath
from urllib.parse import quote
from urllib.request import urlopen

from pydantic import Field

from bench.atomic import atomic_folder
from bench.console import progress_bar
from bench.data.files import content_digest, names_below
from bench.digest import files_digest
from bench.errors import UserError
from bench.locations import data_home
from bench.settings import Settings

TIMEOUT_SECONDS = 20
FILES_AT_ONCE = 4


class DataUnavailableError(UserError):
    """A data set is absent, and could not be downloaded."""


@dataclass(frozen=True)
class VerifiedFiles:
    root: Path
    names: tuple[str, ...]


class Download(Settings):
    folder: str
    """Its name under BENCH_DATA."""
    url: str = Field(pattern=r"^https?://")
    """A .tar.gz that holds one top folder, as GitHub serves for a commit. With `files`, a folder."""
    files: tuple[str, ...] = ()
    """Files to fetch one by one, where the archive is too large. `{a,b}` stands for each of a and b."""
    paths: tuple[str, ...]
    """Folders to keep, below that top folder."""
    pattern: str
    """File names to keep, in lower case."""
    digest: str

    def obtain(self) -> VerifiedFiles:
        root = data_home() / self.folder
        if not root.exists():
            self._download(root)
        names = self._names_in(root)
        if content_digest(root, names) != self.digest:
            raise UserError(
                f"The {len(names)} files in {root} are not the published {self.folder} set: some are "
                "missing, added or changed. Move that folder away, and the set will be downloaded again."
            )
        return VerifiedFiles(root, names)

    def _keeps(self, name: PurePosixPath) -> bool:
        return (
            any(name.is_relative_to(path) for path in self.paths)
            and self._is_of_the_kept_type(name.name)
            and not any(part.startswith(".") or "\\" in part for part in name.parts)
        )

    def _is_of_the_kept_type(self, name: str) -> bool:
        return fnmatchcase(name.rpartition("/")[2].lower(), self.pattern)

    def _names_in(self, root: Path) -> tuple[str, ...]:
        names = (name for path in self.paths for name in names_below(root, path))
        return tuple(sorted(filter(self._is_of_the_kept_type, names)))

    def _download(self, root: Path) -> None:
        if os.environ.get("BENCH_OFFLINE", "") not in ("", "0"):
            raise self._unavailable(root, "BENCH_OFFLINE forbids downloads")
        try:
            with atomic_folder(root) as staged:
                (self._fetch_into if self.files else self._extract_into)(staged)
                if files_digest(staged, self._names_in(staged)) != self.digest:
                    raise self._unavailable(root, "the download was incomplete or altered")
        except (OSError, EOFError, HTTPException, tarfile.TarError, zlib.error) as error:
            raise self._unavailable(root, f"the download failed: {error}") from error

    def _extract_into(self, folder: Path) -> None:
        with (
            urlopen(self.url, timeout=TIMEOUT_SECONDS) as response,
            tarfile.open(fileobj=response, mode="r|gz") as archive,
            progress_bar() as bar,
        ):
            task = bar.add_task(f"Downloading {self.folder}", total=None)
            for member in archive:
                bar.update(task, description=f"Downloading {self.folder}: {member.offset / 1e6:.0f} MB")
                name = PurePosixPath(*PurePosixPath(member.name).parts[1:])
                if member.isfile() and self._keeps(name) and (content := archive.extractfile(member)):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with (folder / name).open("wb") as file:
                        shutil.copyfileobj(content, file)

    def _fetch_into(self, folder: Path) -> None:
        def fetch(name: str) -> None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            address = f"{self.url.rstrip('/')}/{quote(name)}"
            with urlopen(address, timeout=TIMEOUT_SECONDS) as response, (folder / name).open("wb") as file:
                shutil.copyfileobj(response, file)

        spelt_out = (PurePosixPath(name) for pattern in self.files for name in _each_choice(pattern))
        names = [str(name) for name in spelt_out if self._keeps(name)]
        with ThreadPoolExecutor(FILES_AT_ONCE) as pool, progress_bar() as bar:
            list(bar.track(pool.map(fetch, names), len(names), description=f"Downloading {self.folder}"))

    def _unavailable(self, root: Path, reason: str) -> DataUnavailableError:
        by_hand = f"put {', '.join(self.paths)} from there in" if self.files else "unpack its top folder as"
        return DataUnavailableError(
            f"{self.folder} is not in {root.parent}, and {reason}.\n"
            "To get it, run again with a network connection and without BENCH_OFFLINE. Or fetch\n"
            f"  {self.url}\n"
            f"and {by_hand} {root}. BENCH_DATA names the folder of data sets."
        )


def _each_choice(pattern: str) -> Iterator[str]:
    pieces = re.split(r"\{(.*?)\}", pattern)
    return map(
        "".join, product(*(piece.split(",") if at % 2 else [piece] for at, piece in enumerate(pieces)))
    )
