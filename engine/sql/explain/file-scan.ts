// What a plan says of a file scan.
import { partition } from "../optimize/build.ts";
import type { FileScan } from "../plan/physical.ts";
import type { Expression } from "../tree/expression.ts";
import { referencesOf } from "../tree/expressions.ts";
import { explainExpression } from "../tree/print-expression.ts";
import { structOf, typeName } from "../types/data-type.ts";
import { texts } from "./text.ts";

const FORMAT_NAMES: Readonly<Record<string, string>> = { parquet: "Parquet", text: "Text" };

/** A source filter's name, and its name with the operands swapped. */
const COMPARISONS = new Map([
  ["=", ["EqualTo", "EqualTo"]],
  ["<=>", ["EqualNullSafe", "EqualNullSafe"]],
  ["<", ["LessThan", "GreaterThan"]],
  ["<=", ["LessThanOrEqual", "GreaterThanOrEqual"]],
  [">", ["GreaterThan", "LessThan"]],
  [">=", ["GreaterThanOrEqual", "LessThanOrEqual"]],
]);
const CONNECTIVES = new Map([
  ["and", "And"],
  ["or", "Or"],
  ["not", "Not"],
]);

export function isColumnar({ relation }: FileScan): boolean {
  return relation.format === "parquet" || relation.format === "orc";
}

export function scanProperties(plan: FileScan): Record<string, string> {
  const { format, paths, partitionColumns } = plan.relation;
  const isPartitionColumn = ({ name }: { name: string }): boolean => partitionColumns.includes(name);
  const [onFolders, onData] = partition(plan.filters, (each) => referencesOf([each]).every(isPartitionColumn));
  const listed = (items: readonly string[]): string => `[${items.join(", ")}]`;
  return {
    Batched: String(isColumnar(plan)),
    DataFilters: listed(texts(onData)),
    Format: FORMAT_NAMES[format] ?? format.toUpperCase(),
    Location: `InMemoryFileIndex(${paths.length} paths)${listed(paths.map((path) => `file:${path}`))}`,
    PartitionFilters: listed(texts(onFolders)),
    PushedFilters: listed(onData.flatMap((each) => sourceFilter(each) ?? [])),
    ReadSchema: typeName(structOf(plan.output.filter((column) => !isPartitionColumn(column)))),
  };
}

/** A condition that a reader can apply by itself: one that compares columns with constants. */
function sourceFilter(condition: Expression): string | undefined {
  if (condition.kind !== "call") return undefined;
  const { name, args } = condition;
  const connective = CONNECTIVES.get(name);
  if (connective !== undefined) {
    const operands = args.map(sourceFilter);
    return operands.includes(undefined) ? undefined : `${connective}(${operands.join(",")})`;
  }
  const column = args.find((arg) => arg.kind === "attribute");
  const constants = args.filter((arg) => arg.kind === "literal").map((arg) => explainExpression(arg));
  if (column === undefined || constants.length !== args.length - 1) return undefined;
  if (name === "isnull") return `IsNull(${column.name})`;
  if (name === "isnotnull") return `IsNotNull(${column.name})`;
  if (name === "in" && column === args[0]) return `In(${column.name}, [${constants.join(",")}])`;
  const comparison = COMPARISONS.get(name)?.[args.indexOf(column)];
  return comparison && `${comparison}(${column.name},${constants[0]})`;
}
