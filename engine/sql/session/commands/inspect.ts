// What SHOW, DESCRIBE and `spark.catalog` tell.
import { analysisError } from "../../analyze/errors.ts";
import { functionNames, lookupFunction } from "../../functions/registry.ts";
import type { ParsedPlan } from "../../tree/parsed-plan.ts";
import { typeName } from "../../types/data-type.ts";
import { columnNamed } from "../../tree/parsed-builders.ts";
import { matching } from "../names.ts";
import { sameName } from "../../analyze/scope.ts";
import type { Query } from "../query.ts";
import type { Session } from "../session.ts";
import { GLOBAL_DATABASE } from "../views.ts";
import { CATALOG, DATABASE } from "../warehouse.ts";
import { result } from "./result.ts";

export function checkDatabase(name: string): void {
  if (sameName(name, DATABASE) || sameName(name, `${CATALOG}.${DATABASE}`)) return;
  throw analysisError("SCHEMA_NOT_FOUND", `The schema \`${CATALOG}\`.\`${name}\` cannot be found.`);
}

/** A session's own views are in every database. */
export function listViews(
  session: Session,
  database = DATABASE,
  pattern?: string,
): [namespace: string, name: string][] {
  const isGlobal = sameName(database, GLOBAL_DATABASE);
  if (!isGlobal) checkDatabase(database);
  const named = (scope: "local" | "global", namespace: string): [string, string][] =>
    matching(session.views.list(scope), pattern).map((name) => [namespace, name]);
  return [...(isGlobal ? named("global", GLOBAL_DATABASE) : []), ...named("local", "")];
}

/** The saved tables, and then the views. */
export async function listTables(
  session: Session,
  database = DATABASE,
  pattern?: string,
): Promise<[namespace: string, name: string][]> {
  const views = listViews(session, database, pattern);
  const tables = sameName(database, GLOBAL_DATABASE) ? [] : matching(await session.warehouse.list(), pattern);
  return [...tables.map((name): [string, string] => [DATABASE, name]), ...views];
}

export function listFunctions(session: Session, scope: "all" | "user" | "system", pattern?: string): string[] {
  const names = [...(scope === "user" ? [] : functionNames()), ...(scope === "system" ? [] : session.udfs.keys())];
  return matching([...new Set(names)].sort(), pattern);
}

export function functionUsage(session: Session, name: string): string | undefined {
  const udf = session.udfs.get(name.toLowerCase());
  if (udf !== undefined) return `A registered function that returns ${typeName(udf.returnType)}.`;
  const definition = lookupFunction(name);
  return definition && `${name}(${Object.keys(definition.params).join(", ")}) - ${definition.doc}`;
}

export function describeFunction(session: Session, name: string): ParsedPlan {
  const usage = functionUsage(session, name);
  if (usage === undefined) throw analysisError("UNRESOLVED_ROUTINE", `Cannot resolve routine \`${name}\`.`);
  return result(["function_desc"], [[`Function: ${name}`], [`Usage: ${usage}`]]);
}

export function describeColumns({ output }: Query): ParsedPlan {
  const rows = output.map(({ name, type }) => [name, typeName(type), null]);
  return result(["col_name", "data_type", "comment"], rows);
}

export async function describeColumn(table: Query, column: string): Promise<ParsedPlan> {
  const { name, type } = (await table.select([columnNamed(column)])).output[0]!;
  const facts = { col_name: name, data_type: typeName(type), comment: "NULL" };
  return result(["info_name", "info_value"], Object.entries(facts));
}
