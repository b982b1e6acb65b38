"""The report's own charts."""

import math
from collections.abc import Sequence

import numpy as np

from bench.report.cells import interval_text, recipe_text
from bench.report.charts import LETTER_WIDTH, Chart, Scale, framed, percent, rows_of, series
from bench.report.entries import Entry
from bench.report.runs import Run
from bench.report.verdicts import Pairs

STYLES = {
    "published": "published",
    "published, on validation data": "published muted",
    "ours, protocol=paper": "s0",
    "ours, protocol=strict": "s1",
}
MEASURES = ("Training accuracy", "Validation accuracy", "Precision", "Recall", "F1")
MOST_CLASSES_DRAWN = 60


def published_against_ours(pairs: Pairs, label: str) -> Chart | None:
    """Of our entries for a row, the first under each protocol."""
    published = [claim.test_accuracy or claim.val_accuracy for claim, _ in pairs]
    ours = [{entry.record.protocol: entry for entry in reversed(entries)} for _, entries in pairs]
    ends = [end for own in ours for entry in own.values() for end in entry.interval]
    if not (values := [*filter(None, published), *ends]):
        return None
    chart, x = rows_of(label, [claim.name for claim, _ in pairs], values, 34)
    for row, (value, own) in enumerate(zip(published, ours, strict=True)):
        middle = (row + 0.5) * 34
        for protocol, entry in sorted(own.items()):
            name, y = f"ours, protocol={protocol}", middle + (-8 if protocol == "paper" else 8)
            tip = f"{entry.record.data.name}: {entry.mean('test'):.1%} ({interval_text(entry.interval)})"
            chart.line([(x(end), y) for end in entry.interval], f"interval {STYLES[name]}", tip)
            chart.dot(x(entry.mean("test")), y, STYLES[name], tip)
            chart.legend[name] = STYLES[name]
        if value:
            name = "published" if pairs[row][0].test_accuracy else "published, on validation data"
            chart.diamond(x(value), middle, STYLES[name], f"{name}: {percent(round(value, 4))}")
            chart.legend[name] = STYLES[name]
    chart.legend = {name: style for name, style in STYLES.items() if name in chart.legend}
    return chart


def score_against_cost(entries: Sequence[Entry]) -> Chart:
    """The line joins the entries that nothing cheaper beats."""
    points = sorted(
        ((max(0.01, entry.seconds), entry.mean("test"), entry) for entry in entries),
        key=lambda point: (point[0], -point[1]),
    )
    x = Scale.by_tens([seconds for seconds, _, _ in points], 48, 536)
    y = Scale.over([score for _, score, _ in points], 220, 22, most=1)
    chart = framed("Score against cost", x, y, "Seconds to train and test")
    front = [
        point for at, point in enumerate(points) if point[1] > max([-1, *(one[1] for one in points[:at])])
    ]
    chart.line([(x(seconds), y(score)) for seconds, score, _ in front], "curve faint s0")
    named: list[tuple[float, float, float]] = []
    for point in (*front, *(point for point in points if point not in front)):
        seconds, score, entry = point
        tip = f"{recipe_text(entry)}: {score:.1%} in {seconds:.3g} s"
        chart.dot(x(seconds), y(score), "s0" if point in front else "muted", tip)
        half = LETTER_WIDTH * len(name := entry.record.model[:24]) / 2
        across, down = min(max(x(seconds), half), chart.width - half), y(score) - 12
        if all(abs(across - left) > half + width or abs(down - top) > 13 for left, top, width in named):
            named.append((across, down, half))
            chart.write(across, down, name)
    return chart


def radar_and_boxes(pairs: Pairs) -> list[Chart]:
    """GAMNet's figures of its Table 1: the published rows, and ours."""
    published = {
        claim.name: [
            value or 0
            for value in (claim.train_accuracy, claim.val_accuracy, claim.precision, claim.recall, claim.f1)
        ]
        for claim, _ in pairs
    }
    ours = {
        claim.name: [
            entry.mean("train"),
            entry.mean("val"),
            *(entry.mean("test", name) for name in ("precision", "recall", "f1")),
        ]
        for claim, entries in pairs
        for entry in entries[:1]
        if {"train", "val"} <= entry.record.metrics.keys()
    }
    styles = {name: series(number) for number, name in enumerate(published)}
    sources = {name: rows for name, rows in {"Published": published, "Ours": ours}.items() if rows}
    return [*(_radar(name, rows, styles) for name, rows in sources.items()), _boxes(sources)]


def _radar(label: str, rows: dict[str, list[float]], styles: dict[str, str]) -> Chart:
    chart = Chart(label, 400, 270, legend={name: styles[name] for name in rows})

    def ring(values: Sequence[float]) -> list[tuple[float, float]]:
        angles = (2 * math.pi * number / len(values) for number in range(len(values)))
        return [
            (200 + 115 * v * math.sin(a), 145 - 115 * v * math.cos(a))
            for v, a in zip(values, angles, strict=True)
        ]

    for level in (0.25, 0.5, 0.75, 1):
        chart.line(ring([level] * len(MEASURES)), "grid", closed=True)
        chart.write(204, 153 - 115 * level, percent(level), "start")
    for name, end, (x, y) in zip(
        MEASURES, ring([1] * len(MEASURES)), ring([1.1] * len(MEASURES)), strict=True
    ):
        chart.line([(200, 145), end], "grid")
        chart.write(
            x,
            y,
            name.removesuffix(" accuracy"),
            "middle" if abs(x - 200) < 1 else "start" if x > 200 else "end",
        )
    for name, values in rows.items():
        chart.line(ring(values), f"curve area {styles[name]}", name, closed=True)
    return chart


def _boxes(sources: dict[str, dict[str, list[float]]]) -> Chart:
    names = list(sources["Published"])
    values = [value for rows in sources.values() for row in rows.values() for value in row]
    chart, x = rows_of("The spread of those five scores", names, values, 40)
    for (source, rows), style, offset in zip(sources.items(), ("published", "s0"), (-9, 9), strict=False):
        chart.legend[source.lower()] = style
        for name, row in rows.items():
            y = (names.index(name) + 0.5) * 40 + offset
            least, lower, median, upper, most = map(x, np.quantile(row, [0, 0.25, 0.5, 0.75, 1]))
            chart.line([(least, y), (most, y)], f"curve {style}")
            chart.add(
                "rect", f"box {style}", f"{name}, {source}", x=lower, y=y - 6, width=upper - lower, height=12
            )
            chart.line([(median, y - 6), (median, y + 6)], f"curve {style}")
    return chart


def confusion(run: Run) -> Chart | None:
    tested = run.tested
    pairs, counts = np.unique(tested.labels * len(tested.names) + run.answers, return_counts=True)
    true, answered = np.divmod(pairs, len(tested.names))
    names = tested.names[: max(len(run.record.data.classes), true.max() + 1, answered.max() + 1)]
    if len(names) > MOST_CLASSES_DRAWN:
        return None
    cell, margin = 34 if len(names) <= 12 else 24, 12 + LETTER_WIDTH * min(20, max(map(len, names)))
    side = cell * len(names)
    chart = Chart(
        "Test samples by true class (rows) and answer (columns)", margin + side + 2, margin + side + 2
    )
    chart.add("rect", "band", x=margin, y=margin, width=side, height=side)
    for number, name in enumerate(names):
        middle = margin + (number + 0.5) * cell
        chart.write(margin - 6, middle, name[:20], "end", "name")
        chart.add(
            "text",
            "name",
            text=name[:20],
            transform=f"translate({middle + 4:.1f} {margin - 6:.1f}) rotate(-90)",
        )
    shares = counts / np.bincount(tested.labels)[true]
    for row, column, count, share in zip(
        *(one.tolist() for one in (true, answered, counts, shares)), strict=True
    ):
        x, y, style = margin + column * cell, margin + row * cell, "right" if row == column else "wrong"
        chart.add("rect", style, x=x, y=y, width=cell, height=cell, fill_opacity=0.15 + 0.6 * share)
        chart.write(x + cell / 2, y + cell / 2, str(count), style="count")
    return chart
