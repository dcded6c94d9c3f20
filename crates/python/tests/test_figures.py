"""Charts for a paper, from Python."""

from pathlib import Path

import critlab
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

LEVELS = ["none", "few", "many"]


def make_log() -> pd.DataFrame:
    rows = [
        (f"{level}-{user}", level, action)
        for place, level in enumerate(LEVELS)
        for user in range(7)
        for action in ["unit"] * (1 + place + user % 3) + ["accept"]
    ]
    return pd.DataFrame(rows, columns=["session", "offers", "action"])


def groups(results: critlab.Results) -> list[str]:
    return list(results.table("length")["offers"])


def test_an_ordered_category_keeps_its_order() -> None:
    log = make_log()
    ordered = log.astype({"offers": pd.CategoricalDtype(LEVELS, ordered=True)})
    enum = pl.from_pandas(log).cast({"offers": pl.Enum(LEVELS)})
    for table in (ordered, enum, pa.Table.from_pandas(ordered)):
        assert groups(critlab.analyse(table, by="offers")) == LEVELS
    assert groups(critlab.analyse(log.astype({"offers": pd.CategoricalDtype(LEVELS)}), by="offers")) == sorted(LEVELS)
    assert groups(critlab.analyse(ordered, by="offers", order=["many"])) == ["many", "few", "none"]


def test_a_chart_is_saved_in_each_format(tmp_path: Path) -> None:
    results = critlab.analyse(make_log(), by="offers", label={"few": "Two offers"}, colour={"few": "teal"}, width=5)
    chart = results.chart("length")
    assert "Two offers" in chart.svg and "#008080" in chart.svg and 'width="360.0pt"' in chart.svg
    for name, start in [("a.pdf", b"%PDF"), ("a.PNG", b"\x89PNG"), ("a.svg", b"<svg")]:
        chart.save(tmp_path / name, width=3.3)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert 'width="237.6pt"' in (tmp_path / "a.svg").read_text()
    with pytest.raises(critlab.UsageError, match=r"\.pdf, \.png or \.svg"):
        chart.save(tmp_path / "a.jpg")
    with pytest.raises(critlab.UsageError, match="inches"):
        chart.save(tmp_path / "b.pdf", width=84)
