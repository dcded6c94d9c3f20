"""Rewrites a log from `make_log.py --interleaved` in the shapes that real systems write: make_shapes.py LOG FOLDER"""

import sys
from pathlib import Path

import polars as pl

log = pl.read_csv(sys.argv[1], schema_overrides={"session": pl.String})
folder = Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)

# No cycle numbers: the order is in the times.
log.drop("cycle").write_csv(folder / "timed.csv")

# The strategy is in a table of users.
log.drop("strategy").write_csv(folder / "joined.csv")
log.group_by("user").agg(pl.col("strategy").min()).sort("user").write_csv(folder / "users.csv")

# A row for each item shown and another for the click, for half the sessions, so as many rows as the others.
half = log.filter(pl.col("session").str.contains("[0-7]$")).drop("cycle").with_row_index()
shown = half.with_columns(action=pl.lit("view"), critique=pl.lit(None, pl.String))
clicked = half.with_columns(item=pl.lit(None, pl.String))
pl.concat([shown, clicked]).sort("index", maintain_order=True).drop("index").write_csv(folder / "events.csv")

# One JSON document for each session.
turns = pl.struct(pl.lit("user").alias("role"), "time", "item", "action", "critique").alias("turns")
log.group_by("session", "user", "strategy", maintain_order=True).agg(turns).write_ndjson(folder / "dialogues.jsonl")
