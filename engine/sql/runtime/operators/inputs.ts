import { inspect } from "node:util";
import { SparkError } from "../../../errors.ts";
import { scanFiles } from "../../../sources/scan-files.ts";
import { typed } from "../../codegen/sql-text.ts";
import { isNested } from "../../types/data-type.ts";
import { type Batch, type Batches, notLast } from "../batch.ts";
import { fileContext } from "../file-context.ts";
import { pagesFromValues, toColumns } from "../pages/from-values.ts";
import type { Page } from "../pages/page.ts";
import { fileStore } from "../pages/store.ts";
import { namesOf, typesOf } from "../sql.ts";
import type { Column, Concat, LocalRows, ParentInput, Range, Scan, ShuffleInput, ValuesInput } from "../steps.ts";
import type { Scope } from "./scope.ts";

async function* inTurn(inputs: readonly (() => Batches)[]): Batches {
  for (const [index, open] of inputs.entries()) yield* index === inputs.length - 1 ? open() : notLast(open());
}

export function parent({ dependency }: ParentInput, { split }: Scope): Batches {
  return inTurn(split.parents<Batch>(dependency));
}

export function concat({ inputs }: Concat, scope: Scope): Batches {
  return inTurn(inputs.map((input) => () => scope.run(input)));
}

export async function* shuffle({ dependency, columns }: ShuffleInput, { context, split }: Scope): Batches {
  const extents = split
    .segments(dependency)
    .map(({ file, byteOffset, bytes, rows }) => ({ file, offset: byteOffset, length: bytes, rows }));
  yield* context.lend(fileStore(typesOf(columns), extents), true);
}

export async function* range({ start, end, step, slices }: Range, { split }: Scope): Batches {
  const span = step > 0n ? end - start : start - end;
  const stride = step > 0n ? step : -step;
  const total = span <= 0n ? 0n : (span + stride - 1n) / stride;
  const first = (BigInt(split.partition) * total) / BigInt(slices);
  const rows = (BigInt(split.partition + 1) * total) / BigInt(slices) - first;
  if (rows === 0n) return;
  // Both ends are included, since the value past the last may not be a BIGINT.
  const valueAt = (row: bigint): string => `(${start + (first + row) * step})::BIGINT`;
  const between = (from: bigint, to: bigint): string =>
    from < to ? `FROM generate_series(${valueAt(from)}, ${valueAt(to - 1n)}, (${step})::BIGINT)` : "FROM range(0)";
  const slice = (from: number, to: number): string => between(BigInt(from), BigInt(to));
  yield { sql: between(0n, rows), rows: Number(rows), exact: true, slice, last: true };
}

function pagesOfRows(
  rows: readonly unknown[],
  columns: readonly Column[],
  fields: readonly string[],
  timeZone: string,
): Iterable<Page> {
  const values = toColumns(rows, fields, (row) => {
    const shown = inspect(row, { depth: 0, breakLength: Infinity });
    throw new SparkError(
      "FIELD_STRUCT_LENGTH_MISMATCH",
      `The row ${shown} does not have the schema's ${fields.length} fields.`,
    );
  });
  return pagesFromValues(values, rows.length, typesOf(columns), timeZone);
}

export async function* local({ form, columns }: LocalRows, { context, split, timeZone }: Scope): Batches {
  if (form === "values") {
    yield* context.batchesOf(
      pagesOfRows(split.data as unknown[][], columns, namesOf(columns), timeZone),
      typesOf(columns),
    );
    return;
  }
  const rows = split.data as string[][];
  const tuples = rows.map((row) => `(${row.map((sql, index) => typed(sql, columns[index]!.type)).join(",") || "0"})`);
  if (rows.length > 0) yield { sql: `VALUES ${tuples.join(",")}`, rows: rows.length, exact: true, last: true };
}

/** Whether a value is one column's own, and not a row around it. */
function isBare(value: unknown, column: Column, field: string): boolean {
  if (value === null || typeof value !== "object") return true;
  if (Array.isArray(value)) {
    const wrapsOne = value.length === 1 && (value[0] === null || typeof value[0] === "object");
    return isNested(column.type) && !wrapsOne;
  }
  return (
    !Object.hasOwn(value, field) && (isNested(column.type) || value instanceof Date || value instanceof Uint8Array)
  );
}

export function values({ dependency, columns, fields }: ValuesInput, { context, split, timeZone }: Scope): Batches {
  const only = columns.length === 1 ? columns[0] : undefined;
  async function* pages(): AsyncIterable<Page> {
    for (const open of split.parents<unknown[]>(dependency)) {
      for await (const batch of open()) {
        const rows =
          only === undefined ? batch : batch.map((value) => (isBare(value, only, fields[0]!) ? [value] : value));
        yield* pagesOfRows(rows, columns, fields, timeZone);
      }
    }
  }
  return context.batchesOf(pages(), typesOf(columns));
}

export async function* scan({ source, columns }: Scan, { context, split, timeZone }: Scope): Batches {
  for await (const batch of scanFiles(source, split.data, columns, fileContext(context, timeZone))) {
    // A format that knows its rows before it reads them is a columnar one, or has decoded them already.
    yield { ...batch, isCheap: batch.exact };
  }
}
