import type { Settings } from "../../../config/conf.ts";
import { messageOf, SparkError } from "../../../errors.ts";
import { analysisError } from "../../analyze/errors.ts";
import { localPath } from "../../../sources/list-files.ts";
import { loadRelation } from "../../../sources/load-relation.ts";
import { toOptions } from "../../../sources/options.ts";
import { outputOf } from "../../tree/output.ts";
import type { ParsedPlan } from "../../tree/parsed-plan.ts";
import type { Statement } from "../../tree/statement.ts";
import { checkUniqueNames, matching } from "../names.ts";
import { Query } from "../query.ts";
import type { Session } from "../session.ts";
import { CATALOG, DATABASE } from "../warehouse.ts";
import { cacheTable, uncacheTable } from "./cache.ts";
import { drop } from "./drop.ts";
import * as inspect from "./inspect.ts";
import { NO_RESULT, result } from "./result.ts";

export type Command = Exclude<Statement, { kind: "query" | "set" | "reset" }>;

/** Runs a command in its turn, and gives its answer. */
export async function runCommand(command: Command, session: Session, settings: Settings): Promise<ParsedPlan> {
  return (await answer(command, session, settings)) ?? NO_RESULT;
}

async function answer(command: Command, session: Session, settings: Settings): Promise<ParsedPlan | void> {
  const { views, cache } = session;
  const analyze = (plan: ParsedPlan): Promise<Query> => Query.analyze(session, plan, settings);
  const list = (column: string, values: readonly string[]): ParsedPlan =>
    result(
      [column],
      values.map((one) => [one]),
    );
  switch (command.kind) {
    case "createView": {
      const analyzer = await session.analyzer(command.query, settings);
      return views.create({
        ...command,
        isSql: true,
        bind(tables) {
          const plan = analyzer(tables);
          checkUniqueNames(outputOf(plan).map(({ name }) => name));
          return plan;
        },
      });
    }
    case "createViewUsing": {
      const { path, ...options } = toOptions(command.options);
      const read = {
        format: command.format,
        paths: path === undefined ? [] : [path],
        options,
        schema: command.schema?.fields,
      };
      const relation = await loadRelation(read, session.backend, settings);
      return views.create({ ...command, bind: () => relation });
    }
    case "dropView":
    case "dropTable":
      return drop(command, session);
    case "cacheTable":
      return cacheTable(command, session, settings);
    case "uncacheTable":
      if (command.ifExists && !(await session.has(command.table.name))) return;
      return uncacheTable(command.table, session, settings);
    case "clearCache":
      return cache.uncacheWhere(() => true);
    case "refreshTable":
      return cache.refreshPlan((await analyze(command.table)).plan);
    case "refreshPath":
      return cache.refreshPath(localPath(command.path));
    case "showTables":
    case "showViews": {
      const listed =
        command.kind === "showTables"
          ? await inspect.listTables(session, command.namespace, command.pattern)
          : inspect.listViews(session, command.namespace, command.pattern);
      const rows = listed.map(([namespace, name]) => [namespace, name, namespace !== DATABASE]);
      return result(["namespace", command.kind === "showTables" ? "tableName" : "viewName", "isTemporary"], rows);
    }
    case "showDatabases":
      return list("namespace", matching([DATABASE], command.pattern));
    case "showCatalogs":
      return list("catalog", matching([CATALOG], command.pattern));
    case "showFunctions":
      return list("function", inspect.listFunctions(session, command.scope, command.pattern));
    case "showColumns":
      return list(
        "col_name",
        (await analyze(command.table)).output.map(({ name }) => name),
      );
    case "describeTable": {
      const table = await analyze(command.table);
      return command.column === undefined
        ? inspect.describeColumns(table)
        : inspect.describeColumn(table, command.column);
    }
    case "describeQuery":
      return inspect.describeColumns(await analyze(command.plan));
    case "describeFunction":
      return inspect.describeFunction(session, command.name);
    case "explain": {
      const { statement, mode } = command;
      if (statement.kind !== "query")
        throw analysisError("UNSUPPORTED_FEATURE", "EXPLAIN takes a query, not a command.");
      try {
        return list("plan", [(await analyze(statement.plan)).explain(mode)]);
      } catch (error) {
        if (!(error instanceof SparkError)) throw error;
        return list("plan", ["Error occurred during query planning: ", messageOf(error)]);
      }
    }
  }
}
