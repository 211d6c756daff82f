import type { Settings } from "../../../config/conf.ts";
import { illegalArgument } from "../../../errors.ts";
import { LEVELS, type Level, type LevelName } from "../../../events/level.ts";
import { warn } from "../../../host/run-scope.ts";
import { toOptions } from "../../../sources/options.ts";
import type { UnresolvedRelation } from "../../tree/parsed-plan.ts";
import type { CacheTable } from "../../tree/statement.ts";
import { Query } from "../query.ts";
import type { Session } from "../session.ts";

export function defaultLevel(settings: Settings): Level {
  return LEVELS[settings.get("spark.sql.defaultCacheStorageLevel") as LevelName];
}

/** Marks a view for caching, and runs no job. */
export async function markTable(
  table: UnresolvedRelation,
  level: Level,
  session: Session,
  settings: Settings,
): Promise<Query> {
  const query = await Query.analyze(session, table, settings);
  const name = table.name.join(".");
  session.cache.cache({ plan: query.plan, level, settings, table: name, label: name });
  return query;
}

export async function cacheTable(statement: CacheTable, session: Session, settings: Settings): Promise<void> {
  const { storagelevel: levelName, ...others } = toOptions(statement.options);
  if (Object.keys(others).length > 0) warn(`Invalid options: ${Object.keys(others).join(", ")}`);
  const level = levelName === undefined ? defaultLevel(settings) : levelNamed(levelName.toUpperCase());
  if (statement.query !== undefined) {
    const bind = await session.analyzer(statement.query, settings);
    await session.views.create({
      name: statement.table.name.at(-1)!,
      global: false,
      replace: false,
      isSql: true,
      bind,
    });
  }
  const query = await markTable(statement.table, level, session, settings);
  if (!statement.lazy) await query.count("CACHE TABLE");
}

export async function uncacheTable(table: UnresolvedRelation, session: Session, settings: Settings): Promise<void> {
  const { plan } = await Query.analyze(session, table, settings);
  const isTable = !session.views.has(table.name) && (await session.warehouse.has(table.name));
  await (isTable ? session.warehouse.uncache(table.name) : session.cache.uncache(plan));
}

function levelNamed(name: string): Level {
  if (!Object.hasOwn(LEVELS, name)) throw illegalArgument(`Invalid StorageLevel: ${name}`);
  return LEVELS[name as LevelName];
}
