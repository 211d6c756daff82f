"""Fills in Apache Spark's physical plans and jobs for the queries in out/plans.json.

    python record_plans.py

Each case has sql, and gets the operators and jobs of collecting it with adaptive execution off and on.
The first cases, which create views, are only run.
"""
import json
import tempfile
from pathlib import Path

from record_behaviour import Probe
from spark_setup import start_spark

FILE = Path(__file__).parent / "out" / "plans.json"


def record(spark, probe, sql):
    case = {"sql": sql}
    if sql.startswith("CREATE"):
        spark.sql(sql)
        return case
    for adaptive in ("false", "true"):
        spark.conf.set("spark.sql.adaptive.enabled", adaptive)
        df = spark.sql(sql)
        df.collect()
        case["aqe=" + adaptive] = {"operators": probe.operators(df), "jobs": probe.jobs()}
    return case


with tempfile.TemporaryDirectory() as scratch:
    spark = start_spark(scratch, {"spark.sql.shuffle.partitions": "8"})
    probe = Probe(spark, None)
    cases = [record(spark, probe, case["sql"]) for case in json.loads(FILE.read_text())]
    spark.stop()
FILE.write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
