"""Data frames as people have them: with an index, and with columns of any type."""

import datetime
import decimal
import uuid
from typing import Any

import critlab
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

LOG = {
    "session": ["a", "a", "b", "b"],
    "user": ["ann", "ann", "bo", "bo"],
    "cycle": [1, 2, 1, 2],
    "action": ["compound", "accept", "unit", "accept"],
}
ODD_VALUES: dict[str, list[Any]] = {
    "all null": [None] * 4,
    "mixed": [1, "two", 3.5, None],
    "huge": [10**30, 1, 2, 3],
    "complex": [1j, 2, 3, 4],
    "objects": [object(), {1, 2}, print, None],
    "dicts": [{"a": 1}, {"a": "x", 2: [1]}, {}, None],
    "wide map": [{f"item{row}_{key}": 1 for key in range(2000)} for row in range(4)],
    "lists": [[1, "a"], [], None, [{"b": 2}]],
    "empty lists": [[], [], [], []],
}


def strategies(log: Any, **options: Any) -> Any:
    return critlab.analyse(log, **options).to_dict()["strategies"]


@pytest.mark.parametrize("name", ODD_VALUES)
def test_an_unused_pandas_column_changes_nothing(name: str) -> None:
    assert strategies(pd.DataFrame({**LOG, "odd.name": ODD_VALUES[name]})) == strategies(pa.table(LOG))


def test_unused_columns_of_pandas_own_types_and_names() -> None:
    frame = pd.DataFrame(LOG)
    frame["period"] = pd.period_range("2024-01", periods=4, freq="M")
    frame["interval"] = pd.cut([1, 2, 3, 4], 2)
    frame["sparse"] = pd.arrays.SparseArray([0, 0, 1, 0])
    frame[7] = 0
    assert strategies(pd.concat([frame, frame[["sparse"]]], axis=1)) == strategies(pa.table(LOG))


@pytest.mark.parametrize(
    "column",
    [
        pl.Series([None] * 4),
        pl.Series([[], [], [], []]),
        pl.Series([{"a": None}] * 4),
        pl.Series([10**30, 1, 2, 3], dtype=pl.Int128),
        pl.Series(ODD_VALUES["objects"], dtype=pl.Object),
        pl.Series(["x", "y", None, "x"], dtype=pl.Categorical),
        pl.Series([[{"id": 1}], [], None, [{"id": 2}, {"id": 3}]]),
    ],
    ids=lambda column: str(column.dtype),
)
def test_an_unused_polars_column_changes_nothing(column: pl.Series) -> None:
    assert strategies(pl.DataFrame(LOG).with_columns(column.alias("odd.name"))) == strategies(pa.table(LOG))


@pytest.mark.parametrize("keys", [["session"], ["user", "session"]])
def test_a_logs_index_is_read(keys: list[str]) -> None:
    assert strategies(pd.DataFrame(LOG).set_index(keys)) == strategies(pa.table(LOG))


@pytest.mark.parametrize("index", [pd.RangeIndex(3), pd.RangeIndex(10, 40, 10, name="id"), pd.Index([7, 3, 5])])
def test_a_catalogues_index_gives_its_ids(index: Any, tmp_path: Any) -> None:
    catalogue = pd.DataFrame({"price": [1.5, 2.5, 9.0], "zoom": [3, 3, 8]}, index=index)
    critlab.simulate(catalogue, log=tmp_path / "log.csv")
    assert set(pd.read_csv(tmp_path / "log.csv")["target"]) == set(index)


@pytest.mark.parametrize(
    ("ids", "name"),
    [
        ([7, "7", 7.0, 7], "7"),
        ([decimal.Decimal("168.000")] * 4, "168"),
        ([uuid.UUID(int=255)] * 4, "00000000-0000-0000-0000-0000000000ff"),
    ],
)
def test_an_id_is_the_same_whatever_holds_it(ids: list[Any], name: str) -> None:
    assert [group["name"] for group in strategies(pd.DataFrame({**LOG, "strategy": ids}))] == [name]


def test_dicts_in_cells_have_dotted_names() -> None:
    frame = pd.DataFrame(LOG)
    frame["data"] = [{"act": action, "at": datetime.date(2024, 3, 5)} for action in frame.pop("action")]
    assert strategies(frame, column={"action": "data.act"}) == strategies(pa.table(LOG))


@pytest.mark.parametrize("zone", ["GMT+08:00", "PST", "Z"])
def test_sparks_time_zones(zone: str) -> None:
    seconds = [1_709_632_800, 1_709_632_830, 1_709_632_900, 1_709_632_930]
    table = pa.table({**LOG, "time": pa.array(seconds, pa.timestamp("s", zone))})
    assert strategies(table)[0]["time"]["per_session"]["mean"] == 30
