import { analysisError, quoteName } from "../../analyze/errors.ts";
import type { Statement } from "../../tree/statement.ts";
import type { Session } from "../session.ts";

type Drop = Extract<Statement, { kind: "dropView" | "dropTable" }>;

/** As in Spark, DROP TABLE drops a temporary view too, but DROP VIEW never drops a table. */
export async function drop({ kind, table, ifExists }: Drop, { views, warehouse }: Session): Promise<void> {
  if (await views.drop(table.name, "byName")) return;
  if (kind === "dropView" && (await warehouse.has(table.name))) {
    const message = `${quoteName(...table.name)} is a table, not a view. Use DROP TABLE instead.`;
    throw analysisError("WRONG_COMMAND_FOR_OBJECT_TYPE", message, table);
  }
  if ((kind === "dropTable" && (await warehouse.drop(table.name))) || ifExists) return;
  const command = kind === "dropView" ? "DROP VIEW" : "DROP TABLE";
  const message = `The table or view ${quoteName(...table.name)} cannot be found. To tolerate this, use ${command} IF EXISTS.`;
  throw analysisError("TABLE_OR_VIEW_NOT_FOUND", message, table);
}
