"""The command line's options as keywords: `--skip-invalid` is `skip_invalid`, and `--from` is `from_`."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from critlab import _critlab
from critlab.errors import UsageError
from critlab.inputs import each_input
from critlab.options.analysis import AnalyseOptions, PowerOptions
from critlab.options.experiments import ReplayOptions, SimulateOptions
from critlab.options.strategies import RecommenderOptions, ServeOptions
from critlab.options.values import Input, Inputs, Path
from critlab.strategy import Strategy

__all__ = [
    "AnalyseOptions",
    "Input",
    "Inputs",
    "Path",
    "PowerOptions",
    "RecommenderOptions",
    "ReplayOptions",
    "ServeOptions",
    "SimulateOptions",
    "check_keywords",
    "open_study",
]

_ALIASES = {"columns": "column", "actions": "action", "factor": "by", "metrics": "metric"}


def _plain(value: Any) -> object:
    """NumPy and pandas values, sets and ranges, as JSON can hold them."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


def check_keywords(command: str, options: Mapping[str, object], keywords: type) -> None:
    """Refuses a keyword that the command would ignore. `keywords` is the command's `TypedDict`."""
    known = [name.rstrip("_") for name in keywords.__annotations__]
    for keyword in options:
        if _ALIASES.get(keyword, keyword).rstrip("_").replace("-", "_") not in known:
            listed = ", ".join(sorted(keywords.__annotations__))
            raise UsageError(f"`{keyword}` is not a setting of `{command}`; its keywords are {listed}")


def _take_strategies(settings: dict[str, Any]) -> list[Strategy]:
    """Leaves names and definitions in the settings in place of `Strategy` objects, and returns those."""
    chosen = settings.get("strategy")
    if chosen is None or isinstance(chosen, str):
        return []
    chosen = list(chosen) if isinstance(chosen, Iterable) else [chosen]
    if any(callable(strategy) for strategy in chosen):
        raise UsageError('a function is not a strategy; give critlab.Strategy("NAME", ranking=FUNCTION)')
    names = [strategy.name if isinstance(strategy, Strategy) else strategy for strategy in chosen]
    objects = [strategy for strategy in chosen if isinstance(strategy, Strategy)]
    settings["strategy"] = names
    for strategy in objects:
        if [str(name).lower() for name in names].count(strategy.name.lower()) > 1:
            raise UsageError(f"two strategies are named `{strategy.name}`")
        definitions = settings.get("strategies") or {}
        definition = {**definitions.get(strategy.name, {}), **strategy.definition()}
        settings["strategies"] = {**definitions, strategy.name: definition}
    return objects


def open_study(logs: object, catalogue: object, options: Mapping[str, Any]) -> _critlab.Study:
    settings = dict(options)
    joins = each_input(settings.pop("join", None))
    history = each_input(settings.pop("history", None))
    config = settings.pop("config", None)
    functions = []
    for strategy in _take_strategies(settings):
        ranking, selector = (None if isinstance(part, str) else part for part in (strategy.ranking, strategy.selector))
        if ranking is not None or selector is not None:
            functions.append((strategy.name, ranking, selector))
    as_json = json.dumps(settings, default=_plain)
    return _critlab.Study(each_input(logs), catalogue, joins, history, config, as_json, functions)
