import duckdb, { type Vector } from "@duckdb/node-bindings";
import type { Value } from "../../types/value.ts";

/** What a routine can give. "texts" is an array of strings. */
export type ResultKind = "boolean" | "integer" | "long" | "double" | "text" | "bytes" | "texts";

export function writeNumbers(vector: Vector, { buffer, byteLength }: ArrayBufferView<ArrayBuffer>): void {
  if (byteLength > 0) duckdb.copy_data_to_vector(vector, 0, buffer, 0, byteLength);
}

export function writeVector(vector: Vector, kind: ResultKind, values: readonly Value[]): void {
  writeValidity(vector, values);
  switch (kind) {
    case "boolean":
      return writeNumbers(vector, new Uint8Array(values as readonly number[]));
    case "integer":
      return writeNumbers(vector, new Int32Array(values as readonly number[]));
    case "double":
      return writeNumbers(vector, new Float64Array(values as readonly number[]));
    case "long":
      return writeNumbers(vector, new BigInt64Array(values.map((value) => BigInt((value ?? 0n) as bigint))));
    case "text":
    case "bytes":
      return writeStrings(vector, values);
    case "texts":
      return writeLists(vector, values as readonly (readonly Value[] | null)[]);
  }
}

function writeValidity(vector: Vector, values: readonly Value[]): void {
  if (!values.includes(null)) return;
  const mask = new Uint8Array(Math.ceil(values.length / 64) * 8);
  values.forEach((value, row) => {
    if (value !== null) mask[row >> 3] = (mask[row >> 3] ?? 0) | (1 << (row & 7));
  });
  duckdb.vector_ensure_validity_writable(vector);
  duckdb.copy_data_to_vector_validity(vector, 0, mask.buffer, 0, mask.length);
}

function writeStrings(vector: Vector, values: readonly Value[]): void {
  values.forEach((value, row) => {
    // DuckDB would stop reading a string at a NUL.
    if (typeof value === "string" && !value.includes("\0")) duckdb.vector_assign_string_element(vector, row, value);
    else if (value !== null)
      duckdb.vector_assign_string_element_len(vector, row, Buffer.from(value as string | Uint8Array));
  });
}

function writeLists(vector: Vector, lists: readonly (readonly Value[] | null)[]): void {
  const entries = new Uint32Array(lists.length * 4);
  const elements: Value[] = [];
  lists.forEach((list, row) => {
    entries[row * 4] = elements.length;
    entries[row * 4 + 2] = list?.length ?? 0;
    for (const element of list ?? []) elements.push(element);
  });
  writeNumbers(vector, entries);
  duckdb.list_vector_reserve(vector, elements.length);
  duckdb.list_vector_set_size(vector, elements.length);
  writeVector(duckdb.list_vector_get_child(vector), "text", elements);
}
