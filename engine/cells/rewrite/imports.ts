import type { ImportDeclaration } from "acorn";

export interface CellImport {
  readonly specifier: string;
  /** Its offset in the program. */
  readonly start: number;
  readonly bindings: readonly {
    readonly local: string;
    /** Null for the whole module. */
    readonly exported: string | null;
    /** One that the cell never uses as a value may be a type, which no module exports. */
    readonly isUsed: boolean;
  }[];
}

export function readImport(node: ImportDeclaration, used: ReadonlySet<string>): CellImport {
  const bindings = node.specifiers.map((binding) => {
    const local = binding.local.name;
    let exported = binding.type === "ImportDefaultSpecifier" ? "default" : null;
    if (binding.type === "ImportSpecifier") {
      exported = binding.imported.type === "Identifier" ? binding.imported.name : String(binding.imported.value);
    }
    return { local, exported, isUsed: used.has(local) };
  });
  return { specifier: String(node.source.value), start: node.source.start, bindings };
}
