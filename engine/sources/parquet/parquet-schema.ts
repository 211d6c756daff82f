// A Parquet file's columns, with the types that Spark gives them.
import { SparkError } from "../../errors.ts";
import type { FileContext } from "../../sql/runtime/file-access.ts";
import * as types from "../../sql/types/data-type.ts";
import type { DataType, Field } from "../../sql/types/data-type.ts";
import { sqlPath } from "../duck-sql.ts";

export interface ParquetColumn extends Field {
  /** How many column chunks it has in each row group. */
  readonly leaves: number;
}

interface Element {
  readonly name: string;
  readonly physical: string | null;
  readonly repeated: boolean;
  readonly converted: string | null;
  readonly duckType: string | null;
  readonly children: readonly Element[];
}

type ElementRow = [string, string | null, string | null, string | null, string | null, number | bigint | null];

const LEAF_TYPES: Readonly<Record<string, DataType>> = {
  BOOLEAN: types.BOOLEAN,
  TINYINT: types.BYTE,
  SMALLINT: types.SHORT,
  INTEGER: types.INTEGER,
  BIGINT: types.LONG,
  UTINYINT: types.SHORT,
  USMALLINT: types.INTEGER,
  UINTEGER: types.LONG,
  UBIGINT: types.decimal(20, 0),
  FLOAT: types.FLOAT,
  DOUBLE: types.DOUBLE,
  VARCHAR: types.STRING,
  JSON: types.STRING,
  BLOB: types.BINARY,
  DATE: types.DATE,
  TIMESTAMP: types.TIMESTAMP_NTZ,
  TIMESTAMP_MS: types.TIMESTAMP_NTZ,
  TIMESTAMP_NS: types.TIMESTAMP_NTZ,
  "TIMESTAMP WITH TIME ZONE": types.TIMESTAMP,
  TIMESTAMPTZ_NS: types.TIMESTAMP,
  '"NULL"': types.NULL,
};

/** A column that Spark has no type for. It fails only when it is asked for. */
export interface UnreadableColumn {
  readonly name: string;
  readonly leaves: number;
  readonly error: SparkError;
}

export async function columnsOf(path: string, context: FileContext): Promise<(ParquetColumn | UnreadableColumn)[]> {
  const rows = await context.query(
    `SELECT name, type, repetition_type, converted_type, duckdb_type, num_children FROM parquet_schema(${sqlPath(path)})`,
  );
  return toTree((rows as ElementRow[]).values()).children.map((element) => {
    const leaves = countLeaves(element);
    try {
      return { ...fieldOf(element), leaves };
    } catch (error) {
      if (error instanceof SparkError) return { name: element.name, leaves, error };
      throw error;
    }
  });
}

function toTree(rows: Iterator<ElementRow, undefined>): Element {
  const [name, physical, repetition, converted, duckType, count] = rows.next().value!;
  const children = Array.from({ length: Number(count) }, () => toTree(rows));
  return { name, physical, repeated: repetition === "REPEATED", converted, duckType, children };
}

function countLeaves({ children }: Element): number {
  return children.reduce((sum, child) => sum + countLeaves(child), 0) || 1;
}

function fieldOf(element: Element): Field {
  const type = typeOf(element);
  return types.field(element.name, element.repeated ? types.arrayOf(type) : type);
}

function typeOf(element: Element): DataType {
  const [entry] = element.children;
  if (entry === undefined) return leafType(element);
  const [first, second] = entry.children;
  if (element.converted?.startsWith("MAP") && first && second) {
    return types.mapOf(fieldOf(first).type, fieldOf(second).type);
  }
  if (element.converted !== "LIST") return types.structOf(element.children.map(fieldOf));
  // Older writers put no wrapper around a list's element. These are the format's own rules for telling.
  const isElement =
    first === undefined || second !== undefined || ["array", `${element.name}_tuple`].includes(entry.name);
  return types.arrayOf(isElement ? typeOf(entry) : fieldOf(first).type);
}

function leafType({ name, physical, duckType }: Element): DataType {
  if (physical === "INT96") return types.TIMESTAMP;
  const [, precision, scale] = /^DECIMAL\((\d+),(\d+)\)$/.exec(duckType ?? "") ?? [];
  const type = precision === undefined ? LEAF_TYPES[duckType ?? ""] : types.decimal(Number(precision), Number(scale));
  if (type !== undefined) return type;
  const message = `Illegal Parquet type: ${duckType} in the column ${name}. Give a schema that leaves it out.`;
  throw new SparkError("PARQUET_TYPE_ILLEGAL", message, { name: "AnalysisException" });
}
