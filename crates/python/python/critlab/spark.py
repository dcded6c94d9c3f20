"""`analyse` and `replay` on a Spark DataFrame.

Each partition holds whole sessions, and critlab's Rust code reduces it to tallies, which the driver merges.
A job takes two or three such rounds, so that what holds for the whole log is decided once.
"""

import pickle
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Unpack

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window, types
from pyspark.sql import functions as sql

from critlab import _critlab
from critlab.errors import Error
from critlab.options import AnalyseOptions, Input, Path, ReplayOptions, check_keywords, open_study
from critlab.results import Results

__all__ = ["analyse", "replay"]

_PADDING = r"^[\s\p{Z}\x{85}\x{feff}]+|[\s\p{Z}\x{85}\x{feff}]+$"
# Every way to write a missing value is short and has none of these digits, which most ids do have.
_UNLIKE_AN_ID = r"^[^1-9]{0,13}$"
_PLAIN_TYPES = (
    types.StringType,
    types.BinaryType,
    types.BooleanType,
    types.NumericType,
    types.DateType,
    types.TimestampType,
    types.TimestampNTZType,
    types.DayTimeIntervalType,
)


def analyse(log: DataFrame, *, out: Path | None = None, **options: Unpack[AnalyseOptions]) -> Results:
    """As `critlab.analyse`."""
    check_keywords("analyse", options, AnalyseOptions)
    return Results(_run(log, None, options, is_replay=False), out)


def replay(
    log: DataFrame, catalogue: Input | None = None, *, out: Path | None = None, **options: Unpack[ReplayOptions]
) -> Results:
    """As `critlab.replay`. The catalogue is read on the driver and sent to the executors."""
    check_keywords("replay", options, ReplayOptions)
    return Results(_run(log, catalogue, options, is_replay=True), out)


def _arrow_can_hold(kind: types.DataType) -> bool:
    if isinstance(kind, types.StructType):
        return all(_arrow_can_hold(field.dataType) for field in kind.fields)
    if isinstance(kind, types.ArrayType):
        return _arrow_can_hold(kind.elementType)
    if isinstance(kind, types.MapType):
        return _arrow_can_hold(kind.keyType) and _arrow_can_hold(kind.valueType)
    return isinstance(kind, _PLAIN_TYPES)


def _portable(log: DataFrame) -> DataFrame:
    """The log with numbered columns, since Spark reads a dot in a name as a path, and with types that Arrow has."""
    numbered = log.toDF(*(f"c{place}" for place in range(len(log.columns))))
    exotic = [field.name for field in numbered.schema.fields if not _arrow_can_hold(field.dataType)]
    return numbered.withColumns({name: sql.col(name).cast("string") for name in exotic})


def _place(name: str | None, names: list[str]) -> str | None:
    """The numbered column that holds a column of the log, or the field of it that `name` is a path to."""
    if name is None:
        return None
    stripped = [column.strip() for column in names]
    if name in stripped:
        return f"c{stripped.index(name)}"
    column, _, path = name.partition(".")
    return f"c{stripped.index(column)}.{path}"


def _id(column: str) -> Column:
    """A column of ids as critlab reads them: as text, without padding."""
    return sql.regexp_replace(sql.coalesce(sql.col(column).cast("string"), sql.lit("")), _PADDING, "")


def _owner(rows: DataFrame, user: str | None, session: str | None) -> Column:
    """What all rows of a session share and, as far as the log allows, all sessions of a user."""
    if user is None or session is None:
        return _id(user or session or "")
    doubtful = rows.select(_id(user)).where(_id(user).rlike(_UNLIKE_AN_ID)).distinct().collect()
    missing = [name for (name,) in doubtful if _critlab.Study.may_be_missing(name)]
    if not missing:
        return _id(user)
    # A session may name its user in only some of its rows.
    named = sql.when(~_id(user).isin(missing), _id(user))
    return sql.coalesce(sql.max(named).over(Window.partitionBy(_id(session))), _id(session))


def _partition(rows: DataFrame, user: str | None, session: str | None) -> DataFrame:
    # Rows with one time stay in the order in which they were read.
    numbered = rows.withColumn("order", sql.monotonically_increasing_id())
    owned = numbered.withColumn("owner", _owner(rows, user, session))
    return owned.repartition("owner").sortWithinPartitions("order").drop("order", "owner")


def _run(
    log: DataFrame, catalogue: Input | None, options: Mapping[str, object], *, is_replay: bool
) -> _critlab.Results:
    names = log.columns
    rows = _portable(log)
    study = open_study(rows.limit(0).toArrow().rename_columns(names), catalogue, options)
    user, session = (_place(name, names) for name in study.partition_columns())
    packed = log.sparkSession.sparkContext.broadcast(study.pack())

    def answers(parts: DataFrame, known: bytes) -> Iterator[bytes]:
        def work(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            filled = [batch for batch in batches if batch.num_rows]
            if not filled:
                return
            answer: bytes | Error
            try:
                part = pa.Table.from_batches(filled).rename_columns(names)
                answer = _critlab.Study.unpack(packed.value, part).work(known)
            except Error as error:
                # Raised here, a faulty log would be retried and then buried in a Java trace.
                answer = error
            yield pa.record_batch({"answer": [zlib.compress(pickle.dumps(answer), 1)]})

        for row in parts.mapInArrow(work, "answer binary").collect():
            answer = pickle.loads(zlib.decompress(row.answer))
            if isinstance(answer, Error):
                raise answer
            yield answer

    parts = _partition(rows, user, session).persist()
    try:
        stage: bytes | _critlab.Results = _critlab.Study.start(is_replay)
        while isinstance(stage, bytes):
            stage = study.merge(stage, list(answers(parts, stage)))
        return stage
    finally:
        parts.unpersist()
        packed.unpersist()
