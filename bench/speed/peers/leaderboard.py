"""A table and a chart for each split, with bootstrap intervals over groups, by pandas and Matplotlib.

Run as `python -m bench.speed.peers.leaderboard RECORDS_DIR`.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

RESAMPLES = 2000


def by_group(path: Path) -> Any:
    record, rows = json.loads(path.read_bytes()), pd.read_csv(next(path.parent.glob("predictions.csv*")))
    if record["headline"] == "iou":
        rows = rows.assign(hits=rows.tp, trials=rows.tp + rows.fp + rows.fn)
    else:
        rows = rows.assign(hits=rows.label == rows.prediction, trials=1)
    recipe = " ".join(word for word in record["command"].split()[3:] if not word.startswith("seed="))
    board = f"{record['task']}-{record['split']['digest'][:8]}"
    return rows.groupby("group")[["hits", "trials"]].sum().assign(board=board, recipe=recipe)


def scored(rows: Any) -> Any:
    hits, trials = rows.groupby("group")[["hits", "trials"]].sum().to_numpy().T
    drawn = np.random.default_rng(0).integers(len(hits), size=(RESAMPLES, len(hits)))
    low, high = np.percentile(hits[drawn].sum(axis=1) / trials[drawn].sum(axis=1), [2.5, 97.5])
    return pd.Series({"score": hits.sum() / trials.sum(), "low": low, "high": high})


def main(records: Path) -> None:
    page = []
    for board, rows in pd.concat(map(by_group, records.rglob("record.json"))).groupby("board"):
        table, figure = rows.groupby("recipe").apply(scored).sort_values("score"), Figure()
        figure.subplots().barh(table.index, table.score, xerr=(table.high - table.low) / 2)
        figure.savefig(f"{board}.svg", bbox_inches="tight")
        page.append(f'<h2>{board}</h2>{table.to_html()}<img src="{board}.svg">')
    Path("index.html").write_text("\n".join(page), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
