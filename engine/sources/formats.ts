import { SparkError } from "../errors.ts";
import { csv } from "./csv/csv.ts";
import type { FileFormat, FileWriter } from "./format.ts";
import { parquet } from "./parquet/parquet.ts";

const FORMATS: ReadonlyMap<string, FileFormat> = new Map([
  ["csv", csv],
  ["parquet", parquet],
]);

export function isFormat(name: string): boolean {
  return FORMATS.has(name.toLowerCase());
}

export function formatNamed(name: string): FileFormat {
  const format = FORMATS.get(name.toLowerCase());
  if (format !== undefined) return format;
  const known = [...FORMATS.keys()].join(" and ");
  throw new SparkError("DATA_SOURCE_NOT_FOUND", `Failed to find the data source: ${name}. Spillway reads ${known}.`);
}

export function writerNamed(name: string): FileWriter {
  const writer = FORMATS.get(name.toLowerCase())?.writer;
  if (writer !== undefined) return writer;
  const known = [...FORMATS].flatMap(([format, { writer: its }]) => (its ? format : [])).join(", ");
  throw new SparkError("DATA_SOURCE_NOT_FOUND", `Cannot write the format ${name}. Spillway writes ${known} and noop.`);
}
