import { readdir, stat } from "node:fs/promises";
import type { Stats } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { glob } from "tinyglobby";
import { SparkError } from "../errors.ts";

export interface ListedFile {
  readonly path: string;
  readonly size: number;
  readonly modified: number;
}

/** The absolute path of what a user names, with or without `file:`. Other schemes are refused. */
export function localPath(path: string): string {
  if (path === "") throw new SparkError(null, "Can not create a Path from an empty string.");
  const scheme = /^([a-z][a-z0-9+.-]+):\/\//i.exec(path)?.[1];
  if (scheme !== undefined && scheme !== "file") {
    throw new SparkError("UNSUPPORTED_FEATURE", `Spillway works on local files, and has no "${scheme}" file system.`);
  }
  return resolve(path.replace(/^file:(\/\/)?/, ""));
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The data files in the given files, folders and globs, sorted by path. */
export async function listFiles(paths: readonly string[]): Promise<ListedFile[]> {
  return filesUnder(await expandPaths(paths));
}

/** The files and folders that paths and globs name. */
export async function expandPaths(paths: readonly string[]): Promise<string[]> {
  return (await Promise.all(paths.map((path) => expand(localPath(path))))).flat();
}

/** The data files in and below `roots`. A root that has gone holds none. */
export async function filesUnder(roots: readonly string[]): Promise<ListedFile[]> {
  const files = (await Promise.all(roots.map((root) => walk(root, true)))).flat();
  return files.sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
}

async function expand(path: string): Promise<string[]> {
  if (await statIfExists(path)) return [path];
  // Hadoop's globs have no groups or negation, so those characters stand for themselves.
  const pattern = path.replace(/[()!+@]/g, "\\$&").replaceAll("[\\!", "[!");
  const options = { cwd: "/", absolute: true, onlyFiles: false, expandDirectories: false };
  const matches = /[*?[{]/.test(path) ? await glob(pattern, options) : [];
  if (matches.length === 0) {
    throw new SparkError("PATH_NOT_FOUND", `Path does not exist: file:${path}.`, { name: "AnalysisException" });
  }
  return matches.map((match) => resolve(match)).sort();
}

async function walk(path: string, isRoot: boolean): Promise<ListedFile[]> {
  const hidden = isHidden(basename(path));
  if (hidden && !isRoot) return [];
  const stats = await statIfExists(path);
  if (stats?.isDirectory()) {
    const names = await readdir(path);
    return (await Promise.all(names.map((name) => walk(join(path, name), false)))).flat();
  }
  return stats?.isFile() && !hidden ? [{ path, size: stats.size, modified: stats.mtimeMs }] : [];
}

/** `_SUCCESS` and `.crc` files are not data, but a partition folder may be called `_year=2024`. */
function isHidden(name: string): boolean {
  return name.startsWith(".") || (name.startsWith("_") && !name.includes("=")) || name.endsWith("._COPYING_");
}

export async function statIfExists(path: string): Promise<Stats | undefined> {
  try {
    return await stat(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw error;
  }
}
