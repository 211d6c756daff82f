// Building the SQL around the planner's fragments. Relations go by position, and get names as they are read.
import { fieldOf, typed } from "../codegen/sql-text.ts";
import { type DataType, isNested } from "../types/data-type.ts";
import type { Column, SortKey } from "./steps.ts";

export function typesOf(columns: readonly { readonly type: DataType }[]): DataType[] {
  return columns.map((column) => column.type);
}

export function namesOf(columns: readonly Column[]): string[] {
  return columns.map((column) => column.name);
}

export function sqlOf(fragments: readonly { readonly sql: string }[]): string[] {
  return fragments.map((fragment) => fragment.sql);
}

export function positional(types: readonly DataType[]): Column[] {
  return types.map((type, index) => ({ name: `_${index}`, type }));
}

/** A relation for a FROM clause. A name that comes twice has the same values twice, so its first place serves. */
export function named(sql: string, columns: readonly Column[], alias = "_t"): string {
  const seen = new Set<string>();
  const names = columns.map(({ name }, index) => (seen.has(name) ? `_again${index}` : (seen.add(name), name)));
  return names.length === 0 ? `(${sql}) ${alias}` : `(${sql}) ${alias}(${names.join(",")})`;
}

export function select(expressions: readonly string[], from: string): string {
  const list = expressions.map((expression, index) => `${expression} AS _${index}`);
  return `SELECT ${list.join(",") || "0 AS _0"} FROM ${from}`;
}

/** As `named`, with each row's place in `_row`. */
export function numbered(sql: string, columns: readonly Column[], alias = "_t"): string {
  return `(SELECT *, row_number() OVER () AS _row FROM ${named(sql, columns)}) ${alias}`;
}

/** Makes sure of a relation's types, before its bytes are read or written as those. */
export function withTypes(sql: string, types: readonly DataType[]): string {
  const columns = positional(types);
  const casts = columns.map(({ name, type }) => typed(name, type));
  return select(casts, named(sql, columns));
}

export function emptyRelation(types: readonly DataType[]): string {
  const nulls = types.map((type) => typed("NULL", type));
  return select(nulls, "range(0)");
}

/**
 * A value that stands for the keys, to be hashed again. DuckDB's joins and aggregates use `hash` too, and rows that one
 * hash has put together look alike to that hash. So every use has a salt of its own.
 */
export function salted(keys: readonly string[], salt: number): string {
  return `xor(hash(${keys.join(",")}), ${salt}::UBIGINT)`;
}

/** A shuffle's salt is 0, and each cut of a spill takes the next. */
export function bucketOf(keys: readonly string[], count: number, salt: number): string {
  return keys.length === 0 ? "0" : `hash(${salted(keys, salt)}) % ${count}::UBIGINT`;
}

/** Inside a list or struct, Spark puts a null first and DuckDB last, so each part is led by whether it is there. */
function comparable(sql: string, type: DataType, depth = 0): string {
  const flagged = (part: string, inner: DataType): string =>
    `row(${part} IS NOT NULL, ${comparable(part, inner, depth + 1)})`;
  if (type.kind === "array") return `list_transform(${sql}, lambda _e${depth}: ${flagged(`_e${depth}`, type.element)})`;
  if (type.kind !== "struct" || type.fields.length === 0) return sql;
  const parts = type.fields.map((member, index) => flagged(fieldOf(sql, index), member.type));
  return `CASE WHEN (${sql}) IS NOT NULL THEN row(${parts.join(",")}) END`;
}

function direction({ descending, nullsFirst }: SortKey): string {
  return `${descending ? "DESC" : "ASC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}`;
}

function keyValue({ sql, type }: SortKey): string {
  // The cast also keeps a constant from being taken for a column's number.
  return isNested(type) ? comparable(sql, type) : typed(sql, type);
}

/** For a `numbered` relation: rows that tie keep their order. */
export function stableOrder(order: readonly SortKey[]): string {
  return `ORDER BY ${[...order.map((key) => `${keyValue(key)} ${direction(key)}`), "_row"].join(",")}`;
}

/** A BLOB whose bytes compare as the keys do. */
export function sortKeySql(order: readonly SortKey[]): string {
  // Without the empty text at its end, a key that fits 8 bytes would come as a BIGINT.
  return `create_sort_key(${order.map((key) => `${keyValue(key)}, '${direction(key)}'`).join(",")}, '', 'ASC NULLS LAST')`;
}
