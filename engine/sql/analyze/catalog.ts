import type { UserFunction } from "../tree/expression.ts";
import type { LogicalPlan } from "../tree/plan.ts";

/** What the analyzer asks of a session. */
export interface Catalog {
  /**
   * The analyzed plan of a view or table, if there is one. The name comes as written, such as `["global_temp", "T"]`
   * or `["parquet", "/data/trips"]`. The analyzer adds the alias, and new ids where they are needed.
   */
  table(name: readonly string[]): LogicalPlan | undefined;
  /** For suggestions in messages. */
  tableNames(): readonly string[];
  /** A registered UDF, by its name in lower case. */
  udf(name: string): UserFunction | undefined;
  readonly timeZone: string;
}
