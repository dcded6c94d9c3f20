"""Writes reference_values.json from SciPy and statsmodels: python reference_values.py"""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

rng = np.random.default_rng(2005)
DEGREES = [1, 1.7, 5, 30.5, 40, 110, 1000, 4999, 5000, 1e5, 1e7, 1e10]


def two_samples(a: list[int], b: list[int]) -> list[object]:
    is_exact = len(set(a + b)) == len(a + b) and min(len(a), len(b)) <= 8
    welch = stats.ttest_ind(a, b, equal_var=False)
    whitney = stats.mannwhitneyu(a, b, method="exact" if is_exact else "asymptotic")
    return [a, b, [welch.statistic, welch.df, welch.pvalue, whitney.statistic, whitney.pvalue]]


def small_trial() -> pd.DataFrame:
    """Users 0 to 7 meet strategy a, and 8 to 15 meet b."""
    rows = []
    for user in range(16):
        for session in range(rng.integers(3, 9)):
            length, ending = 2 + rng.poisson(2 + user % 3), "accept" if rng.random() < 0.8 else "abandon"
            actions = [*rng.choice(["unit", "compound"], length - 1), ending]
            target = f"t{rng.integers(4)}"
            rows += [(session, user, "ab"[user // 8], at + 1, action, target) for at, action in enumerate(actions)]
    return pd.DataFrame(rows, columns=["session", "user", "strategy", "cycle", "action", "target"])


def jackknife(frame: pd.DataFrame, estimate: Callable[[pd.DataFrame], float]) -> tuple[float, float]:
    """An estimate, and its variance from refitting without each user in turn."""
    others = np.array([estimate(frame[frame.user != user]) for user in frame.user.unique()])
    return estimate(frame), (len(others) - 1) * others.var()


def effective_df(weights: pd.Series) -> float:
    return weights.sum() ** 2 / (weights**2).sum() - 1


def by_user(log: pd.DataFrame) -> dict[str, float]:
    keys = [log.user, log.session]
    log = log.assign(
        length=log.cycle.groupby(keys).transform("max"), accepted=log.action.eq("accept").groupby(keys).transform("max")
    )
    sessions = log[log.action == "accept"]
    a, b = (sessions[sessions.strategy == name] for name in "ab")
    (mean_a, variance_a), (mean_b, variance_b) = (jackknife(side, lambda rest: rest.length.mean()) for side in (a, b))
    df_a, df_b = (effective_df(side.groupby("user").size()) for side in (a, b))
    welch_df = (variance_a + variance_b) ** 2 / (variance_a**2 / df_a + variance_b**2 / df_b)

    cycles = log[log.accepted & (log.strategy == "a") & (log.action != "accept")]
    cycles = cycles.assign(used=cycles.action.eq("compound") * 1, left=cycles.length - cycles.cycle)
    cycles = cycles.assign(pair=cycles.user * 100 + cycles.cycle)
    slope, variance = jackknife(cycles, lambda rest: smf.ols("left ~ used + C(pair)", rest).fit().params["used"])
    weights = ((cycles.used - cycles.groupby("pair").used.transform("mean")) ** 2).groupby(cycles.user).sum()
    return {
        "/strategies/0/length/ci/1": mean_a * np.exp(stats.t.ppf(0.975, df_a) * variance_a**0.5 / mean_a),
        "/comparisons/0/difference": mean_b - mean_a,
        "/comparisons/0/p": 2 * stats.t.sf(abs(mean_b - mean_a) / (variance_a + variance_b) ** 0.5, welch_df),
        "/comparisons/0/task_adjusted/difference": smf.ols("length ~ strategy + target", sessions).fit().params.iloc[1],
        "/strategies/0/same_cycle/length/estimate": slope,
        "/strategies/0/same_cycle/length/p": 2 * stats.t.sf(abs(slope) / variance**0.5, effective_df(weights)),
    }


samples = [
    ([1, 2, 3, 4, 5], [6, 7, 8, 9, 10]),
    ([3, 9, 20], [1, 2, 4, 5, 6, 7, 8, 10, 11, 12, 13, 30]),
    (list(range(1, 19, 2)), list(range(6, 26, 2))),
    (rng.poisson(6, 40).tolist(), rng.poisson(7, 25).tolist()),
    (rng.poisson(4, 300).tolist(), rng.poisson(12, 400).tolist()),
]
p_values, counts, trial = [0.01, 0.04, 0.03, 0.005, 0.6, 0.04], [[12, 5, 9], [3, 14, 8]], small_trial()
values = {
    "normal_tail": [[z, stats.norm.sf(z)] for z in [-3, 0, 0.5, 1.96, 8, 20, 37]],
    "t_tail": [[t, df, stats.t.sf(t, df)] for df in DEGREES for t in [-1, 0.01, 2, 9, 30]],
    "t_quantile": [[p, df, stats.t.ppf(p, df)] for df in DEGREES for p in [0.75, 0.975, 0.9995]],
    "chi_squared_tail": [[x, df, stats.chi2.sf(x, df)] for x, df in [(0.5, 1), (9, 3), (900, 27), (1e5, 99_000)]],
    "two_samples": [two_samples(a, b) for a, b in samples],
    "holm": [p_values, multipletests(p_values, method="holm")[1].tolist()],
    "independence": [counts, stats.chi2_contingency(counts).pvalue, stats.contingency.association(counts)],
    "wilson": [[k, n, *proportion_confint(k, n, method="wilson")] for k, n in [(1, 59), (30, 40)]],
    "trial": [trial.to_csv(index=False, lineterminator="\n"), by_user(trial)],
}
lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in values.items())
Path(__file__).with_suffix(".json").write_text("{\n" + lines + "\n}\n")
