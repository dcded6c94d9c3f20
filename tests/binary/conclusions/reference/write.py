"""Writes values.json from statsmodels and pingouin: python write.py

It holds, for some options of `analyse` on the study in notebooks-data/study, the right values in its JSON.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pingouin
import statsmodels.formula.api as smf
from scipy import stats

HERE = Path(__file__).parent
STUDY = HERE.parents[3] / "notebooks-data" / "study"
AGREEMENT = {"Strongly disagree": 1, "Disagree": 2, "Neither agree nor disagree": 3, "Agree": 4, "Strongly agree": 5}
ITEMS = ["reliable", "understood", "doubted"]
ORDER = "block + I(position > 1) + np.log(position) + position"


def seconds_without_pauses(times: pd.Series) -> float:
    gaps = times.diff().dt.total_seconds().dropna()
    return float(gaps[gaps <= 300].mean() * len(gaps))


def read_study() -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each session, and one for each questionnaire."""
    people = pd.read_csv(STUDY / "people.csv").query("attention == 'passed'")
    cycles = pd.read_csv(STUDY / "log.csv", parse_dates=["time"]).groupby(["user", "strategy", "position", "target"])
    sessions = cycles.agg(length=("cycle", "max"), ending=("action", "last"), seconds=("time", seconds_without_pauses))
    sessions = sessions.reset_index().merge(people)
    sessions["guided"] = (sessions.strategy == "guided") * 1
    sessions["block"] = (sessions.position > 3) * 1
    sessions["success"] = ((sessions.ending == "accept") & (sessions.length <= 10)) * 1
    sessions["capped"] = sessions.length.where(sessions.success == 1, 10)

    answers = pd.read_csv(STUDY / "questionnaire.csv").merge(sessions.drop_duplicates(["user", "strategy"]))
    for item in ITEMS:
        answers[item] = answers[item].map(AGREEMENT)
    answers["doubted"] = 6 - answers.doubted
    answers["trust"] = answers[ITEMS].mean(axis=1)
    answers["ease"] = answers.ease.str.split().str[0].astype(float).replace(99, np.nan)
    return sessions, answers


def slope(place: str, formula: str, frame: pd.DataFrame, term: str = "guided") -> dict[str, float]:
    """A coefficient, and its t by refitting without each user in turn."""
    estimate = smf.ols(formula, frame).fit().params[term]
    others = np.array([smf.ols(formula, frame[frame.user != user]).fit().params[term] for user in frame.user.unique()])
    return {f"{place}/difference": estimate, f"{place}/t": estimate / np.sqrt((len(others) - 1) * others.var())}


def crossover_df(answers: pd.DataFrame) -> float:
    """Each order's users weigh the inverse square of their number."""
    in_each_order = answers[answers.block == 0].groupby("guided").user.transform("size")
    weights = 1 / in_each_order**2
    return float(weights.sum() ** 2 / (weights**2).sum() - 1)


def many_users() -> dict[str, float]:
    """The log that `many_users` in ../reference.rs writes, against standard errors clustered by user."""
    rows = [
        (user, position, int((user % 10 < 7) == (position == 2)))
        for user in range(2500)
        for position in ([1] if user % 9 == 0 else [1, 2])
    ]
    frame = pd.DataFrame(rows, columns=["user", "position", "b"])
    frame["length"] = 5 - frame.position + frame.b * (frame.user % 4 == 0) + frame.user % 3
    frame["length"] += frame.user * (frame.position + 4) % 7
    fit = smf.ols("length ~ b + position", frame).fit(cov_type="cluster", cov_kwds={"groups": frame.user})
    return {"difference": fit.params["b"], "t": fit.tvalues["b"]}


sessions, answers = read_study()
trust = slope("/comparisons/trust", "trust ~ guided + block", answers)
time = smf.ols(f"np.log(seconds) ~ guided + {ORDER}", sessions).fit()
plain = sessions[sessions.guided == 0]
first_blocks = sessions[sessions.block == 0]
ancova = smf.ols("length ~ guided + experience", first_blocks).fit()
values = {
    "--sessions all --within 10": {
        **slope("/comparisons/length", f"length ~ guided + {ORDER}", sessions),
        **slope("/comparisons/length/task_adjusted", f"length ~ guided + target + {ORDER}", sessions),
        **slope("/comparisons/length_capped_at_10", f"capped ~ guided + {ORDER}", sessions),
        **trust,
        "/comparisons/trust/p": 2 * stats.t.sf(abs(trust["/comparisons/trust/t"]), crossover_df(answers)),
        "/comparisons/length/mean_a": plain.length.mean(),
        "/comparisons/ease/difference": smf.ols("ease ~ guided + block", answers).fit().params["guided"],
        "/comparisons/success_within_10/mean_a": plain.success.mean(),
        "/time_comparisons/time/relative/estimate": np.expm1(time.params["guided"]),
        "/time_comparisons/time/mean_a": stats.gmean(plain.seconds),
        "/strategies/plain/time/median": plain.seconds.median(),
        "/scales/trust/alpha": pingouin.cronbach_alpha(answers[ITEMS])[0],
        "/scales/trust/items/doubted/alpha_without": pingouin.cronbach_alpha(answers[ITEMS[:2]])[0],
        "/scales/trust/items/doubted/item_rest": answers.doubted.corr(answers[ITEMS[:2]].sum(axis=1)),
    },
    "--sessions all --covariate target --covariate experience --covariate device": slope(
        "/comparisons/length", f"length ~ guided + target + experience + device + {ORDER}", sessions
    ),
    "--sessions all --moderator experience": slope(
        "/moderators/length", f"length ~ guided * experience + {ORDER}", sessions, "guided:experience"
    ),
    "--sessions all --moderator device": slope(
        "/moderators/trust", "trust ~ guided * device + block", answers, "guided:device[T.phone]"
    ),
    "--sessions all --where position<4 --covariate experience": {
        "/comparisons/length/difference": ancova.params["guided"]
    },
}
(HERE / "values.json").write_text(json.dumps({"study": values, "many_users": many_users()}, indent=1) + "\n")
