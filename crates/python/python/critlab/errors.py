"""The exceptions. Their messages are those of the command line."""


class Error(Exception):
    """Anything that critlab refuses."""


class InputError(Error, ValueError):
    """A file or a table is missing, unreadable or faulty."""


class UsageError(Error, ValueError):
    """An option is wrong, whatever the input holds."""


class OutputError(Error, OSError):
    """A report or a log cannot be written."""


class RecommenderError(Error, RuntimeError):
    """An outside recommender cannot be reached, or its answer makes no sense."""
