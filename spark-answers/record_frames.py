"""Records what Apache Spark answers to DataFrame calls, in out/frames.jsonl. Values are CAST(x AS STRING).

    python record_frames.py

Each line there has a `call`, which is both Python and JavaScript: `**{…}` marks keyword arguments, and the
JavaScript leaves the stars out. To add a case, append a line with only its `call`. The first lines `define`
the DataFrames that calls use.
"""
import json
import tempfile
from pathlib import Path

from record_csv import answer, save
from spark_setup import start_spark

SCALA_NAMES = {"gt": "__gt__", "lt": "__lt__", "equalTo": "__eq__", "plus": "__add__", "mod": "__mod__"}


def record(spark):
    from pyspark.sql import DataFrame, Row, Window, functions
    from pyspark.sql.classic.column import Column
    from pyspark.sql.classic.dataframe import DataFrame as ClassicDataFrame

    for name, operator in SCALA_NAMES.items():
        setattr(Column, name, getattr(Column, operator))
    ClassicDataFrame.col = ClassicDataFrame.__getitem__
    scope = {"spark": spark, "F": functions, "Window": Window, "true": True, "false": False, "null": None}

    def plain(value):
        if isinstance(value, Row):
            return value.asDict()
        return [plain(item) for item in value] if isinstance(value, list) else value

    def outcome(call):
        try:
            value = eval(call, scope)
        except Exception as error:
            value = error
        if isinstance(value, Exception):
            def fail():
                raise value
            return answer(fail)
        return answer(lambda: value) if isinstance(value, DataFrame) else {"value": plain(value)}

    lines = []
    for line in map(json.loads, (Path(__file__).parent / "out" / "frames.jsonl").read_text("utf-8").splitlines()):
        if "define" in line:
            scope[line["define"]] = eval(line["call"], scope)
        lines.append(line if "define" in line else {"call": line["call"], **outcome(line["call"])})
    save("frames.jsonl", lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(start_spark(folder, {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "2"}))
