"""Published numbers that arithmetic rules out, whatever their rounding."""

import math
from collections.abc import Iterator

from bench.report.claims import Claims, Counted


def inconsistencies(claims: Claims) -> Iterator[str]:
    decimals = claims.paper.decimals
    slack = 10**-decimals / 2
    for row in (*claims.rows, *claims.quoted):
        where = f"{row.table or claims.paper.table}, {row.name}"
        if row.precision and row.recall and row.f1:
            most = harmonic_mean(row.precision + slack, row.recall + slack)
            if row.f1 - slack > most:
                yield (
                    f"{where}: F1 is given as {row.f1:.{decimals}f}. With precision "
                    f"{row.precision:.{decimals}f} and recall {row.recall:.{decimals}f}, an F1 that is "
                    f"averaged as they are is at most {most:.{decimals}f}."
                )
        if row.counted and (nearest := nearest_counts(row.counted)):
            count, style = row.counted, f".{row.counted.decimals - 2}%"
            options = " and ".join(f"{right} give {right / count.samples:{style}}" for right in nearest)
            yield (
                f"{where}: no whole number of right answers in {count.samples} gives "
                f"{count.accuracy:{style}}; {options}."
            )
    for claim in claims.rows:
        for name, (precision, recall, f1, _) in claim.per_class.items():
            least, most = (harmonic_mean(precision + error, recall + error) for error in (-slack, slack))
            if not least - slack <= f1 <= most + slack:
                yield (
                    f"{claims.paper.table}, {claim.name}, {name}: F1 is read as {f1:.{decimals}f}, where "
                    f"precision {precision:.{decimals}f} and recall {recall:.{decimals}f} give "
                    f"{harmonic_mean(precision, recall):.{decimals}f}."
                )


def harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall)


def nearest_counts(counted: Counted) -> tuple[int, ...]:
    """The counts on either side of the accuracy, unless one of them rounds to it."""
    below = math.floor(counted.accuracy * counted.samples)
    misses = (abs(right / counted.samples - counted.accuracy) for right in (below, below + 1))
    return () if min(misses) <= 10**-counted.decimals / 2 + 1e-12 else (below, below + 1)
