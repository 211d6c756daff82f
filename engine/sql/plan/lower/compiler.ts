// Turns one node's expressions into the SQL fragments of runtime operators.
import type { Packed } from "../../../closure/sendable.ts";
import { SparkError } from "../../../errors.ts";
import { expressionSql, type SqlContext } from "../../codegen/expression.ts";
import { orderKeySql, orderKeyType } from "../../codegen/order-key.ts";
import { columnName } from "../../codegen/sql-text.ts";
import { constantValue } from "../../functions/constants.ts";
import { needsRowState } from "../../functions/registry.ts";
import { partition } from "../../optimize/build.ts";
import type { Column, ComputedColumn, Operator, SortKey, StateColumn, TypedSql } from "../../runtime/steps.ts";
import { conjunction, conjunctsOf, newAttribute, toAttribute } from "../../tree/builders.ts";
import { canonicalExpression } from "../../tree/canonical.ts";
import type {
  Attribute,
  Call,
  Expression,
  NamedExpression,
  SortOrder,
  Subquery,
  UdfCall,
} from "../../tree/expression.ts";
import { containsKind, referencesOf, replaceNodes, transformUp } from "../../tree/expressions.ts";

/** The handle of a user's function. */
interface UdfHandle {
  packed(): Packed;
}

/** A column that is listed twice has its own name only the first time. */
export function columnsOf(attributes: readonly Attribute[]): Column[] {
  const seen = new Set<number>();
  return attributes.map(({ id, type }, position) => {
    const name = seen.has(id) ? `${columnName(id)}_${position}` : columnName(id);
    seen.add(id);
    return { name, type };
  });
}

export class Compiler {
  private readonly variables = new Map<number, string>();
  readonly context: SqlContext;

  constructor(context: SqlContext) {
    const scope = { ...context, variables: this.variables };
    this.context = scope;
  }

  /** Gives a scalar subquery its value, as constant SQL. */
  define(subquery: Subquery, sql: string): void {
    this.variables.set(subquery.id, sql);
  }

  /** The expression with a variable for each subquery, which is how code generation takes their values. */
  bound<E extends Expression>(expression: E): E {
    if (this.variables.size === 0) return expression;
    return replaceNodes(expression, (node) =>
      node.kind === "subquery"
        ? { kind: "lambdaVariable", id: node.id, name: "subquery", type: node.type, nullable: true }
        : undefined,
    ) as E;
  }

  sql(expression: Expression): string {
    return expressionSql(this.bound(expression), this.context);
  }

  typed(expression: Expression): TypedSql {
    return { sql: this.sql(expression), type: expression.type };
  }

  sortKeys(order: readonly SortOrder[]): SortKey[] {
    return order.map(({ child, ascending, nullsFirst }) => ({
      sql: orderKeySql(this.sql(child), child.type),
      type: orderKeyType(child.type),
      descending: !ascending,
      nullsFirst,
    }));
  }

  computed(list: readonly NamedExpression[]): ComputedColumn[] {
    return columnsOf(list.map(toAttribute)).map((column, index) => ({ ...column, sql: this.sql(list[index]!) }));
  }

  project(input: Operator, list: readonly NamedExpression[]): Operator {
    const work = new RowWork(this, input);
    const columns = this.computed(list.map((item) => work.extract(item) as NamedExpression));
    return { kind: "project", input: work.operator, columns };
  }

  /** The conditions without a UDF go first, so that the UDF sees only the rows that pass them. */
  filter(input: Operator, condition: Expression, columns: readonly Attribute[]): Operator {
    const [late, early] = partition(conjunctsOf(condition), (each) => containsKind(each, "udf"));
    return [conjunction(early), conjunction(late)].reduce((source: Operator, part) => {
      if (part === undefined) return source;
      const work = new RowWork(this, source);
      const sql = this.sql(work.extract(part));
      const filtered: Operator = { kind: "filter", input: work.operator, condition: sql };
      return work.operator === source ? filtered : this.project(filtered, columns);
    }, input);
  }
}

/** Takes out of expressions what SQL cannot compute, into operators that add it to the input as columns. */
class RowWork {
  private readonly columns = new Map<string, Attribute>();

  constructor(
    private readonly compiler: Compiler,
    public operator: Operator,
  ) {}

  extract(expression: Expression): Expression {
    return transformUp(expression, (node) => {
      if (node.kind !== "udf" && (node.kind !== "call" || !needsRowState(node.name))) return node;
      const isShared = node.kind === "call" || node.udf.deterministic;
      const key = canonicalExpression(node);
      let column = isShared ? this.columns.get(key) : undefined;
      if (column === undefined) {
        column = newAttribute("work", node.type, node.nullable);
        this.columns.set(key, column);
        if (node.kind === "udf") this.addUdf(node, columnName(column.id));
        else this.operator = { kind: "rowState", input: this.operator, states: [stateOf(node, columnName(column.id))] };
      }
      return column;
    });
  }

  private addUdf({ udf, args, type }: UdfCall, name: string): void {
    if (args.some((arg) => containsKind(arg, "lambdaVariable"))) {
      const message = `The feature is not supported: the UDF ${udf.name} inside a lambda function.`;
      throw new SparkError("UNSUPPORTED_FEATURE.LAMBDA_FUNCTION_WITH_PYTHON_UDF", message, {
        name: "AnalysisException",
      });
    }
    const call = {
      name,
      type,
      fn: (udf.handle as UdfHandle).packed(),
      args: args.map((arg) => this.compiler.typed(arg)),
    };
    const last = this.operator;
    const read = new Set(referencesOf(args).map(({ id }) => columnName(id)));
    const canJoinLast = last.kind === "udf" && !last.calls.some((other) => read.has(other.name));
    this.operator = canJoinLast
      ? { ...last, calls: [...last.calls, call] }
      : { kind: "udf", input: last, calls: [call] };
  }
}

function stateOf(call: Call, name: string): StateColumn {
  if (call.name === "spark_partition_id") return { kind: "partitionId", name };
  if (call.name === "monotonically_increasing_id") return { kind: "increasingId", name };
  const seed = BigInt((constantValue(call.args[0]) ?? 0) as number | bigint);
  return { kind: call.name === "randn" ? "randn" : "rand", name, seed };
}
