"""What an expert would write instead of `critlab analyse`: analyse_peers.py ENGINE LOG

ENGINE is duckdb, polars, pandas, or polars-frame for a frame that is in memory already.
Each engine reads the log once and reduces it to two small tables, from which the papers' results follow:
sessions by (strategy, length, feedback cycles, focus cycles, accepted), and use by (strategy, cycle).
It validates nothing and leaves out times, critique counts and all statistics, so it is a floor on a peer's time.
The printed time excludes interpreter start-up and imports.
"""

import sys
import time

engine, path = sys.argv[1:]
kind = path.removesuffix(".gz").rsplit(".", 1)[1]
COLUMNS = ["session", "user", "strategy", "cycle", "action"]


def with_duckdb() -> tuple[int, int]:
    db = duckdb.connect()
    db.execute("set preserve_insertion_order = false; set enable_progress_bar = false")
    db.execute(f"""create temp table s as
        select any_value(strategy) strategy, any_value("user") u, count(*) length,
               count(*) filter (action in ('unit', 'compound')) feedback,
               list(cycle) filter (action = 'compound') used, bool_or(action = 'accept') accepted
        from '{path}' group by session""")
    shapes = db.sql(
        "select strategy, length, feedback, coalesce(len(used), 0), accepted, count(*) from s group by all"
    ).fetchall()
    cycles = db.sql(
        "select strategy, c, count(*) from (select strategy, unnest(used) c from s) group by all"
    ).fetchall()
    return sum(row[-1] for row in shapes), sum(row[-1] for row in cycles)


def with_polars() -> tuple[int, int]:
    scan = {"csv": pl.scan_csv, "parquet": pl.scan_parquet, "jsonl": pl.scan_ndjson}[kind]
    action = pl.col("action")
    # One bit a cycle keeps the aggregation streaming; use after cycle 63 is left out of the curve.
    bit = pl.lit(2, pl.UInt64).pow(pl.col("cycle").clip(0, 63).cast(pl.UInt32)) * (
        (action == "compound") & (pl.col("cycle") < 64)
    )
    s = (
        (scan(path) if frame is None else frame.lazy())
        .group_by("session")
        .agg(
            pl.col("strategy").first(),
            pl.col("user").first(),
            length=pl.len(),
            feedback=((action == "unit") | (action == "compound")).sum(),
            used=(action == "compound").sum(),
            bits=bit.sum(),
            accepted=(action == "accept").any(),
        )
        .collect(engine="streaming")
    )
    shapes = s.group_by("strategy", "length", "feedback", "used", "accepted").len()
    cycles = (
        s.lazy()
        .group_by("strategy")
        .agg(((pl.col("bits") & (1 << c)) > 0).sum().alias(str(c)) for c in range(1, 64))
        .collect()
    )
    return shapes["len"].sum(), int(cycles.drop("strategy").to_numpy().sum())


def with_pandas() -> tuple[int, int]:
    log = {
        "csv": lambda: pd.read_csv(path, usecols=COLUMNS, engine="pyarrow"),
        "parquet": lambda: pd.read_parquet(path, columns=COLUMNS),
        "jsonl": lambda: pd.read_json(path, lines=True, engine="pyarrow"),
    }[kind]()
    log = log.assign(
        used=log.action == "compound", feedback=log.action.isin(["unit", "compound"]), accepted=log.action == "accept"
    )
    s = log.groupby("session", sort=False).agg(
        strategy=("strategy", "first"),
        user=("user", "first"),
        length=("used", "size"),
        feedback=("feedback", "sum"),
        used=("used", "sum"),
        accepted=("accepted", "max"),
    )
    shapes = s.value_counts(["strategy", "length", "feedback", "used", "accepted"])
    cycles = log[log.used].value_counts(["strategy", "cycle"])
    return int(shapes.sum()), int(cycles.sum())


if engine == "duckdb":
    import duckdb
elif engine.startswith("polars"):
    import polars as pl

    frame = pl.read_parquet(path) if engine == "polars-frame" else None
else:
    import pandas as pd
start = time.perf_counter()
sessions, uses = {"duckdb": with_duckdb, "polars": with_polars, "pandas": with_pandas}[engine.removesuffix("-frame")]()
print(f"{engine} sessions={sessions} uses={uses} seconds={time.perf_counter() - start:.3f}")
