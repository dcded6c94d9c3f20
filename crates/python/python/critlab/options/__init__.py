"""The command line's options as keywords: `--skip-invalid` is `skip_invalid`, and `--from` is `from_`."""

import json
from collections.abc import Mapping
from typing import Any

from critlab import _critlab
from critlab.inputs import each_input
from critlab.options.analysis import AnalyseOptions, PowerOptions
from critlab.options.experiments import ReplayOptions, SimulateOptions
from critlab.options.values import Input, Inputs, Path

__all__ = [
    "AnalyseOptions",
    "Input",
    "Inputs",
    "Path",
    "PowerOptions",
    "ReplayOptions",
    "SimulateOptions",
    "open_study",
]


def _plain(value: Any) -> object:
    """NumPy and pandas values, sets and ranges, as JSON can hold them."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


def open_study(logs: object, catalogue: object, options: Mapping[str, Any]) -> _critlab.Study:
    rest = dict(options)
    joins, history = each_input(rest.pop("join", None)), each_input(rest.pop("history", None))
    config = rest.pop("config", None)
    return _critlab.Study(each_input(logs), catalogue, joins, history, config, json.dumps(rest, default=_plain))
