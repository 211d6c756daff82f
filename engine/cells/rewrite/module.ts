import { CHECKS } from "../../closure/names.ts";
import { walk } from "../../closure/syntax.ts";
import { instrumenter } from "./instrument.ts";
import { Script } from "./typescript.ts";

/** A module that the import hooks make up. It has the driver's checks, or on an executor ones that do nothing. */
export const CHECKS_MODULE = "spillway-checks:";
export const CHECKS_KEY = "spillway.checks";

export const CHECKS_SOURCE = Object.entries(CHECKS)
  .map(([key, name]) => `export const ${name} = globalThis[Symbol.for("${CHECKS_KEY}")]?.${key} ?? ((value) => value);`)
  .join("\n");

export function rewriteModule(source: string, file: string): Script {
  const script = new Script(source, { keepUnusedImports: !/\.m?ts$/.test(file) });
  script.editor.insert(0, `import {${Object.values(CHECKS).join()}} from "${CHECKS_MODULE}";`);
  walk(script.program, instrumenter(script.editor));
  return script;
}
