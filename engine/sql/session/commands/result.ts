import { attributesOf } from "../../tree/builders.ts";
import { analyzed } from "../../tree/parsed-builders.ts";
import type { ParsedPlan } from "../../tree/parsed-plan.ts";
import { BOOLEAN, field, STRING } from "../../types/data-type.ts";

type Cell = string | boolean | null;

/** A command's answer. Its columns are strings, but for those whose names begin with "is". */
export function result(names: readonly string[], rows: readonly (readonly Cell[])[]): ParsedPlan {
  const fields = names.map((name, index) => {
    const hasNulls = rows.some((row) => row[index] === null);
    return field(name, name.startsWith("is") ? BOOLEAN : STRING, hasNulls);
  });
  return analyzed({ kind: "localRelation", output: attributesOf(fields), rows });
}

export const NO_RESULT = result([], []);
