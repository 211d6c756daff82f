import { analyze } from "../../analyze/analyze.ts";
import { parseSchema, parseStatement } from "../../parse/parse.ts";
import { attributesOf } from "../../tree/builders.ts";
import { explainPlan } from "../../tree/print-plan.ts";
import { optimize } from "../optimize.ts";

const TABLES = { a: "ak int, ax int", b: "bk int, bx int", c: "ck int, cs array<int>" };

const catalog = {
  table([name]) {
    const output = attributesOf(parseSchema(TABLES[name]));
    return {
      kind: "fileRelation",
      format: "parquet",
      paths: [name],
      options: {},
      files: [],
      partitionColumns: [],
      output,
    };
  },
  tableNames: () => Object.keys(TABLES),
  udf: (name) =>
    name === "f" ? { name, returnType: { kind: "integer" }, deterministic: true, handle: {} } : undefined,
  timeZone: "UTC",
};

export function analyzed(sql: string) {
  return analyze(parseStatement(sql).plan, catalog);
}

/** The optimized plan, without ids, of a query over the tables a, b and c and the UDF f. */
export function optimized(sql: string) {
  return `\n${explainPlan(optimize(analyzed(sql))).replaceAll(/#\d+L?| parquet/g, "")}`;
}
