"""The timings of `speed`, as tables and as lines for a terminal."""

import shlex
from collections.abc import Iterator

from bench.report.cells import MISSING, Row, Table
from bench.speed.record import Race, SpeedRecord, Timing

GOAL = 2


def speed_tables(record: SpeedRecord) -> Iterator[Table]:
    machine = "{cores} cores, {memory_gb} GB, {system} on {machine}".format_map(record.hardware)
    machine += f", PyTorch {record.libraries['torch']}" if "torch" in record.libraries else ""
    races, remarks = record.races, [f"{race.name}: {race.remark}" for race in record.races if race.remark]
    yield Table(
        f"Beside a peer ({machine})",
        [
            "A time is that of the whole process with a cold cache, but for DTW, where it is one call.",
            *remarks,
        ],
        ["Job", "Work", "Peer", "Ours", "Peer's time", "Our score", "Peer's score", "Ratio"],
        list(map(_beside_the_peer, races)),
    )
    yield Table(
        f"On ten times the input ({machine})",
        [
            "Training sees as many images as before, as under any quick budget.",
            "Memory is the resident peak of all processes, with the cache files that they map.",
        ],
        ["Job", "Work", "Time", "Growth", "Memory", "Memory at the usual size"],
        [_grown(race, race.tenfold) for race in races if race.tenfold],
    )
    yield Table(
        f"The settings that each peer was tried with ({machine})",
        ["A peer is given its quickest worker count, and its best size and rate on validation data."],
        ["Job", "Setting", "Time", "Images a second", "Validation score"],
        [
            Row(
                [
                    race.name,
                    one.setting,
                    _time(one),
                    _number(one.images_per_second, ",.0f"),
                    _number(one.val_accuracy, ".1%"),
                ]
            )
            for race in races
            for one in race.tried
        ],
        folded=True,
    )


def race_lines(race: Race) -> Iterator[str]:
    yield f"{race.name}: " + (f"{race.speedup:.1f}× the speed of {race.peer}" if race.speedup else "no peer")
    for side, one in {"ours": race.ours, "peer": race.usual, "tenfold": race.tenfold}.items():
        if one:
            score = "" if one.accuracy is None else f"test score {one.accuracy:.1%}"
            rate = f"{one.images_per_second:,.0f} images/s" if one.images_per_second else ""
            yield f"{side:8}" + "; ".join(
                filter(None, [_time(one), _memory(one), rate, score, one.work, one.setting])
            )
    yield from filter(None, [race.remark])


def _beside_the_peer(race: Race) -> Row:
    ours, usual = race.ours, race.usual
    peer = f"{race.peer} ({usual.setting})" if usual and usual.setting else race.peer
    scores = [_number(one.accuracy if one else None, ".1%") for one in (ours, usual)]
    ratio = f"{race.speedup:.1f}×" if race.speedup else "not run"
    return Row(
        [race.name, ours.work or MISSING, peer, _time(ours), _time(usual), *scores, ratio],
        command=shlex.join(
            ["python", "-m", "bench", "speed", *["--only", race.kind] * bool(race.kind), *race.overrides]
        ),
        verdict="holds" if (race.speedup or 0) >= GOAL else "under the goal",
    )


def _grown(race: Race, tenfold: Timing) -> Row:
    growth = f"{tenfold.seconds / race.ours.seconds:.1f}×"
    return Row([race.name, tenfold.work, _time(tenfold), growth, _memory(tenfold), _memory(race.ours)])


def _time(timing: Timing | None) -> str:
    return f"{timing.seconds:,.{1 if timing.seconds >= 10 else 2}f} s" if timing else MISSING


def _memory(timing: Timing) -> str:
    return f"{timing.peak_memory_mb:,.0f} MB" if timing.peak_memory_mb else MISSING


def _number(value: float | None, style: str) -> str:
    return MISSING if value is None else format(value, style)
