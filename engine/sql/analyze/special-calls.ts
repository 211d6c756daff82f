// Functions that are not in the function table, because only the analyzer knows what they mean.
import { userInfo } from "node:os";
import { call, literal, stripAlias } from "../tree/builders.ts";
import { columnName, shownAs } from "../tree/column-name.ts";
import type { Expression } from "../tree/expression.ts";
import { ROW } from "../tree/parsed-builders.ts";
import type { FunctionCall, ParsedExpression } from "../tree/parsed-expression.ts";
import { BYTE, LONG, STRING } from "../types/data-type.ts";
import { structOfMembers } from "./build.ts";
import { analysisError } from "./errors.ts";
import { resolve, type Scope } from "./scope.ts";
import { expandStar } from "./stars.ts";

type SpecialCall = (node: FunctionCall, scope: Scope) => Expression;

function struct(node: FunctionCall, scope: Scope): Expression {
  const members = node.args.flatMap((arg): { name: string | undefined; value: Expression; text: string }[] => {
    if (arg.kind === "star") {
      return expandStar(arg, scope).map((item) => ({ name: item.name, value: stripAlias(item), text: item.name }));
    }
    const value = resolve(arg, scope);
    const name = memberName(arg, value);
    return [{ name, value, text: arg.kind === "as" ? `${columnName(value)} AS ${name}` : columnName(value) }];
  });
  const built = structOfMembers(members.map(({ name, value }, index) => [name ?? `col${index + 1}`, value]));
  return node.name === ROW ? built : shownAs(built, `struct(${members.map(({ text }) => text).join(", ")})`);
}

function memberName(arg: ParsedExpression, value: Expression): string | undefined {
  if (arg.kind === "as") return arg.names[0];
  if (arg.kind === "column") return arg.parts.at(-1);
  if (arg.kind === "extract" && arg.key.kind === "literal" && typeof arg.key.value === "string") return arg.key.value;
  return value.kind === "attribute" ? value.name : undefined;
}

/** These stay calls until the aggregate around them turns them into bits of its grouping id. */
function grouping(node: FunctionCall, scope: Scope): Expression {
  if (node.name === "grouping" && node.args.length !== 1) {
    const message = `The \`grouping\` requires 1 parameters but the actual number is ${node.args.length}.`;
    throw analysisError("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", message, node);
  }
  const args = node.args.map((arg) => resolve(arg, scope));
  const marker = call(node.name, args, node.name === "grouping" ? BYTE : LONG, false);
  return shownAs({ ...marker, position: node.position }, `${node.name}(${args.map(columnName).join(", ")})`);
}

function sessionValue(read: () => string, shownName?: string): SpecialCall {
  return ({ name }) => shownAs(literal(read(), STRING), `${shownName ?? name}()`);
}

const currentUser = sessionValue(() => userInfo().username);
const currentSchema = sessionValue(() => "default", "current_schema");

export const SPECIAL_CALLS: ReadonlyMap<string, SpecialCall> = new Map([
  ["struct", struct],
  [ROW, struct],
  ["grouping", grouping],
  ["grouping_id", grouping],
  ["current_catalog", sessionValue(() => "spark_catalog")],
  ["current_database", currentSchema],
  ["current_schema", currentSchema],
  ["current_user", currentUser],
  ["session_user", currentUser],
  ["user", currentUser],
]);
