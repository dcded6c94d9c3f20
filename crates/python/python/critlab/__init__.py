"""Analyse, chart and replay trials of critiquing recommenders.

A log or a catalogue is a path, or a pandas, Polars or PyArrow table; a log can also be a list of them.
Keywords are the options of the `critlab` command, and are listed in `critlab.options`.
"""

from typing import Unpack, overload

from critlab._critlab import VERSION as __version__
from critlab.errors import Error, InputError, OutputError, UsageError
from critlab.options import (
    AnalyseOptions,
    Input,
    Inputs,
    Path,
    PowerOptions,
    ReplayOptions,
    SimulateOptions,
    open_study,
)
from critlab.results import Answer, Chart, Results

__all__ = [
    "Answer",
    "Chart",
    "Error",
    "InputError",
    "OutputError",
    "Results",
    "UsageError",
    "__version__",
    "analyse",
    "analyze",
    "power",
    "replay",
    "simulate",
]


def analyse(logs: Inputs, *, out: Path | None = None, **options: Unpack[AnalyseOptions]) -> Results:
    """Measures a trial's log and compares its strategies. With `out`, also writes the report there."""
    return Results(open_study(logs, None, options).analyse(), out)


analyze = analyse


@overload
def replay(
    logs: Inputs,
    catalogue: Input | None = None,
    *,
    out: Path | None = None,
    log: Path | None = None,
    **options: Unpack[ReplayOptions],
) -> Results: ...
@overload
def replay(
    logs: Inputs, catalogue: Input | None = None, *, session: str, **options: Unpack[ReplayOptions]
) -> Answer: ...
def replay(
    logs: Inputs,
    catalogue: Input | None = None,
    *,
    out: Path | None = None,
    log: Path | None = None,
    session: str | None = None,
    **options: Unpack[ReplayOptions],
) -> Answer:
    """Runs logged sessions again under other strategies.

    `log` is a file for the simulated sessions. With `session`, that one is traced cycle by cycle instead.
    """
    study = open_study(logs, catalogue, options)
    return Results(study.replay(log), out) if session is None else Answer(study.trace(str(session)))


def simulate(
    catalogue: Input | None = None,
    *,
    out: Path | None = None,
    log: Path | None = None,
    **options: Unpack[SimulateOptions],
) -> Results:
    """Runs artificial users over a catalogue. `log` is a file for their sessions."""
    return Results(open_study(None, catalogue, options).simulate(log), out)


def power(logs: Inputs, **options: Unpack[PowerOptions]) -> Answer:
    """Estimates the users that a next trial needs."""
    return Answer(open_study(logs, None, options).power())
