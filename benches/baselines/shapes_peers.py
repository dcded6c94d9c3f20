"""What an expert would write for each shape of make_shapes.py: shapes_peers.py {duckdb,polars} SHAPE FOLDER

As in analyse_peers.py, each reduces the log to sessions by shape and use by cycle, and validates nothing.
`convert` sorts joined.csv by user, session and cycle into Parquet. The printed time excludes imports.
"""

import sys
import time

engine, shape, folder = sys.argv[1:]
CODE = "case {} when 'unit' then 0 when 'compound' then 1 when 'accept' then 2 else 3 end"


def in_order(rows: str) -> str:
    keys = f"""select any_value(strategy) strategy, any_value("user") u, list((epoch(time)::bigint << 2) + code) keys
               from (select *, {CODE.format("action")} code from {rows}) group by session"""
    return f"select strategy, u, [k & 3 for k in list_sort(keys)] codes from ({keys})"


def summary(sessions: str) -> str:
    return f"""select strategy, u, len(codes) length, len([c for c in codes if c < 2]) feedback,
               [i for c, i in codes if c = 1] used, list_contains(codes, 2) accepted from ({sessions})"""


def with_duckdb() -> int:
    db = duckdb.connect()
    db.execute("set preserve_insertion_order = false; set enable_progress_bar = false")
    if shape == "convert":
        db.execute(f"""copy (from '{folder}/joined.csv' order by "user", session, cycle) to '{folder}/out.parquet'""")
        return 0
    sessions = {
        "timed": summary(in_order(f"'{folder}/timed.csv'")),
        "events": summary(in_order(f"(from '{folder}/events.csv' where action != 'view')")),
        "dialogues": summary(f"""select strategy, "user" u, [{CODE.format("t.action")} for t in turns] codes
            from read_ndjson('{folder}/dialogues.jsonl',
            columns = {{strategy: 'varchar', "user": 'varchar', turns: 'struct(action varchar)[]'}})"""),
        "joined": f"""select strategy, s.* from (select any_value("user") u, count(*) length,
            count(*) filter (action in ('unit', 'compound')) feedback, list(cycle) filter (action = 'compound') used,
            bool_or(action = 'accept') accepted from '{folder}/joined.csv' group by session) s
            join '{folder}/users.csv' on u = "user" """,
    }[shape]
    db.execute(f"create temp table s as {sessions}")
    counts = "select strategy, length, feedback, coalesce(len(used), 0), accepted, count(*) from s group by all"
    shapes = db.sql(counts).fetchall()
    db.sql("select strategy, c, count(*) from (select strategy, unnest(used) c from s) group by all").fetchall()
    return sum(row[-1] for row in shapes)


def scan(name: str) -> "pl.LazyFrame":
    return pl.scan_csv(f"{folder}/{name}.csv", schema_overrides={"session": pl.String} if name != "users" else None)


def polars_rows() -> "pl.LazyFrame":
    if shape == "joined":
        return scan("joined")
    if shape == "dialogues":
        turns = pl.List(pl.Struct({"action": pl.String}))
        schema = {"session": pl.String, "user": pl.String, "strategy": pl.String, "turns": turns}
        documents = pl.scan_ndjson(f"{folder}/dialogues.jsonl", schema=schema)
        numbered = documents.with_columns(cycle=pl.int_ranges(1, pl.col("turns").list.len() + 1))
        return numbered.explode("turns", "cycle").unnest("turns")
    cycle = pl.col("time").str.to_datetime("%Y-%m-%dT%H:%M:%SZ").rank("ordinal").over("session")
    return scan(shape).filter(pl.col("action") != "view").with_columns(cycle=cycle)


def with_polars() -> int:
    if shape == "convert":
        scan("joined").sort("user", "session", "cycle").sink_parquet(f"{folder}/out.parquet")
        return 0
    action, cycle = pl.col("action"), pl.col("cycle")
    bit = pl.lit(2, pl.UInt64).pow(cycle.clip(0, 63).cast(pl.UInt32)) * ((action == "compound") & (cycle < 64))
    grouped = (
        polars_rows()
        .group_by("session")
        .agg(
            pl.col("user").first(),
            *([] if shape == "joined" else [pl.col("strategy").first()]),
            length=pl.len(),
            feedback=((action == "unit") | (action == "compound")).sum(),
            used=(action == "compound").sum(),
            bits=bit.sum(),
            accepted=(action == "accept").any(),
        )
    )
    sessions = (grouped.join(scan("users"), on="user") if shape == "joined" else grouped).collect(engine="streaming")
    by_cycle = (((pl.col("bits") & (1 << place)) > 0).sum().alias(str(place)) for place in range(1, 64))
    sessions.lazy().group_by("strategy").agg(by_cycle).collect()
    return sessions.group_by("strategy", "length", "feedback", "used", "accepted").len()["len"].sum()


if engine == "duckdb":
    import duckdb
else:
    import polars as pl
start = time.perf_counter()
count = {"duckdb": with_duckdb, "polars": with_polars}[engine]()
print(f"{engine} sessions={count} seconds={time.perf_counter() - start:.3f}")
