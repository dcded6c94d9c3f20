"""Makes the tables that users pass ready for the native module."""

from typing import Any


def each_input(inputs: Any) -> list[object]:
    each: list[Any] = [] if inputs is None else list(inputs) if isinstance(inputs, list | tuple) else [inputs]
    # A Polars frame copies itself into one chunk before it streams; as a struct it streams as it is.
    return [own.to_struct() if hasattr(type(own), "to_struct") else own for own in each]
