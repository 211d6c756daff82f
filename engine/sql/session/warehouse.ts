// Saved tables. Each is a folder of Parquet files under spark.sql.warehouse.dir, so it outlives the session.
// Only a folder with the marker file is a table: no other is ever read, replaced or deleted.
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Settings } from "../../config/conf.ts";
import type { Backend } from "../../scheduler/backend.ts";
import { localPath, statIfExists } from "../../sources/list-files.ts";
import { loadRelation } from "../../sources/load-relation.ts";
import { analysisError, quoteName } from "../analyze/errors.ts";
import { sameName } from "../analyze/scope.ts";
import type { CacheManager } from "../cache/cache-manager.ts";
import { fileRelationsOf } from "../cache/listings.ts";
import type { FileRelation } from "../tree/plan.ts";

export const DATABASE = "default";
export const CATALOG = "spark_catalog";
export const TABLE_MARKER = "_SPILLWAY_TABLE";

export class Warehouse {
  private readonly root: string;
  /** By folder. As in Spark, a table's files are listed once, until a write or a REFRESH. */
  private readonly loaded = new Map<string, FileRelation>();

  constructor(
    private readonly backend: Backend,
    private readonly cache: CacheManager,
  ) {
    this.root = backend.conf.current.get("spark.sql.warehouse.dir");
  }

  async list(): Promise<string[]> {
    const root = localPath(this.root);
    const entries = (await statIfExists(root)) ? await readdir(root) : [];
    const areTables = await Promise.all(entries.map((entry) => this.has([entry])));
    return entries.filter((_, index) => areTables[index]).sort();
  }

  async has(name: readonly string[]): Promise<boolean> {
    const folder = this.folderOf(name);
    if (folder === undefined || !(await statIfExists(folder))?.isDirectory()) return false;
    return (await statIfExists(join(folder, TABLE_MARKER))) !== undefined;
  }

  /** What `load` last found. */
  lookUp(name: readonly string[]): FileRelation | undefined {
    return this.loaded.get(this.folderOf(name) ?? "");
  }

  async load(name: readonly string[], settings: Settings): Promise<FileRelation | undefined> {
    const folder = this.folderOf(name);
    if (folder === undefined) return undefined;
    if (!(await this.has(name))) this.loaded.delete(folder);
    else if (!this.loaded.has(folder)) {
      const read = { format: "parquet", paths: [folder], options: {}, schema: undefined };
      this.loaded.set(folder, await loadRelation(read, this.backend, settings));
    }
    return this.loaded.get(folder);
  }

  /** The folder to write a table to. It fails if something else is there. */
  async locate(name: readonly string[]): Promise<string> {
    const folder = this.folderOf(name);
    if (folder === undefined && name.length > 1 && !isInDatabase(name)) {
      throw analysisError("SCHEMA_NOT_FOUND", `The schema ${quoteName(...name.slice(0, -1))} cannot be found.`);
    }
    if (folder === undefined) {
      const message = `${quoteName(...name)} is not a valid name for a table. Use only letters, digits and _.`;
      throw analysisError("INVALID_SCHEMA_OR_RELATION_NAME", message);
    }
    if ((await statIfExists(folder)) && !(await this.has(name))) {
      const message = `Cannot save the table ${quoteName(...name)}, since ${folder} exists and is not a table. Pick another name, or move it.`;
      throw analysisError("LOCATION_ALREADY_EXISTS", message);
    }
    return folder;
  }

  /** Unlike a view's, a table's cache takes every cache over it along. */
  async uncache(name: readonly string[]): Promise<void> {
    const folder = this.folderOf(name);
    const readsTable = ({ paths }: FileRelation): boolean => paths.some((path) => path === folder);
    await this.cache.uncacheWhere((plan) => fileRelationsOf(plan).some(readsTable));
  }

  /** Drops all that is known of a table whose rows are gone. */
  async forget(name: readonly string[]): Promise<void> {
    await this.uncache(name);
    this.loaded.delete(this.folderOf(name) ?? "");
  }

  /** Tells whether there was such a table. */
  async drop(name: readonly string[]): Promise<boolean> {
    if (!(await this.has(name))) return false;
    await this.forget(name);
    await rm(await this.locate(name), { recursive: true });
    return true;
  }

  private folderOf(name: readonly string[]): string | undefined {
    const table = name.at(-1) ?? "";
    return isInDatabase(name) && /^\w+$/.test(table) ? join(localPath(this.root), table.toLowerCase()) : undefined;
  }
}

function isInDatabase(name: readonly string[]): boolean {
  const database = name.slice(0, -1).join(".");
  return ["", DATABASE, `${CATALOG}.${DATABASE}`].some((known) => sameName(database, known));
}
