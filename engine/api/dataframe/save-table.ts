import type { SaveMode } from "../../sources/commit.ts";
import { analysisError, quoteName, unsupported } from "../../sql/analyze/errors.ts";
import { sameName } from "../../sql/analyze/scope.ts";
import type { Query } from "../../sql/session/query.ts";
import { columnNamed } from "../../sql/tree/parsed-builders.ts";
import type { FileRelation } from "../../sql/tree/plan.ts";
import { typeName } from "../../sql/types/data-type.ts";

type WriteFolder = (rows: Query, folder: string) => Promise<void>;

export async function saveTable(
  query: Query,
  name: readonly string[],
  mode: SaveMode,
  write: WriteFolder,
): Promise<void> {
  const { warehouse, cache } = query.session;
  const folder = await warehouse.locate(name);
  const exists = await warehouse.has(name);
  if (exists && mode === "ignore") return;
  if (exists && mode === "error") {
    const message = `Cannot create table or view ${quoteName(...name)} because it already exists. Drop it, or set the mode to "overwrite" or "append".`;
    throw analysisError("TABLE_OR_VIEW_ALREADY_EXISTS", message);
  }
  const appendedTo = mode === "append" ? await warehouse.load(name, query.settings) : undefined;
  if (appendedTo !== undefined) {
    await write(await withColumnsOf(appendedTo, query), folder);
    await cache.refreshPlan(appendedTo);
    return;
  }
  const wasRead = warehouse.lookUp(name) !== undefined;
  await write(query, folder);
  await warehouse.forget(name);
  // A view over the table is bound again without waiting, so the new files must be known by then.
  if (wasRead) await warehouse.load(name, query.settings);
}

/** Appended columns are matched by name. */
function withColumnsOf(table: FileRelation, query: Query): Promise<Query> {
  const fits = table.output.every(({ name, type }) =>
    query.output.some((given) => sameName(given.name, name) && typeName(given.type) === typeName(type)),
  );
  if (!fits || table.output.length !== query.output.length) {
    const columns = table.output.map(({ name, type }) => `${name} ${typeName(type)}`).join(", ");
    throw unsupported(`appending other columns or types than the table's: select and cast to ${columns}`, {});
  }
  return query.select(table.output.map(({ name }) => columnNamed(quoteName(name))));
}
