import { castTo } from "../functions/resolve.ts";
import { literal, newAttribute, stripAlias, toAttribute } from "../tree/builders.ts";
import type { Attribute, NamedExpression } from "../tree/expression.ts";
import { idsOf, referencesOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Unpivot } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { widestType } from "../types/coercion.ts";
import { STRING } from "../types/data-type.ts";
import { callOf } from "./build.ts";
import { checkRowWise } from "./checks.ts";
import { analysisError, quoteName, quoteType } from "./errors.ts";
import { analyzeChild, type Context, type Scope, scopeOf } from "./scope.ts";
import { resolveSelectList } from "./select-list.ts";

interface ValueSet {
  readonly label: string;
  readonly columns: readonly NamedExpression[];
}

export function analyzeUnpivot(node: Unpivot, context: Context): LogicalPlan {
  const child = analyzeChild(node.child, context);
  const scope = scopeOf(child, context);
  const allBut = (items: readonly NamedExpression[]): Attribute[] => {
    const used = idsOf(referencesOf(items));
    return outputOf(child).filter(({ id }) => !used.has(id));
  };
  const givenIds = node.ids && resolveSelectList(node.ids, scope).items;
  const sets =
    givenSets(node, scope) ?? allBut(givenIds ?? []).map((column) => ({ label: column.name, columns: [column] }));
  const ids = givenIds ?? allBut(sets.flatMap((set) => set.columns));
  if (sets.length === 0) {
    throw analysisError("UNPIVOT_REQUIRES_VALUE_COLUMNS", "An unpivot needs at least one value column.", node);
  }
  if (sets.some((set) => set.columns.length !== node.valueNames.length)) {
    const message = `Each set of value columns must have ${node.valueNames.length}, one for each name.`;
    throw analysisError("UNPIVOT_VALUE_SIZE_MISMATCH", message, node);
  }
  const values = node.valueNames.map((name, index) =>
    valueColumn(
      name,
      sets.flatMap((set) => set.columns[index] ?? []),
      node,
    ),
  );
  const projections = sets.map(({ label, columns }) => [
    ...ids.map(stripAlias),
    literal(label, STRING),
    ...columns.map((column, index) => castTo(stripAlias(column), values[index]?.type ?? column.type)),
  ]);
  for (const expression of projections.flat()) checkRowWise(expression, "An unpivot", node);
  const output = [...ids.map(toAttribute), newAttribute(node.variableName, STRING, false), ...values];
  const expand: LogicalPlan = { kind: "expand", projections, output, child };
  if (node.includeNulls) return expand;
  const condition = values
    .map((value) => callOf("isnotnull", [value]))
    .reduce((left, right) => callOf("or", [left, right]));
  return { kind: "filter", condition, child: expand };
}

function givenSets({ values, valueNames }: Unpivot, scope: Scope): ValueSet[] | undefined {
  return values?.flatMap(({ columns, alias }): ValueSet[] => {
    const { items } = resolveSelectList(columns, scope);
    // With one value name, a star stands for a set per column.
    if (valueNames.length === 1 && columns.length === 1) {
      return items.map((item) => ({ label: alias ?? item.name, columns: [item] }));
    }
    return [{ label: alias ?? items.map(({ name }) => name).join("_"), columns: items }];
  });
}

function valueColumn(name: string, sources: readonly NamedExpression[], node: Unpivot): Attribute {
  const type = widestType(sources.map((source) => source.type));
  const mixesStrings = type?.kind !== "string" && sources.some((source) => source.type.kind === "string");
  if (type !== undefined && !mixesStrings)
    return newAttribute(
      name,
      type,
      sources.some((source) => source.nullable),
    );
  const types = sources.map((source) => `${quoteName(source.name)} is ${quoteType(source.type)}`).join(", ");
  throw analysisError("UNPIVOT_VALUE_DATA_TYPE_MISMATCH", `The value columns need a common type, but ${types}.`, node);
}
