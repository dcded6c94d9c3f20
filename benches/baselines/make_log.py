"""Write a large synthetic trial log for timing.

make_log.py SESSIONS OUT.{csv,parquet,jsonl} [--interleaved] [--seed N]
"""

import argparse

import numpy as np
import polars as pl

parser = argparse.ArgumentParser()
parser.add_argument("sessions", type=int)
parser.add_argument("out")
parser.add_argument("--interleaved", action="store_true", help="order rows by time, as a live server writes them")
parser.add_argument("--seed", type=int, default=1)
args = parser.parse_args()

rng, n = np.random.default_rng(args.seed), args.sessions
names = pl.Series(["standard", "standard-diversity", "incremental", "incremental-diversity"])
strategy = rng.integers(4, size=n)
length = 2 + rng.gamma(2.2, np.array([4.5, 6.0, 2.7, 2.9])[strategy]).astype(int)
session = np.repeat(np.arange(n), length)
cycle = np.arange(len(session)) - np.repeat(np.cumsum(length) - length, length) + 1
action = (rng.random(len(session)) < 0.12 + 0.68 * 0.72 ** (cycle - 1)).astype(int)
action[np.cumsum(length) - 1] = 2 + (rng.random(n) < 0.08)
critiques = pl.Series(
    [
        "price<",
        "zoom>",
        "brand!=",
        "weight<",
        "price< & zoom>",
        "price< & resolution< & format!=",
        "brand= & weight<",
        "storage> & price>",
        None,
    ]
)
seconds = np.sort(rng.integers(max(n // 20, 1), size=n))[session] + cycle * 12
log = pl.DataFrame(
    {
        "session": pl.Series([f"{v:016x}" for v in rng.integers(1 << 62, size=n)]).gather(session),
        "user": "u" + pl.Series(rng.integers(max(n // 14, 2), size=n)[session]).cast(pl.String),
        "strategy": names.gather(strategy[session]),
        "cycle": cycle,
        "time": pl.from_epoch(pl.Series(seconds + 1_700_000_000)).dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
        "item": "c" + pl.Series(rng.integers(1000, size=len(session))).cast(pl.String),
        "action": pl.Series(["unit", "compound", "accept", "abandon"]).gather(action),
        "critique": critiques.gather(np.where(action > 1, 8, action * 4 + rng.integers(4, size=len(session)))),
    }
)
if args.interleaved:
    log = log[np.argsort(seconds, kind="stable")]
{"csv": log.write_csv, "parquet": log.write_parquet, "jsonl": log.write_ndjson}[args.out.rsplit(".", 1)[1]](args.out)
print(f"{len(log)} rows")
