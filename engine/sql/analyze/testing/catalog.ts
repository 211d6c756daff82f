import { readFileSync } from "node:fs";
import { parseStatement } from "../../parse/parse.ts";
import { analyze } from "../analyze.ts";

const views = new Map();

/** The views that the recorded SQL cases read. */
export const catalog = {
  table: (name) => views.get(name.join(".").toLowerCase()),
  tableNames: () => [...views.keys()],
  udf: () => undefined,
  timeZone: "UTC",
};

for (const line of readFileSync("spark-answers/out/setup.sql", "utf8").trim().split("\n")) {
  const { name, query } = parseStatement(line);
  views.set(name, { kind: "view", name: [name], child: analyze(query, catalog) });
}

export function analyzeSql(sql, parameters) {
  return analyze(parseStatement(sql, parameters).plan, catalog);
}
