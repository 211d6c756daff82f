import { displayCall } from "../functions/resolve.ts";
import { isNested, sqlTypeName } from "../types/data-type.ts";
import { renderValue } from "../types/render.ts";
import type { Expression, FrameBound, Literal, SortOrder, Subquery, WindowCall } from "./expression.ts";

const writtenForms = new WeakMap<Expression, string>();

/** Keeps the name of something that the analyzer rewrites, such as `struct(a)` or a timestamp in a time zone. */
export function shownAs<E extends Expression>(expression: E, text: string): E {
  const copy = { ...expression };
  writtenForms.set(copy, text);
  return copy;
}

/** The name that Spark gives a column without an alias, which is also how its messages quote an expression. */
export function columnName(expression: Expression): string {
  const written = writtenForms.get(expression);
  if (written !== undefined) return written;
  switch (expression.kind) {
    case "literal":
      return literalName(expression, "UTC");
    case "attribute":
      return expression.name;
    case "alias":
      return `${columnName(expression.child)} AS ${expression.name}`;
    case "cast": {
      if (expression.implicit || isNested(expression.type)) return columnName(expression.child);
      const word = expression.mode === "try" ? "TRY_CAST" : "CAST";
      return `${word}(${columnName(expression.child)} AS ${sqlTypeName(expression.type)})`;
    }
    case "field":
      return `${columnName(expression.child)}.${expression.name}`;
    case "call":
      return displayCall(
        expression.name,
        expression.args.map(columnName),
        false,
        expression.args.map(({ type }) => type),
      );
    case "udf":
      return `${expression.udf.name}(${nameList(expression.args)})`;
    case "aggregateCall": {
      const text = displayCall(expression.name, expression.args.map(columnName), expression.distinct);
      return expression.filter === undefined ? text : `${text} FILTER (WHERE ${columnName(expression.filter)})`;
    }
    case "windowCall":
      return windowName(expression);
    case "lambda":
      return `lambdafunction(${nameList([expression.body, ...expression.parameters])})`;
    case "lambdaVariable":
      return "namedlambdavariable()";
    case "outer":
      return `outer(${[...expression.attribute.qualifier, expression.attribute.name].join(".")})`;
    case "subquery":
      return subqueryName(expression);
  }
}

function nameList(expressions: readonly Expression[]): string {
  return expressions.map(columnName).join(", ");
}

export function literalName({ value, type }: Literal, timeZone: string): string {
  if (value === null) return "NULL";
  if (value instanceof Uint8Array) return `X'${Buffer.from(value).toString("hex").toUpperCase()}'`;
  if (type.kind === "decimal" && typeof value === "bigint" && isTiny(value, type.scale))
    return scientific(value, type.scale);
  const text = renderValue(value, type, { timeZone });
  const isTyped = ["date", "timestamp", "timestampNtz"].includes(type.kind);
  return isTyped ? `${sqlTypeName(type)} '${text}'` : text;
}

/** Java writes a decimal with an exponent once it is below 10⁻⁶. */
function isTiny(unscaled: bigint, scale: number): boolean {
  return scale - String(unscaled).replace("-", "").length >= 6;
}

function scientific(unscaled: bigint, scale: number): string {
  const digits = String(unscaled).replace("-", "");
  return `${String(unscaled).replace(/\d(?=\d)/, "$&.")}E${digits.length - 1 - scale}`;
}

export function orderText({ child, ascending, nullsFirst }: SortOrder, text: (child: Expression) => string): string {
  return `${text(child)} ${ascending ? "ASC" : "DESC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}`;
}

function windowName({ name, args, partitionBy, orderBy, frame }: WindowCall): string {
  const bound = (edge: FrameBound<Literal>): string => {
    if (!("offset" in edge)) return edge.kind.replace(/[A-Z]/, " $&").toUpperCase();
    const offset = columnName(edge.offset);
    return `${offset} ${/^\(?-/.test(offset) ? "FOLLOWING" : edge.kind.toUpperCase()}`;
  };
  const clauses = [
    partitionBy.length > 0 && `PARTITION BY ${nameList(partitionBy)}`,
    orderBy.length > 0 && `ORDER BY ${orderBy.map((item) => orderText(item, columnName)).join(", ")}`,
    `${frame.unit.toUpperCase()} BETWEEN ${bound(frame.start)} AND ${bound(frame.end)}`,
  ];
  return `${displayCall(name, args.map(columnName))} OVER (${clauses.filter(Boolean).join(" ")})`;
}

function subqueryName({ form, values, outer }: Subquery): string {
  if (form !== "in") return `${form === "scalar" ? "scalarsubquery" : "exists"}(${nameList(outer)})`;
  const fields = values.map((value) => `'${columnName(value)}', ${columnName(value)}`).join(", ");
  return `(${values.length === 1 ? nameList(values) : `named_struct(${fields})`} IN (listquery(${nameList(outer)})))`;
}
