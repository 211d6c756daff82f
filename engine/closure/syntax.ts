// The parser loads on first use, since executors and SQL scripts seldom need it.
import { createRequire } from "node:module";
import type * as Acorn from "acorn";
import type * as EslintScope from "eslint-scope";

const require = createRequire(import.meta.url);

export function parse(text: string, options: Partial<Acorn.Options> = {}): Acorn.Program {
  const acorn = require("acorn") as typeof Acorn;
  return acorn.parse(text, { ecmaVersion: "latest", sourceType: "module", ranges: true, ...options });
}

/** A use of a variable. */
export interface Use {
  readonly identifier: Acorn.Identifier;
  readonly assigns: boolean;
}

/** The uses of variables that the program leaves undeclared or declares at its top level. */
export function outerUses(program: Acorn.Program): Use[] {
  const { analyze } = require("eslint-scope") as typeof EslintScope;
  const scopes = analyze(program as Parameters<typeof analyze>[0], {
    ecmaVersion: 2024,
    sourceType: "module",
    ignoreEval: true,
    fallback: "iteration",
  });
  return scopes.scopes
    .flatMap((scope) => scope.references)
    .filter(({ resolved }) => resolved === null || resolved.scope.type === "module")
    .map((use) => ({ identifier: use.identifier as Acorn.Identifier, assigns: use.isWrite() }));
}

function isNode(value: unknown): value is Acorn.AnyNode {
  return typeof value === "object" && value !== null && "type" in value && "start" in value;
}

/** Visits parents before their children. `ancestors` ends with the parent. */
export function walk(
  node: Acorn.AnyNode,
  visit: (node: Acorn.AnyNode, ancestors: readonly Acorn.AnyNode[]) => void,
  ancestors: Acorn.AnyNode[] = [],
): void {
  visit(node, ancestors);
  ancestors.push(node);
  for (const child of Object.values(node).flat()) {
    if (isNode(child)) walk(child, visit, ancestors);
  }
  ancestors.pop();
}

/** The function, field or static block whose `this` a node sees. */
export function thisOwner(node: Acorn.AnyNode, ancestors: readonly Acorn.AnyNode[]): Acorn.AnyNode | undefined {
  return ancestors.findLast((ancestor) =>
    ancestor.type === "PropertyDefinition"
      ? node.start >= ancestor.key.end
      : ["FunctionDeclaration", "FunctionExpression", "StaticBlock"].includes(ancestor.type),
  );
}

/** Spaces in place of text, with its line breaks kept. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}

export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** An edit inside an earlier one is dropped. Insertions at one place keep their order. */
export function applyEdits(source: string, edits: readonly Edit[]): string {
  let result = "";
  let done = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < done) continue;
    result += source.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + source.slice(done);
}
