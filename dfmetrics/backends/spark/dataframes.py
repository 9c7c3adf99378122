"""Spark DataFrames as sources. Nothing is collected to the driver."""

from __future__ import annotations

import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from dfmetrics.backends.spark.ranges import SparkTable
from dfmetrics.backends.sql.dialects.spark import SPARK
from dfmetrics.backends.sql.named import NamedSource
from dfmetrics.backends.sql.query import SqlTable
from dfmetrics.hints import Sql
from dfmetrics.ir.datatypes import DataType, Kind

_KINDS = {
    **dict.fromkeys(("byte", "short", "integer", "long"), Kind.INTEGER),
    **dict.fromkeys(("string", "varchar", "char"), Kind.STRING),
    **dict.fromkeys(("struct", "map"), Kind.STRUCT),
    "void": Kind.NULL,
    "boolean": Kind.BOOLEAN,
    "float": Kind.FLOAT32,
    "double": Kind.FLOAT64,
    "decimal": Kind.DECIMAL,
}


def data_type(dtype: Any) -> DataType:
    if dtype.typeName() == "array":
        return DataType(Kind.LIST, data_type(dtype.elementType))
    return DataType(_KINDS.get(dtype.typeName(), Kind.OTHER))


class SparkSource(NamedSource):
    def __init__(self, frame: Any) -> None:
        super().__init__(f"dfmetrics_{uuid.uuid4().hex}", SPARK, SparkTable, frame.columns)
        self.frame = frame

    def is_expression(self, given: object) -> bool:
        return type(given).__module__.startswith("pyspark") and type(given).__name__ == "Column"

    def _column(self, given: Any) -> Any:
        from pyspark.sql import functions

        if isinstance(given, str):
            column = self.frame["`" + given.replace("`", "``") + "`"]
        else:
            column = functions.expr(given.text) if isinstance(given, Sql) else given
        if type(self._type(column)).__name__ != "VectorUDT":
            return column
        # A model of Spark's own gives its probabilities as a vector.
        from pyspark.ml.functions import vector_to_array

        return vector_to_array(column)

    def _type(self, column: Any) -> Any:
        return self.frame.select(column).schema[0].dataType

    def title(self, given: Any) -> str:
        if isinstance(given, str | Sql):
            return super().title(given)
        return str(self.frame.select(given).columns[0])

    def type_of(self, argument: str, given: Any) -> DataType:
        return data_type(self._type(self._column(given)))

    def input_query(self) -> str:
        items = (
            f"{self.kind.reading(SPARK, name, dtype)} AS {name}"
            for name, dtype in self.types.items()
        )
        return f"SELECT {', '.join(items)} FROM {self.table}"

    def _selected(self) -> Any:
        frame = self.frame
        frame = frame if self.condition is None else frame.filter(self._column(self.condition))
        return frame.select([self._column(x).alias(ours) for ours, x in self.inputs.items()])

    def finish(self, table: SqlTable, titles: Mapping[str, str], order: Sequence[str]) -> Any:
        template = table.finish(titles, order).replace("{", "{{").replace("}", "}}")
        frames = {source.table: source._selected() for source in (self, *self.companions)}
        for name in frames:
            template = template.replace(name, f"{{{name}}}")
        return self.frame.sparkSession.sql(template, **frames)
