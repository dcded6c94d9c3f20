"""What the commands return."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from critlab import _critlab
from critlab.options import Path

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


@dataclass(frozen=True)
class Chart:
    """One chart, which a notebook shows."""

    name: str
    svg: str = field(repr=False)
    _results: _critlab.Results = field(repr=False, compare=False)

    def save(self, path: Path, *, width: float | None = None) -> None:
        """Writes it as PDF, PNG or SVG, by the ending of `path`. `width` is in inches; a paper's column is 3.3."""
        self._results.save_chart(self.name, path, width)

    def _repr_svg_(self) -> str:
        return self.svg


class Answer:
    """A result that has no report. It prints as it does in a terminal."""

    def __init__(self, native: _critlab.Answer | _critlab.Results) -> None:
        self._answer = native

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        document: dict[str, Any] = json.loads(self._answer.json())
        return document

    def __repr__(self) -> str:
        return self._answer.summary()


class Results(Answer):
    """The results of `analyse`, `replay` or `simulate`. A notebook shows them as the whole report."""

    def __init__(self, native: _critlab.Results, out: Path | None = None) -> None:
        super().__init__(native)
        self._results = native
        if out is not None:
            self.save(out)

    @property
    def table_names(self) -> list[str]:
        return self._results.table_names()

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by name."""
        return {name: self.table(name) for name in self.table_names}

    @property
    def charts(self) -> dict[str, Chart]:
        """Every chart, by name."""
        return {name: self.chart(name) for name in self._results.chart_names()}

    def table(self, name: str) -> pd.DataFrame:
        """One table, with the columns of its CSV file in a report. `sessions` has a row for each session."""
        frame: pd.DataFrame = self.arrow(name).to_pandas()
        return frame

    def arrow(self, name: str) -> pa.Table:
        """The same as a PyArrow table, which `polars.DataFrame` takes without a copy."""
        import pyarrow as pa

        data = self._results.table(name)
        if data is None:
            raise KeyError(f"there is no table {name!r}; the tables are {', '.join(self.table_names)}")
        return pa.ipc.open_file(data).read_all()

    def chart(self, name: str) -> Chart:
        svg = self._results.chart(name)
        if svg is None:
            raise KeyError(f"there is no chart {name!r}; the charts are {', '.join(self._results.chart_names())}")
        return Chart(name, svg, self._results)

    def save(self, folder: Path) -> None:
        """Writes the report, as `--out` does."""
        self._results.save(folder)

    def _repr_html_(self) -> str:
        return self._results.html()
