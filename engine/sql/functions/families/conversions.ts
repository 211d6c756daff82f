import { castSql } from "../../codegen/cast.ts";
import { renderSql } from "../../codegen/render.ts";
import { checkCast } from "../../types/cast-rules.ts";
import {
  BINARY,
  BOOLEAN,
  BYTE,
  DATE,
  DOUBLE,
  type DataType,
  FLOAT,
  INTEGER,
  LONG,
  SHORT,
  STRING,
  TIMESTAMP,
  decimal,
  sqlTypeName,
} from "../../types/data-type.ts";
import { type Family, type ScalarFunction, scalar } from "../definition.ts";
import { ANY } from "../parameters.ts";

function castFunction(type: DataType): ScalarFunction {
  return scalar({
    doc: `Casts to ${sqlTypeName(type)}.`,
    params: { col: ANY },
    coerce: ({ col }, site) => {
      checkCast(col.type, type, site.name);
      return { col: type };
    },
    returns: type,
    display: ({ col }) => col,
    sql: ({ col }, { args, timeZone }) => castSql(col, args.col.type, type, { timeZone }),
  });
}

export const CONVERSIONS: Family = {
  boolean: castFunction(BOOLEAN),
  tinyint: castFunction(BYTE),
  smallint: castFunction(SHORT),
  int: castFunction(INTEGER),
  bigint: castFunction(LONG),
  float: castFunction(FLOAT),
  double: castFunction(DOUBLE),
  decimal: castFunction(decimal(10, 0)),
  date: castFunction(DATE),
  timestamp: castFunction(TIMESTAMP),
  binary: castFunction(BINARY),
  string: castFunction(STRING),
  to_pretty_string: scalar({
    doc: "A value as `show()` writes it.",
    hidden: true,
    params: { col: ANY },
    returns: STRING,
    nulls: "never",
    display: ({ col }) => `toprettystring(${col})`,
    sql: ({ col }, { args, timeZone }) =>
      `coalesce(${renderSql(col, args.col.type, { timeZone, style: "show" })}, 'NULL')`,
  }),
};
