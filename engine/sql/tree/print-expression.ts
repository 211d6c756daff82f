import { displayCall } from "../functions/resolve.ts";
import { typeName } from "../types/data-type.ts";
import { renderValue } from "../types/render.ts";
import { orderText } from "./column-name.ts";
import type {
  Expression,
  FrameBound,
  Literal,
  NamedExpression,
  SortOrder,
  Subquery,
  WindowCall,
} from "./expression.ts";

export { columnName } from "./column-name.ts";

/** Plans show this many items of a list, as `spark.sql.debug.maxToStringFields` does by default. */
const MAX_FIELDS = 25;

/** Where a plan writes a call differently from a column's name. */
const PLAN_FORMS: Readonly<Record<string, (args: readonly string[]) => string>> = {
  hash: (args) => `hash(${args.join(", ")}, 42)`,
  xxhash64: (args) => `xxhash64(${args.join(", ")}, 42)`,
  not: ([value]) => `NOT ${value}`,
  negative: ([value]) => `-${value}`,
  "unary-": ([value]) => `-${value}`,
  isnull: ([value]) => `isnull(${value})`,
  isnotnull: ([value]) => `isnotnull(${value})`,
  in: ([value, ...list]) => `${value} IN (${list.join(",")})`,
  if: ([test, yes, no]) => `if (${test}) ${yes} else ${no}`,
};

/** An expression as Spark's plans print it: `(id#3L + cast(1 as bigint)) AS next#4L`. */
export function explainExpression(expression: Expression): string {
  switch (expression.kind) {
    case "literal":
      return explainLiteral(expression);
    case "attribute":
      return nameAndId(expression);
    case "alias":
      return `${explainExpression(expression.child)} AS ${nameAndId(expression)}`;
    case "cast": {
      const word = expression.mode === "try" ? "try_cast" : "cast";
      return `${word}(${explainExpression(expression.child)} as ${typeName(expression.type)})`;
    }
    case "field":
      return `${explainExpression(expression.child)}.${expression.name}`;
    case "call":
      return explainCall(expression.name, expression.args.map(explainExpression));
    case "udf":
      return `${expression.udf.name}(${commaList(expression.args)})`;
    case "aggregateCall": {
      const text = `${expression.name}(${expression.distinct ? "distinct " : ""}${commaList(expression.args)})`;
      return expression.filter === undefined ? text : `${text} FILTER (WHERE ${explainExpression(expression.filter)})`;
    }
    case "windowCall":
      return explainWindow(expression);
    case "lambda":
      return `lambdafunction(${commaList([expression.body, ...expression.parameters])}, false)`;
    case "lambdaVariable":
      return `lambda ${expression.name}#${expression.id}`;
    case "outer":
      return `outer(${nameAndId(expression.attribute)})`;
    case "subquery":
      return explainSubquery(expression);
  }
}

export function explainCall(name: string, args: readonly string[]): string {
  return PLAN_FORMS[name]?.(args) ?? displayCall(name, args);
}

export function explainOrder(order: SortOrder): string {
  return orderText(order, explainExpression);
}

/** `[a, b, ... 3 more fields]`. */
export function explainList(items: readonly string[], separator = ", "): string {
  const shown = items.length <= MAX_FIELDS ? items : items.slice(0, MAX_FIELDS);
  const rest = items.length > shown.length ? [`... ${items.length - shown.length} more fields`] : [];
  return `[${[...shown, ...rest].join(separator)}]`;
}

function commaList(expressions: readonly Expression[]): string {
  return expressions.map(explainExpression).join(", ");
}

function nameAndId({ name, id, type }: NamedExpression): string {
  return `${name}#${id}${type.kind === "long" ? "L" : ""}`;
}

function explainLiteral({ value, type }: Literal): string {
  if (value instanceof Uint8Array) return `0x${Buffer.from(value).toString("hex").toUpperCase()}`;
  return value === null ? "null" : renderValue(value, type, { timeZone: "UTC" });
}

function explainWindow({ name, args, partitionBy, orderBy, frame }: WindowCall): string {
  const bound = (edge: FrameBound<Literal>): string => {
    if (!("offset" in edge)) return `${edge.kind.toLowerCase()}$()`;
    return `${edge.kind === "preceding" ? "-" : ""}${explainLiteral(edge.offset)}`;
  };
  const unit = frame.unit === "rows" ? "RowFrame" : "RangeFrame";
  const parts = [
    ...partitionBy.map(explainExpression),
    ...orderBy.map(explainOrder),
    `specifiedwindowframe(${unit}, ${bound(frame.start)}, ${bound(frame.end)})`,
  ];
  return `${name}(${commaList(args)}) windowspecdefinition(${parts.join(", ")})`;
}

function explainSubquery({ form, id, values, outer }: Subquery): string {
  const reference = `#${id} [${outer.map(explainExpression).join(" && ")}]`;
  if (form === "in") return `${commaList(values)} IN (list${reference})`;
  return `${form === "scalar" ? "scalar-subquery" : "exists"}${reference}`;
}
