"""Strategies of one's own."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

from critlab._critlab import State
from critlab.errors import UsageError

Ranking: TypeAlias = Callable[[State], Any]
Selector: TypeAlias = Callable[[State], Iterable[str]]


@dataclass(frozen=True)
class Strategy:
    """A ranking and a selector under a name. Each is a function of a `State`, or the name of a built-in one.

    A ranking returns a score for each row in `state.eligible`, and the highest is shown. A selector returns at
    most `state.k` critiques, as texts. The other settings are those of `[strategies.NAME]` in critlab.toml.
    """

    name: str
    ranking: Ranking | str = "similarity"
    selector: Selector | str = "low-support"
    _: KW_ONLY
    k: int | None = None
    min_support: float | None = None
    max_size: int | None = None
    alpha: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name or self.name != self.name.strip():
            raise UsageError(f"a strategy's name must be text with no spaces around it, not {self.name!r}")
        for role, part in [("ranking", self.ranking), ("selector", self.selector)]:
            if not isinstance(part, str) and not callable(part):
                raise UsageError(f"the {role} of strategy `{self.name}` must be a function or a name, not {part!r}")

    def definition(self) -> dict[str, object]:
        """As `[strategies.NAME]` would hold it."""
        settings = {
            "ranking": self.ranking if isinstance(self.ranking, str) else "python",
            "selector": self.selector if isinstance(self.selector, str) else "python",
            "k": self.k,
            "min-support": self.min_support,
            "max-size": self.max_size,
            "alpha": self.alpha,
        }
        return {name: value for name, value in settings.items() if value is not None}
