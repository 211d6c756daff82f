import { orderKeySql, orderKeyType } from "../../codegen/order-key.ts";
import { windowSql } from "../../codegen/window.ts";
import type { ComputedColumn, Operator } from "../../runtime/steps.ts";
import { newAttribute } from "../../tree/builders.ts";
import type { WindowCall } from "../../tree/expression.ts";
import { isNested } from "../../types/data-type.ts";
import type * as physical from "../physical.ts";
import { columnsOf, type Compiler } from "./compiler.ts";

/** The order key of an array or struct is computed before the window, as DuckDB fails on some lambdas within OVER. */
export function lowerWindow(plan: physical.Window, input: Operator, compiler: Compiler): Operator {
  const keys: ComputedColumn[] = [];
  const orderBy = plan.orderBy.map((order) => {
    const { child } = order;
    if (!isNested(child.type)) return order;
    const key = newAttribute("key", orderKeyType(child.type));
    keys.push({ ...columnsOf([key])[0]!, sql: orderKeySql(compiler.sql(child), child.type) });
    return { ...order, child: key };
  });
  const functions = columnsOf(plan.output.slice(-plan.list.length)).map((column, index) => {
    const call = compiler.bound({ ...(plan.list[index]!.child as WindowCall), orderBy });
    return { ...column, sql: windowSql(call, compiler.context) };
  });
  const partitionBy = plan.partitionBy.map((key) => compiler.typed(key));
  const window = { kind: "window", partitionBy, order: compiler.sortKeys(plan.orderBy), functions } as const;
  if (keys.length === 0) return { ...window, input };
  const columns = [...compiler.computed(plan.output.slice(0, -plan.list.length)), ...keys];
  return compiler.project({ ...window, input: { kind: "project", input, columns } }, plan.output);
}
