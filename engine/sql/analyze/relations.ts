// The leaves of a query: tables, common table expressions, VALUES and table functions.
import { constantValue } from "../functions/constants.ts";
import { castTo } from "../functions/resolve.ts";
import { newAttribute } from "../tree/builders.ts";
import type { Attribute, Expression } from "../tree/expression.ts";
import { containsKind, findNode } from "../tree/expressions.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import type { TableFunction, UnresolvedRelation, Values, With } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { widestType } from "../types/coercion.ts";
import { FLOAT, isIntegral, isNumeric, LONG } from "../types/data-type.ts";
import type { Value } from "../types/value.ts";
import { computeNumber } from "./arithmetic.ts";
import { isNondeterministic } from "./build.ts";
import { analysisError, didYouMean, quoteExpression, quoteName, unsupported } from "./errors.ts";
import { withFreshIds } from "./fresh-ids.ts";
import { generateOver, isGenerator } from "./generators.ts";
import { analyzeChild, type Context, emptyScope, resolve } from "./scope.ts";

export function analyzeRelation(node: UnresolvedRelation, { catalog, commonTables }: Context): LogicalPlan {
  const { name } = node;
  const common = name.length === 1 ? commonTables.get(name.join().toLowerCase()) : undefined;
  const child = common?.() ?? catalog.table(name);
  if (child !== undefined) return { kind: "subqueryAlias", name, child };
  const hint = didYouMean(name.join("."), [...commonTables.keys(), ...catalog.tableNames()]);
  throw analysisError(
    "TABLE_OR_VIEW_NOT_FOUND",
    `The table or view ${quoteName(...name)} cannot be found.${hint}`,
    node,
  );
}

/** Each table is analyzed once, and copied to wherever it is named. */
export function analyzeWith(node: With, around: Context): LogicalPlan {
  let context = around;
  const withTable = (name: string, plan: () => LogicalPlan): Context => {
    return { ...context, commonTables: new Map([...context.commonTables, [name.toLowerCase(), plan]]) };
  };
  const refuseRecursion = (): never => {
    throw unsupported("recursive common table expressions", node);
  };
  for (const { name, plan } of node.tables) {
    const table = analyzeChild(plan, node.recursive ? withTable(name, refuseRecursion) : context);
    let uses = 0;
    context = withTable(name, () => (uses++ === 0 ? table : withFreshIds(table)));
  }
  return analyzeChild(node.child, context);
}

export function analyzeValues(node: Values, context: Context, given?: readonly string[]): LogicalPlan {
  const [first = []] = node.rows;
  const names = given ?? first.map((_, index) => `col${index + 1}`);
  const written = node.rows.map((row, index) => {
    if (row.length === names.length) return row.map((cell) => resolveCell(cell, context));
    const message = `Row ${index + 1} of VALUES has ${row.length} columns, but ${names.length} are expected.`;
    throw analysisError("INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", message, row[0] ?? node);
  });
  const output = names.map((name, index) =>
    valuesColumn(
      name,
      written.flatMap((row) => row[index] ?? []),
      node,
    ),
  );
  const rows = written.map((row) => row.map((cell, index) => castTo(cell, output[index]?.type ?? cell.type)));
  const values = rows.map((row) => row.map(constantValue));
  const isKnown = values.every((row) => row.every((value) => value !== undefined));
  return isKnown ? { kind: "localRelation", output, rows: values as Value[][] } : { kind: "inlineTable", output, rows };
}

function resolveCell(cell: ParsedExpression, context: Context): Expression {
  const value = resolve(cell, emptyScope({ ...context, outer: undefined }));
  if (containsKind(value, "subquery")) {
    throw analysisError(
      "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.SCALAR_SUBQUERY_IN_VALUES",
      "VALUES takes no subquery.",
      cell,
    );
  }
  const needsRows = findNode(value, ({ kind }) => ["aggregateCall", "windowCall", "udf"].includes(kind));
  if (needsRows === undefined && !isNondeterministic(value)) return value;
  const message = `VALUES takes constants, but ${quoteExpression(value)} is not one.`;
  throw analysisError("INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE", message, cell);
}

function valuesColumn(name: string, cells: readonly Expression[], node: Values): Attribute {
  const types = cells.map((cell) => cell.type).filter(({ kind }) => kind !== "null");
  const floats = types.filter((type) => !isIntegral(type));
  const type = floats.length > 0 && floats.every(({ kind }) => kind === "float") ? FLOAT : widestType(types);
  // Unlike UNION, VALUES widens integers to FLOAT, and does not read strings as numbers or dates.
  const mixesStrings = type?.kind !== "string" && cells.some((cell) => cell.type.kind === "string");
  if (type !== undefined && !mixesStrings)
    return newAttribute(
      name,
      type,
      cells.some((cell) => cell.nullable),
    );
  const message = `The column ${quoteName(name)} of VALUES has incompatible types.`;
  throw analysisError("INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE", message, node);
}

export function analyzeTableFunction(node: TableFunction, context: Context): LogicalPlan {
  if (node.name === "range") return range(node, context);
  const call: ParsedExpression = { ...node, kind: "function" };
  if (isGenerator(call)) return generateOver(emptyScope(context).input, call, context, {});
  const message = `${quoteName(node.name)} is not a table function. Spillway has range and the generators, such as explode.`;
  throw analysisError("UNRESOLVABLE_TABLE_VALUED_FUNCTION", message, node);
}

function range(node: TableFunction, context: Context): LogicalPlan {
  if (node.args.length < 1 || node.args.length > 4) {
    const message = `The \`range\` requires 1 to 4 parameters but the actual number is ${node.args.length}.`;
    throw analysisError("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", message, node);
  }
  const args = node.args.map((arg) => rangeArgument(arg, context));
  const [start = 0n, end = 0n, step = 1n, slices] = args.length === 1 ? [0n, ...args] : args;
  if (step === 0n || (slices !== undefined && slices < 1n)) {
    throw analysisError("FAILED_FUNCTION_CALL", "range needs a step other than 0, and at least 1 partition.", node);
  }
  const numSlices = slices === undefined ? undefined : Number(slices);
  return { kind: "range", start, end, step, numSlices, output: [newAttribute("id", LONG, false)] };
}

function rangeArgument(arg: ParsedExpression, context: Context): bigint {
  const given = resolve(arg, emptyScope(context));
  const canBeLong = isNumeric(given.type) || given.type.kind === "string";
  const long = canBeLong ? castTo(given, LONG) : undefined;
  const value = long && (constantValue(long) ?? computeNumber(long));
  if (typeof value === "bigint" || typeof value === "number") return BigInt(value);
  if (isNumeric(given.type)) throw unsupported(`${quoteExpression(given)} as an argument of range: use a literal`, arg);
  throw analysisError("UNEXPECTED_INPUT_TYPE", `range takes whole numbers, not ${quoteExpression(given)}.`, arg);
}
