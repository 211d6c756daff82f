import { illegalArgument } from "../../errors.ts";
import { cacheKey } from "../../sql/cache/cache-key.ts";
import { toObjects } from "../../sql/runtime/results.ts";
import type { Query } from "../../sql/session/query.ts";
import { intLiteral } from "../../sql/tree/builders.ts";
import { schemaOf } from "../../sql/tree/output.ts";
import type { ExplainMode } from "../../sql/tree/statement.ts";
import { typeName } from "../../sql/types/data-type.ts";
import { StructType } from "../struct-type.ts";
import { wholeNumber } from "../rdd/arguments.ts";
import { keywords } from "./arguments.ts";
import { DataFrameBase, FRAME } from "./base.ts";
import { printLine, show, type ShowOptions } from "./display.ts";

/** A plain object, keyed by column name. */
export type Row = Record<string, unknown>;

export interface ExplainOptions {
  readonly extended?: boolean | ExplainMode;
  readonly mode?: ExplainMode;
}

const EXPLAIN_MODES: readonly string[] = ["simple", "extended", "formatted", "cost", "codegen"];

/** The methods of a DataFrame that need the engine's answer, and so give a promise. */
export class DataFrameActions extends DataFrameBase {
  /** All rows, as plain objects. */
  collect<T = Row>(): Promise<T[]> {
    return this[FRAME].execute((query) => objectsOf<T>(query, "collect"));
  }

  /** The number of rows. Uncached, it computes no column that it does not need. */
  count(): Promise<number> {
    return this[FRAME].query((query) => query.count("count"));
  }

  /** The first `num` rows. It reads one partition first, then more, until it has enough. */
  take<T = Row>(num: number): Promise<T[]> {
    return this[FRAME].query((query) => firstRows<T>(query, num, "take"));
  }

  /** The first row, or null if there is none. With `n`, the first `n` rows. */
  head<T = Row>(): Promise<T | null>;
  head<T = Row>(n: number): Promise<T[]>;
  head(n?: number): Promise<unknown> {
    return n === undefined ? this.first() : this[FRAME].query((query) => firstRows(query, n, "head"));
  }

  /** The first row, or null if there is none. */
  first<T = Row>(): Promise<T | null> {
    return this[FRAME].query(async (query) => (await firstRows<T>(query, 1, "first"))[0] ?? null);
  }

  /** The last `num` rows. */
  tail<T = Row>(num: number): Promise<T[]> {
    return this[FRAME].query(async (query) => {
      const count = intLiteral(rowCount(num));
      return objectsOf<T>(await query.with({ kind: "tail", count, child: query.asChild }), "tail");
    });
  }

  /** Whether there are no rows. */
  isEmpty(): Promise<boolean> {
    return this[FRAME].query(async (query) => (await (await query.limit(1)).count("isEmpty")) === 0);
  }

  /** Prints the first rows as a table: `show(5)`, `show(5, false)` or `show({ vertical: true })`. */
  show(
    n?: number | ShowOptions,
    truncate?: boolean | number | ShowOptions,
    vertical?: boolean | ShowOptions,
  ): Promise<void> {
    return this[FRAME].query((query) => show(query, keywords(["n", "truncate", "vertical"], n, truncate, vertical)));
  }

  /** The names of the columns. */
  columns(): Promise<string[]> {
    return this[FRAME].query(({ output }) => output.map(({ name }) => name));
  }

  /** Each column's name and type, such as `["fare", "double"]`. */
  dtypes(): Promise<[name: string, type: string][]> {
    return this[FRAME].query(({ output }) => output.map(({ name, type }): [string, string] => [name, typeName(type)]));
  }

  /** The columns, with their types and whether they can be null. */
  schema(): Promise<StructType> {
    return this[FRAME].query(({ plan }) => new StructType(schemaOf(plan)));
  }

  /** Prints the schema as a tree, down to `level`. */
  printSchema(level?: number): Promise<void> {
    return this[FRAME].query(({ plan }) => printLine(new StructType(schemaOf(plan)).treeString(level)));
  }

  /** Prints the physical plan. `true` adds the logical plans; the modes are "simple", "extended", "formatted" and "cost". */
  explain(extended?: boolean | ExplainMode | ExplainOptions, mode?: ExplainMode | ExplainOptions): Promise<void> {
    return this[FRAME].execute((query) => {
      printLine(query.explain(explainMode(keywords(["extended", "mode"], extended, mode))));
    });
  }

  /** The files that this DataFrame reads. */
  inputFiles(): Promise<string[]> {
    return this[FRAME].query(({ session, plan }) => session.cache.filesOf(plan));
  }

  /** Whether the rows are on the driver, as a command's are. */
  isLocal(): Promise<boolean> {
    return this[FRAME].query(({ plan }) => plan.kind === "localRelation");
  }

  /** Whether the two plans match, so that one would read the other's cache. */
  sameSemantics(other: DataFrameBase): Promise<boolean> {
    const otherQuery = other[FRAME].claim();
    return this[FRAME].query(async ({ plan }) => cacheKey(plan) === cacheKey((await otherQuery()).plan));
  }

  /** A number that is equal for DataFrames with the same semantics. */
  semanticHash(): Promise<number> {
    return this[FRAME].query(({ plan }) => Buffer.from(cacheKey(plan), "base64").readInt32BE());
  }
}

async function objectsOf<T>(query: Query, job: string): Promise<T[]> {
  const names = query.output.map(({ name }) => name);
  return toObjects(await query.execution.collect(job), names) as T[];
}

async function firstRows<T>(query: Query, count: number, job: string): Promise<T[]> {
  return objectsOf<T>(await query.limit(rowCount(count)), job);
}

function rowCount(count: number): number {
  return wholeNumber(count, "The number of rows", 0, 2 ** 31 - 1);
}

function explainMode({ extended, mode }: ExplainOptions): ExplainMode {
  const name = mode ?? (typeof extended === "string" ? extended : extended ? "extended" : "simple");
  if (EXPLAIN_MODES.includes(name.toLowerCase())) return name.toLowerCase() as ExplainMode;
  throw illegalArgument(`Unknown explain mode: ${name}. The modes are ${EXPLAIN_MODES.join(", ")}.`);
}
