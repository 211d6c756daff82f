import { SEND, type Sendable } from "../closure/sendable.ts";
import type { Settings } from "../config/conf.ts";
import { analysisError } from "../sql/analyze/errors.ts";
import { localPath } from "../sources/list-files.ts";
import { parseTableName } from "../sql/parse/parse.ts";
import { defaultLevel, markTable, uncacheTable } from "../sql/session/commands/cache.ts";
import * as inspect from "../sql/session/commands/inspect.ts";
import { matching } from "../sql/session/names.ts";
import { sameName } from "../sql/analyze/scope.ts";
import { Query } from "../sql/session/query.ts";
import type { Session } from "../sql/session/session.ts";
import { GLOBAL_DATABASE } from "../sql/session/views.ts";
import { CATALOG, DATABASE } from "../sql/session/warehouse.ts";
import type { UnresolvedRelation } from "../sql/tree/parsed-plan.ts";
import { typeName } from "../sql/types/data-type.ts";
import { keywords } from "./dataframe/arguments.ts";
import type { StorageLevel } from "./storage-level.ts";

export interface CatalogTable {
  readonly name: string;
  readonly catalog: string | null;
  readonly namespace: readonly string[];
  readonly description: string | null;
  readonly tableType: "TEMPORARY" | "MANAGED";
  readonly isTemporary: boolean;
}

export interface CatalogColumn {
  readonly name: string;
  readonly description: string | null;
  readonly dataType: string;
  readonly nullable: boolean;
  readonly isPartition: boolean;
}

export interface CatalogFunction {
  readonly name: string;
  readonly description: string;
  readonly isTemporary: boolean;
}

export interface CatalogDatabase {
  readonly name: string;
  readonly catalog: string;
  readonly description: string;
}

/** The session's views, functions and caches. The calls that change something need no `await`. */
export class Catalog implements Sendable {
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Marks a view for caching. Unlike CACHE TABLE, it runs no job. */
  cacheTable(tableName: string, storageLevel?: StorageLevel | { readonly storageLevel?: StorageLevel }): Promise<void> {
    return this.#turn("command", async (session, settings) => {
      const level = keywords<{ storageLevel?: StorageLevel }>(["storageLevel"], storageLevel).storageLevel;
      await markTable(relation(tableName), level ?? defaultLevel(settings), session, settings);
    });
  }

  /** Removes a view's cache, or a table's and every cache over it. */
  uncacheTable(tableName: string): Promise<void> {
    return this.#turn("command", (session, settings) => uncacheTable(relation(tableName), session, settings));
  }

  /** Whether a view is marked for caching, even if nothing is stored yet. */
  isCached(tableName: string): Promise<boolean> {
    return this.#withTable("query", tableName, ({ session, plan }) => session.cache.levelOf(plan) !== undefined);
  }

  /** Removes the cache of every DataFrame and view. RDDs keep theirs. */
  clearCache(): Promise<void> {
    return this.#turn("command", ({ cache }) => cache.uncacheWhere(() => true));
  }

  /** Lists a view's files again, and empties the caches that hold its rows. */
  refreshTable(tableName: string): Promise<void> {
    return this.#withTable("command", tableName, ({ session, plan }) => session.cache.refreshPlan(plan));
  }

  /** Empties the caches of whatever reads this path, and lists their files again. */
  refreshByPath(path: string): Promise<void> {
    return this.#turn("command", ({ cache }) => cache.refreshPath(localPath(path)));
  }

  /** Removes a view and its cache, and tells whether there was one. */
  dropTempView(viewName: string): Promise<boolean> {
    return this.#turn("command", ({ views }) => views.drop([viewName], "byPlan"));
  }

  /** Like `dropTempView`, in `global_temp`. */
  dropGlobalTempView(viewName: string): Promise<boolean> {
    return this.#turn("command", ({ views }) => views.drop([GLOBAL_DATABASE, viewName], "byPlan"));
  }

  /** The tables and views, or those whose names match a pattern such as "trips*". */
  listTables(dbName?: string | null, pattern?: string): Promise<CatalogTable[]> {
    return this.#turn("query", async (session) => {
      const listed = await inspect.listTables(session, dbName ?? undefined, pattern);
      return listed.map(([space, name]) =>
        space === DATABASE ? savedTableOf(name) : tableOf(space ? [space, name] : [name]),
      );
    });
  }

  /** A view's entry. It fails if there is none. */
  getTable(tableName: string): Promise<CatalogTable> {
    return this.#withTable("query", tableName, ({ session }) => {
      const name = parseTableName(tableName);
      return session.views.has(name) ? tableOf(name) : savedTableOf(name.at(-1)!.toLowerCase());
    });
  }

  /** Whether there is such a table or view. */
  tableExists(tableName: string, dbName?: string): Promise<boolean> {
    return this.#turn("query", (session) =>
      session.has(dbName === undefined ? parseTableName(tableName) : [dbName, tableName]),
    );
  }

  /** A view's columns. */
  listColumns(tableName: string): Promise<CatalogColumn[]> {
    return this.#withTable("query", tableName, ({ output }) =>
      output.map(({ name, type, nullable }) => ({
        name,
        description: null,
        dataType: typeName(type),
        nullable,
        isPartition: false,
      })),
    );
  }

  /** The built-in and registered functions. */
  listFunctions(_dbName?: string | null, pattern?: string): Promise<CatalogFunction[]> {
    return this.#turn("query", (session) =>
      inspect.listFunctions(session, "all", pattern).map((name) => functionOf(session, name)),
    );
  }

  /** A function's entry. It fails if there is none. */
  getFunction(functionName: string): Promise<CatalogFunction> {
    return this.#turn("query", (session) => functionOf(session, functionName));
  }

  /** Whether SQL can call this name. */
  functionExists(functionName: string): Promise<boolean> {
    return this.#turn("query", (session) => inspect.functionUsage(session, functionName) !== undefined);
  }

  /** There is one, "default". */
  listDatabases(pattern?: string): Promise<CatalogDatabase[]> {
    const names = matching([DATABASE], pattern);
    return Promise.resolve(names.map((name) => ({ name, catalog: CATALOG, description: "default database" })));
  }

  /** Whether there is such a database. */
  databaseExists(dbName: string): Promise<boolean> {
    return Promise.resolve(sameName(dbName, DATABASE));
  }

  /** The database in which names are looked up. */
  currentDatabase(): Promise<string> {
    return Promise.resolve(DATABASE);
  }

  /** Fails for any database but "default". */
  setCurrentDatabase(dbName: string): Promise<void> {
    return this.#turn("command", () => inspect.checkDatabase(dbName));
  }

  /** The catalog in which names are looked up. */
  currentCatalog(): Promise<string> {
    return Promise.resolve(CATALOG);
  }

  [SEND](): { refusal: string } {
    return { refusal: "The catalog exists only on the driver. Ask it first, and use the answer in the function." };
  }

  #turn<T>(turn: "query" | "command", work: (session: Session, settings: Settings) => T | Promise<T>): Promise<T> {
    const session = this.#session;
    const settings = session.conf.current;
    return session.backend.queue[turn](() => work(session, settings));
  }

  #withTable<T>(turn: "query" | "command", name: string, work: (table: Query) => T | Promise<T>): Promise<T> {
    return this.#turn(turn, async (session, settings) => work(await Query.analyze(session, relation(name), settings)));
  }
}

function relation(name: string): UnresolvedRelation {
  return { kind: "relation", name: parseTableName(name) };
}

function tableOf(name: readonly string[]): CatalogTable {
  const namespace = name.slice(0, -1);
  return { name: name.at(-1)!, catalog: null, namespace, description: null, tableType: "TEMPORARY", isTemporary: true };
}

function savedTableOf(name: string): CatalogTable {
  return { name, catalog: CATALOG, namespace: [DATABASE], description: null, tableType: "MANAGED", isTemporary: false };
}

function functionOf(session: Session, name: string): CatalogFunction {
  const description = inspect.functionUsage(session, name);
  if (description === undefined) throw analysisError("UNRESOLVED_ROUTINE", `Cannot resolve routine \`${name}\`.`);
  return { name, description, isTemporary: true };
}
