// Columns that are kept in the names of folders, as in sales/year=2024/region=north/.
import { dirname, relative, sep } from "node:path";
import { unescape } from "node:querystring";
import { SparkError } from "../errors.ts";
import { DATE, decimal, DOUBLE, field, INTEGER, LONG, NULL, STRING, TIMESTAMP } from "../sql/types/data-type.ts";
import type { DataType, Schema } from "../sql/types/data-type.ts";
import type { ListedFile } from "./list-files.ts";
import type { DataFile } from "./splits.ts";

const NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";

export interface Partitioned {
  readonly columns: Schema;
  readonly files: readonly DataFile[];
  /** Files in other subfolders, which Spark does not read. */
  readonly leftOut: readonly ListedFile[];
}

export function discoverPartitions(listed: readonly ListedFile[], bases: readonly string[]): Partitioned {
  const baseSet = new Set(bases);
  const located = listed.map((file) => ({ file, folders: foldersBelow(baseSet, file.path) }));
  const isPartition = (folder: string): boolean => folder.indexOf("=") > 0;
  const kept = located.filter(({ folders }) => folders.every(isPartition));
  const leftOut = located.filter(({ folders }) => !folders.every(isPartition)).map(({ file }) => file);

  const [first] = kept;
  const names = first?.folders.map(nameOf) ?? [];
  const layout = (folders: readonly string[]): string => folders.map(nameOf).join("/").toLowerCase();
  const odd = kept.find(({ folders }) => layout(folders) !== names.join("/").toLowerCase());
  if (odd !== undefined) {
    const message = `${first?.file.path} and ${odd.file.path} are not partitioned by the same columns.`;
    throw new SparkError("CONFLICTING_PARTITION_COLUMN_NAMES", message);
  }

  const files = kept.map(({ file, folders }) => ({ ...file, partitionValues: folders.map(valueOf) }));
  const columns = names.map((name, index) => {
    const values = files.map((file) => file.partitionValues[index] ?? null).filter((value) => value !== null);
    return field(name, inferType(values));
  });
  return { columns, files, leftOut };
}

function foldersBelow(bases: ReadonlySet<string>, path: string): string[] {
  let base = path;
  while (!bases.has(base) && base !== dirname(base)) base = dirname(base);
  return bases.has(base) ? relative(base, path).split(sep).slice(0, -1) : [];
}

function nameOf(folder: string): string {
  return unescape(folder.slice(0, folder.indexOf("=")));
}

function valueOf(folder: string): string | null {
  const value = folder.slice(folder.indexOf("=") + 1);
  return value === NULL_FOLDER ? null : unescape(value);
}

function inferType(values: readonly string[]): DataType {
  const all = (pattern: RegExp): boolean => values.every((value) => pattern.test(value));
  if (values.length === 0) return NULL;
  if (all(/^[+-]?\d{1,38}$/)) {
    const fits = (bits: number): boolean => values.every((text) => BigInt.asIntN(bits, BigInt(text)) === BigInt(text));
    const digits = values.reduce((most, text) => Math.max(most, text.replace(/^[+-]?0*/, "").length), 0);
    if (fits(32)) return INTEGER;
    return fits(64) ? LONG : decimal(digits, 0);
  }
  if (all(/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i)) return DOUBLE;
  if (!all(/^\d{4}-\d\d-\d\d( ([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?)?$/) || !values.every(isRealDay)) return STRING;
  return all(/^.{10}$/) ? DATE : TIMESTAMP;
}

function isRealDay(text: string): boolean {
  const day = text.slice(0, 10);
  return new Date(day).toJSON()?.startsWith(day) ?? false;
}
