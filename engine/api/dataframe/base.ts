import type { Frame } from "../../sql/session/frame.ts";
import type { Query } from "../../sql/session/query.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { typeName } from "../../sql/types/data-type.ts";
import type { SparkSession } from "../spark-session.ts";
import type { DataFrame } from "./dataframe.ts";

/** A symbol, so that it stays out of the editor's suggestions. */
export const FRAME = Symbol("frame");

export class DataFrameBase {
  readonly [FRAME]: Frame;

  constructor(
    /** The session that made this DataFrame. */
    readonly sparkSession: SparkSession,
    frame: Frame,
  ) {
    this[FRAME] = frame;
  }

  /** Such as "DataFrame[id: bigint]". The columns are missing until an `await` has let the analysis run. */
  toString(): string {
    const columns = this[FRAME].output?.map(({ name, type }) => `${name}: ${typeName(type)}`);
    return `DataFrame[${columns?.join(", ") ?? "…"}]`;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}

/** Makes a plan over the analyzed `input`, and over `others` if it has more children. */
export type Transform = (input: Query, ...others: Query[]) => ParsedPlan | Promise<ParsedPlan>;

export function derive(source: DataFrameBase, transform: Transform, ...others: DataFrameBase[]): DataFrame {
  const frames = others.map((other) => other?.[FRAME]);
  // The class is taken from the instance, since its module imports this one.
  const Derived = source.constructor as typeof DataFrame;
  return new Derived(source.sparkSession, source[FRAME].derive(frames, transform));
}
