// Gives a DuckDB the functions that generated SQL calls. They are few, so that an executor starts fast: one for
// each kind of result, whose first argument names the routine, and the two hashes.
import {
  ANY,
  BIGINT,
  BLOB,
  BOOLEAN,
  DOUBLE,
  type DuckDBConnection,
  type DuckDBDataChunk,
  DuckDBLogicalType,
  DuckDBScalarFunction,
  type DuckDBType,
  INTEGER,
  LIST,
  VARCHAR,
} from "@duckdb/node-api";
import duckdb, { type Vector } from "@duckdb/node-bindings";
import { messageOf } from "../../errors.ts";
import type { Value } from "../types/value.ts";
import { type Hasher, feedOf } from "./native/hash-vector.ts";
import { murmur3 } from "./native/murmur3.ts";
import { valueReader } from "./native/vectors.ts";
import { type ResultKind, writeNumbers, writeVector } from "./native/write-vector.ts";
import { xxhash64 } from "./native/xxhash64.ts";
import { ROUTINES, type RoutineName } from "./routines/table.ts";

interface Input {
  readonly vector: Vector;
  readonly type: DuckDBType;
}

type Body = (inputs: readonly Input[], count: number, output: Vector) => void;

const RESULT_TYPES: Readonly<Record<ResultKind, DuckDBType>> = {
  boolean: BOOLEAN,
  integer: INTEGER,
  long: BIGINT,
  double: DOUBLE,
  text: VARCHAR,
  bytes: BLOB,
  texts: LIST(VARCHAR),
};

/** Once for each DuckDB instance. */
export function installFunctions(connection: DuckDBConnection): void {
  for (const [kind, type] of Object.entries(RESULT_TYPES)) register(connection, `spark_${kind}`, type, runRoutine);
  register(connection, "spark_murmur3", INTEGER, hashWith(murmur3));
  register(connection, "spark_xxhash64", BIGINT, hashWith(xxhash64));
}

function register(connection: DuckDBConnection, name: string, returnType: DuckDBType, body: Body): void {
  const scalar = new DuckDBScalarFunction();
  scalar.setName(name);
  scalar.setVarArgs(ANY);
  scalar.setReturnType(returnType);
  scalar.setSpecialHandling();
  duckdb.scalar_function_set_function(scalar.scalar_function, (info, chunk, output) => {
    try {
      body(inputsOf(chunk), duckdb.data_chunk_get_size(chunk), output);
    } catch (error) {
      duckdb.scalar_function_set_error(info, messageOf(error));
    }
  });
  connection.registerScalarFunction(scalar);
}

function inputsOf(chunk: DuckDBDataChunk["chunk"]): Input[] {
  return Array.from({ length: duckdb.data_chunk_get_column_count(chunk) }, (_, index) => {
    const vector = duckdb.data_chunk_get_vector(chunk, index);
    return { vector, type: DuckDBLogicalType.create(duckdb.vector_get_column_type(vector)).asType() };
  });
}

function runRoutine([first, ...inputs]: readonly Input[], count: number, output: Vector): void {
  if (first === undefined || count === 0) return;
  const { gives, run } = ROUTINES[valueReader(first.vector, first.type, 1)(0) as RoutineName];
  const readers = inputs.map(({ vector, type }) => valueReader(vector, type, count));
  const results = Array<Value>(count);
  const args: Value[] = readers.map(() => null);
  for (let row = 0; row < count; row++) {
    let hasNull = false;
    for (let at = 0; at < args.length && !hasNull; at++) hasNull = (args[at] = readers[at]?.(row) ?? null) === null;
    results[row] = hasNull ? null : (run(...(args as never[])) ?? null);
  }
  writeVector(output, gives, results);
}

function hashWith(create: (count: number) => Hasher): Body {
  return (inputs, count, output) => {
    const hasher = create(count);
    for (const { vector, type } of inputs) {
      const feed = feedOf(hasher, vector, type, count);
      for (let row = 0; row < count; row++) feed(row, row);
    }
    writeNumbers(output, hasher.state);
  };
}
