// Turns a cell into an async function. Its top-level declarations become assignments to the notebook's variables.
import type { AnyNode, Identifier, Pattern, VariableDeclaration } from "acorn";
import { CHECKS, IMPORT } from "../../closure/names.ts";
import { outerUses, thisOwner, walk, type Use } from "../../closure/syntax.ts";
import type { Editor } from "./editor.ts";
import { readImport, type CellImport } from "./imports.ts";
import { instrumenter } from "./instrument.ts";
import { placed } from "./position.ts";
import { Script } from "./typescript.ts";

/** What the function of a rewritten cell is called with. */
export interface CellHelpers {
  readonly operand: (value: unknown, operator: string) => unknown;
  readonly loop: (value?: unknown) => unknown;
  readonly resume: (value: unknown) => unknown;
  readonly load: (specifier: string) => Promise<unknown>;
  readonly meta: object;
  readonly label: (variable: string, value: unknown) => void;
}

const META = "ᐟmeta";
const LABEL = "ᐟlabel";
const HELPERS = Object.entries({ ...CHECKS, load: IMPORT, meta: META, label: LABEL }).map((pair) => pair.join(":"));

export interface Cell {
  readonly script: Script;
  readonly declared: readonly string[];
  /** The names that it uses without declaring them. */
  readonly free: readonly string[];
  readonly imports: readonly CellImport[];
}

export function rewriteCell(source: string): Cell {
  return new CellRewriter(new Script(source, { keepUnusedImports: true })).rewrite();
}

function targetsOf(pattern: Pattern | null): Identifier[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern];
    case "ArrayPattern":
      return pattern.elements.flatMap(targetsOf);
    case "ObjectPattern":
      return pattern.properties.flatMap((part) => targetsOf(part.type === "Property" ? part.value : part));
    case "AssignmentPattern":
      return targetsOf(pattern.left);
    case "RestElement":
      return targetsOf(pattern.argument);
    default:
      return [];
  }
}

function labelCalls(targets: readonly Identifier[]): string {
  return targets.map(({ name }) => `,${LABEL}("${name}",${name})`).join("");
}

class CellRewriter {
  private readonly editor: Editor;
  private readonly uses: readonly Use[];
  private readonly declared = new Set<string>();
  private readonly constants = new Map<string, Identifier>();
  private readonly imports: CellImport[] = [];

  constructor(private readonly script: Script) {
    this.editor = script.editor;
    this.uses = outerUses(script.program);
  }

  rewrite(): Cell {
    const { script, editor, declared, imports } = this;
    const whole = { start: 0, end: editor.source.length };
    editor.wrap(whole, `(async({${HELPERS.join()}})=>{${this.hoistFunctions()}`, "\n})");
    const instrument = instrumenter(editor);
    const skipped = new Set<AnyNode>();
    walk(script.program, (node, ancestors) => {
      if (ancestors[1] && skipped.has(ancestors[1])) return;
      if (ancestors.length === 1 && this.removeModuleSyntax(node)) return void skipped.add(node);
      this.visit(node, ancestors);
      instrument(node, ancestors);
    });
    this.refuseAssignedConstants();
    const free = new Set(this.uses.map(({ identifier }) => identifier.name).filter((name) => !declared.has(name)));
    return { script, declared: [...declared], free: [...free], imports };
  }

  /** Each gets another name, so that calls go through the notebook's variable and see a later redefinition. */
  private hoistFunctions(): string {
    let prologue = "";
    for (const statement of this.script.program.body) {
      const node = "declaration" in statement ? statement.declaration : statement;
      if (node?.type !== "FunctionDeclaration" || !node.id) continue;
      const { name } = node.id;
      this.declared.add(name);
      this.editor.replace(node.id, `${name}ᐟ`);
      prologue += `${name}=({}).constructor.defineProperty(${name}ᐟ,"name",{value:"${name}"});`;
    }
    return prologue;
  }

  /** Says whether the whole statement is gone. */
  private removeModuleSyntax(node: AnyNode): boolean {
    if (node.type === "ImportDeclaration") {
      const found = readImport(node, new Set(this.uses.map(({ identifier }) => identifier.name)));
      this.imports.push(found);
      for (const { local } of found.bindings) this.declared.add(local);
    } else if (node.type === "ExportNamedDeclaration" || node.type === "ExportDefaultDeclaration") {
      const { declaration } = node;
      if (declaration) {
        const isNamed = declaration.type === "VariableDeclaration" || ("id" in declaration && declaration.id);
        this.editor.replace({ start: node.start, end: node.start + this.keywordsLength(node) }, isNamed ? ";" : ";0,");
        return false;
      }
    } else if (node.type !== "ExportAllDeclaration") {
      return false;
    }
    this.editor.replace(node, ";");
    return true;
  }

  private keywordsLength(node: AnyNode): number {
    return /^export(\s+default\b)?/.exec(this.editor.source.slice(node.start, node.end))?.[0].length ?? 0;
  }

  private visit(node: AnyNode, ancestors: readonly AnyNode[]): void {
    const parent = ancestors.at(-1);
    const isTopLevel = parent?.type === "Program" || parent?.type.startsWith("Export") === true;
    if (node.type === "VariableDeclaration") {
      const isHoisted = node.kind === "var" && !thisOwner(node, ancestors) && !ancestors.some(isArrow);
      if (isHoisted || (isTopLevel && (node.kind === "let" || node.kind === "const"))) this.declare(node, parent);
    } else if (node.type === "ClassDeclaration" && isTopLevel && node.id) {
      this.declared.add(node.id.name);
      this.editor.wrap(node, `;${node.id.name}=`, ";");
    } else if (node.type === "ExpressionStatement" && isTopLevel) {
      this.finishStatement(node, node.expression);
    } else if (node.type === "ImportExpression") {
      this.editor.replace({ start: node.start, end: node.start + "import".length }, IMPORT);
    } else if (node.type === "MetaProperty" && node.meta.name === "import") {
      this.editor.replace(node, META);
    }
  }

  private declare(node: VariableDeclaration, parent: AnyNode | undefined): void {
    const targets = node.declarations.flatMap(({ id }) => targetsOf(id));
    for (const target of targets) {
      this.declared.add(target.name);
      if (node.kind === "const") this.constants.set(target.name, target);
    }
    const keyword = { start: node.start, end: node.start + node.kind.length };
    if (parent?.type.startsWith("For") && "body" in parent && parent.body !== node) {
      return this.editor.replace(keyword, "");
    }
    // `void` keeps a pattern from reading as a block, and the line from continuing the one before it.
    this.editor.replace(keyword, "void(");
    const end = node.declarations.at(-1)?.end ?? node.end;
    this.editor.wrap({ start: node.start, end }, "", `${labelCalls(targets)})${end === node.end ? ";" : ""}`);
    for (const { id, init } of node.declarations) {
      if (!init && node.kind === "let") this.editor.wrap(id, "", "=void 0");
    }
  }

  /** Labels what a statement assigns, and returns the value of the last. */
  private finishStatement(statement: AnyNode, expression: AnyNode): void {
    const hasSemicolon = this.editor.source[statement.end - 1] === ";";
    const range = { start: statement.start, end: statement.end - (hasSemicolon ? 1 : 0) };
    const isLast = statement === this.script.program.body.findLast(({ type }) => type !== "EmptyStatement");
    if (expression.type === "AssignmentExpression") {
      const labels = labelCalls(targetsOf(expression.left));
      if (isLast) this.editor.wrap(range, ";return[", `${labels}][0]`);
      else this.editor.wrap(range, "void(", `${labels});`);
    } else if (isLast) {
      this.editor.wrap(range, ";return(", ")");
    }
  }

  /** A later cell may assign or declare the name again, but within its own cell a const is one. */
  private refuseAssignedConstants(): void {
    for (const { identifier, assigns } of this.uses) {
      const declaration = this.constants.get(identifier.name);
      if (!assigns || declaration === undefined || declaration === identifier) continue;
      const error = new TypeError(`Assignment to the constant ${identifier.name}. Declare it with let.`);
      throw placed(error, this.script.placeOf(identifier.start));
    }
  }
}

function isArrow(node: AnyNode): boolean {
  return node.type === "ArrowFunctionExpression";
}
