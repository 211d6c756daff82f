// Small pieces of DuckDB SQL.
import type { DataType } from "../types/data-type.ts";
import { duckField, duckType } from "../types/duck-type.ts";

/** The DuckDB column of an attribute. */
export function columnName(id: number): string {
  return `c${id}`;
}

export function quote(text: string): string {
  const parts = text.split("\0").map((part) => `'${part.replaceAll("'", "''")}'`);
  return parts.length === 1 ? parts.join("") : `(${parts.join(" || chr(0) || ")})`;
}

/** DuckDB's own cast, for a value that is already right and needs only its type. */
export function typed(sql: string, type: DataType): string {
  return `CAST(${sql} AS ${duckType(type)})`;
}

export function ifElse(condition: string, then: string, otherwise = "NULL"): string {
  return `CASE WHEN ${condition} THEN ${then} ELSE ${otherwise} END`;
}

/** `then`, or null if any of the values is. */
export function unlessNull(values: readonly string[], then: string): string {
  return values.length === 0 ? then : ifElse(values.map((value) => `${value} IS NOT NULL`).join(" AND "), then);
}

export function struct(fields: readonly string[]): string {
  const members = (fields.length === 0 ? ["NULL"] : fields).map((sql, index) => `${duckField(index)} := ${sql}`);
  return `struct_pack(${members.join(", ")})`;
}

export function fieldOf(sql: string, index: number): string {
  return `struct_extract(${sql}, '${duckField(index)}')`;
}

/** Fails the query with one of Spark's error classes. Each `{}` in the message takes the next of `values`. */
export function raise(errorClass: string, message: string, ...values: readonly string[]): string {
  const parts = `[${errorClass}] ${message}`.split("{}").flatMap((text, index) => {
    const value = values[index];
    return value === undefined ? quote(text) : [quote(text), value];
  });
  return `error(${parts.length === 1 ? parts.join("") : `concat(${parts.join(", ")})`})`;
}

/** `raise`, or what stands in for it in a `try_` function. */
export type OnError = typeof raise;

export const giveNull: OnError = () => "NULL";

/** Up to this length, computing a value twice costs less than binding it. */
const CHEAP_LENGTH = 64;
const COSTLY_CALL = /spark_|md5\(|regexp_|lambda /;

let depth = 0;

/**
 * Builds SQL from a template that may use each value many times. A costly value that is repeated is computed once,
 * so that nested calls do not grow exponentially. One that is used once stays in place, and so stays lazy.
 */
export function share<const T extends readonly string[]>(
  values: T,
  template: (...names: { -readonly [K in keyof T]: string }) => string,
): string {
  const level = depth++;
  try {
    // `quote` keeps NUL out of SQL, so these marks cannot occur in it.
    const marks = values.map((_, index) => `\0${level}_${index}\0`);
    const pieces = template(...(marks as { -readonly [K in keyof T]: string })).split(
      new RegExp(`\0${level}_(\\d+)\0`),
    );
    return fillIn(pieces, values, `s${level}_`);
  } finally {
    depth--;
  }
}

/** `pieces` alternates between text and the index of a value. */
function fillIn(pieces: readonly string[], values: readonly string[], prefix: string): string {
  const uses = values.map(() => 0);
  for (let at = 1; at < pieces.length; at += 2) uses[Number(pieces[at])] = (uses[Number(pieces[at])] ?? 0) + 1;
  const bound = new Map<string, string>();
  const texts = values.map((value, index) => {
    if ((uses[index] ?? 0) < 2 || (value.length <= CHEAP_LENGTH && !COSTLY_CALL.test(value))) return value;
    bound.set(prefix + index, value);
    return prefix + index;
  });
  const body = pieces.map((piece, at) => (at % 2 === 0 ? piece : texts[Number(piece)])).join("");
  if (bound.size === 0) return body;
  return `invoke(lambda ${[...bound.keys()].join(", ")}: ${body}, ${[...bound.values()].join(", ")})`;
}
