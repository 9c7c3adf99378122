"""A local Spark session."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from tests.engines.base import Warehouse, missing, optional_import, plain

UNFRIENDLY_SETTINGS = {
    "spark.sql.ansi.enabled": "false",
    "spark.sql.caseSensitive": "true",
    "spark.sql.legacy.exponentLiteralAsDecimal.enabled": "true",
    "spark.sql.legacy.sizeOfNull": "true",
    "spark.sql.parser.escapedStringLiterals": "true",
}


class Spark(Warehouse):
    dialect = "spark"

    def __init__(self):
        super().__init__()
        optional_import("pyspark")
        shutil.which("java") or missing("Java")
        from pyspark.sql import SparkSession

        self.folder = self.resources.enter_context(tempfile.TemporaryDirectory())
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        settings = {
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": "2g",
            # The run is short, so the optimising compiler would cost more than it saves.
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.warehouse.dir": self.folder,
            # Tiny inputs: compiling and adapting a plan takes longer than running it.
            "spark.sql.shuffle.partitions": "1",
            "spark.sql.adaptive.enabled": "false",
            "spark.sql.codegen.wholeStage": "false",
            "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        }
        self.session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
        self.session.sparkContext.setLogLevel("OFF")
        self.resources.callback(self.session.stop)
        self.text_type = "string"

    def execute(self, sql):
        self.session.sql(sql)

    @contextmanager
    def unfriendly(self):
        for name, value in UNFRIENDLY_SETTINGS.items():
            self.session.conf.set(name, value)
        self.text_type = "string collate UNICODE_CI_AI"
        try:
            yield self
        finally:
            for name in UNFRIENDLY_SETTINGS:
                self.session.conf.unset(name)
            self.text_type = "string"

    def load(self, frame):
        file = Path(self.folder, f"{os.urandom(8).hex()}.parquet")
        plain(frame).write_parquet(file)
        data = self.session.read.parquet(str(file))
        if self.text_type != "string":
            texts = [name for name, dtype in data.dtypes if dtype == "string"]
            data = data.withColumns({name: data[name].cast(self.text_type) for name in texts})
        data.createOrReplaceTempView("t")
        return data

    def fetch(self, sql):
        return self.collect(self.session.sql(sql))

    def collect(self, result):
        return pl.DataFrame(result.toArrow())

    def table(self):
        return self.session.table("t")
