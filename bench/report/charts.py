"""Charts as lists of SVG shapes. A template writes them out, and the style sheet colours them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

Point = tuple[float, float]

SERIES = 8
"""Colours in the style sheet."""
LETTER_WIDTH = 6.6


@dataclass(frozen=True)
class Shape:
    tag: str
    attributes: dict[str, str]
    text: str = ""
    tip: str = ""


@dataclass
class Chart:
    label: str
    width: float
    height: float
    shapes: list[Shape] = field(default_factory=list)
    legend: dict[str, str] = field(default_factory=dict)
    """From a name to its style."""

    def add(self, tag: str, style: str, tip: str = "", text: str = "", **attributes: float | str) -> None:
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
            for name, value in attributes.items()
        }
        self.shapes.append(Shape(tag, {"class": style, **written}, text, tip))

    def line(self, points: Iterable[Point], style: str, tip: str = "", closed: bool = False) -> None:
        corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self.add("polygon" if closed else "polyline", style, tip, points=corners)

    def dot(self, x: float, y: float, style: str, tip: str = "") -> None:
        self.add("circle", f"dot {style}", tip, cx=x, cy=y, r=4)

    def diamond(self, x: float, y: float, style: str, tip: str = "") -> None:
        self.line([(x - 6, y), (x, y - 6), (x + 6, y), (x, y + 6)], f"dot {style}", tip, closed=True)

    def write(self, x: float, y: float, text: str, anchor: str = "middle", style: str = "tick") -> None:
        self.add("text", style, text=text, x=x, y=y + 4, text_anchor=anchor)


@dataclass(frozen=True)
class Scale:
    """From values to one coordinate."""

    ticks: Sequence[float]
    start: float
    end: float
    log: bool = False

    @classmethod
    def over(cls, values: Iterable[float], start: float, end: float, most: float = math.inf) -> "Scale":
        """With a few round ticks that enclose the values."""
        listed = [value for value in values if math.isfinite(value)] or [0]
        low, high = min(listed), max(listed)
        rough = max(high - low, abs(high) / 50, 1e-6) / 5
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        last = math.ceil(min(high, most) / step - 1e-9)
        first = min(math.floor(low / step + 1e-9), last - 1)
        return cls([round(step * count, 10) for count in range(first, last + 1)], start, end)

    @classmethod
    def by_tens(cls, values: Sequence[float], start: float, end: float) -> "Scale":
        first = math.floor(math.log10(min(values)))
        last = max(first + 1, math.ceil(math.log10(max(values))))
        return cls([10.0**power for power in range(first, last + 1)], start, end, log=True)

    def __call__(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        share = math.log(value / low) / math.log(high / low) if self.log else (value - low) / (high - low)
        return self.start + share * (self.end - self.start)


def percent(value: float) -> str:
    return f"{100 * value:g}%"


def series(number: int) -> str:
    return f"s{number % SERIES}"


def framed(label: str, x: Scale, y: Scale, x_title: str, in_percent: bool = True) -> Chart:
    chart = Chart(label, x.end + 24, y.start + 44)
    for tick in y.ticks:
        chart.line([(x.start, y(tick)), (x.end, y(tick))], "grid")
        chart.write(x.start - 8, y(tick), percent(tick) if in_percent else f"{tick:g}", "end")
    for tick in x.ticks:
        chart.write(x(tick), y.start + 14, f"{tick:,g}")
    chart.write((x.start + x.end) / 2, y.start + 32, x_title)
    return chart


def lines(
    label: str,
    x_title: str,
    curves: dict[str, list[Point]],
    in_percent: bool = True,
    dots: bool = False,
    width: int = 400,
) -> Chart:
    xs, ys = np.array([point for points in curves.values() for point in points]).T.tolist()
    x, y = Scale.over(xs, 48, width - 24), Scale.over(ys, 200, 12, 1 if in_percent else math.inf)
    chart = framed(label, x, y, x_title, in_percent)
    for number, (name, points) in enumerate(curves.items()):
        chart.legend[name] = series(number)
        placed = [(x(one), y(other)) for one, other in points if math.isfinite(other)]
        chart.line(placed, f"curve {series(number)}", name)
        for point in placed if dots or len(placed) == 1 else ():
            chart.dot(*point, series(number), name)
    return chart


def rows_of(label: str, names: Sequence[str], values: Iterable[float], pitch: float) -> tuple[Chart, Scale]:
    """A named band for each row, against a scale in percent. Band n has its middle at (n + ½) × `pitch`."""
    left, bottom = 12 + LETTER_WIDTH * min(30, max(map(len, names))), pitch * len(names)
    chart, scale = Chart(label, 560, bottom + 26), Scale.over(values, left + 8, 536, most=1)
    for number, name in enumerate(names):
        if number % 2 == 0:
            chart.add("rect", "band", x=0, y=number * pitch, width=chart.width, height=pitch)
        chart.write(6, (number + 0.5) * pitch, name[:30], "start", "name")
    for tick in scale.ticks:
        chart.line([(scale(tick), 0), (scale(tick), bottom)], "grid")
        chart.write(scale(tick), bottom + 13, percent(tick))
    return chart, scale
