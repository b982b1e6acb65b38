"""The files that races read: as a peer wants them, and ten times as many."""

import shutil
from pathlib import Path

import av
import numpy as np
from PIL import Image

from bench.csv_files import write_csv
from bench.data.cache import evenly_spaced, in_threads
from bench.data.dataset import Part, Source
from bench.data.images import ImageFiles, resized
from bench.digest import value_digest
from bench.experiment.job import Job
from bench.report.runs import Run

TIMES = 10
MOST_CUT = 0.15
"""Of a photo's side, from each edge, so that its copies are no duplicates."""
VIDEO_SECONDS, VIDEO_RATE, VIDEO_SIZE = 60, 30, (1280, 720)


def lay_out_photos(job: Job, folder: Path, size: int | None = None) -> Path:
    """The job's split as `<part>/<class>/<n>.jpg`, resized if a size is given. A mask is `<n>.mask`."""
    dataset, source = job.data.dataset, job.data.dataset.inputs
    for part, index in _samples(job):
        path = folder / part / dataset.samples[index].label / f"{index}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        if size is None and isinstance(source, ImageFiles):
            shutil.copyfile(source.root / source.names[index], path)
        else:
            Image.fromarray(source.read(index, size)).save(path, quality=95)
        if dataset.masks:
            Image.fromarray(dataset.masks.read(index, size)).save(path.with_suffix(".mask"), "PNG")
    return folder


def ten_times_the_photos(job: Job, folder: Path) -> Path:
    """Ten crops of each photo, on its side of the split. Returns their table."""
    dataset, samples = job.data.dataset, _samples(job)

    def crops(position: int) -> list[tuple[str, ...]]:
        part, index = samples[position]
        sample = dataset.samples[index]
        rows = list[tuple[str, ...]]()
        photo = dataset.inputs.read(index, None)
        mask = dataset.masks.read(index, None) if dataset.masks else None
        cuts = np.random.default_rng(index).uniform(0, MOST_CUT, (TIMES, 2, 2)) * photo.shape[:2]
        for copy, ((top, left), (bottom, right)) in enumerate(cuts.astype(int)):
            window = np.s_[top : photo.shape[0] - bottom, left : photo.shape[1] - right]
            name = f"photos/{sample.label}/{index}-{copy}.jpg"
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(photo[window]).save(folder / name, quality=90)
            rows.append(
                (name, sample.label, f"{sample.group}-{copy}", part, f"{name}.png" * (mask is not None))
            )
            if mask is not None:
                Image.fromarray(mask[window]).save(folder / f"{name}.png")
        return rows

    rows = [row for own in in_threads(crops, len(samples), "Making ten times the photos") for row in own]
    write_csv(folder / "photos.csv", ("path", "label", "group", "split", "mask"), rows)
    return folder / "photos.csv"


def _samples(job: Job) -> list[tuple[Part, int]]:
    return [(part, index) for part, indices in job.data.folds[0].parts.items() for index in indices.tolist()]


def film(photos: Source, path: Path, seconds: int) -> Path:
    """H.264 of a camera that drifts over a new photo every two seconds."""
    (width, height), frames = VIDEO_SIZE, 2 * VIDEO_RATE
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", VIDEO_RATE, {"preset": "veryfast"})
        stream.width, stream.height = VIDEO_SIZE
        for index in evenly_spaced(len(photos), seconds // 2).tolist():
            photo = resized(photos.read(index, None), width)
            for top in np.rint((width - height) * np.linspace(0.3, 0.7, frames)).astype(int):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(photo[top : top + height], "rgb24")))
        container.mux(stream.encode())
    return path


def ten_times_as_long(video: Path, path: Path) -> Path:
    with av.open(path, "w") as longer:
        for copy in range(TIMES):
            with av.open(video) as container:
                given = container.streams.video[0]
                stream = longer.streams.video[0] if copy else longer.add_stream_from_template(given)
                packets = [packet for packet in container.demux(given) if packet.size]
                offset = copy * sum(packet.duration or 0 for packet in packets)
                for packet in packets:
                    packet.pts, packet.dts = (packet.pts or 0) + offset, (packet.dts or 0) + offset
                    packet.stream = stream
                    longer.mux(packet)
    return path


def ten_times_the_records(runs: list[Run], folder: Path) -> Path:
    """Each copy is a recipe of its own, on the same leaderboard."""
    for copy in range(TIMES):
        for run in runs:
            record, name = run.record, value_digest([run.record.id, copy])[:12]
            shutil.copytree(run.folder, folder / name, ignore=shutil.ignore_patterns("models"))
            config = record.config | {"copy": copy}
            record.model_copy(update={"id": name, "config": config}).write(folder / name)
    return folder
