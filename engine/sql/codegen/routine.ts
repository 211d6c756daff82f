import { ROUTINES, type RoutineName } from "../functions/routines/table.ts";
import type { DataType } from "../types/data-type.ts";
import { quote } from "./sql-text.ts";

/** Calls one of the JavaScript routines that `installFunctions` gives DuckDB. */
export function routine(name: RoutineName, ...args: readonly (string | number | boolean)[]): string {
  return `spark_${ROUTINES[name].gives}(${[quote(name), ...args].join(", ")})`;
}

/** Passes a type to a routine. */
export function typeArgument(type: DataType): string {
  return quote(JSON.stringify(type));
}
