import { literal } from "../tree/builders.ts";
import { columnName, shownAs } from "../tree/column-name.ts";
import type { Cast, Expression } from "../tree/expression.ts";
import type { ParsedCast, ParsedExpression } from "../tree/parsed-expression.ts";
import { canCast, castForcesNull, checkCast } from "../types/cast-rules.ts";
import { asNullable } from "../types/data-type.ts";
import { resolveFunction, resolveUdf } from "./calls.ts";
import { resolveAttribute, resolveColumn } from "./columns.ts";
import { datetimeLiteral } from "./datetimes.ts";
import { analysisError } from "./errors.ts";
import { extract, updateField } from "./fields.ts";
import type { Scope } from "./scope.ts";
import { resolveSubquery } from "./subqueries.ts";
import { resolveOver } from "./window-calls.ts";

/** Binds names and types. An alias has no meaning below the top of a list, so it is dropped. */
export function resolveExpression(node: ParsedExpression, scope: Scope): Expression {
  const child = (inner: ParsedExpression): Expression => resolveExpression(inner, scope);
  switch (node.kind) {
    case "literal":
      return node.position === undefined ? node : literal(node.value, node.type);
    case "datetime":
      return datetimeLiteral(node, scope.context.catalog.timeZone);
    case "attribute":
      return resolveAttribute(node, scope);
    case "column":
      return resolveColumn(node, scope);
    case "function":
      return resolveFunction(node, scope);
    case "udfCall":
      return resolveUdf(node.udf, node.args, scope);
    case "over":
      return resolveOver(node, scope);
    case "query":
      return resolveSubquery(node, scope);
    case "as":
      return child(node.child);
    case "castTo":
      return cast(child(node.child), node);
    case "extract":
      return extract(child(node.child), child(node.key), node);
    case "updateField": {
      const [struct, value] = [child(node.child), node.value && child(node.value)];
      const change = value === undefined ? "dropfield()" : `WithField(${columnName(value)})`;
      return shownAs(updateField(struct, node.path, value, node), `update_fields(${columnName(struct)}, ${change})`);
    }
    case "star":
      throw analysisError("INVALID_USAGE_OF_STAR_OR_REGEX", "A * stands only in a select or argument list.", node);
    case "ordered":
      throw analysisError("UNSUPPORTED_EXPR_FOR_OPERATOR", "asc() and desc() stand only where rows are sorted.", node);
    case "arrow": {
      const message = "A lambda function can only be an argument of a higher-order function, such as transform.";
      throw analysisError("INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION", message, node);
    }
  }
}

function cast(child: Expression, { type, mode, position }: ParsedCast): Cast {
  const nullable = mode === "try" || child.nullable || castForcesNull(child.type, type);
  const target = mode === "try" ? asNullable(type) : type;
  const node: Cast = { kind: "cast", child, type: target, mode, implicit: false, nullable };
  if (!canCast(child.type, type)) checkCast(child.type, type, columnName(node), position);
  return node;
}
