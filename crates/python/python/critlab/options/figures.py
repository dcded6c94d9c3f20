"""How charts are drawn."""

from typing import TypedDict


class FigureOptions(TypedDict, total=False):
    pass
