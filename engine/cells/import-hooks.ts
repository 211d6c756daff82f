// Node's module hooks for what cells import. They run on a thread of their own.
import { readFileSync, statSync } from "node:fs";
import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import { isOwnPackage, isPath, REQUEST, type ImportRequest } from "../closure/import-from.ts";
import { isPackageFile } from "../closure/importable.ts";
import { messageOf } from "../errors.ts";
import { localFileOf, VERSION } from "./local-files.ts";
import { CHECKS_MODULE, CHECKS_SOURCE, rewriteModule } from "./rewrite/module.ts";
import { placeOfError } from "./rewrite/position.ts";

const stamps = new Map<string, string>();
let edits = 0;

function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.mtimeMs} ${stats?.size}`;
}

/** Node never reloads a URL, so after an edit to any local file they all get new ones. */
function currentVersion(failures: number): string {
  if ([...stamps].some(([file, stamp]) => stampOf(file) !== stamp)) {
    edits++;
    stamps.clear();
  }
  return String(edits + failures);
}

/** TypeScript lets an import leave out its extension, or write `.js` for `.ts`. */
function findFile(specifier: string, parent: string): URL {
  const written = new URL(specifier, parent);
  const endings = ["", ".ts", ".js", "/index.ts", "/index.js"];
  const candidates = [...endings.map((ending) => written.href + ending), written.href.replace(/js$/, "ts")];
  const isFile = (url: string): boolean => statSync(new URL(url), { throwIfNoEntry: false })?.isFile() === true;
  return new URL(candidates.find(isFile) ?? written);
}

export const resolve: ResolveHook = async (name, context, next) => {
  if (name === CHECKS_MODULE) return { url: name, shortCircuit: true };
  let [specifier, parentURL] = [name, context.parentURL ?? ""];
  let version = localFileOf(parentURL) === null ? null : new URL(parentURL).searchParams.get(VERSION);
  if (name.startsWith(REQUEST)) {
    const request = JSON.parse(decodeURIComponent(name.slice(REQUEST.length))) as ImportRequest;
    [specifier, parentURL, version] = [request.specifier, request.parent, currentVersion(request.failures)];
  }
  if (isOwnPackage(specifier)) return next(specifier, { ...context, parentURL: import.meta.url });
  if (version === null || !isPath(specifier)) return next(specifier, { ...context, parentURL });

  const resolved = await next(findFile(specifier, parentURL).href, { ...context, parentURL });
  if (isPackageFile(resolved.url)) return resolved;
  const url = new URL(resolved.url);
  stamps.set(fileURLToPath(url), stampOf(fileURLToPath(url)));
  url.searchParams.set(VERSION, version);
  return { ...resolved, url: url.href };
};

export const load: LoadHook = async (url, context, next) => {
  const module = (source: string): ReturnType<LoadHook> => ({ format: "module", source, shortCircuit: true });
  if (url === CHECKS_MODULE) return module(CHECKS_SOURCE);
  const file = localFileOf(url);
  if (file === null) return next(url, context);
  if (file.endsWith(".json"))
    return module(`export default JSON.parse(${JSON.stringify(readFileSync(file, "utf8"))});`);
  if (!/\.m?ts$/.test(file)) {
    const loaded = await next(url, context);
    if (loaded.format !== "module") return loaded;
  }
  try {
    return module(rewriteModule(readFileSync(file, "utf8"), file).editor.result());
  } catch (error) {
    const place = error instanceof Error && placeOfError(error);
    throw place ? new SyntaxError(`${messageOf(error)} (${file}:${place.line}:${place.column})`) : error;
  }
};
