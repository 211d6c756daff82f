import { integer, oneOf } from "../../config/parse.ts";
import { SparkError } from "../../errors.ts";
import { quote } from "../../sql/codegen/sql-text.ts";
import { containsType, sqlTypeName, structOf, type DataType } from "../../sql/types/data-type.ts";
import type { FileWriter } from "../format.ts";
import { option, refuseOtherOptions, type Options } from "../options.ts";
import { sqlName, toFile } from "./convert.ts";
import { SPARK_SCHEMA_KEY, toSparkJson } from "./spark-metadata.ts";

const CODECS = {
  snappy: ".snappy",
  zstd: ".zstd",
  gzip: ".gz",
  lz4_raw: ".lz4raw",
  uncompressed: "",
  none: "",
};
const ROW_LIMIT = "parquet.block.row.count.limit";

function codecOf(options: Options): keyof typeof CODECS {
  return option(options, "compression", oneOf(...(Object.keys(CODECS) as (keyof typeof CODECS)[])), "snappy");
}

function rowGroupRows(options: Options): number {
  return option(options, ROW_LIMIT, integer(1), 122_880);
}

function hasNoForm(type: DataType): boolean {
  return (
    type.kind === "null" || type.kind === "calendarInterval" || (type.kind === "struct" && type.fields.length === 0)
  );
}

export const parquetWriter: FileWriter = {
  prepare(options, schema) {
    refuseOtherOptions(options, ["compression", ROW_LIMIT], "Parquet writer");
    rowGroupRows(options);
    const column = schema.find(({ type }) => containsType(type, hasNoForm));
    if (column !== undefined) {
      throw new SparkError(
        "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
        `The Parquet datasource doesn't support the column \`${column.name}\` of the type "${sqlTypeName(column.type)}".`,
        { name: "AnalysisException" },
      );
    }
    return `${CODECS[codecOf(options)]}.parquet`;
  },

  write(select, file, schema, options, context) {
    const list = schema.map(({ name, type }, index) => `${toFile(`w${index}`, type)} AS ${sqlName(name)}`);
    const names = schema.map((_, index) => `w${index}`);
    const codec = codecOf(options);
    const footer = quote(JSON.stringify(toSparkJson(structOf(schema))));
    const settings = [
      "FORMAT parquet",
      `COMPRESSION ${codec === "none" ? "uncompressed" : codec}`,
      `ROW_GROUP_SIZE ${rowGroupRows(options)}`,
      `KV_METADATA {'${SPARK_SCHEMA_KEY}': ${footer}}`,
    ];
    const rows = `SELECT ${list.join(", ")} FROM (${select}) AS part(${names.join(", ")})`;
    return context.run(`COPY (${rows}) TO ${quote(file)} (${settings.join(", ")})`);
  },
};
