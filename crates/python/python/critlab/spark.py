"""`analyse` and `replay` on a Spark DataFrame.

Each partition holds whole sessions, and critlab's Rust code reduces it to tallies, which the driver merges.
A job takes two or three such rounds, so that what holds for the whole log is decided once.
"""

import pickle
import zlib
from collections.abc import Iterable, Iterator
from typing import Unpack

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql

from critlab import _critlab
from critlab.errors import Error
from critlab.options import AnalyseOptions, Input, Path, ReplayOptions, open_study
from critlab.results import Results

__all__ = ["analyse", "replay"]

_ORDER = "__critlab_order"
_PADDING = r"^[\s\p{Z}\x{85}\x{feff}]+|[\s\p{Z}\x{85}\x{feff}]+$"


def analyse(log: DataFrame, *, out: Path | None = None, **options: Unpack[AnalyseOptions]) -> Results:
    """As `critlab.analyse`."""
    return Results(_run(log, open_study(log.limit(0).toArrow(), None, options), is_replay=False), out)


def replay(
    log: DataFrame, catalogue: Input | None = None, *, out: Path | None = None, **options: Unpack[ReplayOptions]
) -> Results:
    """As `critlab.replay`. The catalogue is read on the driver and sent to the executors."""
    return Results(_run(log, open_study(log.limit(0).toArrow(), catalogue, options), is_replay=True), out)


def _id(name: str) -> Column:
    """A column of ids as critlab reads them: as text, without padding."""
    text = sql.col("`" + name.replace("`", "``") + "`").cast("string")
    return sql.regexp_replace(sql.coalesce(text, sql.lit("")), _PADDING, "")


def _partition(log: DataFrame, study: _critlab.Study) -> DataFrame:
    user, session = study.partition_columns()
    # A session may name its user in only some of its rows.
    key = user if user is not None and log.where(_id(user) == "").isEmpty() else session
    # The order of rows stands in for cycle numbers where a log has none.
    numbered = log.withColumn(_ORDER, sql.monotonically_increasing_id())
    return numbered.repartition(_id(key or "")).sortWithinPartitions(_ORDER).drop(_ORDER)


def _run(log: DataFrame, study: _critlab.Study, *, is_replay: bool) -> _critlab.Results:
    packed = log.sparkSession.sparkContext.broadcast(study.pack())

    def answers(parts: DataFrame, known: bytes) -> Iterator[bytes]:
        def work(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            rows = [batch for batch in batches if batch.num_rows]
            if not rows:
                return
            answer: bytes | Error
            try:
                answer = _critlab.Study.unpack(packed.value, pa.Table.from_batches(rows)).work(known)
            except Error as error:
                # Raised here, a faulty log would be retried and then buried in a Java trace.
                answer = error
            yield pa.record_batch({"answer": [zlib.compress(pickle.dumps(answer), 1)]})

        for row in parts.mapInArrow(work, "answer binary").collect():
            answer = pickle.loads(zlib.decompress(row.answer))
            if isinstance(answer, Error):
                raise answer
            yield answer

    parts = _partition(log, study).persist()
    try:
        stage: bytes | _critlab.Results = _critlab.Study.start(is_replay)
        while isinstance(stage, bytes):
            stage = study.merge(stage, list(answers(parts, stage)))
        return stage
    finally:
        parts.unpersist()
        packed.unpersist()
