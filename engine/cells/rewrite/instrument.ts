// The changes made to all of a user's code, in cells and in local modules alike.
import type { AnyNode, Statement } from "acorn";
import { CHECKS, THIS } from "../../closure/names.ts";
import { thisOwner, walk } from "../../closure/syntax.ts";
import type { Editor } from "./editor.ts";

/** Gives a visitor for a walk over the program. */
export function instrumenter(editor: Editor): (node: AnyNode, ancestors: readonly AnyNode[]) => void {
  return (node, ancestors) => {
    checkOperands(node, editor);
    allowStopping(node, ancestors, editor);
    exposeThis(node, ancestors, editor);
  };
}

const MAY_BE_COLUMN = new Set([
  "Identifier",
  "MemberExpression",
  "CallExpression",
  "ChainExpression",
  "AwaitExpression",
  "ConditionalExpression",
  "LogicalExpression",
  "TaggedTemplateExpression",
]);
const EQUALITY = new Set(["===", "!==", "==", "!="]);

function isNullish(node: AnyNode): boolean {
  return (node.type === "Literal" && node.raw === "null") || (node.type === "Identifier" && node.name === "undefined");
}

/** These operators never ask an object for its value, so a Column cannot refuse them by itself. */
function checkOperands(node: AnyNode, editor: Editor): void {
  const check = (operand: AnyNode, operator: string): void => {
    if (MAY_BE_COLUMN.has(operand.type)) editor.wrap(operand, ` ${CHECKS.operand}(`, `,"${operator}")`);
  };
  if (node.type === "LogicalExpression" && node.operator !== "??") check(node.left, node.operator);
  else if (node.type === "UnaryExpression" && node.operator === "!") check(node.argument, "!");
  else if (node.type === "ConditionalExpression") check(node.test, "?:");
  else if (node.type === "IfStatement") check(node.test, "if");
  else if (node.type === "BinaryExpression" && EQUALITY.has(node.operator)) {
    if (isNullish(node.left) || isNullish(node.right)) return;
    check(node.left, node.operator);
    check(node.right, node.operator);
  }
}

function loopBody(node: AnyNode): Statement | undefined {
  switch (node.type) {
    case "WhileStatement":
    case "DoWhileStatement":
    case "ForStatement":
    case "ForInStatement":
    case "ForOfStatement":
      return node.body;
    default:
      return undefined;
  }
}

function isRecursive(call: AnyNode, ancestors: readonly AnyNode[]): boolean {
  if (call.type !== "CallExpression" || call.callee.type !== "Identifier" || call.optional) return false;
  const { name } = call.callee;
  return ancestors.some((outer) => "id" in outer && outer.id?.type === "Identifier" && outer.id.name === name);
}

/** Code can run on for long only by looping, recursing or resuming, so Stop is looked for at each. */
function allowStopping(node: AnyNode, ancestors: readonly AnyNode[], editor: Editor): void {
  const body = loopBody(node);
  if (body) editor.wrap(body, `{${CHECKS.loop}();`, "}");
  else if (node.type === "AwaitExpression") editor.wrap(node, ` ${CHECKS.resume}(`, ")");
  else if (isRecursive(node, ancestors)) editor.wrap(node, ` ${CHECKS.loop}(`, ")");
}

/** An arrow's `this` is put in a variable, where it can be read when the arrow is sent. */
function exposeThis(node: AnyNode, ancestors: readonly AnyNode[], editor: Editor): void {
  if (node.type !== "ArrowFunctionExpression") return;
  const owner = thisOwner(node, ancestors);
  const between = ancestors.slice(owner ? ancestors.lastIndexOf(owner) : 0);
  if (between.some(({ type }) => type === "ArrowFunctionExpression")) return;

  const uses: AnyNode[] = [];
  walk(node, (inner, path) => {
    if (inner.type === "ThisExpression" && !thisOwner(inner, path)) uses.push(inner);
  });
  if (uses.length === 0 || (owner && precedesSuper(node, owner))) return;
  editor.wrap(node, `(${THIS}=>`, ")(this)");
  for (const use of uses) editor.replace(use, THIS);
}

/** Before `super()` returns, `this` cannot be read. */
function precedesSuper(arrow: AnyNode, owner: AnyNode): boolean {
  let precedes = false;
  walk(owner, (node) => {
    precedes ||= node.type === "CallExpression" && node.callee.type === "Super" && node.end > arrow.start;
  });
  return precedes;
}
