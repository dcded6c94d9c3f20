"""On a real cluster of two executors, on loopback."""

import os
import sys

import critlab
import critlab.spark
import pandas as pd
import pytest
from pyspark import TaskContext
from pyspark.sql import SparkSession
from pyspark.sql import functions as sql


@pytest.fixture(scope="module")
def spark():
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "5",
        "spark.sql.adaptive.enabled": "false",
    }
    with SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate() as session:
        yield session


@pytest.fixture
def frame(spark, log):
    return spark.read.csv(str(log), header=True, inferSchema=True).repartition(3)


def test_analyse_equals_one_machines(frame, log, cli, tmp_path):
    results = critlab.spark.analyse(frame, metric="ease", out=tmp_path)
    assert results.to_dict() == cli("analyse", log, "--metric=ease")
    assert len(pd.read_parquet(tmp_path / "sessions.parquet")) == 1092


def test_replay_equals_one_machines(frame, log, cameras, cli):
    results = critlab.spark.replay(frame, pd.read_csv(cameras), strategy="informed,experience", history=log, plays=2)
    arguments = ["--catalogue", cameras, "--strategy=informed,experience", "--history", log, "--plays=2"]
    assert results.to_dict() == cli("replay", log, *arguments)


def test_a_failed_task_is_retried(spark, frame, log, cli, monkeypatch, tmp_path):
    map_in_arrow = type(frame).mapInArrow

    def failing_once(self, work, schema):
        def flaky(batches):
            yield from work(batches)
            task = TaskContext.get()
            if task.partitionId() == 1 and task.attemptNumber() == 0:
                (tmp_path / str(task.stageId())).touch()
                raise RuntimeError("the task fails after giving its answer")

        return map_in_arrow(self, flaky, schema)

    monkeypatch.setattr(type(frame), "mapInArrow", failing_once)
    assert critlab.spark.analyse(frame).to_dict() == cli("analyse", log)
    assert len(list(tmp_path.iterdir())) == 2


def test_the_whole_log_decides_and_the_drivers_settings_travel(spark, tmp_path, monkeypatch):
    # Only one user ever accepts, and only one date shows that the month comes first.
    rows = [
        ("1", f"u{user}", f"01/{13 if user == 3 else 2}/2024 10:0{cycle}", "pick" if cycle < 2 or user else "accept")
        for user in range(12)
        for cycle in range(3)
    ]
    local = pd.DataFrame(rows, columns=["session", "user", "time", "action"])
    (tmp_path / "critlab.toml").write_text("action.pick = 'compound'")
    monkeypatch.chdir(tmp_path)
    people = pd.DataFrame({"user": local.user.unique(), "strategy": ["a", "b"] * 6})
    results = critlab.spark.analyse(spark.createDataFrame(local), join=people).to_dict()
    assert results == critlab.analyse(local, join=people).to_dict()
    assert [group["analysed"] for group in results["strategies"]] == [1, 0]


def test_a_session_stays_whole_when_only_its_first_row_names_the_user(frame, log, cli):
    sparse = frame.withColumn("user", sql.when(sql.col("cycle") == 1, sql.col("user")))
    assert critlab.spark.analyse(sparse).to_dict()["strategies"] == cli("analyse", log)["strategies"]


def test_faults_are_ordinary_exceptions(frame):
    with pytest.raises(critlab.InputError, match="--action acept=accept"):
        critlab.spark.analyse(frame.replace("accept", "acept", subset="action"))


def test_a_mark_for_a_missing_user_keeps_its_session_whole(frame, log, cli):
    sparse = frame.withColumn("user", sql.when(sql.col("cycle") == 1, sql.col("user")).otherwise("NA"))
    assert critlab.spark.analyse(sparse).to_dict()["strategies"] == cli("analyse", log)["strategies"]


@pytest.mark.parametrize("zone", ["GMT+08:00", "PST", "Z"])
def test_unused_columns_and_time_zones_change_nothing(spark, frame, log, cli, zone):
    odd = {"page.url": sql.lit("x"), "nothing": sql.lit(None), "wait": sql.expr("INTERVAL 1 MONTH")}
    spark.conf.set("spark.sql.session.timeZone", zone)
    try:
        results = critlab.spark.analyse(frame.withColumns(odd))
    finally:
        spark.conf.unset("spark.sql.session.timeZone")
    assert results.to_dict() == cli("analyse", log)


def test_rows_with_no_order_and_keywords_of_other_commands_are_refused(frame):
    with pytest.raises(critlab.InputError, match="neither `cycle` nor `time`"):
        critlab.spark.analyse(frame.drop("cycle", "time"))
    with pytest.raises(critlab.UsageError, match="`plays` is not a setting of `analyse`"):
        critlab.spark.analyse(frame, plays=2)
