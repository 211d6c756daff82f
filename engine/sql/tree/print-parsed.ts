import { lookupFunction } from "../functions/registry.ts";
import { quoteIfNeeded, sqlTypeName, typeName } from "../types/data-type.ts";
import { ROW } from "./parsed-builders.ts";
import type { ParsedExpression, WindowSpec } from "./parsed-expression.ts";
import type { GroupingElement, ParsedPlan } from "./parsed-plan.ts";
import { parsedChildPlans, parsedExpressionsOf, parsedInnerPlans } from "./parsed-traversal.ts";
import { explainCall, explainExpression, explainList } from "./print-expression.ts";
import { capitalized, nodeLine, PLAN_SHAPE } from "./print-plan.ts";
import { treeString } from "./tree-string.ts";

/** Spark marks what is unresolved with a quote. Without `mark`, this is how a Column prints. */
export function explainParsedExpression(expression: ParsedExpression, mark = "'"): string {
  const text = (child: ParsedExpression): string => explainParsedExpression(child, mark);
  switch (expression.kind) {
    case "literal":
    case "attribute":
      return explainExpression(expression);
    case "column":
      return mark + expression.parts.map(quoteIfNeeded).join(".");
    case "star":
      return [...expression.target, "*"].join(".");
    case "function": {
      const args = expression.args.map(text);
      if (expression.name === ROW) return `(${args.join(", ")})`;
      if (isOperator(expression.name)) return explainCall(expression.name, args);
      return `${mark}${expression.name}(${expression.distinct === true ? "distinct " : ""}${args.join(", ")})`;
    }
    case "udfCall":
      return `${expression.udf.name}(${expression.args.map(text).join(", ")})`;
    case "over":
      return `${text(expression.child)} ${windowText(expression.window, text)}`;
    case "as":
      return `${text(expression.child)} AS ${expression.names.join(", ")}`;
    case "castTo":
      return `${expression.mode === "try" ? "try_" : ""}cast(${text(expression.child)} as ${typeName(expression.type)})`;
    case "extract":
      return `${text(expression.child)}[${text(expression.key)}]`;
    case "updateField":
      return `update_fields(${text(expression.child)}, ${expression.path.join(".")})`;
    case "arrow":
      return `lambdafunction(${[text(expression.body), ...expression.parameters].join(", ")})`;
    case "query":
      return expression.form === "in"
        ? `${expression.values.map(text).join(", ")} IN (list [])`
        : `${expression.form === "scalar" ? "scalar-subquery" : "exists"} []`;
    case "ordered": {
      const { child, ascending, nullsFirst } = expression;
      return `${text(child)} ${ascending ? "ASC" : "DESC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}`;
    }
    case "datetime":
      return `${sqlTypeName(expression.type)} '${expression.text}'`;
  }
}

function isOperator(name: string): boolean {
  const definition = lookupFunction(name);
  return definition !== undefined && (definition.hidden === true || /^(not|\W+)$/.test(name));
}

function windowText({ name, partitionBy, orderBy }: WindowSpec, text: (child: ParsedExpression) => string): string {
  if (name !== undefined) return `WindowSpecReference(${name})`;
  const keys = [...partitionBy, ...orderBy.map((item) => ({ ...item, kind: "ordered" }) as const)];
  return `windowspecdefinition(${keys.map(text).join(", ")})`;
}

/** The "Parsed Logical Plan" of `explain`. */
export function explainParsedPlan(root: ParsedPlan): string {
  const wrap = (plan: Extract<ParsedPlan, { kind: "analyzed" }>["plan"]): ParsedPlan => ({ kind: "analyzed", plan });
  return treeString(root, {
    line: (plan) => (plan.kind === "analyzed" ? PLAN_SHAPE.line(plan.plan) : `'${parsedLine(plan)}`),
    children: (plan) => (plan.kind === "analyzed" ? PLAN_SHAPE.children(plan.plan).map(wrap) : parsedChildPlans(plan)),
    innerChildren: (plan) =>
      plan.kind === "analyzed" ? (PLAN_SHAPE.innerChildren?.(plan.plan) ?? []).map(wrap) : parsedInnerPlans(plan),
  });
}

function list(expressions: readonly ParsedExpression[]): string {
  return explainList(expressions.map((expression) => explainParsedExpression(expression)));
}

function groupingText(element: GroupingElement): string {
  if (element.kind === "key") return explainParsedExpression(element.key);
  return `${element.kind === "sets" ? "groupingsets" : element.kind}(${element.sets.map(list).join(", ")})`;
}

const NODE_NAMES: Partial<Record<ParsedPlan["kind"], string>> = {
  select: "Project",
  values: "UnresolvedInlineTable",
  lateralView: "Generate",
  limit: "GlobalLimit",
  dropDuplicates: "Deduplicate",
  distributeBy: "RepartitionByExpression",
  withColumns: "UnresolvedWithColumns",
  renameColumns: "UnresolvedWithColumnsRenamed",
  dropColumns: "DataFrameDropColumns",
  withWindows: "WithWindowDefinition",
};

function parsedLine(plan: ParsedPlan): string {
  switch (plan.kind) {
    case "relation":
      return `UnresolvedRelation ${explainList(plan.name)}, [], false`;
    case "tableFunction":
      return nodeLine("UnresolvedTableValuedFunction", `[${plan.name}]`, list(plan.args));
    case "where":
    case "having":
      return nodeLine(plan.kind === "where" ? "Filter" : "UnresolvedHaving", explainParsedExpression(plan.condition));
    case "groupBy": {
      const keys = plan.grouping === "all" ? ["'ALL"] : plan.grouping.map(groupingText);
      return nodeLine("Aggregate", explainList(keys), list(plan.list));
    }
    case "orderBy":
      return nodeLine("Sort", list(plan.order), plan.global);
    case "repartition":
      return nodeLine("Repartition", plan.numPartitions, plan.shuffle);
    case "alias":
      return nodeLine("SubqueryAlias", plan.name);
    case "toDF":
      return nodeLine("UnresolvedSubqueryColumnAliases", explainList(plan.names));
    case "hint":
      return nodeLine("UnresolvedHint", plan.name, list(plan.args));
    case "with":
      return nodeLine("CTE", explainList(plan.tables.map((table) => table.name)));
    case "join":
      return nodeLine("Join", capitalized(plan.joinType), plan.condition && explainParsedExpression(plan.condition));
    default:
      return nodeLine(NODE_NAMES[plan.kind] ?? capitalized(plan.kind), list(parsedExpressionsOf(plan)));
  }
}
