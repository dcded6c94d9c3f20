"""Generated inputs for the benchmarks: inputs.py KIND SIZE OUT."""

import sys

import numpy as np
import polars as pl

rng = np.random.default_rng(1)


def catalogue(cases: int, features: int) -> pl.DataFrame:
    """Features that go together, as in real catalogues; every fourth is nominal."""
    grade, columns = rng.normal(size=cases), {"id": "c" + pl.Series(np.arange(cases)).cast(pl.String)}
    for at in range(features):
        values = pl.Series(((rng.uniform(-1, 1) * grade + rng.normal(size=cases)) * [2, 10, 200, 1][at % 4]).round())
        columns[f"f{at}"] = "v" + values.abs().cast(pl.Int64).cast(pl.String) if at % 4 == 3 else values
    return pl.DataFrame(columns)


def log(rows: int, length: int = 10, sessions_per_user: int = 14, groups: int = 4) -> pl.DataFrame:
    lengths = rng.integers(2, 2 * length - 1, size=rows // length)
    session = np.repeat(np.arange(len(lengths)), lengths)
    cycle = np.arange(len(session)) - np.repeat(np.cumsum(lengths) - lengths, lengths) + 1
    action = np.where(cycle == lengths[session], 2, rng.random(len(session)) < 0.3)
    return pl.DataFrame(
        {
            "session": session,
            "user": session // sessions_per_user,
            "strategy": "g" + pl.Series(rng.integers(groups, size=len(lengths))[session]).cast(pl.String),
            "cycle": cycle,
            "time": 1_700_000_000 + session + 9 * cycle,
            "action": pl.Series(["unit", "compound", "accept"]).gather(action),
            "critique": pl.Series(["price<", "price< & zoom>", None]).gather(action),
        }
    )


KINDS = {
    "catalogue": lambda size: catalogue(size, 10),
    "60-features": lambda size: catalogue(size, 60),
    "plain": log,
    "many-users": lambda size: log(size, sessions_per_user=1),
    "many-groups": lambda size: log(size, groups=1000),
    "long-sessions": lambda size: log(size, length=4000),
    "quoted": log,
}

if __name__ == "__main__":
    kind, size, out = sys.argv[1:]
    KINDS[kind](int(size)).write_csv(out, quote_style="always" if kind == "quoted" else "necessary")
