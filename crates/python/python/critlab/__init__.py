"""Analyse, chart and replay trials of critiquing recommenders.

A log or a catalogue is a path, or a pandas, Polars or PyArrow table; a log can also be a list of them.
Keywords are the options of the `critlab` command, and are listed in `critlab.options`.
"""

from contextlib import suppress
from typing import Unpack, overload

from critlab._critlab import VERSION as __version__
from critlab._critlab import Session, State
from critlab.errors import Error, InputError, OutputError, RecommenderError, UsageError
from critlab.options import (
    AnalyseOptions,
    Input,
    Inputs,
    Path,
    PowerOptions,
    ReplayOptions,
    ServeOptions,
    SimulateOptions,
    check_keywords,
    open_study,
)
from critlab.options.figures import with_category_order
from critlab.recommender import Recommender
from critlab.results import Answer, Chart, Results
from critlab.strategy import Strategy

__all__ = [
    "Answer",
    "Chart",
    "Error",
    "InputError",
    "OutputError",
    "Recommender",
    "RecommenderError",
    "Results",
    "Session",
    "State",
    "Strategy",
    "UsageError",
    "__version__",
    "analyse",
    "analyze",
    "power",
    "replay",
    "serve",
    "simulate",
]


@overload
def analyse(logs: Inputs, *, out: Path | None = None, **options: Unpack[AnalyseOptions]) -> Results: ...
@overload
def analyse(logs: Inputs, *, session: str, **options: Unpack[AnalyseOptions]) -> Answer: ...
def analyse(
    logs: Inputs, *, out: Path | None = None, session: str | None = None, **options: Unpack[AnalyseOptions]
) -> Answer:
    """Measures a trial's log and compares its strategies. With `out`, also writes the report there.

    With `session`, that one is listed cycle by cycle instead.
    """
    check_keywords("analyse", options, AnalyseOptions)
    study = open_study(logs, None, with_category_order(logs, options))
    return Results(study.analyse(), out) if session is None else Answer(study.session(str(session)))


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
    check_keywords("replay", options, ReplayOptions)
    study = open_study(logs, catalogue, with_category_order(logs, options))
    return Results(study.replay(log), out) if session is None else Answer(study.trace(str(session)))


def simulate(
    catalogue: Input | None = None,
    *,
    out: Path | None = None,
    log: Path | None = None,
    **options: Unpack[SimulateOptions],
) -> Results:
    """Runs artificial users over a catalogue. `log` is a file for their sessions."""
    check_keywords("simulate", options, SimulateOptions)
    return Results(open_study(None, catalogue, options).simulate(log), out)


def power(logs: Inputs, **options: Unpack[PowerOptions]) -> Answer:
    """Estimates the users that a next trial needs."""
    check_keywords("power", options, PowerOptions)
    return Answer(open_study(logs, None, options).power())


def serve(
    catalogue: Input | None = None,
    *,
    db: Path = "critlab-trial.db",
    port: int = 8080,
    host: str = "127.0.0.1",
    **options: Unpack[ServeOptions],
) -> None:
    """Runs a trial in the browser until it is interrupted. It prints its address; port 0 takes any free one."""
    check_keywords("serve", options, ServeOptions)
    study = open_study(None, catalogue, options)
    with suppress(KeyboardInterrupt):
        study.serve(db, host, port, lambda address: print(f"http://{address}/", flush=True))
