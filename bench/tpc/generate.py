"""Writes a TPC benchmark's tables as Parquet files, and its queries as queries.json.

    python generate.py tpch|tpcds SCALE FOLDER

It needs conda-forge's python-duckdb=1.1.3, which has the generators and the queries built in.
"""
import json
import sys
from pathlib import Path

import duckdb

GENERATORS = {"tpch": "dbgen", "tpcds": "dsdgen"}

suite, scale, folder = sys.argv[1], float(sys.argv[2]), Path(sys.argv[3])
folder.mkdir(parents=True, exist_ok=True)
db = duckdb.connect(config={"autoinstall_known_extensions": False})
db.execute(f"CALL {GENERATORS[suite]}(sf={scale})")
for (table,) in db.execute("SHOW TABLES").fetchall():
    db.table(table).write_parquet(str(folder / f"{table}.parquet"))
queries = [text for (text,) in db.execute(f"SELECT query FROM {suite}_queries() ORDER BY query_nr").fetchall()]
(folder / "queries.json").write_text(json.dumps(queries, indent=1))
