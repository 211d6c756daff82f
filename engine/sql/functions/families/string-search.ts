import { routine } from "../../codegen/routine.ts";
import { ifElse, raise, unlessNull } from "../../codegen/sql-text.ts";
import { BOOLEAN, INTEGER, STRING } from "../../types/data-type.ts";
import { type Family, type ScalarFunction, scalar } from "../definition.ts";
import { defaulted, plain } from "../parameters.ts";
import { TEXT_OR_BYTES } from "./strings.ts";

function textTest(duckName: string, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { col: TEXT_OR_BYTES, part: TEXT_OR_BYTES },
    coerce: ({ col, part }) => (col.type.kind === part.type.kind ? {} : { col: STRING, part: STRING }),
    returns: BOOLEAN,
    sql: ({ col, part }, { args }) =>
      args.col.type.kind === "binary"
        ? `${duckName}(${routine("bytesAsText", col)}, ${routine("bytesAsText", part)})`
        : `${duckName}(${col}, ${part})`,
  });
}

function locateSql(part: string, text: string, from: string): string {
  const found = `instr(substring(${text}, ${from}), ${part})`;
  const cases = `WHEN ${from} IS NULL THEN 0 WHEN ${part} IS NULL OR ${text} IS NULL THEN NULL WHEN ${from} < 1 THEN 0`;
  return `CASE ${cases} WHEN ${part} = '' THEN 1 WHEN ${found} = 0 THEN 0 ELSE ${found} + ${from} - 1 END`;
}

export const STRING_SEARCH: Family = {
  contains: textTest("contains", "Whether the text holds `part`."),
  startswith: textTest("starts_with", "Whether the text begins with `part`."),
  endswith: textTest("ends_with", "Whether the text ends with `part`."),
  instr: scalar({
    doc: "Where `substr` first occurs, counted from 1, or 0.",
    params: { col: STRING, substr: plain(STRING) },
    returns: INTEGER,
    sql: ({ col, substr }) => `instr(${col}, ${substr})`,
  }),
  locate: scalar({
    doc: "Where `substr` first occurs from `pos` on, counted from 1, or 0.",
    params: { substr: plain(STRING), col: STRING, pos: defaulted(INTEGER, 1) },
    returns: INTEGER,
    nulls: ({ substr, col }) => substr.nullable || col.nullable,
    sql: ({ substr, col, pos }) => locateSql(substr, col, pos),
  }),
  position: scalar({
    doc: "Where `substr` first occurs from `start` on, counted from 1, or 0.",
    params: { substr: STRING, col: STRING, start: defaulted(INTEGER, 1) },
    returns: INTEGER,
    nulls: ({ substr, col }) => substr.nullable || col.nullable,
    sql: ({ substr, col, start }) => locateSql(substr, col, start),
  }),
  find_in_set: scalar({
    doc: "The place of a string in a list separated by commas, counted from 1, or 0.",
    params: { col: STRING, list: STRING },
    returns: INTEGER,
    sql: ({ col, list }) => unlessNull([col, list], `coalesce(list_position(string_split(${list}, ','), ${col}), 0)`),
  }),
  substring_index: scalar({
    doc: "The text before the delimiter's occurrence number `count`, or after it, from the right, if `count` is negative.",
    params: { col: STRING, delim: plain(STRING), count: INTEGER },
    returns: STRING,
    sql: ({ col, delim, count }) => routine("substringIndex", col, delim, count),
  }),
  split_part: scalar({
    doc: "Splits at a delimiter and gives one part, counted from 1, or from the end if negative.",
    params: { col: STRING, delimiter: STRING, partNum: INTEGER },
    returns: STRING,
    sql: ({ col, delimiter, partNum }) => {
      const zero = unlessNull(
        [col, delimiter],
        raise("INVALID_INDEX_OF_ZERO", "The index 0 is invalid: the first part has index 1."),
      );
      const whole = unlessNull([col, partNum], ifElse(`${partNum} IN (1, -1)`, col, "''"));
      return `CASE WHEN ${partNum} = 0 THEN ${zero} WHEN ${delimiter} = '' THEN ${whole} ELSE ${unlessNull([col, delimiter, partNum], `split_part(${col}, ${delimiter}, ${partNum})`)} END`;
    },
  }),
};
