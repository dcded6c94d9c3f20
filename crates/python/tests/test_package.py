import multiprocessing
import signal
import threading

import critlab
import nbclient
import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.csv
import pytest

READERS = {
    "path": str,
    "pandas": pd.read_csv,
    "pandas with types": lambda path: pd.read_csv(path, parse_dates=["time"], dtype={"strategy": "category"}),
    "pandas with an index": lambda path: pd.read_csv(path).sample(frac=1, random_state=1).set_index("session"),
    "polars": pl.read_csv,
    "polars with types": lambda path: pl.read_csv(path, try_parse_dates=True).cast({"action": pl.Categorical}),
    "pyarrow": pyarrow.csv.read_csv,
    "two tables": lambda path: [pl.read_csv(path)[:5000], pd.read_csv(path)[5000:]],
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_any_table_gives_the_commands_analysis(read, log, cli):
    results = critlab.analyse(read(log), metric="ease", exclude_user={"u01"}, confidence=0.9)
    assert results.to_dict() == cli("analyse", log, "--metric=ease", "--exclude-user=u01", "--confidence=0.9")


def test_the_other_commands(log, cameras, cli, tmp_path):
    replayed = critlab.replay(pl.read_csv(log), pd.read_csv(cameras), strategy=["unit", "informed"], plays=1)
    assert replayed.to_dict() == cli("replay", log, "--catalogue", cameras, "--strategy=unit,informed", "--plays=1")

    options = {"strategy": "case-overlap", "alpha": np.array([0, 0.5]), "sessions": np.int64(40), "seed": 3}
    simulated = critlab.simulate(cameras, log=tmp_path / "log.csv", **options).to_dict()
    arguments = ["--strategy=case-overlap", "--alpha=0,0.5", "--sessions=40", "--seed=3"]
    assert simulated == cli("simulate", "--catalogue", cameras, *arguments)
    assert pd.read_csv(tmp_path / "log.csv").session.nunique() == 80

    assert critlab.power(log, effect=0.1).to_dict() == cli("power", log, "--effect=10%")
    assert "would show" in repr(critlab.replay(log, cameras, session="s0001"))


def test_lists_structs_and_uuids():
    columns = {
        "session": pyarrow.array([b"\xff" * 16] * 2, pyarrow.binary(16)),
        "action": ["compound", "accept"],
        "critique": [["a<", "b>"], None],
        "offered": [["c< & d<", "a< & b>"], []],
        "extra": [{"x": 1}, None],
    }
    for table in (pyarrow.table(columns), pl.DataFrame({**columns, "session": ["s", "s"]})):
        group = critlab.analyse(table).to_dict()["strategies"][0]
        assert group["critiques"][0]["critique"] == "a< & b>"
        assert [offer["taken"] for offer in group["offers"]] == [0, 1]


def test_tables_and_charts_are_those_of_the_report(log, tmp_path):
    results = critlab.analyse(log, out=tmp_path)
    for name in ["length", "comparisons", "per-cycle"]:
        pd.testing.assert_frame_equal(results.tables[name], pd.read_csv(tmp_path / f"tables/{name}.csv"))
    lengths = pd.read_csv(log).groupby("session").size()
    assert results.table("sessions").set_index("session").length.to_dict() == lengths.to_dict()
    assert set(results.charts) == {path.stem for path in tmp_path.glob("charts/*.svg")}
    assert results.chart("split")._repr_svg_() in results._repr_html_()
    with pytest.raises(KeyError, match="comparisons"):
        results.table("absent")


def test_errors_are_exceptions_with_the_commands_messages(log, command, tmp_path):
    faulty = tmp_path / "report.html"
    faulty.write_text("session,cycle,action\na,1,unit\na,3,accept\n")
    with pytest.raises(critlab.InputError) as raised:
        critlab.analyse(faulty)
    assert f"error: {raised.value}\n" == command("analyse", faulty).stderr
    with pytest.raises(ValueError, match="metrc"):
        critlab.analyse(log, metrc="ease")
    with pytest.raises(OSError, match="did not write it"):
        critlab.analyse(log).save(tmp_path)
    with pytest.raises(TypeError, match="not LazyFrame"):
        critlab.analyse(pl.scan_csv(log))


def test_other_threads_run_and_ctrl_c_stops_a_job(cameras):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    # The timer can only fire while the job has released the interpreter's lock.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        critlab.replay(cameras.with_name("simulated-trial.csv"), cameras, plays=10_000)


def count_users(log):
    return critlab.analyse(log).to_dict()["users"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_analyse_too(log):
    assert count_users(log) == 76
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_users, [log]).get(timeout=60) == 76


def test_the_notebook_runs_and_shows_charts(log):
    notebook = nbformat.read(log.with_name("sample.ipynb"), as_version=4)
    nbclient.execute(notebook, cwd=log.parent)
    shown = [kind for cell in notebook.cells for output in cell.get("outputs", []) for kind in output.get("data", {})]
    assert shown.count("image/svg+xml") >= 3


def test_one_session_is_listed_as_by_the_command(log, cli):
    listing = critlab.analyse(log, session="s0007").to_dict()
    assert listing == cli("analyse", log, "--session", "s0007")
    assert [cycle["item"] for cycle in listing["cycles"]] == list(pd.read_csv(log).query("session == 's0007'")["item"])
