"""Strategies of one's own, in `simulate` and `replay` and stepped by hand."""

import traceback

import critlab
import imitation
import numpy as np
import pandas as pd
import pytest

SHOWN = ["user", "cycle", "item", "offered", "action", "critique"]
IMITATION = critlab.Strategy("mine", imitation.ranking, imitation.selector)


@pytest.fixture(params=["python", "http"])
def imitating(request, imitator):
    """The keywords that choose the imitation of `incremental`, under the name `mine`."""
    if request.param == "python":
        return {"strategy": [IMITATION]}
    return {"strategy": ["mine"], "strategies": {"mine": {"url": imitator.url}}}


def played(run, folder, *inputs, **options):
    """The sessions that a command plays, in order."""
    run(*inputs, log=folder / "played.csv", **options)
    return pd.read_csv(folder / "played.csv", keep_default_na=False)


def test_an_imitation_simulates_as_incremental_does(imitating, cameras, tmp_path):
    options = {"sessions": 40, "slip": 0.2}
    theirs = played(critlab.simulate, tmp_path, cameras, strategy="incremental", **options)
    mine = played(critlab.simulate, tmp_path, cameras, **imitating, **options)
    assert len(mine) > 200
    pd.testing.assert_frame_equal(mine[SHOWN], theirs[SHOWN])


def test_an_imitation_leaves_one_out_as_incremental_does(imitating, cameras, tmp_path, imitator):
    few = pd.read_csv(cameras).head(12)
    imitator.catalogue = few
    theirs = played(critlab.simulate, tmp_path, few, strategy="incremental", leave_one_out=True)
    mine = played(critlab.simulate, tmp_path, few, **imitating, leave_one_out=True)
    pd.testing.assert_frame_equal(mine[SHOWN], theirs[SHOWN])


def test_an_imitation_replays_as_incremental_does(imitating, cameras, tmp_path):
    log = played(critlab.simulate, tmp_path, cameras, strategy="incremental", sessions=30, slip=0.2)
    (steps,) = critlab.replay(log, cameras, **imitating, mode="steps").to_dict()["steps"][-1:]
    assert (steps["strategy"], steps["same_item"], steps["same_offers"]) == ("mine", 1, 1)

    options = {"mode": "outcomes", "plays": 1}
    theirs = played(critlab.replay, tmp_path, log, cameras, strategy="incremental", **options)
    mine = played(critlab.replay, tmp_path, log, cameras, **imitating, **options).query("strategy == 'mine'")
    assert len(mine) > 100
    pd.testing.assert_frame_equal(mine[SHOWN].reset_index(drop=True), theirs[SHOWN])


def test_a_log_of_ones_own_strategy_is_audited_and_calibrated(imitating, cameras, tmp_path):
    log = played(critlab.simulate, tmp_path, cameras, strategy="incremental", sessions=30, slip=0.1)
    theirs = critlab.replay(log, cameras, strategy="incremental", plays=1).to_dict()
    mine = critlab.replay(log.assign(strategy="mine"), cameras, **imitating, plays=1).to_dict()
    assert [(row["logged"], row["same_item"], row["same_offers"]) for row in mine["steps"]] == [("mine", 1, 1)]
    assert len(mine["calibration"]) == len(theirs["calibration"]) == 1
    assert [warning["code"] for warning in mine["warnings"]] == [warning["code"] for warning in theirs["warnings"]]


def test_a_python_ranking_gives_the_goal_its_rank(cameras, tmp_path):
    log = played(critlab.simulate, tmp_path, cameras, strategy="standard", sessions=10)
    steps = critlab.replay(log, cameras, strategy=["incremental", IMITATION], mode="steps").table("steps")
    ranks = dict(zip(steps["strategy"], steps["goal_rank"], strict=True))
    assert 0 < ranks["mine"] == ranks["incremental"] < 1


@pytest.mark.parametrize(
    ("parts", "built_in"),
    [
        ({"ranking": lambda state: state.similarity, "selector": "informed"}, "similarity+informed"),
        ({"ranking": "informed", "selector": imitation.selector}, "informed+low-support"),
        ({"ranking": "incremental", "selector": "diversity"}, "incremental-diversity"),
    ],
)
def test_functions_mix_with_built_in_parts(parts, built_in, cameras, tmp_path):
    mine = played(critlab.simulate, tmp_path, cameras, strategy=critlab.Strategy("mine", **parts, k=2), sessions=20)
    theirs = played(critlab.simulate, tmp_path, cameras, strategy=built_in, k=2, sessions=20)
    pd.testing.assert_frame_equal(mine[SHOWN], theirs[SHOWN])


def test_the_state_outlives_its_call_and_holds_every_type():
    catalogue = pd.DataFrame(
        {
            "id": ["a", "b", "c", "d"],
            "price": ["$5", "$4", None, "$1"],
            "size": ["S", "L", "L", None],
            "tags": ["x|y", "x", "y", None],
        }
    )
    states = []
    mine = critlab.Strategy("mine", lambda state: states.append(state) or [np.nan, -1e-30])
    session = critlab.Recommender(catalogue, mine, features={"size": {"levels": ["S", "L"]}}, seed=7).session("a")
    offered = session.offers
    assert session.critique("price<4.5") == "d"
    (state,) = states
    assert (state.item, state.row, state.k, state.seed, list(state.eligible)) == ("a", 0, 3, 7, [1, 3])
    assert state.cycles == [{"item": "a", "offered": offered, "action": "unit", "critique": "price<4.5"}]
    assert state.similarity == pytest.approx([(0.75 + 0 + 0.5) / 3, 0])
    assert state.catalogue.loc["a"].to_list() == [5.0, "S", {"x", "y"}]
    assert state.catalogue["size"].cat.ordered and state.catalogue.isna().sum().to_list() == [1, 1, 1]


@pytest.mark.parametrize("command", ["simulate", "replay"])
def test_an_exception_arrives_with_its_traceback_session_and_cycle(command, log, cameras):
    def faulty(state):
        return state.similarity * (1 // (len(state.cycles) - 2))

    inputs = [cameras] if command == "simulate" else [log, cameras]
    with pytest.raises(ZeroDivisionError) as raised:
        getattr(critlab, command)(*inputs, strategy=critlab.Strategy("mine", faulty))
    text = "".join(traceback.format_exception(raised.value))
    assert "in faulty" in text and "strategy `mine` in session " in text and "cycle 3" in text


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"ranking": lambda state: None}, "a number for each .* not None"),
        ({"ranking": lambda state: state.catalogue["price"]}, "not 210 numbers"),
        ({"ranking": lambda state: ["high"] * len(state.eligible)}, "not \\['high'"),
        ({"selector": lambda state: "price< & zoom>"}, "a list of critiques"),
        ({"selector": lambda state: [1]}, "a list of critiques"),
        ({"selector": lambda state: ["size< & zoom>"]}, "no feature `size`"),
        ({"selector": lambda state: iter(lambda: "price<", None)}, "k is 3"),
    ],
)
def test_nonsense_is_refused(parts, words, cameras):
    with pytest.raises(critlab.RecommenderError, match=f"`mine` failed in session s1, cycle .*{words}"):
        critlab.simulate(cameras, strategy=critlab.Strategy("mine", **parts), sessions=1)


def test_wrong_strategies_are_named(cameras):
    for strategy, words in [
        (imitation.ranking, "critlab.Strategy"),
        ([IMITATION, IMITATION], "two strategies are named `mine`"),
        (critlab.Strategy("mine", "nearest"), "`nearest`, expected one of `similarity`"),
    ]:
        with pytest.raises(critlab.UsageError, match=words):
            critlab.simulate(cameras, strategy=strategy)


@pytest.mark.parametrize("strategy", ["informed", "trade-off", IMITATION])
def test_stepping_by_hand_follows_a_simulated_log(strategy, cameras, tmp_path):
    log = played(critlab.simulate, tmp_path, cameras, strategy=strategy, sessions=5, slip=0.3)
    recommender = critlab.Recommender(cameras, strategy)
    for _, rows in log.groupby("session"):
        session = recommender.session(rows["item"].iloc[0])
        for row in rows.itertuples():
            assert (session.cycle, session.item, " | ".join(session.offers)) == (row.cycle, row.item, row.offered)
            # A critique that is refused must leave no trace.
            with pytest.raises(critlab.UsageError, match="no item"):
                session.critique("price<0")
            if row.critique:
                assert row.critique in session.offers + session.units
                session.critique(row.critique)


def test_a_keyword_of_another_command_is_an_error(log, cameras):
    for run, inputs, keyword in [
        (critlab.analyse, [log], {"slip": 0.1}),
        (critlab.analyse, [log], {"strategy": "standard"}),
        (critlab.replay, [log, cameras], {"metric": "ease"}),
        (critlab.simulate, [cameras], {"exclude_user": "u01"}),
        (critlab.power, [log], {"plays": 2}),
        (critlab.serve, [cameras], {"sessions": 5}),
        (critlab.Recommender, [cameras], {"limit": 5}),
    ]:
        with pytest.raises(critlab.UsageError, match=f"`{next(iter(keyword))}` is not a setting of `{run.__name__}`"):
            run(*inputs, **keyword)
