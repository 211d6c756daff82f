// Reads a function's text: what it takes from outside, and the text to compile on another thread.
import type { AnyNode, Class, Program } from "acorn";
import type { Code } from "./format.ts";
import { CHECKS, IMPORT, PARENT, WRITES } from "./names.ts";
import { applyEdits, blank, outerUses, parse, thisOwner, walk, type Edit } from "./syntax.ts";

export interface FreeVariable {
  readonly name: string;
  assigned: boolean;
  /** The properties read from it, or null if it is also used whole. */
  members: Set<string> | null;
}

export interface FunctionSource {
  readonly text: string;
  readonly form: Code["form"];
  readonly free: readonly FreeVariable[];
  /** Whether it has a `this` of its own, and uses it. */
  readonly usesThis: boolean;
  readonly hasPrivateMembers: boolean;
  /** The text before the place that V8 gives as the function's own. */
  readonly head: string;
}

const CHECK_NAMES = new Set<string>(Object.values(CHECKS));

const CACHE_LIMIT = 10_000;
const cache = new Map<string, FunctionSource | { readonly refusal: string }>();

export function readSource(source: string): FunctionSource | { readonly refusal: string } {
  let known = cache.get(source);
  if (known === undefined) {
    if (cache.size >= CACHE_LIMIT) cache.clear();
    cache.set(source, (known = analyze(source)));
  }
  return known;
}

const WRAPPERS = [
  ["(", ")"],
  ["({", "})"],
] as const;

function analyze(source: string): FunctionSource | { readonly refusal: string } {
  const options = { allowSuperOutsideMethod: true, allowImportExportEverywhere: true };
  for (const [open, close] of WRAPPERS) {
    const wrapped = open + source + close;
    let program: Program;
    try {
      program = parse(wrapped, { ...options, sourceType: "script" });
    } catch (error) {
      if (String(error).includes("Private field")) return { refusal: "uses #private members away from their class" };
      continue;
    }
    const result = new Reader(wrapped, program).read();
    if ("refusal" in result) return result;
    return { ...result, text: result.text.slice(open.length, -close.length), head: result.head.slice(open.length) };
  }
  return { refusal: "is native code" };
}

class Reader {
  private readonly edits: Edit[] = [];
  private readonly parents = new Map<AnyNode, AnyNode | undefined>();
  /** Ranges that are not sent, so that their variables are not needed. */
  private readonly dropped: AnyNode[] = [];
  private refusal: string | undefined;
  private usesThis = false;

  constructor(
    private readonly source: string,
    private readonly program: Program,
  ) {}

  read(): FunctionSource | { readonly refusal: string } {
    const [statement] = this.program.body;
    if (statement?.type !== "ExpressionStatement") return { refusal: "is native code" };
    const root = statement.expression;
    if (root.type === "ClassExpression") this.dropDefinitionTimeCode(root);
    const method = root.type === "ObjectExpression" ? root.properties[0] : undefined;
    if (method?.type === "Property" && method.computed) this.drop(method.key, "0");

    walk(this.program, (node, ancestors) => this.visit(node, ancestors, root));
    const free = this.freeVariables();
    if (this.refusal !== undefined) return { refusal: this.refusal };
    const members = root.type === "ClassExpression" ? root.body.body : [];
    return {
      text: applyEdits(this.source, this.edits),
      form: root.type === "ClassExpression" ? "class" : method ? "method" : "expression",
      free,
      usesThis: this.usesThis,
      head: this.source.slice(0, this.placeOf(method ?? root)),
      hasPrivateMembers: members.some((m) => "key" in m && m.key.type === "PrivateIdentifier" && !m.static),
    };
  }

  private placeOf(node: AnyNode): number {
    if (node.type === "Property" || node.type === "MethodDefinition") return node.value.start;
    if (node.type === "FunctionExpression") return this.source.indexOf("(", node.id?.end ?? node.start);
    if (node.type !== "ClassExpression") return node.start;
    const constructor = node.body.body.find((m) => m.type === "MethodDefinition" && m.kind === "constructor");
    return constructor ? this.placeOf(constructor) : node.start;
  }

  /** The parent and the static fields travel as values, so the code that made them must not run again. */
  private dropDefinitionTimeCode(type: Class): void {
    if (type.superClass) this.drop(type.superClass, PARENT);
    const members = type.body.body;
    // Only the class's own code can fill a private static, perhaps from the public ones.
    if (members.some((m) => m.type === "PropertyDefinition" && m.static && m.key.type === "PrivateIdentifier")) return;
    for (const member of members) {
      if (member.type === "StaticBlock" || (member.type === "PropertyDefinition" && member.static)) {
        this.drop(member, ";");
      }
    }
  }

  private drop(node: AnyNode, standIn: string): void {
    this.dropped.push(node);
    this.replace(node.start, node.end, standIn);
  }

  private replace(start: number, end: number, text: string): void {
    this.edits.push({ start, end, text: text + blank(this.source.slice(start + text.length, end)) });
  }

  private visit(node: AnyNode, ancestors: readonly AnyNode[], root: AnyNode): void {
    this.parents.set(node, ancestors.at(-1));
    if (node.type === "ThisExpression") {
      const owner = thisOwner(node, ancestors);
      this.usesThis ||= owner === root;
      if (owner === undefined) this.refusal = "uses the `this` around it. Copy what it needs into a const first";
    } else if (node.type === "Super") {
      const inClass = ancestors.some((ancestor) => ancestor.type === "ClassBody");
      if (!inClass) this.refusal = "uses `super` away from its class";
    } else if (node.type === "ImportExpression") {
      this.replace(node.start, node.start + IMPORT.length, IMPORT);
    } else if (
      node.type === "CallExpression" &&
      node.callee.type === "Identifier" &&
      CHECK_NAMES.has(node.callee.name)
    ) {
      const opened = node.callee.end + 1;
      this.replace(node.start, opened, "");
      this.replace(node.arguments[0]?.end ?? opened, node.end, "");
    }
  }

  private freeVariables(): FreeVariable[] {
    const free = new Map<string, FreeVariable>();
    const rewritten = new Set<AnyNode>();
    for (const { identifier, assigns } of outerUses(this.program)) {
      const { name, start } = identifier;
      if (CHECK_NAMES.has(name) || name === IMPORT) continue;
      if (this.dropped.some((node) => node.start <= start && start < node.end)) continue;
      if (name === "arguments") this.refusal = "uses the `arguments` around it. Copy them into a const first";
      const variable = free.get(name) ?? { name, assigned: false, members: new Set() };
      free.set(name, variable);

      const parent = this.parents.get(identifier);
      if (parent?.type === "MemberExpression" && !parent.computed && parent.property.type === "Identifier") {
        variable.members?.add(parent.property.name);
      } else {
        variable.members = null;
      }
      if (assigns && !rewritten.has(identifier)) {
        rewritten.add(identifier);
        variable.assigned = true;
        const key = this.isShorthand(identifier) ? `${name}:` : "";
        this.edits.push({ start, end: start, text: `${key}${WRITES}.` });
      }
    }
    return [...free.values()];
  }

  private isShorthand(target: AnyNode): boolean {
    const parent = this.parents.get(target);
    if (parent?.type === "AssignmentPattern") return this.isShorthand(parent);
    return parent?.type === "Property" && parent.shorthand;
  }
}
