// Imports on behalf of a cell, or of a function that was sent. engine/cells/import-hooks.ts does the resolving.
import { createRequire, isBuiltin, register } from "node:module";
import { pathToFileURL } from "node:url";
import { addPackage, isPackageFile } from "./importable.ts";

export const REQUEST = "spillway-import:";

export interface ImportRequest {
  readonly specifier: string;
  readonly parent: string;
  /** Node remembers a failed import, so each failure makes the next attempt a new one. */
  readonly failures: number;
}

const require = createRequire(import.meta.url);
let hasHooks = false;
let failures = 0;

export function isOwnPackage(specifier: string): boolean {
  return specifier === "spillway" || specifier.startsWith("spillway/");
}

export function isPath(specifier: string): boolean {
  return /^(\.{1,2}(\/|$)|\/|file:)/.test(specifier);
}

/** A parent that is not a file, such as a cell, imports from the working directory. */
export async function importFrom(parentUrl: string, name: string | URL): Promise<Record<string, unknown>> {
  const specifier = String(name);
  // These need no hooks, which cost a thread.
  if (isBuiltin(specifier) || isOwnPackage(specifier)) return import(specifier);
  if (!hasHooks) register(pathToFileURL(require.resolve("#import-hooks")));
  hasHooks = true;

  // CommonJS has a cache of its own, which would hide edits.
  for (const file of Object.keys(require.cache)) if (!isPackageFile(file)) delete require.cache[file];
  const parent = parentUrl.startsWith("file:") ? parentUrl : pathToFileURL(`${process.cwd()}/`).href;
  const request = REQUEST + encodeURIComponent(JSON.stringify({ specifier, parent, failures } satisfies ImportRequest));
  try {
    const exports = (await import(request)) as Record<string, unknown>;
    if (!isPath(specifier)) addPackage(import.meta.resolve(request), exports);
    return exports;
  } catch (error) {
    failures++;
    throw error;
  }
}
