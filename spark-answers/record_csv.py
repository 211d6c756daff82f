"""Records how Apache Spark reads awkward CSV text, in out/csv.jsonl. Values are CAST(x AS STRING).

    python record_csv.py
"""
import json
import re
import tempfile
from pathlib import Path

from spark_setup import start_spark

CASES = []


def case(name, text, ddl=None, **options):
    CASES.append({"id": name, "text": text, "ddl": ddl, "options": options})


STRINGS = "a string, b string, c string"
INTS = "a int, b int, c int"
QUOTES = "\n".join([
    '"a""b",x,y', '"a""b,c",x,y', r'"a\"b",x,y', 'a"b,x,y', '"a"b,x,y', '"a" ,x,y', ' "a,b",x,y', '"open,x,y',
    r'"a\\b\nc",x\y,z', '"a"b"c",x,y', '"""a""",x,y', r'"a\",x,y', '"a,b" c,x,y', 'x,y,"a""b"', '"a "" b",x,y', ""])
VALUES = [
    "1", "+1", "007", " 1", "1 ", "1.0", "1e3", "1_000", "0x10", "3000000000", "12345678901234567890", "1.5d", "1f",
    ".5", "5.", "NaN", "nan", "Inf", "-Inf", "Infinity", "inf", "TRUE", "t", " true", "2024-01-02", "2024-1-2",
    "2024-01", "2024-02-30", "2024-01-02 03:04", "2024-01-02 03:04:05.5", "2024-01-02T03:04:05+01:00", "01/02/2024",
    "1,000", "null", "2024-01-02 junk", "1E+2", "1.005", "1e400"]

case("ragged", '1,2\n1,2,3,4\n\n  \n,,\n"",""," "\n a , b ,c \n', STRINGS)
case("quotes", QUOTES, STRINGS)
case("quotes-doubled", QUOTES, STRINGS, escape='"')
case("quotes-off", QUOTES, STRINGS, quote="")
case("corrupt-record", "1,2\n1,2,3,4\nx,2,3\n1,2,3\n", INTS + ", _corrupt_record string")
case("drop-malformed", "1,2\n1,2,3,4\nx,2,3\n1,2,3\n1,,\n", INTS, mode="DROPMALFORMED")
case("fail-on-value", "1,2,3\nx,2,3\n", INTS, mode="FAILFAST")
case("fail-on-width", "1,2,3\n2,3\n", INTS, mode="FAILFAST")
case("header-names", "a,A,,b,b\n1,2,3,4,5\n", header=True)
case("bom-crlf-blank", "\ufeff\r\n\r\na,b\r\n1,2\r\n\r\n3,4", header=True, inferSchema=True)
case("cr", "a,b\r1,2\r3,4\r", header=True, inferSchema=True)
case("comments", "#x\na,b\n#y\n1,2\n", header=True, comment="#")
case("empty", "")
case("empty-with-schema", "", INTS)
case("header-only", "a,b\n", header=True, inferSchema=True)
case("infer-one-value", "|".join(VALUES) + "\n", sep="|", inferSchema=True)
for kind in ["int", "bigint", "double", "float", "decimal(10,2)", "boolean", "date", "timestamp", "timestamp_ntz"]:
    case(f"read-{kind}", "\n".join(VALUES) + "\n", f"a {kind}", sep="|")
case("infer-two-values", "1,1,1,2024-01-02,1,true,12345678901234567890,2024-01-02,12345678901234567890\n"
     "3000000000,1.5,x,2024-01-02 03:04:05,2024-01-02,1,1,true,1.5\n", inferSchema=True)
case("null-value", 'NA,"NA",,""\n1,2,3,4\n', nullValue="NA")
case("null-value-inferred", 'NA,"NA",,""\n1,2,3,4\n', nullValue="NA", inferSchema=True)
case("trim", ' 1 , "a, b" ,  \n', ignoreLeadingWhiteSpace=True, ignoreTrailingWhiteSpace=True, inferSchema=True)
case("multi-line", 'a,b\r\n1,"x\r\ny"\r\n\r\n2,z\r\n', header=True, multiLine=True)
case("multi-line-off", 'a,b\n1,"x\ny"\n2,z\n', header=True)
case("patterns", "02/01/2024,02/01/2024 10:30\n", inferSchema=True, dateFormat="dd/MM/yyyy", timestampFormat="dd/MM/yyyy HH:mm")
case("pattern-mismatch", "02/01/2024\n31/02/2024\n2024-01-02\n", "a date", dateFormat="dd/MM/yyyy")
case("time-zone", "2024-07-01 12:00:00\n2024-07-01T12:00:00Z\n", "a timestamp", timeZone="Europe/Oslo")
case("long-separator", "a||b\n1||2|3\n", sep="||", header=True)
case("tabs", "a\tb\n1\t\n\t\n", sep="\\t", header=True)
case("no-dates", "2024-01-02\n", inferSchema=True, preferDate=False)
case("nested-type", "1\n", "a array<int>")


def answer(make):
    """The schema and rows of the DataFrame that make() gives, or the class of its error."""
    try:
        df = make()
        numbered = df.toDF(*[f"c{i}" for i in range(len(df.columns))])
        rows = numbered.selectExpr([f"CAST({name} AS STRING)" for name in numbered.columns]).collect()
        return {"schema": df.dtypes, "rows": [list(row) for row in rows]}
    except Exception as error:
        named = re.search(r"\[([A-Z_]{4,}[A-Z_.]*)\]", str(error))
        return {"error": named and named[1]}


def save(name, lines):
    text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    (Path(__file__).parent / "out" / name).write_text(text, "utf-8")


def record(spark, scratch):
    def read(case):
        path = Path(scratch, f"{CASES.index(case)}.csv")
        path.write_bytes(case["text"].encode())
        return spark.read.options(**case["options"]).csv(str(path), case["ddl"])
    save("csv.jsonl", [{**case, **answer(lambda: read(case))} for case in CASES])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(start_spark(folder, {"spark.ui.enabled": "false"}), folder)
