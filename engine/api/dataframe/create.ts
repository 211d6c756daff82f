// createDataFrame. As in PySpark, local rows become an RDD first, so two equal lists never share a cache.
import { illegalArgument, SparkError } from "../../errors.ts";
import { parseTypeOrSchema } from "../../sql/parse/parse.ts";
import type { RddSource } from "../../sql/plan/physical.ts";
import { Frame } from "../../sql/session/frame.ts";
import type { Session } from "../../sql/session/session.ts";
import { attributesOf } from "../../sql/tree/builders.ts";
import { analyzed } from "../../sql/tree/parsed-builders.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { asNullable, containsType, field, NULL, type DataType, type Schema } from "../../sql/types/data-type.ts";
import { RDD } from "../rdd/rdd.ts";
import type { SparkContext } from "../spark-context.ts";
import { StructType, type SchemaLike } from "../struct-type.ts";
import { isRecord, widen } from "./infer-schema.ts";

/** A schema, one type for a list of bare values, or only the columns' names. */
export type GivenSchema = SchemaLike | readonly string[];

/** PySpark looks this far into an RDD for a value of each column. */
const INFERENCE_ROWS = 100;

interface Shape {
  readonly schema: Schema;
  /** Each column's key in a row that is an object. */
  readonly keys: readonly string[];
}

export function createFrame(
  data: Iterable<unknown> | RDD<unknown>,
  given: GivenSchema | undefined,
  session: Session,
  sc: SparkContext,
): Frame {
  const isTyped = given !== undefined && !Array.isArray(given);
  if (data instanceof RDD) {
    const sample = isTyped ? Promise.resolve([]) : data.take(INFERENCE_ROWS);
    // The frame reports this failure in its own turn.
    sample.catch(() => {});
    return new Frame(session, [], async () => {
      const { schema, keys } = shapeOf(await sample, given);
      return relationOver(data, { schema: schema.map((column) => ({ ...column, nullable: true })), keys });
    });
  }
  try {
    if (typeof data !== "object" || !(Symbol.iterator in Object(data)))
      throw illegalArgument("Give createDataFrame an array of rows, or an RDD.");
    const rows = [...data];
    const shape = shapeOf(rows, given);
    const isBare = typeof given === "string" && parseTypeOrSchema(given).kind !== "struct";
    const rdd = sc.parallelize(rows.map((row) => copyOf(isBare ? [row] : cellsOf(row, shape.keys), shape.schema)));
    return new Frame(session, [], () => relationOver(rdd, shape));
  } catch (error) {
    return new Frame(session, [], () => Promise.reject(error));
  }
}

/** The optimizer relies on NOT NULL, so it is kept only where it was checked: on the columns of local rows. */
function relationOver(rdd: RDD<unknown>, { schema, keys }: Shape): ParsedPlan {
  const handle: RddSource = { node: () => rdd.node(), fields: keys };
  return analyzed({
    kind: "logicalRdd",
    handle,
    output: attributesOf(schema.map((column) => ({ ...column, type: asNullable(column.type) }))),
  });
}

function shapeOf(rows: readonly unknown[], given: GivenSchema | undefined): Shape {
  if (given === undefined || Array.isArray(given)) return inferShape(rows, (given ?? []) as readonly string[]);
  const type = typeof given === "string" ? parseTypeOrSchema(given) : undefined;
  const schema = type && type.kind !== "struct" ? [field("value", type)] : StructType.read(given as SchemaLike);
  return { schema, keys: schema.map(({ name }) => name) };
}

function inferShape(rows: readonly unknown[], names: readonly string[]): Shape {
  const [first] = rows;
  if (rows.length === 0)
    throw rowError("CANNOT_INFER_EMPTY_SCHEMA", "Can not infer schema from an empty dataset. Give a schema.");
  const found = isRecord(first)
    ? keysOf(rows)
    : Array.isArray(first)
      ? first.map((_, index) => `_${index + 1}`)
      : ["value"];
  if (names.length > found.length) {
    throw rowError("AXIS_LENGTH_MISMATCH", `There are ${names.length} names for rows of ${found.length} values.`);
  }
  const keys = names.every((name) => found.includes(name)) ? [...new Set([...names, ...found])] : found;
  const columns = keys.map((key, index) => ({ name: names[index] ?? key, type: NULL as DataType }));
  for (const row of rows) {
    const cells = cellsOf(row, keys);
    for (const [index, column] of columns.entries()) column.type = widen(column.type, cells[index], column.name);
  }
  const unknown = columns.find(({ type }) => containsType(type, ({ kind }) => kind === "null"));
  if (unknown !== undefined) {
    throw rowError(
      "CANNOT_DETERMINE_TYPE",
      `The column ${unknown.name} has no value that tells its type. Give a schema.`,
    );
  }
  return { schema: columns.map(({ name, type }) => field(name, type)), keys };
}

function keysOf(rows: readonly unknown[]): string[] {
  const keys = new Set<string>();
  for (const row of rows) if (isRecord(row)) for (const key of Object.keys(row)) keys.add(key);
  return [...keys];
}

function cellsOf(row: unknown, keys: readonly string[]): readonly unknown[] {
  if (isRecord(row)) return keys.map((key) => (Object.hasOwn(row, key) ? row[key] : null));
  const cells: readonly unknown[] = Array.isArray(row) ? row : [row];
  if (cells.length === keys.length) return cells;
  throw rowError(
    "FIELD_STRUCT_LENGTH_MISMATCH",
    `Length of object (${cells.length}) does not match with length of fields (${keys.length}).`,
  );
}

/** Later changes to the user's data must not reach the DataFrame. */
function copyOf(cells: readonly unknown[], schema: Schema): unknown[] {
  return cells.map((cell, index) => {
    const { name, nullable } = schema[index]!;
    if (cell !== null && cell !== undefined) return typeof cell === "object" ? structuredClone(cell) : cell;
    if (nullable) return null;
    throw rowError(
      "FIELD_NOT_NULLABLE_WITH_NAME",
      `The column ${name} is not nullable, but a row has no value for it.`,
    );
  });
}

function rowError(errorClass: string, message: string): SparkError {
  return new SparkError(errorClass, message, { name: "IllegalArgumentException" });
}
